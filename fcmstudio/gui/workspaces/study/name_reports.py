"""What the matching of names leads to: collapsed links, and new concepts with each map."""

from ....engine.study.provenance import Collapse, collapsed_links
from ....engine.study.similarity_matrix import Accumulation, accumulation
from ....presentation.study.names import (
    accumulation_chart,
    collapse_in_words,
    collapses_table,
    saturation_in_words,
)
from ....project.aggregates import study_of
from ...core.context import AppContext
from ...render.plots import Plot
from ...widgets import DataTable, column, label, named
from .base import StudyPane


class Collapses(StudyPane):
    symbol = "call-merge"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._rows: list[Collapse] = []
        self._table = named(DataTable("Collapsed links"), "collapses_table")
        self._table.picked.connect(self._describe)
        self._detail = label(role="muted", wrap=True)
        self.set_content(column((self._table, 1), self._detail), margin=0)

    def show_study(self) -> None:
        self.compute(lambda p, m: collapsed_links(study_of(p, m), monitor=m), self._show)

    def _show(self, rows: list[Collapse]) -> None:
        self._rows = rows
        if not rows:
            self.state.show_empty("No merge has made two links of one map into one.")
            return
        self._table.show_table(collapses_table(rows))
        if not self._table.selected_keys():
            self._table.selectRow(0)
        self._describe()
        self.state.show_content()

    def _describe(self) -> None:
        chosen = [self._rows[at] for at in self._table.selected_keys()[:1]]
        self._detail.setText("".join(map(collapse_in_words, chosen)))


class NewConcepts(StudyPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._plot, self._reading = Plot("accumulation_plot"), label(role="muted", wrap=True)
        self.set_content(column((self._plot, 1), self._reading), margin=0)

    def show_study(self) -> None:
        self.compute(lambda p, m: accumulation(study_of(p, m)), self._show)

    def _show(self, new: Accumulation) -> None:
        self._plot.show_chart(accumulation_chart(new))
        advice = " Once that is near 0, more participants would bring little that is new."
        self._reading.setText((words := saturation_in_words(new)) and words + advice)
        self.state.show_content()
