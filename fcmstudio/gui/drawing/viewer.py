"""A map on the screen: what the canvas and the previews have in common."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QHideEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ...engine.arrays import Bools, Floats, Ints
from ...engine.maps import CognitiveMap
from ...engine.maps.layout import with_all_placed
from ...engine.maps.layout.cards import FONT_SIZE
from ..jobs import Job
from ..overlay import Overlay
from ..text import tooltip
from ..theme import theme, themes
from .camera import Camera
from .descriptions import card_description, link_description
from .diagram import Diagram, has_unplaced
from .faces import Pill, Stamp, card_stamps, label_stamps
from .figure import NO_OVERLAY, MapFigure
from .labels import Label
from .layers import AFFORDABLE, LinkLayer, Sprites, paint_blocks, paper
from .legend import Legend, legend_entries
from .picture import Focus, Lens, Picture, growth_at
from .strokes import Strokes, line_scale, path_of, round_pen

#: More concepts than this are placed on a worker.
_PLACED_AT_ONCE = 120
_SMALLEST_LETTERING = 4.5
_MARGIN = 12
_LINK_REACH = 6


class Target(NamedTuple):
    """What is under the pointer, as a place in the diagram."""

    card: int | None = None
    link: int | None = None


class MapViewer(Camera):
    """Paints from arrays rather than scene items, so a frame costs only what shows."""

    dotted = False

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.overlay, self.focus, self.hovered = NO_OVERLAY, Focus(), Target()
        self.diagram = Diagram(CognitiveMap(), NO_OVERLAY)
        #: Gives places to the concepts of a large map.
        self.placing = Job(self)
        #: Whether the map last given cannot be drawn yet.
        self.waiting = False
        #: The cards in mid-drag, and how far they have come.
        self.dragged: tuple[Bools, Floats] | None = None
        self.link_layer = LinkLayer(self)
        self._picture = Picture(self.diagram)
        self._sprites = Sprites()
        self._legend = Legend((), 0)
        self.link_layer.sharpened.connect(self.redraw)
        themes().changed.connect(self.redraw)

    # What is shown

    @property
    def map(self) -> CognitiveMap:
        """The map as it is drawn, with a place for every concept."""
        return self.diagram.map

    @property
    def picture(self) -> Picture:
        wanted = self.diagram, self.focus, growth_at(self.zoom)
        if wanted != (self._picture.diagram, self._picture.focus, self._picture.growth):
            self._picture = Picture(*wanted)
        return self._picture

    def figure(self) -> MapFigure:
        """What is shown, without the selection."""
        focus = self.focus._replace(concepts=frozenset(), links=frozenset())
        return MapFigure(self.map, self.overlay, focus)

    def set_map(self, cognitive_map: CognitiveMap, continued: bool) -> None:
        """In a ``continued`` map, a concept without a place stays where it was last drawn."""
        self.placing.cancel()
        if continued and has_unplaced(cognitive_map):
            drawn = {each.name: (each.x, each.y) for each in self.map.concepts}
            cognitive_map = cognitive_map.with_concepts(
                each.replace(x=drawn[each.name][0], y=drawn[each.name][1])
                for each in cognitive_map.concepts
                if each.x is None and each.name in drawn
            )
        unplaced = sum(concept.x is None for concept in cognitive_map.concepts)
        if unplaced <= _PLACED_AT_ONCE:
            self._take(with_all_placed(cognitive_map) if unplaced else cognitive_map)
            return
        self.waiting = True
        if not continued:
            self._show(CognitiveMap())
        self.placing.start(lambda m: with_all_placed(cognitive_map, monitor=m), self._take)

    def _take(self, placed: CognitiveMap) -> None:
        self.waiting = False
        self._show(placed)

    def _show(self, cognitive_map: CognitiveMap) -> None:
        renewed = not self.diagram.suits(cognitive_map, self.overlay)
        if renewed:
            before, self.diagram = self.diagram, Diagram(cognitive_map, self.overlay)
            if (before.map.ids, before.keys) != (cognitive_map.ids, self.diagram.keys):
                self.hovered, self.dragged = Target(), None
            renewed = not np.array_equal(before.centres, self.diagram.centres)
        if (self._set_legend() or renewed) and self.fitted:
            self.fit()
        self.redraw()

    def set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self._show(self.map)

    def set_focus(self, focus: Focus) -> None:
        self.focus = focus
        self.redraw()

    def _set_legend(self) -> bool:
        """Whether its height changed."""
        before, entries = self._legend.height, legend_entries(self.diagram, self.overlay, 10)
        self._legend = Legend(entries, self.viewport().width() - 2 * _MARGIN)
        return self._legend.height != before

    def redraw(self) -> None:
        self.viewport().update()

    def fit(self) -> None:
        """Show the whole map, and go on doing so as the view is resized."""
        port = self.viewport()
        room = np.array([port.width(), port.height() - self._legend.height])
        for _ in range(2):  # the cards' sizes depend on the zoom, and the zoom on them
            plain = self.picture if self.focus == Focus() else None
            low, high = (plain or Picture(self.diagram, growth=growth_at(self.zoom))).bounds()
            zoom = (np.maximum(room - 2 * _MARGIN, 20) / np.maximum(high - low, 1)).min()
            self.aim((low + high) / 2, QPointF(*room / 2), min(float(zoom), 1.0))
        self.fitted = True

    # The pointer

    def target_at(self, pixel: QPointF, reach: float = 0.0) -> Target:
        """``reach`` is how many pixels outside a card still count as that card."""
        picture, point = self.picture, self.on_map(pixel)
        card = picture.card_at(point, reach / self.zoom)
        if card is not None and not picture.faded_cards[card]:
            return Target(card)
        link = picture.label_at(point)
        if link is None and card is None:
            link = picture.link_at(point, _LINK_REACH / self.zoom)
        return Target(card) if link is None else Target(link=link)

    def hover(self, target: Target) -> None:
        if target != self.hovered:
            self.hovered = target
            self.redraw()

    def description(self, target: Target) -> str:
        if target.card is not None:
            return card_description(self.diagram, self.overlay, target.card)
        return "" if target.link is None else link_description(self.diagram, target.link)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            text = self.description(self.target_at(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), tooltip(text), self.viewport())
            return True
        if event.type() == QEvent.Type.Leave:
            self.hover(Target())
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._set_legend()
        if self.fitted:
            self.fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.link_layer.forget()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        resting, lens, colours = self.picture, self.lens, theme()
        picture = resting.with_moved(*self.dragged) if self.dragged else resting
        moving = np.zeros_like(resting.shown_links)
        if self.dragged:
            moving = self.diagram.links_touching(self.dragged[0]) & resting.shown_links
        ratio = self.devicePixelRatioF()
        fine, dotted = lens.times(ratio), self.dotted
        layer = self.link_layer.image(
            (resting, lens, colours, ratio, moving.any()),
            lambda: Strokes(
                resting, np.flatnonzero(resting.shown_links & ~moving), lens, colours, ratio
            ),
            lambda: paper(fine, colours, dotted),
        )
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.save()
            painter.scale(1 / ratio, 1 / ratio)
            painter.drawImage(0, 0, layer)
            self._paint_lifted_links(painter, picture, moving, ratio)
            self._paint_cards(painter, picture, fine, ratio)
            painter.restore()
            self.paint_over(painter)
            self._paint_legend(painter)

    def paint_over(self, painter: QPainter) -> None:
        """Add to the finished map, in the view's pixels."""

    def _paint_lifted_links(
        self, painter: QPainter, picture: Picture, moving: Bools, ratio: float
    ) -> None:
        """Links that are moving, selected or under the pointer go on top of the layer."""
        glowing, lifted = picture.selected_links.copy(), moving | picture.selected_links
        if self.hovered.link is not None:
            glowing[self.hovered.link] = lifted[self.hovered.link] = True
        if not lifted.any():
            return
        lens = self.lens
        strokes = Strokes(picture, np.flatnonzero(lifted), lens, theme(), ratio, lifted=True)
        if strokes.cost > AFFORDABLE:
            strokes.paint_draft(painter)
            return
        glow = round_pen(theme().colour("accent", 0.2), (4 + 7 * line_scale(lens.zoom)) * ratio)
        for curve in lens.times(ratio)(picture.curves[glowing]):
            painter.strokePath(path_of(curve[None]), glow)
        strokes.paint(painter)

    def _paint_cards(self, painter: QPainter, picture: Picture, fine: Lens, ratio: float) -> None:
        cards = picture.card_order[fine.sees(*picture.card_boxes)[picture.card_order]]
        lettered = picture.scales[cards] * self.zoom * FONT_SIZE >= _SMALLEST_LETTERING
        if not lettered.all():
            paint_blocks(painter, picture, cards[~lettered], fine, theme())
        self._sprites.paint(painter, self._stamps(picture, cards[lettered]), fine, theme(), ratio)

    def _stamps(self, picture: Picture, cards: Ints) -> Iterator[Stamp]:
        card, link = self.hovered
        yield from card_stamps(picture, self.overlay, [c for c in cards.tolist() if c != card])
        if card is not None and card in cards:
            yield next(card_stamps(picture, self.overlay, [card]))._replace(faded=False)
        if picture.label_scale * self.zoom * FONT_SIZE >= 1.3 * _SMALLEST_LETTERING:
            yield from label_stamps(picture)
        if link is not None and all(label.link != link for label in picture.labels):
            inks, chosen = self.diagram.link_inks
            label = Label(link, self.diagram.link_text(link))
            x, y = label.centre(picture.curves)
            yield Stamp(Pill(label.text, inks[chosen[link]]), x, y, max(1, 0.85 / self.zoom))

    def _paint_legend(self, painter: QPainter) -> None:
        legend = self._legend
        if legend.height:
            corner = QPointF(_MARGIN, self.viewport().height() - legend.height - 4)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme().colour("paper", 0.88))
            box = QRectF(corner.x(), corner.y(), legend.width, legend.height)
            painter.drawRoundedRect(box.adjusted(-6, -1, 6, 1), 6, 6)
            legend.paint(painter, theme(), corner)
