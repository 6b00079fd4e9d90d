"""Which part of the manual explains what has the focus."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QDockWidget, QStackedWidget, QTabWidget, QWidget

from ..shell.workspaces import PRESENT, Workspaces
from ..studio import Studio
from .manual import HOME, Page

#: The page for each workspace, and for each wizard by its object name.
PAGES = {
    "": HOME,
    "map": "docs/map.md",
    PRESENT: "docs/map.md",
    "experts": "docs/experts.md",
    "analyse": "docs/analyse.md",
    "study": "docs/study.md",
    "models": "docs/models.md",
    "wizard_anfis": "docs/anfis.md",
    "wizard_mpfcm": "docs/mp-fcm.md",
    "wizard_choquet": "docs/choquet.md",
    "wizard_hebbian": "docs/learning.md",
    "wizard_series": "docs/learning.md",
}


class Topic(NamedTuple):
    path: str
    #: What the window calls the parts in question, innermost first. Headings use the same words.
    titles: tuple[str, ...] = ()

    def place(self, pages: Mapping[str, Page]) -> str:
        """A page's path, and the anchor of a section if one fits."""
        page = pages.get(self.path, pages[HOME])
        for title in self.titles:
            words = re.compile(rf"\b{re.escape(title)}", re.IGNORECASE)
            for finds in (words.fullmatch, words.match, words.search):
                for section in page.sections[1:]:
                    if finds(section.title):
                        return f"{page.path}#{section.anchor}"
        return page.path


def _outwards(widget: QWidget | None) -> Iterator[QWidget]:
    while widget:
        yield widget
        widget = widget.parentWidget()


def _titles(widget: QWidget) -> list[str]:
    if isinstance(widget, QTabWidget):
        return [widget.tabText(widget.currentIndex())]
    if widget.objectName().startswith("wizard_") and widget.objectName() in PAGES:
        return [widget.objectName().removeprefix("wizard_"), widget.windowTitle()]
    if isinstance(widget, QDockWidget):
        # The Analysis dock stacks its views, and the focus is mostly on the switches above them.
        shown = [each.currentWidget() for each in widget.findChildren(QStackedWidget)]
        names = [each.objectName() for each in shown if each and each.isVisible()]
        views = [name.removesuffix("_view") for name in names if name.endswith("_view")]
        return [*views, widget.windowTitle()]
    return []


def topic_in_focus(studio: Studio) -> Topic:
    workspaces = studio.find(Workspaces)
    active = QApplication.activeWindow() or studio.window
    around = list(_outwards(active.focusWidget() or active))
    wizards = [each.objectName() for each in around if each.objectName() in PAGES]
    path = PAGES[next(filter(None, wizards), workspaces.current)]
    in_view = [workspaces.centre, *(dock for dock in workspaces.docks if dock.isVisible())]
    titles = ["Present"] * studio.presenting
    for widget in around + ([] if any(wizards) else in_view):
        titles += _titles(widget)
    return Topic(path, tuple(filter(None, titles)))
