"""A diagram as it looks with a selection, a threshold and a zoom: what comes forward, and where."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....engine.arrays import Bools, Floats, Ints
from ....engine.maps import LinkKey
from ....engine.maps.layout.cards import FONT_SIZE
from ....engine.maps.layout.curves import Curves, as_points, directions
from .diagram import Diagram, has_readings
from .labels import (
    PILL_FONT,
    PILL_HEIGHT,
    VALUE_OVERLAP,
    LinkLabel,
    label_centres,
    pill_width,
    placed_labels,
)
from .routes import MOST_ROUTED_ON_SCREEN

#: Zoomed out, labels grow to keep their lettering near this size.
_READABLE = 11.0
_MOST_GROWTH = 1.5
#: Up to this many links show their weights unasked.
_FEW_LINKS = 45
_MOST_LABELS = 300
#: More cards than this cannot be read at once, so no time goes on keeping labels off them.
_MOST_AVOIDED = 1000
#: How much each point of a curve counts towards its middle.
_MIDDLE = np.array([1, 3, 3, 1]) / 8
#: Up to this many links are routed afresh for each frame of a drag.
_ROUTED_IN_MOTION = 100


class Focus(NamedTuple):
    """What the reader has asked to see."""

    concepts: frozenset[int] = frozenset()
    links: frozenset[LinkKey] = frozenset()
    #: Links weaker than this are hidden.
    threshold: float = 0.0
    #: Whether every link shows its weight; None leaves it to how busy the map is.
    weights: bool | None = None
    #: Whether what has no link with the selected concepts fades.
    fades: bool = True
    #: The id of the selected text note.
    note: int | None = None


NO_FOCUS = Focus()


class Target(NamedTuple):
    """What is under the pointer, as a place in the diagram."""

    card: int | None = None
    link: int | None = None
    note: int | None = None


class Viewport(NamedTuple):
    """Takes the map's coordinates to those of a surface of this size."""

    zoom: float
    x: float
    y: float
    width: float
    height: float

    def __call__(self, points: Floats) -> Floats:
        return np.asarray(points * self.zoom + np.array([self.x, self.y]))

    def curves(self, curves: Curves) -> Curves:
        return Curves(curves.pieces * self.zoom + complex(self.x, self.y), curves.counts)

    def times(self, ratio: float) -> "Viewport":
        return Viewport(*(each * ratio for each in self))

    def sees(self, low: Floats, high: Floats, margin: float = 40) -> Bools:
        """Whether each box, in the map's coordinates, shows."""
        left, top = -self.x / self.zoom - margin, -self.y / self.zoom - margin
        right = left + self.width / self.zoom + 2 * margin
        bottom = top + self.height / self.zoom + 2 * margin
        return np.asarray(
            (high[:, 0] > left) & (low[:, 0] < right) & (high[:, 1] > top) & (low[:, 1] < bottom)
        )


def growth_at(zoom: float) -> float:
    return min(max(round(_READABLE / (FONT_SIZE * zoom), 1), 1.0), _MOST_GROWTH)


@dataclass(frozen=True, eq=False)
class SceneGeometry:
    diagram: Diagram
    focus: Focus = NO_FOCUS
    growth: float = 1.0
    #: For a figure: the size of all lettering, at the map's scale.
    type_size: float | None = None

    @cached_property
    def selected_cards(self) -> Bools:
        return self.diagram.cards_with(self.focus.concepts)

    @cached_property
    def selected_links(self) -> Bools:
        return self.diagram.links_with(self.focus.links)

    @cached_property
    def shown_links(self) -> Bools:
        strong = np.abs(self.diagram.weights) >= self.focus.threshold
        lit = self.diagram.links_with(self.diagram.overlay.lit_links)
        return np.asarray(strong | self.selected_links | lit)

    @cached_property
    def forward(self) -> tuple[Bools, Bools] | None:
        """The cards and links that come forward; None when nothing fades."""
        diagram, overlay = self.diagram, self.diagram.overlay
        cards = diagram.cards_with(overlay.lit_concepts)
        links = diagram.links_with(overlay.lit_links)
        chosen = diagram.links_touching(self.selected_cards) & self.focus.fades
        lit = cards.any() or links.any()
        # Among results a selection asks where a value comes from. Elsewhere the overlay leads.
        if chosen.any() and (overlay.values or not lit):
            cards, links = self.selected_cards.copy(), chosen
        elif not lit:
            return None
        elif not overlay.lit_links:
            links = ~diagram.links_touching(~cards)
        links = (links & self.shown_links) | self.selected_links
        cards[diagram.ends[links]] = True
        return cards | self.selected_cards, links

    @cached_property
    def faded_cards(self) -> Bools:
        return ~self.forward[0] if self.forward else np.zeros_like(self.selected_cards)

    @cached_property
    def faded_links(self) -> Bools:
        if self.forward:
            return ~self.forward[1]
        # Among many links a selected one is lost. Cards stay, since drawing selects each new link.
        busy = len(self.selected_links) > _FEW_LINKS and not self.diagram.overlay.link_colours
        return ~self.selected_links & (busy and self.focus.fades and self.selected_links.any())

    @cached_property
    def centres(self) -> Floats:
        return self.diagram.centres

    @cached_property
    def sizes(self) -> Floats:
        return self.diagram.sizes * self.diagram.scales[:, None]

    @cached_property
    def card_boxes(self) -> tuple[Floats, Floats]:
        return self.centres - self.sizes / 2, self.centres + self.sizes / 2

    @cached_property
    def card_order(self) -> Ints:
        """From the back to the front."""
        depth = self.selected_cards.astype(int) - self.faded_cards
        return np.argsort(depth, kind="stable")

    def _with_heads_uncovered(self, curves: Curves, links: Ints | slice) -> Curves:
        """Stop links short where a card's value or badge would hide their arrowheads."""
        targets, diagram = self.diagram.ends[links, 1], self.diagram
        if not (self._value_drop or diagram.badges.any()):
            return curves
        halves = as_points(self.sizes[targets] / 2)
        tips = curves.tips - as_points(self.centres[targets])
        under_value = (np.abs(tips.real) < 24 * self.label_scale) & (tips.imag > halves.imag)
        corners = np.column_stack([-halves, halves.conj()])
        under_badge = (diagram.badges[targets] & (np.abs(tips[:, None] - corners) < 12)).any(axis=1)
        short_by = np.maximum(self._value_drop * under_value, 8 * under_badge)
        pieces, last = curves.pieces.copy(), curves.pieces[curves.lasts]
        short_by = np.minimum(short_by, 0.5 * np.abs(last[:, 0] - last[:, 3]))
        back = directions(last[:, 2] - last[:, 3]) * short_by
        pieces[curves.lasts, 2:] += back[:, None] * (2 / 3, 1)
        return Curves(pieces, curves.counts)

    @cached_property
    def curves(self) -> Curves:
        return self._with_heads_uncovered(self.diagram.curves, slice(None))

    @property
    def label_scale(self) -> float:
        return self.type_size / PILL_FONT if self.type_size else self.growth

    @property
    def _value_drop(self) -> float:
        """How far the values reach below their cards."""
        return (PILL_HEIGHT * self.label_scale - VALUE_OVERLAP) * has_readings(self.diagram.overlay)

    @property
    def shows_weights(self) -> bool:
        if self.focus.weights is not None:
            return self.focus.weights
        # Signed weights would be mistaken for the signed changes on the cards.
        if self.diagram.overlay.values_are_changes and not self.focus.concepts:
            return False
        return bool((self.shown_links & ~self.faded_links).sum() <= _FEW_LINKS)

    @cached_property
    def _taken(self) -> tuple[Floats, Floats]:
        """The centres and sizes of the cards with the values under them, and then of the notes."""
        extra = np.array([0, self._value_drop])
        centres, sizes = self.centres + extra / 2, self.sizes + extra
        notes = self.diagram.note_centres, self.diagram.note_sizes
        return np.vstack([centres, notes[0]]), np.vstack([sizes, notes[1]])

    @cached_property
    def _captioned(self) -> Bools:
        overlay = self.diagram.overlay
        return self.diagram.links_with(frozenset([*overlay.link_captions, *overlay.link_counts]))

    @cached_property
    def wanted_labels(self) -> Bools:
        asked = self._captioned | (self.selected_links & (self.selected_links.sum() <= _FEW_LINKS))
        return np.asarray(self.shown_links & ~self.faded_links & (self.shows_weights | asked))

    @cached_property
    def labels(self) -> list[LinkLabel]:
        diagram, asked = self.diagram, self._captioned
        insistence = (asked | bool(self.focus.weights)).astype(np.intp)
        if self.selected_links.sum() <= _FEW_LINKS:
            insistence[self.selected_links] = 2
        wanted = np.flatnonzero(self.wanted_labels)
        rank = np.abs(diagram.weights[wanted]) + 9 * insistence[wanted] + 3 * asked[wanted]
        links = wanted[np.argsort(-rank, kind="stable")][:_MOST_LABELS]
        texts = list(map(diagram.link_text, links.tolist()))
        solid = np.flatnonzero(~np.pad(self.faded_cards, (0, len(diagram.note_sizes))))
        cards = self._taken[0][solid[:_MOST_AVOIDED]], self._taken[1][solid[:_MOST_AVOIDED]]
        visible = self.shown_links & ~self.faded_links
        shape = self.curves, visible, cards, self.label_scale
        return placed_labels(links, texts, insistence[links], *shape)

    @property
    def unlabelled(self) -> int:
        """How many labels found no room."""
        return int(self.wanted_labels.sum()) - len(self.labels)

    @cached_property
    def label_centres(self) -> Floats:
        return label_centres(self.labels, self.curves)

    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of all that is drawn."""
        centres, sizes = self._taken
        if not len(centres):
            return np.zeros(2), np.zeros(2)
        pills = np.array([(pill_width(each.text), PILL_HEIGHT) for each in self.labels])
        centres = np.vstack([centres, self.label_centres])
        sizes = np.vstack([sizes, pills.reshape(-1, 2) * self.label_scale])
        middles, halves = as_points(centres), as_points(sizes / 2)
        bulges = self.curves.pieces @ _MIDDLE
        corners = np.r_[middles - halves, middles + halves, bulges - 12 - 12j, bulges + 12 + 12j]
        x, y = corners.real, corners.imag
        return np.array([x.min(), y.min()]), np.array([x.max(), y.max()])

    def with_moved(self, cards: Bools, by: Floats) -> "SceneGeometry":
        """The picture in mid-drag. Labels and the other links keep still until the drop."""
        moved = replace(self)
        vars(moved).update(vars(self), centres=self.centres + cards[:, None] * by)
        vars(moved).update(labels=self.labels)
        for stale in ("card_boxes", "label_centres"):
            vars(moved).pop(stale, None)
        diagram = self.diagram
        links = np.flatnonzero(diagram.links_touching(cards) & self.shown_links)
        around = len(links) <= _ROUTED_IN_MOTION and len(diagram.keys) <= MOST_ROUTED_ON_SCREEN
        routing = replace(diagram.routing, centres=np.vstack([moved.centres, diagram.note_centres]))
        fitted = moved._with_heads_uncovered(routing.dragged_curves(around, links), links)
        vars(moved).update(curves=self.curves.replaced(links, fitted))
        return moved

    def note_at(self, point: Floats) -> int | None:
        within = np.abs(point - self.diagram.note_centres) < self.diagram.note_sizes / 2
        return next(reversed(np.flatnonzero(within.all(axis=1)).tolist()), None)

    def card_at(self, point: Floats, reach: float = 0.0) -> int | None:
        """The frontmost card under a point, or else the nearest within ``reach`` of it."""
        order = self.card_order[::-1]
        outside = np.maximum(self.depth_outside(order, point), 0)
        return int(order[outside.argmin()]) if len(order) and outside.min() <= reach else None

    def depth_outside(self, cards: Ints | int, point: Floats) -> Floats:
        """How far a point lies outside each card; negative within."""
        offsets = np.abs(point - self.centres[cards]) - self.sizes[cards] / 2
        return np.asarray(offsets.max(axis=-1))

    def label_at(self, point: Floats) -> int | None:
        """The link whose label is at a point."""
        offsets = np.abs(self.label_centres - point) * 2 / self.label_scale
        for label, (across, down) in zip(self.labels, offsets.tolist(), strict=True):
            if down < PILL_HEIGHT and across < pill_width(label.text):
                return label.link
        return None

    def link_at(self, point: Floats, reach: float) -> int | None:
        """The nearest link within ``reach`` of a point. Faded links give way to others."""
        low, high = self.curves.boxes
        inside = (low - reach < point) & (point < high + reach)
        near = np.flatnonzero(inside[:, 0] & inside[:, 1] & self.shown_links)
        apart = self.curves[near].distances(complex(*point))
        near, apart = near[apart <= reach], apart[apart <= reach]
        return int(near[(apart + reach * self.faded_links[near]).argmin()]) if len(near) else None
