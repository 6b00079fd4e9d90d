"""One scenario in every group, with intervals from resampling the participants."""

from typing import NamedTuple

from ....engine.analysis.variants import settling_dynamics
from ....engine.limits import CONCEPTS
from ....engine.maps import Dynamics
from ....engine.monitor import Monitor
from ....engine.phrases import count, unused_name
from ....engine.study.resampling import GroupScenario
from ....engine.study.settings import Resampling
from ....project import MapEntry, Project, SavedScenario
from ....project.aggregates import run_across_groups
from ....project.own_edits import link_edits
from ....project.study import SavedAggregate
from ...figures import export_figure
from ...jobs import explain
from ...plots import Chart, ChartFigure, Plot
from ...studio import Studio
from ...widgets import (
    Banner,
    Choice,
    SettingsForm,
    button,
    column,
    form_layout,
    label,
    row,
    scrolled,
    tool_button,
)
from .base import AggregatePane
from .held_levels import HeldLevels
from .scenario_chart import scenario_chart

_HOW_MANY = {8: "8 largest changes", 15: "15 largest changes", CONCEPTS.most: "All changes"}


class _Answer(NamedTuple):
    result: GroupScenario
    #: Settings under which a group that does not settle would, by label.
    remedies: dict[str, Dynamics]
    edited_links: int


def _answer(
    project: Project, entry: MapEntry, saved: SavedAggregate, asked: SavedScenario, monitor: Monitor
) -> _Answer:
    result = run_across_groups(project, entry.id, asked, monitor=monitor)
    moving = [run for group in result.groups if (run := group.result) and not run.settled]
    remedies: dict[str, Dynamics] = {}
    for run in moving:
        found = settling_dynamics(run.map, entry.dynamics, [run.scenario], monitor=monitor)
        remedies = {name: each for name, each in remedies.items() if name in found} or found
    edits = link_edits(saved.computed, entry.map).values()
    return _Answer(result, remedies, sum(each.sets_weight for each in edits))


class AcrossGroups(AggregatePane):
    invitation = "Aggregate the maps to ask “what if” of each group, with intervals."
    symbol = "chart-bar"

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._which, self._most = Choice(), Choice(_HOW_MANY)
        self._which.setObjectName("group_scenario")
        self._which.setAccessibleName("Scenario")
        self._which.setPlaceholderText("New scenario")
        for choice in (self._which, self._most):
            choice.edited.connect(self.invalidate)
        self._levels = HeldLevels()
        self._levels.edited.connect(self._hold)
        self._more = label(role="muted", wrap=True)
        self._form = SettingsForm(Resampling())
        self._form.edited.connect(self._set_resampling)
        self._notice, self._plot = Banner(), Plot("groups_plot")
        self._export = button("Export figure…", self._save, "export", name="export_groups_figure")
        add = tool_button(
            "plus", "New scenario", lambda: self._hold({}, None, new=True), "new_group_scenario"
        )
        controls = scrolled(
            column(
                label("Scenario", "heading"),
                row((self._which, 1), add, spacing=2),
                self._levels,
                self._more,
                label("Result", "heading"),
                form_layout(("Show", self._most)),
                self._form,
                self._export,
                None,
            )
        )
        controls.setFixedWidth(16 * self.fontMetrics().height())
        self.set_content(row(controls, (column(self._notice, (self._plot, 1)), 1), spacing=12))

    def _scenario(self, entry: MapEntry) -> SavedScenario | None:
        return next((each for each in entry.scenarios if each.name == self._which.value), None)

    def show_aggregate(self, entry: MapEntry, saved: SavedAggregate) -> None:
        self._which.show_options([(each.name, each.name) for each in entry.scenarios])
        scenario = self._scenario(entry) or SavedScenario("")
        self._levels.show_levels(entry, scenario.hold)
        others = len(scenario.start) + len(scenario.links)
        self._more.setText(f"It also has {count(others, 'change')} that you made under Analyse.")
        self._more.setVisible(others > 0)
        self._form.show_settings(self.saved.resampling)
        self.state.show_content()
        if not (scenario.hold or others):
            self._show_chart(Chart(empty="Choose a concept to hold, on the left."))
            return
        project = self.document.project

        def show_estimates(result: GroupScenario) -> None:
            self._show_result(result, saved, None)
            self.job.start(
                lambda monitor: _answer(project, entry, saved, scenario, monitor),
                lambda answer: self._show_answer(answer, saved),
            )

        # The bars come first and the intervals after, so that the plot follows a slider.
        self.job.start(
            lambda m: run_across_groups(project, entry.id, scenario, intervals=False, monitor=m),
            show_estimates,
            on_failed=lambda error: self._show_chart(Chart(empty=explain(error))),
        )

    def _show_chart(self, chart: Chart) -> None:
        self._plot.show_chart(chart)
        self._export.setEnabled(False)
        if not chart.marks:
            self._notice.clear()

    def _show_result(
        self, result: GroupScenario, saved: SavedAggregate, resampling: Resampling | None
    ) -> None:
        self._show_chart(scenario_chart(result, self._most.value, saved.settings, resampling))
        if run := result.groups[0].result:
            by_name = dict(zip(run.map.names, run.baseline.tolist(), strict=True))
            concepts = (each for each in saved.computed.concepts if each.name in by_name)
            self._levels.show_baselines({each.id: by_name[each.name] for each in concepts})

    def _show_answer(self, answer: _Answer, saved: SavedAggregate) -> None:
        self._show_result(answer.result, saved, self.saved.resampling)
        self._export.setEnabled(bool(self._plot.chart.marks))
        if answer.remedies:
            name, dynamics = next(iter(answer.remedies.items()))
            offer = f"Use {name.lower()}", lambda: self._set_dynamics(dynamics)
            self._notice.say("A run with no equilibrium has no change to show.", "warning", offer)
        elif answer.edited_links:
            edits = count(answer.edited_links, "link")
            self._notice.say(f"This uses the participants' weights, not the {edits} you edited.")
        else:
            self._notice.clear()

    def _set_dynamics(self, dynamics: Dynamics) -> None:
        if current := self.follower.current:
            self.document.edit_entry("Change dynamics", current[0].replace(dynamics=dynamics))

    def _hold(self, levels: dict[int, float], gesture: object, new: bool = False) -> None:
        if not (current := self.follower.current):
            return
        entry, names = current[0], [each.name for each in current[0].scenarios]
        scenario = None if new else self._scenario(entry)
        name = scenario.name if scenario else unused_name("Scenario", names)
        by_name = {each.name: each for each in entry.scenarios}
        by_name[name] = (scenario or SavedScenario(name)).replace(hold=levels)
        changed = entry.replace(scenarios=tuple(by_name.values()))
        self.document.edit_entry("Edit scenario" if scenario else "Add scenario", changed, gesture)
        self._which.show_options([(each, each) for each in by_name])
        self._which.show_value(name)

    def _set_resampling(self, resampling: Resampling, gesture: object) -> None:
        self.edit("Change resampling", self.saved.replace(resampling=resampling), gesture)

    def _save(self) -> None:
        export_figure(self, ChartFigure(self._plot.chart))
