"""Best packages: levers, targets and limits in, and the ranked packages out."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from ....engine import analysis
from ....engine.analysis.settings import PolicyLimits
from ....engine.monitor import Monitor
from ....presentation.analysis.packages import (
    aims,
    packages_content,
    question,
    saved_search,
    with_wins,
)
from ....presentation.analysis.scenario import scenario_overlay
from ....presentation.charts import Points
from ....presentation.content import ResultContent
from ....project import MapEntry, SavedScenario
from ...core.change import Change
from ...core.context import AppContext
from ...core.jobs import Job
from ...render.plots import Plot
from ...widgets import DataTable, SettingsForm, button, column, label, named, row, split
from .roles import RolesTable, likely_levers, usual_lever
from .view import View

_Found = tuple[analysis.PolicySearch, ResultContent]


class PackagesView(View):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._found: analysis.PolicySearch | None = None
        self._ready: bool | None = None
        self._overlay_job = Job(self)
        self._roles = RolesTable(self)
        self._limits = [SettingsForm(PolicyLimits(), omit=[other]) for other in ("budget", "most")]
        for form in self._limits:
            form.setMaximumSize(form.minimumSizeHint().width() + 16, form.sizeHint().height())
            form.edited.connect(self._set_limits)
        self._table = named(DataTable("Best measures"), "packages_table")
        self._plot = Plot("front_plot")
        self._effects, self._question = DataTable("Effects of packages"), label(wrap=True)
        for table in (self._table, self._effects):
            table.picked.connect(lambda ranks: self._pick(min(ranks, default=None)))
            table.opened.connect(self._save_chosen)
        self._plot.picked.connect(self._pick)
        self._save = button(
            "Save as scenario", self._save_chosen, primary=True, name="save_package"
        )
        self.lay_out(
            self._question,
            row(*self._limits, None, self._save, spacing=12),
            pages={
                "ranking": ("Ranking", self._table),
                "effects": ("Effects", self._effects),
                "front": ("Cost and benefit", self._plot),
            },
        )
        self.tabs.currentChanged.connect(self._share_room)

    def framed(self, body: QLayout) -> QLayout:
        self._splitter = split((self._roles, 2), (body, 3), upright=True)
        return column(self._splitter)

    def _share_room(self) -> None:
        """The table has the room until there are results, and the plot needs most."""
        above = 7 if not self._ready else 2 if self.tabs.currentWidget() is self._plot else 4
        self._splitter.setSizes([1000 * above, 1000 * (11 - above)])

    def follows(self, change: Change) -> bool:
        if change.switched:
            self._roles.forget_order()
        return super().follows(change)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._roles.forget_order()
            self.invalidate()
        super().showEvent(event)

    def invalidate(self) -> None:
        self._found = None
        self._overlay_job.cancel()
        self._save.setEnabled(False)
        super().invalidate()

    def show_entry(self, entry: MapEntry) -> None:
        self._roles.show_entry(entry)
        self._question.setText(question(entry))
        self._question.setVisible(bool(entry.analysis.levers))
        if (ready := bool(entry.analysis.levers and aims(entry))) != self._ready:
            self._ready = ready
            self._share_room()
        self._save.setEnabled(False)
        for form in self._limits:
            form.show_settings(entry.analysis.limits)
        if not entry.analysis.levers:
            has_drivers = analysis.structure(entry.map).drivers or entry.map.external.any()
            self.prompt(
                "Tick the levers that you can set, and the targets to raise or lower.",
                (
                    f"Use {'the drivers' if has_drivers else 'all causes'} as levers",
                    self._use_drivers,
                ),
            )
        elif not aims(entry):
            self.prompt(
                "Now tick a target to raise or lower, and anything that must not get worse."
            )
        else:
            self.job.start(
                lambda monitor: _with_content(saved_search(entry, monitor)), self._show_ranking
            )

    def _show_ranking(self, done: _Found) -> None:
        """The ranking comes first and the shares of wins after, so that it follows each tick."""
        self._show(done, done[0].contenders[:1].tolist())
        project, entry = self.document.project, self.document.entry

        def rerun(entry: MapEntry, monitor: Monitor) -> _Found:
            return _with_content(with_wins(project, entry, done[0], monitor))

        if entry and len(done[0].scores):
            self.job.start(
                partial(rerun, entry), lambda d: self._show(d, self._table.selected_keys())
            )

    def _show(self, done: _Found, chosen: list[int]) -> None:
        self._found, content = done
        self.show_content(content)
        self._pick(chosen[0] if chosen and len(self._found.scores) else None)

    def _pick(self, rank: int | None) -> None:
        ranks = [] if rank is None else [rank]
        for table in (self._table, self._effects):
            table.select_keys(ranks)
        self._save.setEnabled(bool(ranks and self._found))
        if not (ranks and self._found):
            self._overlay_job.cancel()
            self.set_overlay(None)
            return
        problem, package = self._found.problem, self._found.package(ranks[0])
        scenario, chart = package.scenario, self._plot.chart
        ring = Points(
            [package.cost], [package.score], colour="text", size=15, hollow=True, key=rank
        )
        marks = [mark for mark in chart.marks if mark.key is None]
        self._plot.show_chart(replace(chart, marks=[ring, *marks]))
        self._overlay_job.start(
            lambda monitor: scenario_overlay(
                analysis.run_scenario(problem.map, scenario, problem.dynamics, monitor=monitor)
            ),
            self.set_overlay,
        )

    def _save_chosen(self, rank: int | None = None) -> None:
        ranks = self._table.selected_keys() if rank is None else [rank]
        if self._found and ranks:
            scenario = self._found.package(ranks[0]).scenario
            self.state.add_scenario(SavedScenario.of(scenario, self._found.problem.map))

    def _set_limits(self, limits: PolicyLimits, gesture: object) -> None:
        self.edit_choices("Change limits", gesture, limits=limits)

    def _use_drivers(self) -> None:
        if entry := self.document.entry:
            self._roles.forget_order()
            self.edit_choices(
                "Add levers", levers={c: usual_lever(entry, c) for c in likely_levers(entry)}
            )


def _with_content(found: analysis.PolicySearch) -> _Found:
    return found, packages_content(found)
