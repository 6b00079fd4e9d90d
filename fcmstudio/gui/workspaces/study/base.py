"""What the Study workspace's panes share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLayout

from ....engine.monitor import Monitor
from ....engine.study.aggregation import EVERYONE
from ....engine.study.dictionary import NameDictionary
from ....project import MapEntry, Project
from ....project.study import SavedAggregate, SavedStudy
from ....project.study_results import Side
from ...core.change import Change
from ...core.context import AppContext
from ...core.jobs import Result
from ...core.pane import Pane
from ...widgets import Choice, EmptyState, JobBar, column
from . import enrolling
from .updater import AggregateUpdater, alters_participants


def side_options(project: Project) -> dict[Side, str]:
    """What can be shown or compared: everyone, each group, and every map."""
    saved, options = project.study, dict[Side, str]()
    if any(each.included and each.weight for each in saved.participants):
        options[""] = f"{EVERYONE} (aggregated)"
        options |= {group: f"{group} (aggregated)" for group in saved.groups}
    return options | {entry.id: entry.map.name for entry in project.entries}


class StudyPane(Pane):
    """Follows the participants, and says what to do while there are none."""

    #: What the pane is for, shown while it is empty.
    invitation = ""
    symbol = "account-group-outline"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.updater = context.shared(AggregateUpdater)

    def set_content(self, content: QLayout, margin: int = 10) -> None:
        self.state = EmptyState(content, self.symbol)
        self.setLayout(column(JobBar(self.job, self.invalidate), (self.state, 1), margin=margin))

    @property
    def saved(self) -> SavedStudy:
        return self.document.project.study

    def edit(self, label: str, study: SavedStudy, gesture: object = None) -> None:
        self.document.apply(label, self.document.project.replace(study=study), gesture)

    def edit_names(self, label: str, dictionary: NameDictionary) -> None:
        self.edit(label, self.saved.replace(dictionary=dictionary))

    def compute(
        self, work: Callable[[Project, Monitor], Result], show: Callable[[Result], object]
    ) -> None:
        """Run ``work`` on the project as it is now, in the pane's job."""
        self.job.start(partial(work, self.document.project), show)

    def follows(self, change: Change) -> bool:
        return alters_participants(change) or not self.saved.participants

    def refresh(self) -> None:
        if self.saved.participants:
            self.show_study()
        else:
            self.show_invitation()

    def show_invitation(self) -> None:
        self.state.show_empty(self.invitation, *enrolling.offers(self.context))

    def show_study(self) -> None:
        raise NotImplementedError


class AggregatePane(StudyPane):
    """Shows the current aggregate, and offers to make the first."""

    #: The page to show once that is made; this one by default.
    page_after = ""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.updater.job.ended.connect(self.invalidate)

    def follows(self, change: Change) -> bool:
        ids = {each.map_id for each in self.saved.aggregates}
        was, now = ([e for e in p.entries if e.id in ids] for p in (change.before, change.after))
        return super().follows(change) or was != now or change.before.study != change.after.study

    def show_study(self) -> None:
        if current := self.updater.current:
            # While an update is under way, the map and the participants do not match yet.
            if self.updater.job.running:
                self.state.show_content()
            else:
                self.show_aggregate(*current)
        else:
            page = self.page_after or self.objectName()
            offer = "Aggregate everyone", lambda: self.updater.add(None, page)
            self.state.show_empty(self.invitation, offer)

    def show_aggregate(self, entry: MapEntry, saved: SavedAggregate) -> None:
        raise NotImplementedError


class ScopedPane(StudyPane):
    """A tab of Compare, which follows its choice of what to compare on."""

    invitation = "Add the maps to the study, and put them in groups, to compare those here."

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.scope = context.find(Choice, "comparison_scope")
        self.scope.edited.connect(self.invalidate)
        self.setContentsMargins(0, 8, 0, 0)

    def follows(self, change: Change) -> bool:
        return change.before is not change.after

    def ask_for_groups(self) -> None:
        offer = "Set groups", lambda: self.context.show_pane("study_participants")
        self.state.show_empty("Put the participants in groups, to compare those here.", offer)
