"""A measure of the user's own: saved as a model, or scored on the wizard's data."""

from typing import cast

from ....engine.models.choquet.measures import FULL_INPUTS, FuzzyMeasure
from ....engine.models.choquet.settings import ChoquetSettings
from ....engine.models.dataset import SplitRows
from ....engine.models.trained import Input, TrainedModel
from ...studio import Studio
from ...widgets import EmptyState, button, column, label, named, row
from ..frame.plugin import SettingsEditor
from .lattice import MeasureView
from .measure_dialog import MeasureDialog


def open_typed_measure(studio: Studio) -> None:
    def save(model: TrainedModel) -> None:
        project = studio.document.project.with_model(model, "Typed measure")
        studio.document.apply("Add a typed measure", project)
        studio.show_workspace("models")
        studio.reveal("model", project.models[-1].id)

    dialog = MeasureDialog(studio.window, "Save as a model")
    dialog.chosen.connect(save)
    dialog.open()


class OwnMeasure(SettingsEditor):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._settings = ChoquetSettings()
        self._rows: SplitRows | None = None
        self._view = MeasureView()
        buttons = row(
            (label("Your measure is scored as it is, without training.", "muted", wrap=True), 1),
            button("Change…", self._open, name="measure_change"),
            button("Learn one instead", self._forget, name="measure_forget"),
        )
        self._state = named(EmptyState(column((self._view, 1), buttons), "sigma"), "own_measure")
        self.setLayout(column(self._state))

    def _own(self) -> FuzzyMeasure | None:
        """The measure of the settings, if it is for this many inputs."""
        given = self._settings.measure and FuzzyMeasure(self._settings.measure[0])
        return given if given and self._rows and given.n_inputs == len(self._rows.inputs) else None

    def show_settings(self, settings: ChoquetSettings, rows: SplitRows) -> None:
        self._settings, self._rows = settings, rows
        offers = [("Type a measure…", self._open)] * (len(rows.inputs) <= FULL_INPUTS.most)
        if measure := self._own():
            self._view.show_measure(measure, rows.inputs)
            self._state.show_content()
        elif settings.measure:
            sentence = "Your measure is for another number of inputs."
            self._state.show_empty(sentence, ("Learn one instead", self._forget), *offers)
        else:
            own = " You can also score one of your own on them." * len(offers)
            self._state.show_empty(f"The measure will be learned from the rows.{own}", *offers)

    def _open(self) -> None:
        rows = cast(SplitRows, self._rows)
        X = rows.training.X
        ranges = zip(rows.inputs, X.min(axis=0), X.max(axis=0), X[0], strict=True)
        inputs = [Input(name, *map(float, values)) for name, *values in ranges]
        dialog = MeasureDialog(self, "Use this measure", inputs, self._own())
        dialog.chosen.connect(self._take)
        dialog.open()

    def _take(self, model: TrainedModel) -> None:
        self.edited.emit(self._settings.replace(measure=model.chosen["measure"]))

    def _forget(self) -> None:
        self.edited.emit(self._settings.replace(measure=None))
