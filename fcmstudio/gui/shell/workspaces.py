"""The workspaces: which docks and pages show for each task. Each is built on first use."""

import pkgutil
from collections.abc import Sequence
from typing import NamedTuple, cast

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget
from shiboken6 import isValid

from ..core.context import AppContext
from ..core.pane import CANVAS, INSPECTOR, PaneSpec
from ..core.preferences import preferences
from ..core.theme import themes
from ..widgets import column
from .centre import Centre


class Workspace(NamedTuple):
    title: str
    icon: str
    #: Lists its panes as ``PANES``.
    module: str
    hint: str


WORKSPACES = {
    "map": Workspace("Map", "graph-outline", "map", "Draw and simulate"),
    "experts": Workspace("Experts", "account-voice", "experts", "Turn words into weights"),
    "analyse": Workspace("Analyse", "chart-bar", "analysis", "Ask “what if”"),
    "study": Workspace("Study", "account-group-outline", "study", "Merge many maps"),
    "models": Workspace("Models", "chart-bell-curve", "models.library", "Train models on data"),
}
#: Asked for as a workspace is, it presents the one in front.
PRESENT = "present"

_AREAS = {
    "top": Qt.DockWidgetArea.TopDockWidgetArea,
    "left": Qt.DockWidgetArea.LeftDockWidgetArea,
    "right": Qt.DockWidgetArea.RightDockWidgetArea,
    "bottom": Qt.DockWidgetArea.BottomDockWidgetArea,
}
_EDGES = {edge: area for area, edge in _AREAS.items()}
_LYING = ("top", "bottom")


def _across(area: str) -> Qt.Orientation:
    return Qt.Orientation.Vertical if area in _LYING else Qt.Orientation.Horizontal


def _holds_results(spec: PaneSpec) -> bool:
    return spec.area in ("top", "right", "bottom") and spec.name != INSPECTOR.name


def _specs(name: str) -> Sequence[PaneSpec]:
    module = f"fcmstudio.gui.workspaces.{WORKSPACES[name].module}.workspace"
    specs: Sequence[PaneSpec] = pkgutil.resolve_name(f"{module}:PANES")
    return specs


def _build(spec: PaneSpec, context: AppContext) -> QWidget:
    if spec.name == CANVAS.name:
        from ..canvas import CanvasPage

        return CanvasPage(context)
    build = spec.build or next(p.build for p in _specs("map") if p.name == spec.name)
    assert build is not None
    return build(context)


class _Dock(QDockWidget):
    def __init__(self, spec: PaneSpec, pane: QWidget, window: QMainWindow) -> None:
        super().__init__(spec.title, window)
        self.hide()
        self.setObjectName(spec.name)
        # Outside in, since each change of parent restyles all that a widget holds.
        self.setWidget(body := QWidget())
        body.setLayout(column(pane))
        self._pane, self._grip = pane, QWidget(self)
        self._grip.setLayout(column(margin=3))
        self._grip.setCursor(Qt.CursorShape.SizeAllCursor)
        self._grip.hide()
        # Qt only moves a dock behind another tab out of sight, so its pane would go on working.
        self.visibilityChanged.connect(self._show_pane)

    def _show_pane(self, visible: bool) -> None:
        self._pane.setVisible(visible)
        self.set_title(self.windowTitle())

    def set_title(self, title: str) -> None:
        self.setWindowTitle(title)
        window = self.parentWidget()
        if isinstance(window, QMainWindow):
            # Its tab names a tabbed dock already, so its title shrinks to a grip.
            tabbed = any(not other.isHidden() for other in window.tabifiedDockWidgets(self))
            bare = tabbed or not title
            if bare != (self.titleBarWidget() is not None):
                self.setTitleBarWidget(self._grip if bare else None)  # type: ignore[arg-type]


class Workspaces(QObject):
    switched = Signal()

    def __init__(self, window: QMainWindow, context: AppContext) -> None:
        super().__init__(window)
        self._window, self._context = window, context
        self.middle = Centre()
        self.centre = self.middle.tabs
        #: "" while the start page shows.
        self.current = ""
        self._docks: dict[str, _Dock] = {}
        self._pages: dict[str, QWidget] = {}
        self._status: dict[str, QWidget] = {}
        self._last_page: dict[str, int] = {}
        self._layout_before, self._enlargement = QByteArray(), 1.0
        self._sizes_at_press: dict[str, int] = {}
        window.installEventFilter(self)
        window.setCorner(Qt.Corner.BottomLeftCorner, _AREAS["left"])
        window.setCorner(Qt.Corner.BottomRightCorner, _AREAS["right"])
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    @property
    def docks(self) -> list[QDockWidget]:
        return [self._docks[spec.name] for spec in self._docked()]

    @property
    def presentable_docks(self) -> list[QDockWidget]:
        return [self._docks[spec.name] for spec in self._shown() if _holds_results(spec)]

    def _docked(self) -> list[PaneSpec]:
        return [each for each in self._shown() if each.area in _AREAS and not each.presented_with]

    def has_pane(self, name: str) -> bool:
        return name in [spec.name for spec in self._shown()]

    def _shown(self) -> Sequence[PaneSpec]:
        return _specs(self.current) if self.current else ()

    def show(self, name: str) -> None:
        if name == self.current:
            return
        specs = _specs(name) if name else ()
        for spec in specs:
            self._make(spec)
        self.remember()
        self.current = name
        focused = self._window.focusWidget()
        tabs = [spec for spec in specs if spec.area == "centre"]
        pages = [self._pages[spec.name] for spec in tabs]
        self.middle.show_pages(tabs, pages, self._last_page.get(name, 0))
        self._arrange_docks(preferences().value(f"docks/{name}"))
        for pane_name, pane in self._status.items():
            pane.setVisible(self.has_pane(pane_name))
        self.switched.emit()
        # Left to Qt, the focus would fall on the first switch in the toolbar.
        # The tab bar of some docks may have had it, and is deleted with their arrangement.
        if pages and not (
            focused and isValid(focused) and focused.isVisible() and focused.hasFocus()
        ):
            self.centre.currentWidget().setFocus()

    def show_gradually(self, name: str) -> None:
        """Leave the start page unasked, building one pane in each turn of the event loop."""
        if self.current:
            return
        if spec := next(filter(self._lacks, _specs(name)), None):
            self._make(spec)
            QTimer.singleShot(0, self, lambda: self.show_gradually(name))
        else:
            self.show(name)

    def show_pane(self, name: str) -> None:
        """Falls back on the Map workspace for a pane that the present one lacks."""
        if not self.has_pane(name):
            self.show("map")
        if dock := self._docks.get(name):
            dock.show()
            self.fit_docks()
            dock.raise_()
        elif (page := self._pages[name]) is not self.centre.currentWidget():
            self.centre.setCurrentWidget(page)
            if name == CANVAS.name:
                page.setFocus()

    def remember(self) -> None:
        if self.current and self._window.isVisible():
            self._last_page[self.current] = self.centre.currentIndex()
            preferences().setValue(f"docks/{self.current}", self._window.saveState())

    def present(self) -> None:
        """Leave the page in front, and beside a canvas the docks that hold its results."""
        self.remember()
        self._layout_before = self._window.saveState()
        page, focused = self.centre.currentWidget().objectName(), self._window.focusWidget()
        for spec in self._shown():
            if not (dock := self._docks.get(spec.name)):
                continue
            if spec.presented_with:
                self._window.addDockWidget(_AREAS[spec.area], dock)
                dock.set_title("")
                dock.setVisible(page in spec.presented_with)
                continue
            in_use = page == CANVAS.name or (focused is not None and dock.isAncestorOf(focused))
            if not (_holds_results(spec) and in_use):
                dock.hide()
        self.middle.show_tabs(False)
        if not (focused and focused.isVisible()):
            self.centre.currentWidget().setFocus()

    def enlarge_docks(self, factor: float) -> None:
        self._enlargement = factor
        self.fit_docks()

    def stop_presenting(self) -> None:
        self._enlargement = 1.0
        self.middle.show_tabs(True)
        self._arrange_docks(self._layout_before)

    def _by_area(self) -> dict[str, list[PaneSpec]]:
        """The open docks, by the edge of the window where they now are."""
        found: dict[str, list[PaneSpec]] = {}
        for spec, dock in zip(self._docked(), self.docks, strict=True):
            if not (dock.isHidden() or dock.isFloating()):
                found.setdefault(_EDGES[self._window.dockWidgetArea(dock)], []).append(spec)
        return found

    def _sizes(self) -> dict[str, int]:
        boxes = {area: self._docks[each[0].name].size() for area, each in self._by_area().items()}
        return {a: box.height() if a in _LYING else box.width() for a, box in boxes.items()}

    def fit_docks(self) -> None:
        """Give each edge its size, usual or dragged. Qt never returns what a small window took."""
        room = self._window.screen().size().expandedTo(self._window.size())
        scale, by_area = themes().text_size * self._enlargement, self._by_area()
        for area, specs in by_area.items():
            usual = max(spec.size for spec in specs)
            size = cast(int, preferences().value(f"docks/size/{self.current}/{area}", usual, int))
            # Larger type needs a larger dock, but the page keeps half of the window.
            edges = sum(_across(other) == _across(area) for other in by_area)
            most = (room.height() if area in _LYING else room.width()) // (2 * edges)
            size = max(size, min(round(size * scale), most))
            docks = [self._docks[spec.name] for spec in specs]
            self._window.resizeDocks(docks, [size] * len(docks), _across(area))

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        """The window itself gets the clicks on the lines between its docks."""
        if event.type() == QEvent.Type.Resize:
            self.fit_docks()
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._sizes_at_press = self._sizes()
        elif event.type() == QEvent.Type.MouseButtonRelease:
            QTimer.singleShot(0, self, self._keep_dragged_sizes)
        return False

    def _keep_dragged_sizes(self) -> None:
        before, self._sizes_at_press = self._sizes_at_press, {}
        scale = max(themes().text_size * self._enlargement, 1)
        for area, size in self._sizes().items():
            if size != before.get(area, size):
                preferences().setValue(f"docks/size/{self.current}/{area}", round(size / scale))

    def reset(self) -> None:
        preferences().remove("docks")
        self._arrange_docks(None)
        self.middle.place_canvas()

    def _lacks(self, spec: PaneSpec) -> bool:
        return not any(spec.name in made for made in (self._pages, self._docks, self._status))

    def _make(self, spec: PaneSpec) -> None:
        if not self._lacks(spec):
            return
        pane = _build(spec, self._context)
        if spec.name == CANVAS.name:
            pane = self.middle.adopt_canvas(pane)
        if spec.area == "centre":
            pane.setObjectName(spec.name)
            self._pages[spec.name] = pane
        elif spec.area == "status":
            self._status[spec.name] = pane
            self._window.statusBar().addPermanentWidget(pane)
            pane.hide()
        else:
            self._docks[spec.name] = dock = _Dock(spec, pane, self._window)
            dock.toggleViewAction().setObjectName(f"show_{spec.name}")

    def _arrange_docks(self, saved: object) -> None:
        window = self._window
        for dock in self._docks.values():
            dock.hide()  # first, or Qt saves its old place as shown, and restores it there
            window.removeDockWidget(dock)
        specs = self._docked()
        leading: list[PaneSpec] = []
        for spec in specs:
            dock = self._docks[spec.name]
            window.addDockWidget(_AREAS[spec.area], dock)
            dock.setFloating(False)
            dock.setVisible(not spec.closed)
            if spec.tabbed:
                window.tabifyDockWidget(self._docks[leading[-1].name], dock)
            else:
                leading.append(spec)
        for area in _AREAS:
            here = [spec for spec in leading if spec.area == area]
            docks = [self._docks[spec.name] for spec in here]
            lengthwise = _across("left" if area in _LYING else "top")
            if here:
                window.resizeDocks(docks, [spec.share * 100 for spec in here], lengthwise)
            for each in docks:
                each.raise_()
        if specs and isinstance(saved, QByteArray):
            window.restoreState(saved)
        for dock in set(self._docks.values()).difference(self.docks):
            dock.hide()
        for spec in specs:
            self._docks[spec.name].set_title(spec.title)
        self.fit_docks()
