"""Every link of the aggregate, with how many drew it and whether they agree."""

from functools import partial

from ....engine.maps import LinkKey
from ....presentation.study.evidence import support_in_words, support_table
from ....project import MapEntry
from ....project.evidence import Evidence, evidence_of
from ....project.study import SavedAggregate
from ...core.context import AppContext
from ...core.pane import when_shown
from ...widgets import DataTable, column, holder, label, named, row, tabbed, tick_box
from .base import AggregatePane


class Links(AggregatePane):
    invitation = "Aggregate the maps to see how many people stand behind each link."
    symbol = "format-list-bulleted"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._table = named(DataTable("Links of the aggregate"), "support_table")
        self._table.picked.connect(self._pick)
        self._conflicts = tick_box("Only links whose signs conflict", "only_conflicts")
        self._conflicts.toggled.connect(self.invalidate)
        self._rule = label(role="muted", wrap=True)
        listing = column(row((self._rule, 1), self._conflicts), (self._table, 1))
        listing.setContentsMargins(0, 8, 0, 0)
        paths = when_shown(f"{__package__}.paths:PathsOfAggregate")(context)
        tabs = tabbed("link_tabs", {"Links": holder(listing), "Influence and paths": paths})
        self.set_content(column(tabs))
        self.updater.link_chosen.connect(self._follow_selection)

    def show_aggregate(self, entry: MapEntry, saved: SavedAggregate) -> None:
        self.compute(lambda p, m: evidence_of(p, entry.id, m), partial(self._show, saved))

    def _show(self, saved: SavedAggregate, evidence: Evidence) -> None:
        keys = evidence.conflicts if self._conflicts.isChecked() else list(evidence.links)
        self._table.show_table(support_table(evidence, keys))
        self._rule.setText(f"{support_in_words(evidence)} {saved.computed.notes}.")
        self._follow_selection()
        self.state.show_content()

    def _pick(self, keys: list[LinkKey]) -> None:
        if current := self.updater.current:
            self.document.show_map(current[0].id)
            self.updater.choose_links(keys)

    def _follow_selection(self) -> None:
        current = self.updater.current
        if current and current[0] is self.document.entry:
            self._table.select_keys(self.updater.links)
