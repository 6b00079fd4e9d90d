"""The terms that experts choose from, and the small numbers that stand for their answers."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..arguments import check_fields, checks_methods
from ..arrays import Floats, read_only
from ..errors import InvalidValueError, UnknownNameError, nearest_name
from ..limits import Limit
from ..maps.elements import checked_number
from ..names import unused_name
from .terms import Term

TERMS = Limit(50, "terms")

#: An answer is stored as a code: one of these three, or ``FIRST_TERM`` plus the term's place.
#: "No causality" is an answer of 0 that has no shape; the first two are not answers.
BLANK, UNSURE, NO_CAUSALITY, FIRST_TERM = range(4)
_PLAIN_ANSWERS = ("", "unsure", "no causality")

Codes = NDArray[np.uint8]


def spelling_key(text: str) -> str:
    """What is left of a word without case, spaces, underscores and hyphens between letters."""
    text = re.sub("[−–—‐‑]", "-", unicodedata.normalize("NFKC", text).casefold())
    return re.sub(r"[\s_\u200b\ufeff]+|(?<=[^\W\d])-(?=[^\W\d])", "", text)


@checks_methods
class Scale(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """Terms, found by name whatever its case, spaces and underscores.

    Parameters
    ----------
    terms
        From 1 to 50, in any order. None may be called "unsure".

    Examples
    --------
    >>> STANDARD_SCALE["Slightly_Positive"].centroid
    0.18
    """

    terms: tuple[Term, ...]

    def __post_init__(self) -> None:
        check_fields(self)
        msgspec.structs.force_setattr(self, "terms", tuple(self.terms))
        if not self.terms:
            raise InvalidValueError("A scale needs at least one term.")
        TERMS.check(len(self.terms), "The scale")
        taken = set()
        for name in self.names:
            key = spelling_key(name)
            if key in ("", _PLAIN_ANSWERS[UNSURE]):
                raise InvalidValueError(f"“{name}” stands for giving no answer.", "name")
            if key in taken:
                raise InvalidValueError(f"There is already a term named “{name}”.", "name")
            taken.add(key)

    def __getitem__(self, name: str) -> Term:
        return self.terms[self.index(name)]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms)

    @cached_property
    def centroids(self) -> Floats:
        return read_only(np.array([term.centroid for term in self.terms]))

    @cached_property
    def ascending(self) -> tuple[int, ...]:
        """The terms' places, from the most negative to the most positive."""
        return tuple(np.argsort(self.centroids, kind="stable").tolist())

    def index(self, name: str) -> int:
        code = self.find(name)
        if code is None or code < FIRST_TERM:
            raise UnknownNameError.among("term", name, self.names)
        return code - FIRST_TERM

    def nearest(self, weight: float) -> Term:
        """The term whose centroid is closest. Of two as close, the one of the weight's sign."""
        distances = np.abs(self.centroids - checked_number(weight, "The weight")).round(9)
        return self.terms[int(np.lexsort((-self.centroids * weight, distances))[0])]

    # Answers and their codes

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The words for each code."""
        return _PLAIN_ANSWERS + self.names

    @cached_property
    def values(self) -> Floats:
        """The weight of each code; NaN for those that are not answers."""
        return read_only(np.array([np.nan, np.nan, 0.0, *self.centroids]))

    @cached_property
    def _code_of_key(self) -> dict[str, int]:
        return {spelling_key(label): code for code, label in enumerate(self.labels)}

    def find(self, answer: object) -> int | None:
        """The code of an answer, or None if it is unknown. None, NaN and pandas' NA are blank."""
        if answer is None or str(answer) == "<NA>" or answer != answer:
            return BLANK
        text = f"{answer:g}" if isinstance(answer, float) else str(answer)
        return self._code_of_key.get(spelling_key(text))

    def code(self, answer: object, place: str = "") -> int:
        """The code of an answer. ``place`` says where it was found, in case it is unknown."""
        code = self.find(answer)
        if code is None:
            raise UnknownNameError(self.complaint(answer, place))
        return code

    def expanded(self, typed: str) -> str:
        """The one answer that ``typed`` is the initials or the start of; otherwise ``typed``."""
        if self.find(typed) is not None:
            return typed
        key, labels = spelling_key(typed), (*self.names, self.labels[UNSURE])
        initials = ["".join(word[0] for word in name.replace("_", " ").split()) for name in labels]
        for forms, fits in ((initials, str.__eq__), (labels, str.startswith)):
            found = [n for n, form in enumerate(forms) if fits(spelling_key(form), key)]
            if len(found) == 1 and sum(spelling_key(n).startswith(key) for n in labels) < 2:
                return labels[found[0]]
        return typed

    def complaint(self, answer: object, place: str = "", sign: str = "") -> str:
        """The message for an unknown answer. A ``sign`` given elsewhere is left off the terms."""
        text = str(answer).strip()[:80]
        try:
            nearest: str | None = self.nearest(min(1, max(-1, float(text)))).name
        except ValueError:
            valid = [label.removeprefix(sign) for label in self.labels[UNSURE:]]
            nearest = nearest_name(text.replace("_", " "), valid, cutoff=0)
        subject = f"{place}: “{text}”" if place else f"“{text}”"
        return f"{subject} is not a term of the scale. The nearest is “{nearest}”."

    def codes_on(self, other: "Scale") -> Codes:
        """For each code here, the code on another scale: the same name, or else the nearest."""
        codes = list(range(FIRST_TERM))
        for term in self.terms:
            codes.append(other.find(term.name) or other.code(other.nearest(term.centroid).name))
        return np.array(codes, dtype=np.uint8)

    # Edits

    def with_term(self, term: Term, replacing: str | None = None) -> "Scale":
        """Put a term in the place of the one named ``replacing``, or add it at the end."""
        terms = list(self.terms)
        place = len(terms) if replacing is None else self.index(replacing)
        terms[place : place + 1] = [term]
        return Scale(tuple(terms))

    def without(self, name: str) -> "Scale":
        gone = self[name]
        return Scale(tuple(term for term in self.terms if term is not gone))

    def suggested_term(self) -> Term:
        """A new triangle in the widest gap between the centroids."""
        edges = np.sort([-1, *self.centroids, 1])
        gap = len(edges) - 2 - int(np.diff(edges).round(9)[::-1].argmax())
        left, right = edges[gap : gap + 2].tolist()
        name = unused_name("new term", {name.casefold() for name in self.names})
        middle = (left + right) / 2
        return Term(name, *(round(corner, 2) for corner in (left, middle, middle, right)))


def _mirrored(negatives: Iterable[str], neutral: Term, *positives: Term) -> Scale:
    mirrors = [
        Term(name, -term.d, -term.c, -term.b, -term.a)
        for name, term in zip(negatives, positives, strict=True)
    ]
    return Scale((*reversed(mirrors), neutral, *positives))


STANDARD_SCALE = _mirrored(
    ("slightly negative", "negative", "very negative"),
    Term("none", -0.1, 0, 0, 0.1),
    Term("slightly positive", 0, 0.1, 0.2, 0.4),
    Term("positive", 0.2, 0.4, 0.6, 0.8),
    Term("very positive", 0.6, 0.8, 1, 1),
)
FCMPY_SCALE = _mirrored(
    ("-VL", "-L", "-M", "-H", "-VH"),
    Term("NA", -0.001, 0, 0, 0.001),
    Term("+VL", 0, 0, 0, 0.25),
    Term("+L", 0, 0.25, 0.25, 0.5),
    Term("+M", 0.25, 0.5, 0.5, 0.75),
    Term("+H", 0.5, 0.75, 0.75, 1),
    Term("+VH", 0.75, 1, 1, 1),
)
#: The ready-made scales, by the words shown for them.
SCALES = {"Seven standard terms": STANDARD_SCALE, "FCMpy's eleven terms": FCMPY_SCALE}
