"""Several scenarios side by side on the targets, and their ranking."""

from dataclasses import replace
from functools import partial

from ....engine import analysis
from ....presentation.analysis.compare import (
    comparison_content,
    saved_comparison,
    too_many_for_bars,
)
from ....presentation.analysis.scenario import scenario_overlay
from ....project import MapEntry
from ...core.context import AppContext
from ...render.plots import Plot
from ...widgets import DataTable
from .shares import SharesBox
from .targets import TargetEditor
from .view import View

_Compared = tuple[analysis.ScenarioComparison, analysis.Leverage | None]


class CompareView(View):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._targets, self._shares = TargetEditor(self), SharesBox(self)
        self._leverage: analysis.Leverage | None = None
        self._page_is_chosen = False
        self._results_by_name: dict[str, analysis.ScenarioResult] = {}
        bars, heat, table = Plot("compare_bars"), Plot("compare_heat"), DataTable("Ranking")
        self._heat = heat
        bars.share_selection(self.selection)
        table.setObjectName("compare_table")
        table.picked.connect(self._light)
        table.opened.connect(self.state.open_scenario)
        heat.picked.connect(self._light_cell)
        self.lay_out(
            self._targets,
            corner=self._shares,
            pages={
                "chart": ("Bars", bars),
                "heat_map": ("Heat map", heat),
                "ranking": ("Ranking", table),
            },
        )
        self.tabs.currentChanged.connect(self._keep_page)

    def _keep_page(self) -> None:
        self._page_is_chosen = True

    def show_entry(self, entry: MapEntry) -> None:
        self._targets.show_entry(entry)
        self._shares.show_entry(entry)
        if not entry.scenarios:
            self.prompt(
                "Make some scenarios, then compare them here.",
                ("New scenario", self.state.add_scenario),
            )
        elif not entry.analysis.named_targets(entry.map):
            self._targets.prompt()
        else:
            self.job.start(partial(saved_comparison, entry), partial(self._show, entry))

    def _show(self, entry: MapEntry, done: _Compared) -> None:
        compared, self._leverage = done
        self._results_by_name = {each.scenario.name: each for each in compared.results}
        content = comparison_content(entry, compared, self._include, self._leverage)
        if not compared.wanted.any() and not content.tone:
            advice = "To rank the scenarios, click a target and say which way is better."
            content = replace(content, message=advice)
        self.show_content(content)
        if not self._page_is_chosen and too_many_for_bars(compared):
            self.tabs.setCurrentWidget(self._heat)
        self._light(compared.ranking or list(self._results_by_name))

    def _light(self, names: list[str]) -> None:
        if names and (result := self._results_by_name.get(names[0])):
            self.set_overlay(scenario_overlay(result, leverage=self._leverage))

    def _light_cell(self, cell: tuple[int | str, ...] | None) -> None:
        self._light([key for key in cell or () if isinstance(key, str)])

    def _include(self, name: str, included: bool) -> None:
        if entry := self.document.entry:
            scenarios = (
                s.replace(compared=included) if s.name == name else s for s in entry.scenarios
            )
            self.document.edit_entry("Choose scenarios", entry.replace(scenarios=tuple(scenarios)))


VIEW = CompareView
