"""ANFIS as one of the kinds of model that the wizard trains."""

from ...monitor import Monitor
from ..contract import Cost, Fit, ModelKind
from ..rows import TrainingRows
from .predictor import ANFISPredictor
from .samples import SAMPLES
from .settings import ANFISSettings


def _cost(settings: ANFISSettings, rows: TrainingRows) -> Cost:
    # The solvers need SciPy, which the window's thread must not wait for.
    from .fitting import training_cost

    return training_cost(settings, rows)


def _fit(rows: TrainingRows, settings: ANFISSettings, monitor: Monitor) -> Fit:
    from .fitting import fit_anfis

    return fit_anfis(rows, settings, monitor)


KIND = ModelKind("anfis", ANFISSettings, ANFISPredictor, _cost, _fit, SAMPLES, can_classify=True)
