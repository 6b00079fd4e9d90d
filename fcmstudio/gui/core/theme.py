"""Every colour of the window, the canvas, the plots and exported figures."""

import colorsys
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import Any, cast

import qtawesome
from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget
from qtawesome.iconic_font import CharIconEngine
from shiboken6 import isValid

from ...assets import ASSETS
from ...presentation.colours import Colour

# The first seven stay apart for colour-blind readers.
_SERIES = (
    *("#2f74d0", "#e08a00", "#0f9d78", "#c8589f", "#48aee0", "#d2521a", "#7b5fd0"),
    *("#8a9a1c", "#a9714b", "#e0607e", "#3b8f9c", "#7c8594"),
)
_GREYS = ("#1a1a1a", "#8c8c8c", "#555555", "#b8b8b8")
_GOLDEN_TURN = 0.381966
#: In percent of the system's size.
TEXT_SIZES = {90: "Small", 100: "Normal", 115: "Large", 130: "Larger", 150: "Largest"}
#: The palette's role through which the style sheet gets each colour, so one sheet serves any theme.
_ROLES = {
    "window": "window", "surface": "base", "hover": "midlight", "selection": "highlight",
    "grid": "light", "border": "dark", "outline": "mid", "faint": "placeholder-text",
    "muted": "shadow", "text": "text", "accent": "link", "on_accent": "bright-text",
    "error": "link-visited",
}  # fmt: skip
_POLISHED_AT_ONCE = 100


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    #: Whether every colour is given as a grey, for print.
    grey: bool = False
    window: str = "#f4f5f7"
    #: Behind the canvas and plots.
    paper: str = "#ffffff"
    surface: str = "#ffffff"
    hover: str = "#e8eaee"
    selection: str = "#dbe7fb"
    grid: str = "#eceef1"
    border: str = "#dcdfe4"
    outline: str = "#c9ced6"
    faint: str = "#9aa1ad"
    muted: str = "#5d6675"
    text: str = "#1c222b"
    accent: str = "#2563c9"
    on_accent: str = "#ffffff"
    positive: str = "#1f6fc4"
    negative: str = "#d4590f"
    good: str = "#17794f"
    warning: str = "#9a6400"
    error: str = "#c22f2f"

    def colour(self, colour: Colour, alpha: float = 1.0) -> QColor:
        found = QColor(_resolved(self, colour))
        found.setAlphaF(alpha)
        return found

    def tint(self, colour: Colour, strength: float) -> QColor:
        """``colour`` mixed into the surface, from none of it (0) to all (1)."""
        base, ink = self.colour("surface"), self.colour(colour)
        return QColor(
            round(base.red() + (ink.red() - base.red()) * strength),
            round(base.green() + (ink.green() - base.green()) * strength),
            round(base.blue() + (ink.blue() - base.blue()) * strength),
        )

    def signed(self, value: float) -> QColor:
        """The heat-map colour of a value from -1 to 1. Ordinary text stays legible on it."""
        return self.tint("positive" if value > 0 else "negative", 0.62 * min(abs(value), 1))


@lru_cache(maxsize=8192)
def _resolved(theme: Theme, colour: Colour) -> str:
    if isinstance(colour, str):
        found = QColor(colour if colour.startswith("#") else getattr(theme, colour))
        if theme.grey:
            level = round(0.3 * found.red() + 0.59 * found.green() + 0.11 * found.blue())
            found = QColor(level, level, level)
        return found.name()
    if theme.grey:
        return _GREYS[colour % len(_GREYS)]
    if 0 <= colour < len(_SERIES):
        found = QColor(_SERIES[colour])
    else:
        lightness = (0.38, 0.46, 0.54)[colour % 3]
        found = QColor.fromRgbF(*colorsys.hls_to_rgb(colour * _GOLDEN_TURN % 1, lightness, 0.58))
    return (found.lighter(122) if theme.dark else found).name()


LIGHT = Theme()
GREY = replace(LIGHT, grey=True, positive="#222222", negative="#808080")
DARK = Theme(
    dark=True,
    window="#22262d",
    paper="#181b20",
    surface="#1b1e24",
    hover="#30353e",
    selection="#28405f",
    grid="#272b33",
    border="#343a44",
    outline="#454c58",
    faint="#6d7684",
    muted="#a2aab7",
    text="#e6e9ee",
    accent="#6aa5ff",
    on_accent="#0d1726",
    positive="#5aa5f2",
    negative="#f58f48",
    good="#56c794",
    warning="#e6b450",
    error="#ff8078",
)


class Themes(QObject):
    """The theme in use. ``choice`` is "system", "light" or "dark"."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.current = LIGHT
        self.choice = ""
        # Icons keep these objects, so changing them in place recolours every icon.
        self.inks = {role: QColor() for role in ("muted", "faint", "accent", "on_accent")}
        self.inks |= {role: QColor() for role in ("good", "warning", "error")}
        self._app = cast(QApplication, QApplication.instance())
        self._system_is_dark = self._app.palette().window().color().lightness() < 128
        #: How much larger than the system's all text is.
        self.text_size, self._system_font = 1.0, self._app.font()
        self._unpolished: list[QWidget] = []
        self._app.setStyle("Fusion")
        self._app.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        self._system_is_dark = scheme == Qt.ColorScheme.Dark
        self.choose(self.choice)

    def choose(self, choice: str) -> None:
        dark = self._system_is_dark if choice == "system" else choice == "dark"
        first, before = not self.choice, self.current
        self.choice, self.current = choice, DARK if dark else LIGHT
        if first or self.current is not before:
            for role, ink in self.inks.items():
                ink.setRgba(self.current.colour(role).rgba())
            self._app.setPalette(_palette(self.current))
            if first:
                self._restyle()
            else:
                self._unpolished = sorted(self._app.allWidgets(), key=QWidget.isVisible)
                self._polish(sum(map(QWidget.isVisible, self._unpolished)))
            self.changed.emit()

    def _polish(self, count: int = _POLISHED_AT_ONCE) -> None:
        """Most widgets are out of sight, and take the new colours a few in each turn."""
        for _ in range(min(count, len(self._unpolished))):
            if isValid(widget := self._unpolished.pop()):
                self._app.style().unpolish(widget)
                self._app.style().polish(widget)
                QWidget.update(widget)
        if self._unpolished:
            QTimer.singleShot(0, self, self._polish)

    def set_text_size(self, factor: float) -> None:
        if factor != self.text_size:
            self.text_size, font = factor, QFont(self._system_font)
            font.setPointSizeF(size := font.pointSizeF() * factor)
            self._app.setFont(font)
            # Under a style sheet, widgets that exist do not follow the application's font.
            # A dock's title follows its own only where the two differ.
            self._restyle(f"* {{ font-size: {size + 0.01}pt; }}")
            self.changed.emit()

    def _restyle(self, text_rule: str = "") -> None:
        sheet = Template((ASSETS / "style.qss").read_text("utf-8").partition("\n")[2]).substitute(
            {colour: f"palette({role})" for colour, role in _ROLES.items()},
            icons=(ASSETS / "icons").as_posix(),
            check=LIGHT.accent,
            title_size=round(self._app.font().pointSizeF() * 1.45),
        )
        # Replacing a sheet restyles each widget once for every ancestor; a first sheet, only once.
        self._app.setStyleSheet("")
        self._app.setStyleSheet(text_rule + sheet)


@cache
def themes() -> Themes:
    return Themes()


def theme() -> Theme:
    """The theme in use. Ask at paint time, and repaint on ``themes().changed``."""
    return themes().current


class _IconEngine(CharIconEngine):  # type: ignore[misc]
    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        """A squeezed button asks for an icon of no size, on which qtawesome would paint."""
        return QPixmap() if size.isEmpty() else cast(QPixmap, super().pixmap(size, mode, state))


class _IconFont(qtawesome.IconicFont):  # type: ignore[misc]
    def _icon_by_painter(self, painter: Any, options: Any) -> QIcon:
        return QIcon(_IconEngine(self, painter, options))


@cache
def _icon_font() -> qtawesome.IconicFont:
    """``qtawesome.icon`` would load all twelve of its fonts, a tenth of our start-up."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    font, names = (next(folder.glob(f"materialdesignicons6*.{end}")) for end in ("ttf", "json"))
    return _IconFont(("mdi6", font.name, names.name, str(folder)))


def icon(name: str, ink: str = "muted") -> QIcon:
    """A Material Design icon ("play", "content-save") that follows the theme."""
    inks = themes().inks
    return cast(
        QIcon, _icon_font().icon(f"mdi6.{name}", color=inks[ink], color_disabled=inks["faint"])
    )


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(theme.colour("window")), QPalette.ColorRole
    colours = {role[name.title().replace("-", "")]: colour for colour, name in _ROLES.items()}
    inks = role.WindowText, role.Text, role.ButtonText
    colours |= dict.fromkeys((*inks, role.ToolTipText, role.HighlightedText), "text")
    colours |= dict.fromkeys((role.Button, role.AlternateBase), "window")
    colours |= {role.ToolTipBase: "surface", role.Accent: "accent"}
    for each, colour in colours.items():
        palette.setColor(each, theme.colour(colour))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.colour("faint"))
    return palette
