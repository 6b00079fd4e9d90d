"""What one concept leads to in the aggregate, by which paths, and who gave those whole."""

from ....engine.analysis import strongest_paths
from ....engine.maps import LinkKey
from ....engine.monitor import Monitor
from ....engine.study.group_influence import influence_by_group
from ....presentation.charts import Chart
from ....presentation.study.evidence import paths_table
from ....presentation.study.influence import influence_chart
from ....presentation.tables import ResultTable
from ....project import MapEntry, Project
from ....project.aggregates import study_of
from ....project.evidence import evidence_of
from ....project.study import SavedAggregate
from ...core.context import AppContext
from ...core.jobs import Job, explain
from ...render.plots import Plot
from ...widgets import DataTable, EmptyState, column, label, named, prompting_choice, row, split
from .base import AggregatePane

_MOST_PATHS = 30


def _influence(project: Project, saved: SavedAggregate, monitor: Monitor) -> Chart:
    study, how = study_of(project, monitor), project.study.resampling
    result = influence_by_group(
        study, project.study.cause, saved.settings, how, groups=[saved.group], monitor=monitor
    )
    return influence_chart(result, result.groups[0], how)


class PathsOfAggregate(AggregatePane):
    symbol = "ray-start-arrow"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._cause = prompting_choice("path_cause", "Choose a cause…")
        self._effect = prompting_choice("path_effect", "Choose an effect…")
        self._cause.edited.connect(self._set_cause)
        self._effect.edited.connect(self._find_paths)
        self._plot = Plot("group_influence_plot")
        self._plot.picked.connect(self._pick_effect)
        self._table = named(DataTable("Paths"), "evidence_paths")
        self._table.picked.connect(self._pick_path)
        self._paths, self._path_job = EmptyState(self._table), Job(self)
        #: The aggregate's concepts, by the names that the study gives them.
        self._ids: dict[str, int] = {}
        halves = split(
            (column(row(label("From", "muted"), (self._cause, 1)), (self._plot, 1)), 3),
            (column(row(label("To", "muted"), (self._effect, 1)), (self._paths, 1)), 2),
        )
        self.set_content(column(halves), margin=0)
        self.setContentsMargins(0, 8, 0, 0)

    def show_aggregate(self, entry: MapEntry, saved: SavedAggregate) -> None:
        project, effect = self.document.project, self._effect.value
        present = (each for each in saved.computed.concepts if each.id in entry.map.index_of_id)
        self._ids = {each.name: each.id for each in present}
        cause = self.saved.dictionary.meaning(self.saved.cause).concept
        for choice, chosen in ((self._cause, cause), (self._effect, effect)):
            choice.show_options([(name, name) for name in self._ids])
            choice.show_value(chosen)
        self.state.show_content()
        self._find_paths()
        if self._cause.value is None:
            self._plot.show_chart(Chart(empty="Choose a cause, to see all that it leads to."))
        else:
            self.job.start(
                lambda monitor: _influence(project, saved, monitor),
                self._show_influence,
                on_failed=lambda error: self._plot.show_chart(Chart(empty=explain(error))),
            )

    def _show_influence(self, chart: Chart) -> None:
        self._plot.show_chart(chart)
        if self._effect.value is None and chart.y.keys:
            self._pick_effect(chart.y.keys[0])

    def _set_cause(self, cause: str) -> None:
        self._effect.show_value(None)
        self.edit("Choose a cause", self.saved.replace(cause=cause))

    def _pick_effect(self, name: object) -> None:
        if name in self._ids:
            self._effect.show_value(name)
            self._find_paths()

    def _find_paths(self) -> None:
        project, current = self.document.project, self.updater.current
        ends = {self._ids.get(each.value): None for each in (self._cause, self._effect)}
        self._path_job.cancel()
        if not current or len(ends.keys() & current[0].map.index_of_id.keys()) < 2:
            self._paths.show_empty("Choose another concept, to see who gave each path to it.")
            return
        entry = current[0]
        cause, effect = (entry.map.concept(end).name for end in ends if end is not None)

        def work(monitor: Monitor) -> ResultTable:
            paths = strongest_paths(entry.map, cause, effect, _MOST_PATHS, monitor=monitor)
            return paths_table(evidence_of(project, entry.id, monitor), paths)

        self._path_job.start(work, self._show_paths)

    def _show_paths(self, table: ResultTable) -> None:
        self._table.show_table(table)
        if table.keys:
            self._paths.show_content()
        else:
            self._paths.show_empty("No path leads there.")

    def _pick_path(self, paths: list[tuple[LinkKey, ...]]) -> None:
        if paths and (current := self.updater.current):
            self.document.show_map(current[0].id)
            self.updater.choose_links(list(paths[0]))
