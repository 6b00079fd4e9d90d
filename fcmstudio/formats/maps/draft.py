"""A map being put together from a file. Every format's names and weights are checked here."""

import re
from collections.abc import Sequence
from math import copysign
from statistics import fmean
from typing import Any, NamedTuple

from ...engine import limits
from ...engine.maps import CognitiveMap, Concept, Link, LinkKey, WeightRange
from ...engine.maps.elements import (
    CONFIDENCE_RANGE,
    LARGEST_COORDINATE,
    LARGEST_VALUE,
    LONGEST_DELAY,
)
from ...engine.phrases import count, shortened
from ..names import clean_name, distinct_names
from ..tables.cells import is_missing, parse_number, parse_truth
from .findings import ImportOptions, Reading
from .words import Vocabulary, WordMeaning, strength

#: A row and a column, where the format has them.
Cell = tuple[int | None, int | None]
NOWHERE: Cell = (None, None)

#: The usual cells of a matrix that need no parsing.
NO_LINK = frozenset(["", "0", "0.0", "0.00", "0,0", "0,00"])

ENDS_EARLY = "This row ends early. The file may be cut short."

_ROUNDING = 1e-9


class StatedWeight(NamedTuple):
    """A weight on the file's own scale."""

    weight: float
    unsized: bool = False
    #: The ends of its range, with its peak between them if it is a triangle.
    points: tuple[float, ...] = ()

    @classmethod
    def of(cls, weight: float | None) -> "StatedWeight | None":
        return None if weight is None else cls(weight)

    @classmethod
    def mean(cls, repeats: Sequence["StatedWeight"]) -> "StatedWeight":
        """A repeat without a size adds only its sign, and one without a sign adds nothing."""
        sizes = [abs(each.weight) for each in repeats if not each.unsized and each.weight]
        weights = [
            copysign(fmean(sizes), each.weight) if each.unsized and sizes else each.weight
            for each in repeats
            if each.weight or not each.unsized
        ]
        return cls(fmean(weights or [0.0]), all(each.unsized for each in repeats))


def quoted(text: str) -> str:
    """A cell's text for a message."""
    text = " ".join(text[:200].split())
    return f"“{shortened(text)}”"


def _is_word(text: str) -> bool:
    """Not a mistyped number, a formula or a spreadsheet's error."""
    return not re.fullmatch(r"=.*|#N/A|#\S+[!?]|(?=.*\d)(?=.*\D).{,6}", text, re.DOTALL)


def renaming_note(text: str, name: str) -> str:
    given = clean_name(text)
    which = f"Another concept named {quoted(given)}" if given else "A nameless concept"
    return f"{which} is now {quoted(name)}."


def position(x_text: str, y_text: str) -> tuple[float, float] | None:
    x, y = parse_number(x_text), parse_number(y_text)
    if x is None or y is None or max(abs(x), abs(y)) > LARGEST_COORDINATE / 10:
        return None
    return x, y


class Draft:
    """Concepts are numbered from 0 in the order of ``texts``. Remarks go to ``reading``."""

    def __init__(
        self,
        reading: Reading,
        options: ImportOptions,
        texts: Sequence[str],
        cells: Sequence[Cell] = (),
    ) -> None:
        limits.CONCEPTS.check(len(texts), f"The map in {reading.origin.place()}")
        self._reading, self._options = reading, options
        self.names = distinct_names(texts, "Unnamed")
        self.fields: list[dict[str, Any]] = [{} for _ in texts]
        self._links: dict[LinkKey, Link] = {}
        self._stated: dict[LinkKey, tuple[StatedWeight, int | None]] = {}
        self._repeats: dict[LinkKey, list[StatedWeight]] = {}
        self._quotes: dict[LinkKey, dict[str, None]] = {}
        for index, (text, name) in enumerate(zip(texts, self.names, strict=True)):
            if clean_name(text) != name:
                self.note(renaming_note(text, name), cells[index] if cells else NOWHERE)

    def note(self, text: str, cell: Cell = NOWHERE) -> None:
        self._reading.note(text, *cell)

    def problem(self, text: str, cell: Cell = NOWHERE, remedy: str = "") -> None:
        self._reading.problem(text, *cell, remedy)

    def label(self, source: int, target: int) -> str:
        if self._options.swap:
            source, target = target, source
        return f"{quoted(self.names[source])} → {quoted(self.names[target])}"

    def weight(self, text: str, source: int, target: int, cell: Cell = NOWHERE) -> float | None:
        """The number in a cell; 0 if it says that there is none, and None if it is a problem."""
        weight = strength(text)
        if weight is not None:
            return weight
        label = self.label(source, target)
        if text == "undefined" or (is_missing(text) and text[:1] not in ("#", "?")):
            # Dashes down the diagonal are the custom.
            if source != target or not text:
                found = f"is {quoted(text)}" if text else "is blank"
                self.note(f"The weight of {label} {found}, and was read as 0.", cell)
            return 0.0
        if source == target and text.casefold() in ("x", "xx", "xxx"):
            return 0.0
        self.unknown_word(text, f"The weight of {label}", cell, "is not a number")
        return None

    def word(self, vocabulary: Vocabulary, text: str) -> WordMeaning | None:
        """What a word says, with its size on the file's scale."""
        meaning = vocabulary.meaning(text)
        if meaning is None:
            if _is_word(text):
                self._reading.use_word(text, None)
            return None
        sign, size = meaning
        if parse_number(text) is not None and vocabulary.given(text) is None:
            return meaning
        self._reading.use_word(text, (sign or bool(size)) * (1.0 if size is None else size))
        return meaning if size is None else WordMeaning(sign, size * self._options.scale)

    def unknown_word(self, text: str, subject: str, cell: Cell, fault: str) -> None:
        """A word is one problem, however often it is used."""
        message = f"{subject} is {quoted(text)}, which {fault}."
        if not _is_word(text):
            self.problem(message, cell)
        elif self._reading.ask_word(text, *cell):
            self.problem(message, cell, "word")

    def link(
        self,
        source: int,
        target: int,
        stated: StatedWeight | None,
        cell: Cell = NOWHERE,
        confidence: str = "",
        notes: str = "",
        delay: str = "",
    ) -> None:
        if stated is None:
            return
        key = (target, source) if self._options.swap else (source, target)
        scale = self._options.scale
        farthest = max((stated.weight, *stated.points), key=abs)
        if not stated.unsized:
            self._reading.sizes[abs(farthest)] += 1
        if abs(farthest) > scale * (1 + _ROUNDING):
            self.problem(
                f"The weight of {self.label(source, target)} is {farthest:.10g}, which is outside "
                f"{-scale:g} to {scale:g}.",
                cell,
                "scale",
            )
            return
        if notes:
            self._quotes.setdefault(key, {})[notes] = None
        if key in self._stated and not self._repeat(key, (source, target), stated, cell):
            return
        self._stated[key] = stated, cell[0]
        if len(self._stated) > limits.LINKS.most:
            where = f"The map in {self._reading.origin.place()}, so far,"
            limits.LINKS.check(len(self._stated), where)
        level = self._confidence(confidence, source, target, cell) if confidence else 0
        link = Link(*key, self._scaled(stated.weight), level, notes, unsized=stated.unsized)
        if points := [self._scaled(point) for point in stated.points]:
            link = link.replace(range=WeightRange(points[0], points[-1], len(points) == 3))
        self._links[key] = self._delayed(link, delay, cell) if delay else link

    def _scaled(self, stated: float) -> float:
        return max(-1.0, min(1.0, stated / self._options.scale))

    def _repeat(self, key: LinkKey, ends: LinkKey, stated: StatedWeight, cell: Cell) -> bool:
        """Whether a link that is given again says more than it did before."""
        first, row = self._stated[key]
        vague, other = sorted(
            (first, stated), key=lambda each: (not each.unsized, abs(each.weight))
        )
        if self._options.repeated == "mean":
            self._repeats.setdefault(key, [first]).append(stated)
            return False
        if first == stated or (
            vague.unsized and (not vague.weight or vague.weight * other.weight > 0)
        ):
            self._repeats.setdefault(key, [])
            return other != first
        where = "" if row is None else f" in row {row + 1}"
        found = f"{first.weight:g}{where} and {stated.weight:g}"
        self.problem(f"The link {self.label(*ends)} has two weights: {found}.", cell, "repeated")
        return False

    def _delayed(self, link: Link, text: str, cell: Cell) -> Link:
        steps = parse_number(text)
        if steps is not None and steps.is_integer() and 0 <= steps <= LONGEST_DELAY:
            return link.replace(delays=(0.0,) * int(steps) + (link.weight,))
        self.problem(f"A delay is 0 to {LONGEST_DELAY} whole steps, not {quoted(text)}.", cell)
        return link

    def _confidence(self, text: str, source: int, target: int, cell: Cell) -> int:
        level = parse_number(text)
        low, high = CONFIDENCE_RANGE
        if level is not None and low <= level <= high and level.is_integer():
            return int(level)
        if text != "undefined":
            self.note(
                f"Left out the confidence of {self.label(source, target)}: {quoted(text)} is not "
                f"a whole number from {low} to {high}.",
                cell,
            )
        return 0

    def describe(self, concept: int, field: str, text: str, cell: Cell = NOWHERE) -> None:
        """Set one of a concept's fields from its text in the file."""
        value: Any = text
        if not text:
            return
        if field == "group":
            value = clean_name(text)
        elif field == "preferred":
            number = parse_number(text) or 0
            value = (number > 0) - (number < 0)
        elif field in ("external", "initial"):
            value = parse_truth(text) if field == "external" else parse_number(text)
            if value is None or abs(value) > LARGEST_VALUE:
                name = quoted(self.names[concept])
                self.problem(
                    f"Whether {name} is external must be true or false, not {quoted(text)}."
                    if field == "external"
                    else f"The start value of {name} must be a number no larger than "
                    f"{LARGEST_VALUE:,.0f}, not {quoted(text)}.",
                    cell,
                )
                return
        self.fields[concept][field] = value

    def place(self, concept: int, x_text: str, y_text: str) -> None:
        if at := position(x_text, y_text):
            self.fields[concept].update(x=at[0], y=at[1])
        elif x_text or y_text:
            self.note(f"Left out the position of {quoted(self.names[concept])}: it is not usable.")

    def finish(self, name: str, **details: Any) -> CognitiveMap:
        concepts = tuple(
            Concept(index, label, **fields)
            for index, (label, fields) in enumerate(zip(self.names, self.fields, strict=True))
        )
        if self._repeats:
            fate = (
                "got the mean of its weights"
                if self._options.repeated == "mean"
                else "was read once"
            )
            repeated = count(len(self._repeats), "link")
            self.note(f"The file repeats {repeated}. Each {fate}, with all its notes.")
        for key, stated in self._repeats.items():
            link = self._links[key].replace(notes="\n\n".join(self._quotes.get(key, ())))
            if stated:
                weight, unsized, _ = StatedWeight.mean(stated)
                link = link.with_weight(self._scaled(weight)).replace(unsized=unsized)
            self._links[key] = link
        links = tuple(self._links.values())
        return CognitiveMap(concepts, links, clean_name(name) or "Map", **details)
