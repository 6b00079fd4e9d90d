"""The middle of the window: a workspace's pages as tabs, with room for the canvas below them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from ..core.pane import CANVAS, PaneSpec
from ..core.preferences import preferences
from ..widgets import column, holder, named, tool_button

_SHARES = (5400, 4600)


class Centre(QSplitter):
    """There is one canvas. It moves between its own tab and the room below the others."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.tabs = named(QTabWidget(documentMode=True, tabBarAutoHide=True), "pages")
        self._in_tab, self._in_room = column(), column()
        self._canvas_tab, self._room = holder(self._in_tab), holder(self._in_room)
        self._canvas: QWidget | None = None
        self._specs: Sequence[PaneSpec] = ()
        self._tabs_shown = True
        hint = "Keep the canvas in sight below this tab"
        self._toggle = tool_button("dock-bottom", hint, self._remember, "canvas_below")
        self._toggle.setText("Canvas below")
        self._toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._toggle.setCheckable(True)
        self.tabs.setCornerWidget(self._toggle)
        self.addWidget(self.tabs)
        self.addWidget(self._room)
        self.setSizes(_SHARES)
        self._room.hide()
        self.tabs.currentChanged.connect(self.place_canvas)

    def adopt_canvas(self, canvas: QWidget) -> QWidget:
        """Returns the page that stands for it among the tabs."""
        self._canvas = canvas
        self._in_tab.addWidget(canvas)
        self._canvas_tab.setFocusProxy(canvas)
        return self._canvas_tab

    def show_pages(self, specs: Sequence[PaneSpec], pages: Sequence[QWidget], current: int) -> None:
        self._specs = ()  # the canvas stays where it is while the tabs come and go
        self.tabs.clear()
        for spec, page in zip(specs, pages, strict=True):
            self.tabs.addTab(page, spec.title)
        self.tabs.setCurrentIndex(current)
        self._specs = specs
        self.place_canvas()

    def show_tabs(self, shown: bool) -> None:
        self._tabs_shown = shown
        self.tabs.tabBar().setVisible(shown and self.tabs.count() > 1)
        self.place_canvas()

    @property
    def _spec(self) -> PaneSpec:
        return self._specs[self.tabs.currentIndex()]

    @property
    def _preference(self) -> str:
        return f"docks/canvas_below/{self._spec.name}"

    def _remember(self) -> None:
        preferences().setValue(self._preference, self._toggle.isChecked())
        self.place_canvas()

    def place_canvas(self) -> None:
        if not (self._specs and self._canvas):
            return
        offered = self._spec.name != CANVAS.name
        below = offered and bool(preferences().value(self._preference, self._spec.canvas, bool))
        self._toggle.setVisible(offered and self._tabs_shown)
        self._toggle.setChecked(below)
        wanted = self._in_room if below else self._in_tab
        if wanted.indexOf(self._canvas) < 0:
            wanted.addWidget(self._canvas)
        self._room.setVisible(below)
