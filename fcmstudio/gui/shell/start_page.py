"""The start page: new, open, recent files and examples."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QWidget

from ...assets import ASSETS
from ..core.context import AppContext
from ..core.escaping import tooltip
from ..core.pane import Pane
from ..core.theme import icon
from ..widgets import button, column, holder, label, named, row
from .files import Files
from .recent import recent_files


class StartPage(Pane):
    def __init__(self, context: AppContext, files: Files) -> None:
        super().__init__(context)
        self.setObjectName("start_page")
        self._files = files
        logo = QLabel(pixmap=QIcon(str(ASSETS / "icons" / "fcmstudio.svg")).pixmap(48, 48))
        heading = column(
            label("FCM Studio", "title"), label("Fuzzy cognitive maps", "muted"), spacing=0
        )
        self._recent = named(QListWidget(), "recent_files", "Recent files")
        self._recent.setStyleSheet("QListWidget { background: transparent; }")
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.itemActivated.connect(self._open_recent)
        self._recent.itemClicked.connect(self._open_recent)
        self._no_recent = label("Files that you open will be listed here.", "muted", wrap=True)
        actions = context.actions
        new = button("New map", actions["new_project"].trigger, "plus", True, "start_new")
        old = button("Open…", actions["open"].trigger, "folder-open-outline", name="start_open")
        hint = label(
            "Or drop a project, a Mental Modeler file or a spreadsheet here.", "muted", True
        )
        recent = column(label("Recent", "heading"), self._no_recent, (self._recent, 1))
        top = row(logo, heading, None, spacing=12)
        side = holder(column(top, label(), new, old, hint, label(), (recent, 1)))
        side.setFixedWidth(270)
        self._examples = column(label("Examples", "heading"))
        self._gallery: QWidget | None = None
        self.setLayout(row(side, (self._examples, 1), margin=24, spacing=28))

    def showEvent(self, event: QShowEvent) -> None:
        """A window that starts on a file never pays for the gallery."""
        if self._gallery is None:
            from .gallery.cards import Gallery

            self._gallery = gallery = Gallery(self.context)
            self._examples.addWidget(gallery, 1)
            for earlier, later in pairwise([self._recent, *gallery.cards]):
                self.setTabOrder(earlier, later)
        super().showEvent(event)

    def refresh(self) -> None:
        self._recent.clear()
        for path in recent_files():
            item = QListWidgetItem(icon("file-outline"), path.name, self._recent)
            item.setToolTip(tooltip(str(path)))
            item.setData(Qt.ItemDataRole.UserRole, path)
        self._no_recent.setVisible(not self._recent.count())
        self._recent.setEnabled(bool(self._recent.count()))  # or Tab would stop on nothing

    def _open_recent(self, item: QListWidgetItem) -> None:
        self._files.open([item.data(Qt.ItemDataRole.UserRole)])
