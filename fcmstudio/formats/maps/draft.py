"""A map being put together from a file. Every format's names and weights are checked here."""

from collections.abc import Sequence
from typing import Any

from ...engine import limits
from ...engine.maps import CognitiveMap, Concept, Link, LinkKey
from ...engine.maps.elements import CONFIDENCE_RANGE, LARGEST_COORDINATE, LARGEST_VALUE
from ...engine.phrases import shortened
from ..names import clean_name, distinct_names
from ..tables.cells import is_missing, parse_number, parse_truth
from .findings import ImportOptions, Reading

#: A row and a column, where the format has them.
Cell = tuple[int | None, int | None]
NOWHERE: Cell = (None, None)

#: Mental Modeler's strengths from before it used numbers.
STRENGTHS = {"H+": 1.0, "M+": 0.62, "L+": 0.25, "L-": -0.25, "M-": -0.62, "H-": -1.0}

#: The usual cells of a matrix that need no parsing.
NO_LINK = frozenset(["", "0", "0.0", "0.00", "0,0", "0,00"])

ENDS_EARLY = "This row ends early. The file may be cut short."

_ROUNDING = 1e-9


def strength(text: str) -> float | None:
    number = parse_number(text)
    return STRENGTHS.get(text.upper().replace("−", "-")) if number is None else number


def quoted(text: str) -> str:
    """A cell's text for a message."""
    text = " ".join(text[:200].split())
    return f"“{shortened(text)}”"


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
        self._stated: dict[LinkKey, tuple[float, int | None]] = {}
        for index, (text, name) in enumerate(zip(texts, self.names, strict=True)):
            if (given := clean_name(text)) != name:
                which = f"Another concept named {quoted(given)}" if given else "A nameless concept"
                self.note(f"{which} is now {quoted(name)}.", cells[index] if cells else NOWHERE)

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
        self.problem(f"The weight of {label} is {quoted(text)}, which is not a number.", cell)
        return None

    def link(
        self,
        source: int,
        target: int,
        stated: float | None,
        cell: Cell = NOWHERE,
        confidence: str = "",
        notes: str = "",
    ) -> None:
        if stated is None:
            return
        reading, scale = self._reading, self._options.scale
        reading.largest_weight = max(reading.largest_weight, abs(stated))
        key = (target, source) if self._options.swap else (source, target)
        if key in self._stated:
            self._repeat(self.label(source, target), stated, *self._stated[key], cell)
            return
        self._stated[key] = stated, cell[0]
        if len(self._stated) > limits.LINKS.most:
            limits.LINKS.check(len(self._stated), f"The map in {reading.origin.place()}, so far,")
        weight = stated / scale
        if abs(weight) > 1 + _ROUNDING:
            self.problem(
                f"The weight of {self.label(source, target)} is {stated:.10g}, which is outside "
                f"{-scale:g} to {scale:g}.",
                cell,
                "scale",
            )
            return
        level = self._confidence(confidence, source, target, cell) if confidence else 0
        self._links[key] = Link(*key, max(-1.0, min(1.0, weight)), level, notes)

    def _repeat(self, label: str, stated: float, first: float, row: int | None, cell: Cell) -> None:
        if stated == first:
            self.note(f"The link {label} is given twice, and was read once.", cell)
        else:
            where = "" if row is None else f" in row {row + 1}"
            self.problem(
                f"The link {label} has two weights: {first:g}{where} and {stated:g}.", cell
            )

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
        x, y = parse_number(x_text), parse_number(y_text)
        if x is not None and y is not None and max(abs(x), abs(y)) <= LARGEST_COORDINATE / 10:
            self.fields[concept].update(x=x, y=y)
        elif x_text or y_text:
            self.note(f"Left out the position of {quoted(self.names[concept])}: it is not usable.")

    def finish(self, name: str, **details: Any) -> CognitiveMap:
        concepts = tuple(
            Concept(index, label, **fields)
            for index, (label, fields) in enumerate(zip(self.names, self.fields, strict=True))
        )
        links = tuple(self._links.values())
        return CognitiveMap(concepts, links, clean_name(name) or "Map", **details)
