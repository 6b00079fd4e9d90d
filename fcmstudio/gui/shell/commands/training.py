"""The wizards, and what else learns or forecasts."""

from collections.abc import Callable
from pkgutil import resolve_name

from ...core.context import AppContext
from . import Command, lazily


def _opener(function: str, *arguments: str) -> Callable[[AppContext], object]:
    return lazily(f"workspaces.models.{function}", *arguments)


def load_ahead(_monitor: object) -> None:
    """Work for a job: the Qt-free imports that would hold the window up as a wizard opens."""
    from ....engine.models.contract import KINDS, model_kind

    for module in ("formats.tables.data_sets", "engine.models.training", "engine.learning.series"):
        resolve_name(f"fcmstudio.{module}")
    for kind in KINDS:
        model_kind(kind)


def _model(kind: str) -> Callable[[AppContext], object]:
    return _opener("frame.model_wizard:open_model_wizard", kind)


def _forecast(context: AppContext) -> None:
    context.show_workspace("models")
    context.show_pane("forecast_page")


# fmt: off
COMMANDS = (
    Command("train_anfis", "ANFIS…", "Train", 0, _model("anfis"), icon="chart-bell-curve"),
    Command("train_mpfcm", "MP-FCM…", "Train", 1, _model("mpfcm"), icon="graph-outline"),
    Command("train_choquet", "Choquet integral…", "Train", 2, _model("choquet"), icon="sigma"),
    Command("type_measure", "Type a fuzzy measure…", "Train", 3,
            _opener("choquet.typed:open_typed_measure"), icon="form-textbox"),
    Command("learn_hebbian", "Hebbian learning…", "Train", 10,
            _opener("hebbian.wizard:open_hebbian_wizard"), icon="brain"),
    Command("learn_series", "Map from time series…", "Train", 11,
            _opener("series.wizard:open_series_wizard"), icon="chart-timeline-variant"),
    Command("calibrate", "Calibrate…", "Train", 12, _opener("calibration:open_calibration"),
            icon="target"),
    Command("forecast", "Forecast", "Train", 20, _forecast, icon="chart-line"),
)
# fmt: on
