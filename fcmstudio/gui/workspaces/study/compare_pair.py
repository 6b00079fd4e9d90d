"""Two maps or groups, link by link, and the test of whether two groups differ."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from ....engine.study.comparison import Verdict
from ....engine.study.permutation import GroupComparison
from ....engine.study.settings import RULES
from ....presentation.study.comparison import (
    ComparedPair,
    compared_pair,
    differences_drawing,
    differences_table,
    group_test,
    overlap_in_words,
    verdict_of_test,
)
from ....project.study_results import Side
from ...core.context import AppContext
from ...core.escaping import menu_text
from ...render.figures import export_figure
from ...render.maps import MapPreview
from ...render.pieces import show_body
from ...widgets import (
    Banner,
    Choice,
    DataTable,
    button,
    column,
    label,
    named,
    row,
    tick_box,
    tool_button,
    tool_choice,
)
from .base import ScopedPane, side_options

_IN_BOTH = Verdict.SAME, Verdict.OPPOSITE, Verdict.REVERSED


class PairOfMaps(ScopedPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._compared: ComparedPair | None = None
        self._sides = (
            named(Choice(), "reference_map", "First"),
            named(Choice(), "compared_map", "Second"),
        )
        for side in self._sides:
            side.edited.connect(self.invalidate)
        swap = tool_button("swap-horizontal", "Swap the two", self._swap, "swap_maps")
        self._shown = {verdict: tick_box("", f"show_{verdict}", True) for verdict in Verdict}
        for box in self._shown.values():
            box.setMinimumWidth(60)  # long names must not squeeze the docks
            box.toggled.connect(self._list)
        self._score = named(label(role="muted", wrap=True), "comparison_score")
        self._test = Banner()
        self._preview = named(MapPreview(), "comparison_preview")
        self._table = named(DataTable("Differences"), "differences_table")
        self._view = named(
            tool_choice("Show", {0: "As a table", 1: "As a map"}, 10), "comparison_view"
        )
        self._views = QStackedWidget()
        self._views.addWidget(self._table)
        self._views.addWidget(self._preview)
        self._view.edited.connect(self._set_view)
        self._table.opened.connect(lambda _: self._set_view(1))
        self._export = button("Export figure…", self._save, "export", name="export_comparison")
        (first, second), ticks = self._sides, self._shown
        self.set_content(
            column(
                row((first, 1), swap, (second, 1), self._view, self._export),
                named(self._test, "group_test"),
                row(ticks[Verdict.MISSING], ticks[Verdict.EXTRA], None, spacing=14),
                row(*(ticks[each] for each in _IN_BOTH), None, spacing=14),
                (self._views, 1),
                self._score,
            ),
            margin=0,
        )

    def choose(self, sides: tuple[Side, Side]) -> None:
        for choice, side in zip(self._sides, sides, strict=True):
            choice.show_options(side_options(self.document.project))
            choice.show_value(side)
        self.invalidate()

    def refresh(self) -> None:
        project, scope = self.document.project, self.scope.value
        if len(project.entries) < 2:
            return
        options = side_options(project)
        # At first two groups, or else two maps, are the likeliest wish.
        likely: list[Side] = [*self.saved.groups]
        likely = likely if len(likely) > 1 else [entry.id for entry in project.entries]
        for side, default in zip(self._sides, likely, strict=False):
            chosen = side.value
            side.show_options(options)
            side.show_value(chosen if chosen in options else default)
        sides = self._sides[0].value, self._sides[1].value
        self.state.show_content()
        self.job.start(partial(compared_pair, project, sides, scope), self._show)

    def _swap(self) -> None:
        self.choose((self._sides[1].value, self._sides[0].value))

    def _set_view(self, view: int) -> None:
        self._view.show_value(view)
        self._views.setCurrentIndex(view)
        self._draw()

    def _show(self, pair: ComparedPair) -> None:
        self._compared, counts = pair, pair.comparison.counts
        for verdict, box in self._shown.items():
            box.setText(menu_text(f"{pair.words(verdict)} ({counts[verdict]:,})"))
        first, second = (side.value for side in self._sides)
        groups = [side for side in (first, second) if isinstance(side, str)]
        rule = f" Rule: {RULES[self.saved.aggregation.rule].lower()}." if groups else ""
        self._score.setText(overlap_in_words(pair) + rule)
        self._list()
        if len(set(groups) - {""}) == 2:
            self._test.say("Testing whether the groups differ…")
            work = partial(group_test, self.document.project, first, second, self.scope.value)
            self.job.start(work, self._show_test)
        else:
            self._test.clear()

    def _show_test(self, test: GroupComparison) -> None:
        self._compared = self._compared and self._compared._replace(test=test)
        self._test.say(verdict_of_test(test))
        self._list()

    @property
    def _wanted(self) -> set[Verdict]:
        return {verdict for verdict, box in self._shown.items() if box.isChecked()}

    def _list(self) -> None:
        if self._compared:
            show_body(self._table, differences_table(self._compared, self._wanted))
            self._draw()

    def _draw(self) -> None:
        if self._compared and self._view.value:
            lit = self._table.selected_keys()
            show_body(self._preview, differences_drawing(self._compared, self._wanted, lit))

    def _save(self) -> None:
        self._set_view(1)
        export_figure(self, self._preview.figure())
