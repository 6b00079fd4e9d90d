"""All the groups at once: side by side, by their concepts, and by who thinks alike."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy

from ....engine.monitor import Monitor
from ....engine.phrases import count
from ....engine.study.settings import MEASURES
from ....presentation.charts import Chart
from ....presentation.content import MapDrawing
from ....presentation.study.groups import MOST_GROUPS, MOST_READABLE, concepts_table, side_by_side
from ....presentation.study.participants import similarity_chart
from ....presentation.tables import ResultTable
from ....project.aggregates import study_of
from ....project.study_results import in_scope
from ...core.context import AppContext
from ...render.figures import export_figure
from ...render.maps import MapPreview
from ...render.pieces import show_body
from ...render.plots import Plot
from ...widgets import DataTable, button, column, label, named, row, tool_choice
from .base import ScopedPane
from .map_grid import MapGridFigure

_Policy = QSizePolicy.Policy


class SideBySide(ScopedPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._grid, self._previews = QGridLayout(), list[tuple[QLabel, MapPreview]]()
        self._drawings: dict[str, MapDrawing] = {}
        self._note = label(role="muted", wrap=True)
        export = button("Export figure…", self._export, "export", name="export_side_by_side")
        self.set_content(column((self._grid, 1), row((self._note, 1), export)), margin=0)

    def show_study(self) -> None:
        self.job.start(partial(side_by_side, self.document.project, self.scope.value), self._show)

    def _show(self, drawings: dict[str, MapDrawing]) -> None:
        if len(drawings) < 2:
            self.ask_for_groups()
            return
        self._drawings = drawings
        while len(self._previews) < len(drawings):
            (title := label(role="heading")).setSizePolicy(_Policy.Ignored, _Policy.Fixed)
            self._previews.append((title, named(MapPreview(), f"group_map_{len(self._previews)}")))
        abreast = 2 if len(drawings) in (2, 4) else 3
        for place, parts in enumerate(self._previews):
            for line, part in enumerate(parts):
                self._grid.addWidget(part, 2 * (place // abreast) + line, place % abreast)
                part.setVisible(place < len(drawings))
        for (title, preview), group in zip(self._previews, drawings, strict=False):
            title.setText(group)
            show_body(preview, drawings[group])
        groups = len(self.saved.groups)
        cut = f" These are the largest of {count(groups, 'group')}." if groups > MOST_GROUPS else ""
        if self.scope.value == "all" and len(drawings[group].map.ids) > MOST_READABLE:
            cut += " For fewer cards, compare on the shared concepts or the themes."
        self._note.setText(f"Each card has the same place in all.{cut}")
        self.state.show_content()

    def _export(self) -> None:
        export_figure(self, MapGridFigure(self._drawings))


class ConceptsOfGroups(ScopedPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._table = named(DataTable("Concepts by group"), "concepts_by_group")
        words = (
            "Centrality in each group's aggregate. A dash means that the group lacks the concept."
        )
        self.set_content(column((self._table, 1), label(words, "muted", True)), margin=0)

    def show_study(self) -> None:
        self.job.start(partial(concepts_table, self.document.project, self.scope.value), self._show)

    def _show(self, table: ResultTable) -> None:
        show_body(self._table, table)
        if table.columns[1:]:
            self.state.show_content()
        else:
            self.ask_for_groups()


class SimilarityOfMaps(ScopedPane):
    invitation = "Import the participants' maps to see who thinks alike."

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._measure = named(tool_choice("Measure", MEASURES, 22), "similarity_measure")
        self._measure.edited.connect(self.invalidate)
        self._plot = Plot("similarity_plot")
        hint = label("Participants who think alike are next to each other.", "muted")
        self.set_content(column(row(self._measure, None, hint), (self._plot, 1)), margin=0)

    def show_study(self) -> None:
        project, measure, scope = self.document.project, self._measure.value, self.scope.value

        def work(monitor: Monitor) -> Chart:
            return similarity_chart(
                in_scope(study_of(project, monitor), scope, monitor), measure, monitor
            )

        self.state.show_content()
        self.job.start(work, self._plot.show_chart)
