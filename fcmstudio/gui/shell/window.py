"""The main window. It only wires the parts together."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QToolBar

from ..core import dialogs
from ..core.change import Change
from ..core.context import AppContext
from ..core.preferences import preferences
from ..widgets import holder, named, row, switch_button
from .files import Files
from .map_switcher import MapSwitcher
from .menus import Menus
from .start_page import StartPage
from .tab_order import move_focus
from .workspaces import PRESENT, WORKSPACES, Workspaces

if TYPE_CHECKING:
    from .presenting import Presenting

_FIRST_SIZE, _LEAST_SIZE = QSize(1500, 900), QSize(800, 500)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("main_window")
        self.setAcceptDrops(True)
        self.context = context = AppContext(self)
        self.workspaces = Workspaces(self, context)
        self.files = Files(context)
        self._menus = Menus(context)
        self._start_page = StartPage(context, self.files)
        self._centre = QStackedWidget()
        self._centre.addWidget(self._start_page)
        self._centre.addWidget(self.workspaces.middle)
        self.setCentralWidget(self._centre)
        self._tools = self._tool_bar()
        self.addToolBar(self._tools)
        # Without this, whatever a pane or a note asks for would grow the window, even off screen.
        self.setMinimumSize(_LEAST_SIZE.boundedTo(self.screen().availableSize()))
        self.statusBar().setSizeGripEnabled(False)
        self._add_changing_menus()

        context.workspace_requested.connect(self._go_to_workspace)
        context.pane_requested.connect(self._go_to_pane)
        context.document.status_changed.connect(self._show_title)
        context.document.changed.connect(self._leave_start_page)
        context.document.changed.connect(self._keep_aggregates_current)
        self.workspaces.switched.connect(self._show_workspace)
        self._show_title()
        self._menus.update()
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize()))

    def show_on_screen(self) -> None:
        """On a small screen the frame would push the status bar out of sight."""
        if self.height() >= self.screen().availableSize().height():
            self.showMaximized()
        else:
            self.show()

    def _tool_bar(self) -> QToolBar:
        bar = named(QToolBar("Tools", movable=False, iconSize=QSize(19, 19)), "tool_bar")
        bar.toggleViewAction().setVisible(False)
        actions = self.context.actions
        bar.addActions([actions[name] for name in ("new_project", "open", "save")])
        bar.addSeparator()
        bar.addActions([actions["undo"], actions["redo"]])
        switches = row(None, spacing=2)
        for name, workspace in WORKSPACES.items():
            switch = switch_button(workspace.title, f"switch_{name}", "switch")
            switch.setDefaultAction(actions[f"workspace_{name}"])
            actions[f"workspace_{name}"].setToolTip(workspace.hint)
            switches.addWidget(switch)
        switches.addStretch(1)
        middle = holder(switches)
        bar.addWidget(middle)
        bar.addWidget(MapSwitcher(self.context))
        bar.addAction(actions["present"])
        return bar

    def _add_changing_menus(self) -> None:
        recent = named(QMenu("Open recent", self), "recent_menu")
        self._menus.menu("File", 99).insertMenu(self.context.actions["save"], recent)
        recent.aboutToShow.connect(lambda: self.files.fill_recent_menu(recent))
        self._panels = named(QMenu("Panels", self), "panels_menu")
        self._menus.menu("View", 99).insertMenu(self.context.actions["reset_layout"], self._panels)

    def _show_title(self) -> None:
        document = self.context.document
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] – FCM Studio")
        self.setWindowModified(document.modified)

    def _leave_start_page(self, change: Change) -> None:
        if change.entry and not self.workspaces.current:
            self.workspaces.show("map")
        elif change.after.models:  # behind a wizard, which is busy showing its results
            self.workspaces.show_gradually("models")

    def _keep_aggregates_current(self, change: Change) -> None:
        """They follow their participants even if the Study workspace is never shown."""
        if change.after.study.aggregates:
            from ..workspaces.study.updater import AggregateUpdater

            self.context.shared(AggregateUpdater)

    def _show_workspace(self) -> None:
        showing = self.workspaces.middle if self.workspaces.current else self._start_page
        self._centre.setCurrentWidget(showing)
        self._panels.clear()
        self._panels.addActions([dock.toggleViewAction() for dock in self.workspaces.docks])
        self._menus.attach_scoped()
        self._menus.update()

    @cached_property
    def _presenting(self) -> "Presenting":
        from .presenting import Presenting

        return Presenting(self.context, (self.menuBar(), self._tools, self.statusBar()))

    def _stop_presenting(self) -> None:
        if self.context.presenting:
            self._presenting.stop()

    def _go_to_workspace(self, name: str) -> None:
        if name == PRESENT:
            self._presenting.start()
        else:
            self._stop_presenting()
            self.workspaces.show(name)
        self._menus.update()

    def _go_to_pane(self, name: str) -> None:
        """A presentation goes on, even where the pane is in another workspace."""
        moving = self.context.presenting and not self.workspaces.has_pane(name)
        if moving:
            self._presenting.stop()
        self.workspaces.show_pane(name)
        if moving:
            self._presenting.start()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards) or super().focusNextPrevChild(forwards)

    def createPopupMenu(self) -> QMenu:
        menu = QMenu(self)
        menu.addActions(self._panels.actions())
        return menu

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dialogs.local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take_dropped(dialogs.local_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        self._stop_presenting()
        self.workspaces.remember()
        preferences().setValue("geometry", self.saveGeometry())
        preferences().sync()
        self.files.finish()
        self.context.cancel_jobs()
