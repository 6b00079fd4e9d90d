"""The pictures on the cards: an example's map, or a sketch of the model that it trains."""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from ....examples import Example, load_example
from ...core.theme import Theme
from ...render.figures import FigureStyle

_SKETCH = QSizeF(200, 110)
#: Narrow enough that names on the cards can still be read.
_MAP_WIDTH = 430


def paint_thumbnail(painter: QPainter, example: Example, room: QRectF, theme: Theme) -> None:
    if example.path:
        from ...render.maps import MapFigure

        figure = MapFigure(load_example(example.name).maps[example.pictured])
        style = FigureStyle(theme, legend=False, width=_MAP_WIDTH)
        _fit(painter, figure.size(style), room)
        figure.paint(painter, style)
    else:
        _fit(painter, _SKETCH, room)
        _SKETCHES[example.name](painter, theme)


def _fit(painter: QPainter, size: QSizeF, room: QRectF) -> None:
    scale = min(room.width() / size.width(), room.height() / size.height())
    painter.translate(room.center())
    painter.scale(scale, scale)
    painter.translate(-size.width() / 2, -size.height() / 2)


def _dot(painter: QPainter, theme: Theme, at: QPointF, colour: int, strength: float) -> None:
    painter.setPen(QPen(theme.colour(colour), 1.2))
    painter.setBrush(theme.tint(colour, strength))
    painter.drawEllipse(at, 7, 7)


def _membership_functions(painter: QPainter, theme: Theme) -> None:
    across = np.linspace(12, 188, 120)
    for colour, centre in enumerate((52, 100, 148)):
        heights = 96 - 78 / (1 + ((across - centre) / 23) ** 4)
        curve = [QPointF(x, y) for x, y in zip(across, heights, strict=True)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(colour, 0.15))
        painter.drawPolygon(QPolygonF([QPointF(12, 96), *curve, QPointF(188, 96)]))
        painter.setPen(QPen(theme.colour(colour), 1.5))
        painter.drawPolyline(QPolygonF(curve))


def _network(painter: QPainter, theme: Theme) -> None:
    turns = np.arange(5) * 2 * np.pi / 5
    inputs = [QPointF(62 + 42 * np.cos(turn), 55 + 42 * np.sin(turn)) for turn in turns]
    outputs = [QPointF(172, 33), QPointF(172, 77)]
    for source, (place, target) in product(inputs, enumerate(outputs)):
        painter.setPen(QPen(theme.colour(("positive", "negative")[place], 0.55), 1))
        painter.drawLine(source, target)
    painter.setPen(QPen(theme.colour("faint"), 1))
    for source, target in combinations(inputs, 2):
        painter.drawLine(source, target)
    for point in inputs:
        _dot(painter, theme, point, 0, 0.25)
    for point in outputs:
        _dot(painter, theme, point, 2, 0.25)


def _lattice(painter: QPainter, theme: Theme) -> None:
    points = {
        frozenset(subset): QPointF(100 + 30 * (place - (len(level) - 1) / 2), 97 - 21 * size)
        for size in range(5)
        for level in [list(combinations(range(4), size))]
        for place, subset in enumerate(level)
    }
    painter.setPen(QPen(theme.colour("faint"), 0.7))
    for smaller, larger in combinations(points, 2):
        if len(smaller ^ larger) == 1:
            painter.drawLine(points[smaller], points[larger])
    for subset, point in points.items():
        _dot(painter, theme, point, 0, len(subset) / 4)


_SKETCHES: dict[str, Callable[[QPainter, Theme], None]] = {
    "anfis": _membership_functions,
    "mpfcm": _network,
    "choquet": _lattice,
}
