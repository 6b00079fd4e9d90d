"""Painting one card or one pill, around the origin and at the map's own scale."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication, QPainter, QPainterPath, QPen

from ...engine.maps.layout.cards import FONT_SIZE, LINE_HEIGHT, card_for, text_width
from ..overlay import Overlay
from ..text import number
from ..theme import Colour, Theme
from .curves import CORNER
from .labels import PILL_FONT, PILL_HEIGHT, pill_width
from .picture import Picture

FADED = 0.3
#: Compact faces that read well when small. The system's own comes last.
_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial"]
#: How far a pin, a value or the selection's ring reaches beyond the card.
_OVERHANG = 13


@cache
def font(size: int, weight: QFont.Weight = QFont.Weight.Medium) -> QFont:
    found = QFont([*_FAMILIES, QGuiApplication.font().family()])
    found.setPixelSize(size)
    found.setWeight(weight)
    # Hinted letters change their widths with the zoom.
    found.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return found


@lru_cache(maxsize=20_000)
def advance(text: str, size: int) -> float:
    return QFontMetricsF(font(size)).horizontalAdvance(text)


def _write(painter: QPainter, text: str, size: int, y: float) -> None:
    """Centre a line on (0, y), narrowed if this font is wider than the layout allowed for."""
    width, room = advance(text, size), text_width(text) * size / FONT_SIZE + 0.7 * size
    start = QPointF(-width / 2, y + 0.36 * size)
    if width <= room:
        painter.drawText(start, text)
        return
    painter.save()
    painter.scale(room / width, 1)
    painter.drawText(start, text)
    painter.restore()


def paint_pin(painter: QPainter, theme: Theme, centre: QPointF) -> None:
    """The mark of an external concept."""
    pin = QPainterPath(QPointF(-3, -5.5))
    half = [(3, -5.5), (3, -4.2), (2, -4.2), (2, -1), (3.8, 1), (3.8, 2), (0.6, 2), (0, 6.8)]
    for x, y in [*half, *((-x, y) for x, y in reversed(half))]:
        pin.lineTo(x, y)
    painter.save()
    painter.translate(centre)
    painter.rotate(-35)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("muted"))
    painter.drawEllipse(QPointF(), 9, 9)
    painter.fillPath(pin, theme.colour("paper"))
    painter.restore()


class Pill(NamedTuple):
    text: str
    ink: Colour
    selected: bool = False

    @property
    def extent(self) -> tuple[float, float]:
        return pill_width(self.text) + 2, PILL_HEIGHT + 2

    def paint(self, painter: QPainter, theme: Theme, hairline: float) -> None:
        width = pill_width(self.text)
        painter.setPen(QPen(theme.tint(self.ink, 0.45), hairline))
        painter.setBrush(theme.colour(self.ink if self.selected else "paper"))
        radius = PILL_HEIGHT / 2
        painter.drawRoundedRect(QRectF(-width / 2, -radius, width, PILL_HEIGHT), radius, radius)
        ink = "text" if theme.grey or self.ink == "faint" else self.ink
        painter.setPen(theme.colour("paper" if self.selected else ink))
        painter.setFont(font(PILL_FONT))
        _write(painter, self.text, PILL_FONT, 0)


class Reading(NamedTuple):
    """A value on a card: its pill, and the part of the card's width that is filled."""

    pill: Pill
    start: float = 0.0
    end: float = 0.0
    colour: Colour = "accent"


def _reading(overlay: Overlay, concept_id: int, colour: Colour) -> Reading | None:
    value, caption = overlay.values.get(concept_id, math.nan), overlay.captions.get(concept_id)
    if math.isnan(value):
        return Reading(Pill(caption[:40], "text")) if caption else None
    low, high = overlay.value_range
    span = high - low if 0 < high - low < math.inf else 1.0
    start, end = sorted(min(max((each - low) / span, 0), 1) for each in (0, value))
    ink: Colour = "text"
    if overlay.values_are_changes and round(value, 3):
        ink = colour = "positive" if value > 0 else "negative"
    elif value < 0:
        colour = "negative"
    elif colour == "faint":
        colour = "accent"
    changes = overlay.values_are_changes
    text = caption[:40] if caption else number(value, 3 if changes else 2, changes)
    return Reading(Pill(text, ink), round(start, 3), round(end, 3), colour)


class Face(NamedTuple):
    """All that decides how a card looks."""

    name: str
    colour: Colour
    external: bool
    selected: bool
    reading: Reading | None

    @property
    def extent(self) -> tuple[float, float]:
        _, width, height = card_for(self.name)
        pill = self.reading.pill.extent[0] if self.reading else 0
        overhang = _OVERHANG if self.reading or self.external or self.selected else 2
        return max(width + 2 * overhang, pill), height + 2 * overhang

    def paint(self, painter: QPainter, theme: Theme, hairline: float) -> None:
        lines, width, height = card_for(self.name)
        box = QRectF(-width / 2, -height / 2, width, height)
        border = QPen(theme.tint(self.colour, 0.85), hairline)
        if self.selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent", 0.22))
            painter.drawRoundedRect(box.adjusted(-5, -5, 5, 5), CORNER + 5, CORNER + 5)
            border = QPen(theme.colour("accent"), max(2, 1.5 * hairline))
        painter.setPen(border)
        strength = 0.06 if self.reading else 0.2 if theme.dark else 0.13
        painter.setBrush(theme.tint(self.colour, strength))
        painter.drawRoundedRect(box, CORNER, CORNER)
        if self.reading and (filled := self.reading.end - self.reading.start):
            inner = box.adjusted(*(border.widthF() * side for side in (0.5, 0.5, -0.5, -0.5)))
            painter.save()
            part = QRectF(
                box.left() + self.reading.start * width, box.top(), filled * width, height
            )
            painter.setClipRect(part, Qt.ClipOperation.IntersectClip)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(self.reading.colour, 0.38 if theme.dark else 0.3))
            painter.drawRoundedRect(inner, CORNER - 0.5, CORNER - 0.5)
            painter.restore()
        painter.setPen(theme.colour("text"))
        painter.setFont(font(FONT_SIZE))
        for row, line in enumerate(lines):
            _write(painter, line, FONT_SIZE, (row - (len(lines) - 1) / 2) * LINE_HEIGHT)
        if self.external:
            paint_pin(painter, theme, box.topLeft() + QPointF(1, 1))
        if self.reading:
            painter.translate(0, box.bottom() + 2)
            self.reading.pill.paint(painter, theme, hairline)


class Stamp(NamedTuple):
    """A card or a pill, with its centre and scale on the map."""

    face: Face | Pill
    x: float
    y: float
    scale: float
    faded: bool = False


def card_stamps(picture: Picture, overlay: Overlay, cards: list[int]) -> Iterator[Stamp]:
    concepts, colours = picture.diagram.map.concepts, picture.diagram.card_colours
    has_readings = bool(overlay.values or overlay.captions)
    for card, (x, y), scale, selected, faded in zip(
        cards,
        picture.centres[cards].tolist(),
        picture.scales[cards].tolist(),
        picture.selected_cards[cards].tolist(),
        picture.faded_cards[cards].tolist(),
        strict=True,
    ):
        concept, colour = concepts[card], colours[card]
        reading = _reading(overlay, concept.id, colour) if has_readings else None
        face = Face(concept.name, colour, concept.external, selected, reading)
        yield Stamp(face, x, y, scale, faded)


def label_stamps(picture: Picture) -> Iterator[Stamp]:
    inks, chosen = picture.diagram.link_inks
    for label in picture.labels:
        pill = Pill(label.text, inks[chosen[label.link]], bool(picture.selected_links[label.link]))
        x, y = label.centre(picture.curves).tolist()
        yield Stamp(pill, x, y, picture.label_scale)
