"""What the Study workspace's panes share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QMenu, QSplitter, QWidget

from ....project import MapEntry
from ....project.study import SavedAggregate, SavedStudy
from ...change import Change
from ...pane import Pane
from ...studio import Studio
from ...text import menu_text
from ...widgets import EmptyState, JobBar, column, popup
from . import enrolling
from .follower import alters_participants, attach

#: With more links than this, a word on each would bury the map.
MOST_CAPTIONS = 40


class StudyPane(Pane):
    """Follows the participants, and says what to do while there are none."""

    #: What the pane is for, shown while it is empty.
    invitation = ""
    symbol = "account-group-outline"

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.follower = attach(studio)

    def set_content(self, content: QLayout, margin: int = 10) -> None:
        self.state = EmptyState(content, self.symbol)
        self.setLayout(column(JobBar(self.job, self.invalidate), (self.state, 1), margin=margin))

    @property
    def saved(self) -> SavedStudy:
        return self.document.project.study

    def edit(self, label: str, study: SavedStudy, gesture: object = None) -> None:
        self.document.apply(label, self.document.project.replace(study=study), gesture)

    def follows(self, change: Change) -> bool:
        return alters_participants(change) or not self.saved.participants

    def refresh(self) -> None:
        if self.saved.participants:
            self.show_study()
        else:
            self.show_invitation()

    def show_invitation(self) -> None:
        self.state.show_empty(self.invitation, *enrolling.offers(self.studio))

    def show_study(self) -> None:
        raise NotImplementedError


class AggregatePane(StudyPane):
    """Shows the current aggregate, and offers to make the first."""

    #: The page to show once that is made; this one by default.
    page_after = ""

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.follower.job.ended.connect(self.invalidate)

    def follows(self, change: Change) -> bool:
        ids = {each.map_id for each in self.saved.aggregates}
        was, now = ([e for e in p.entries if e.id in ids] for p in (change.before, change.after))
        return super().follows(change) or was != now or change.before.study != change.after.study

    def show_study(self) -> None:
        if current := self.follower.current:
            # While an update is under way, the map and the participants do not match yet.
            if self.follower.job.running:
                self.state.show_content()
            else:
                self.show_aggregate(*current)
        else:
            page = self.page_after or self.objectName()
            offer = "Aggregate everyone", lambda: self.follower.add(None, page)
            self.state.show_empty(self.invitation, offer)

    def show_aggregate(self, entry: MapEntry, saved: SavedAggregate) -> None:
        raise NotImplementedError


def tick_box(text: str, name: str, ticked: bool = False) -> QCheckBox:
    box = QCheckBox(text)
    box.setObjectName(name)
    box.setChecked(ticked)
    return box


def add_item(menu: QMenu, text: str, action: Callable[..., object], *given: object) -> None:
    """A menu item that calls ``action(*given)``. Its text may be the user's."""
    menu.addAction(menu_text(text), lambda: action(*given))


def drop_menu(button: QWidget, fill: Callable[[QMenu], object]) -> None:
    popup(button, button.mapToGlobal(button.rect().bottomLeft()), fill)


def split(*parts: tuple[QWidget | QLayout, int], upright: bool = False) -> QSplitter:
    """Parts that the user can resize, each with its share of the room."""
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    splitter.setChildrenCollapsible(False)
    for place, (part, share) in enumerate(parts):
        holder = QWidget()
        holder.setLayout(layout := column(part))
        before, after = 8 * (place > 0), 8 * (place < len(parts) - 1)
        layout.setContentsMargins(*((0, before, 0, after) if upright else (before, 0, after, 0)))
        splitter.addWidget(holder)
        splitter.setStretchFactor(place, share)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter
