"""The parts of a map: concepts and links."""

import numbers
from typing import Any

import msgspec

from ..errors import InvalidValueError
from ..record import Record

LARGEST_VALUE = 1e6
LARGEST_COORDINATE = 1e7
CONFIDENCE_RANGE = (-3, 3)

#: The ids of a link's cause and effect.
LinkKey = tuple[int, int]


def checked_number(value: Any, what: str, largest: float = LARGEST_VALUE, field: str = "") -> float:
    """``value`` as a float no further than ``largest`` from zero."""
    if not isinstance(value, numbers.Real) or not abs(float(value)) <= largest:
        raise InvalidValueError(
            f"{what} must be a number from {-largest:,.0f} to {largest:,.0f}, not {value}.", field
        )
    return float(value)


class _Element(Record, frozen=True):
    def _store_as_float(self, field: str, what: str, largest: float) -> None:
        value = getattr(self, field)
        if type(value) is not float or not abs(value) <= largest:
            msgspec.structs.force_setattr(self, field, checked_number(value, what, largest, field))


class Concept(_Element, frozen=True, gc=False):
    """``id`` is the concept's identity within its map and survives a rename.

    ``x`` and ``y`` place the centre of its card; they are None until the map is laid out.
    """

    id: int
    name: str
    initial: float = 1.0
    external: bool = False
    group: str = ""
    units: str = ""
    notes: str = ""
    #: Whether more (1) or less (-1) of it is wanted, or neither (0).
    preferred: int = 0
    x: float | None = None
    y: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InvalidValueError(f"A concept needs some text as its name, not {self.name!r}.")
        self._store_as_float("initial", f"The start value of “{self.name}”", LARGEST_VALUE)
        if self.x is not None or self.y is not None:
            for axis in "xy":
                self._store_as_float(axis, f"The position of “{self.name}”", LARGEST_COORDINATE)
        if self.preferred not in (-1, 0, 1):
            raise InvalidValueError(f"The wanted direction of “{self.name}” must be -1, 0 or 1.")


class Estimate(_Element, frozen=True, gc=False):
    """What data say about a learned weight: its interval, and whether they pin it down."""

    low: float
    high: float
    determined: bool


class Link(_Element, frozen=True, gc=False):
    """The effect of the concept with id ``source`` on the concept with id ``target``."""

    source: int
    target: int
    weight: float
    confidence: int = 0
    notes: str = ""
    estimate: Estimate | None = None

    def __post_init__(self) -> None:
        self._store_as_float("weight", "A weight", 1)
        if not CONFIDENCE_RANGE[0] <= self.confidence <= CONFIDENCE_RANGE[1]:
            raise InvalidValueError(
                f"Confidence must be from -3 to 3, not {self.confidence}.", "confidence"
            )

    @property
    def key(self) -> LinkKey:
        return self.source, self.target

    def with_weight(self, weight: float) -> "Link":
        """A learned interval describes the learned weight, so it goes when that changes."""
        return self if weight == self.weight else self.replace(weight=weight, estimate=None)
