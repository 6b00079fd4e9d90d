"""What the words and marks that stand for a weight say about its sign and its size."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import islice
from typing import NamedTuple

from ..names import by_word
from ..tables.cells import parse_number

#: Mental Modeler's strengths from before it used numbers.
STRENGTHS = {"H+": 1.0, "M+": 0.62, "L+": 0.25, "L-": -0.25, "M-": -0.62, "H-": -1.0}

_SIGNS = by_word(
    {
        1: "+ ↑ positive pos plus same increase increasing raise add reinforce enhance promote "
        "activate activation stimulate support positiv positif positivo positiva",
        -1: "- ↓ negative neg minus opposite inverse decrease decreasing reduce reducing lower "
        "subtract inhibit inhibition suppress hinder negativ négatif negativo negativa",
    }
)
_LETTERS = {"p": 1, "s": 1, "n": -1, "o": -1}
_SIZES = by_word(
    {
        0.25: "weak low slight small minor",
        0.5: "medium moderate med",
        0.75: "strong high large major",
    }
)
_VERY = {0.25: 0.1, 0.75: 1.0}
_ABBREVIATED = {"l": "low", "m": "medium", "h": "high", "w": "weak", "s": "strong"}
_ABBREVIATED |= {f"v{letter}": f"very {_ABBREVIATED[letter]}" for letter in "lhws"}
_FILLERS = frozenset(
    "very influence effect impact link relation relationship direction polarity causal "  # noqa: SIM905
    "correlation to from delay delayed".split()
)
_NO_EFFECT = frozenset(["neutral", "zero", "none", "no effect", "no influence"])
_UNDECIDED = frozenset(["?", "+/-", "±", "unknown", "unclear", "ambiguous", "mixed", "uncertain"])
_GRADES = (0.25, 0.62, 1.0)
_DIRECTIONS = by_word(
    {
        (True, False): "directed oneway forward unidirectional > →",
        (True, True): "mutual both twoway bidirectional reciprocal <> ↔",
        (False, True): "reversed backward < ←",
        (False, False): "undirected",
    }
)

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?"
_DECORATED = re.compile(rf"(?:\w+ ?[=:] ?)?({_NUMBER})(?: ?\(delay\w*\))?")
_PLUS_MINUS = re.compile(r"(.+?)(?:±|\+/-)(.+)")
_BETWEEN_ENDS = re.compile(r"; ?|, | to | ?\.\.\.? ?|…")
_LONGEST, _WORDS_JUDGED = 80, 1000


class WordMeaning(NamedTuple):
    """Each is None where the word does not say."""

    sign: int | None = None
    size: float | None = None

    @classmethod
    def of_number(cls, number: float) -> "WordMeaning":
        """Only a minus is a sign, since a size may have its sign in another column."""
        return cls(None if number > 0 else -1 if number else 0, abs(number))


def strength(text: str) -> float | None:
    number = parse_number(text)
    return STRENGTHS.get(text.upper().replace("−", "-")) if number is None else number


def directions(text: str) -> tuple[bool, bool] | None:
    """Whether a word or an arrow says that a link runs forwards, and backwards. Neither: ask."""
    return _DIRECTIONS.get(re.sub(r"[-=_ ]", "", text[:_LONGEST].casefold()))


def word_key(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub("[−–—‐‑]", "-", text)


def parse_range(text: str) -> tuple[float, ...] | None:
    """The two or three rising numbers of "[0.2, 0.6]", "0.1; 0.3; 0.4" or "0.5 ± 0.1"."""
    text = word_key(text[:_LONGEST])
    inside = text.strip("[]()<>{} ")
    if spread := _PLUS_MINUS.fullmatch(inside):
        middle, margin = (parse_number(part.strip()) for part in spread.groups())
        if middle is None or margin is None or margin < 0:
            return None
        return round(middle - margin, 12), round(middle + margin, 12)
    parts = _BETWEEN_ENDS.split(inside)
    if len(parts) == 1 and ("." in inside or inside != text):
        parts = inside.split(",")
    numbers = [number for part in parts if (number := parse_number(part.strip())) is not None]
    return (
        tuple(numbers)
        if len(parts) == len(numbers) in (2, 3) and numbers == sorted(numbers)
        else None
    )


def usual_meaning(text: str, letters: bool = True) -> WordMeaning | None:
    """None for an unknown word. ``letters`` allows P, N, S and O."""
    key = word_key(text[:_LONGEST])
    if (number := STRENGTHS.get(key.upper())) is not None:
        return WordMeaning(1 if number > 0 else -1, abs(number))
    if key in _NO_EFFECT or key in _UNDECIDED:
        return WordMeaning(0, 0.0) if key in _NO_EFFECT else WordMeaning()
    if letters and key in _LETTERS:
        return WordMeaning(_LETTERS[key])
    if (found := _DECORATED.fullmatch(key)) and (number := parse_number(found[1])) is not None:
        return WordMeaning((number > 0) - (number < 0), abs(number))
    key = re.sub(r"(?<=\w)[-_](?=\w)|(?<=[-+])ve\b", " ", key)
    words = [
        word
        for token in re.findall(r"\w+|[^\w\s()\[\]/,|]", key)
        for word in _ABBREVIATED.get(token, token).split()
    ]
    stems = [word if word in _SIGNS else re.sub("(ly|s)$", "", word) for word in words]
    signs = [_SIGNS[stem] for stem in stems if stem in _SIGNS]
    sizes = [_SIZES[stem] for stem in stems if stem in _SIZES]
    if not (signs or sizes) or len(set(signs)) > 1 or len(sizes) > 1 or re.search("[-+]{2}", key):
        return None
    if len(signs) + len(sizes) + sum(stem in _FILLERS for stem in stems) < len(stems):
        return None
    sign, size = signs[0] if signs else None, sizes[0] if sizes else None
    if "very" in stems:
        return WordMeaning(sign, _VERY.get(size or 0.75, size))
    return WordMeaning(sign, size)


def is_marks(text: str) -> bool:
    """Whether a cell is one to three plus and minus signs."""
    return not text[-1:].isalnum() and bool(re.fullmatch("([-+] ?){1,3}", word_key(text[:9])))


def is_value(text: str) -> bool:
    """Whether a cell could be a weight or a sign."""
    return (
        strength(text) is not None
        or is_marks(text)
        or any(found is not None for found in (usual_meaning(text), parse_range(text)))
    )


class Vocabulary:
    """The meanings of the ``texts`` of one column or matrix. The user's numbers come first.

    Doubled signs are grades (++ is more than +), except in Kumu, which marks both ends of a link:
    there "--" is "less gives less", and so positive.
    """

    def __init__(
        self,
        given: Mapping[str, float],
        texts: Collection[str],
        letters: bool = True,
        both_ends: bool | None = False,
    ) -> None:
        """``letters`` is for a column of signs. ``both_ends`` is None where it may be Kumu's."""
        self._given = {word_key(word): number for word, number in given.items()}
        self._letters = letters
        self._marks = {word_key(text).replace(" ", "") for text in texts if is_marks(text)}
        self._both_ends = bool(self._marks & {"+-", "-+"}) or both_ends
        self._known: dict[str, WordMeaning | None] = {}
        #: Without a plus anywhere, a dash among weights stands for nothing.
        self.has_plus = any("+" in marks for marks in self._marks)
        # Signs written as 0 and 1, or 1 and 2, could be either way round.
        self._coded = (
            letters and len(texts) > 1 + ("" in texts) and all(t.isdecimal() for t in texts if t)
        )
        # Beside "-high", and without any "+high", plain "high" is positive.
        usual = (
            usual_meaning(text, letters)
            for text in islice(texts, _WORDS_JUDGED)
            if parse_number(text) is None
        )
        self._unsigned = (
            1 if {each.sign for each in usual if each and each.size} == {-1, None} else None
        )

    def given(self, text: str) -> float | None:
        return self._given.get(word_key(text)) if self._given else None

    def meaning(self, text: str) -> WordMeaning | None:
        if text not in self._known:
            self._known[text] = self._find(text)
        return self._known[text]

    def _find(self, text: str) -> WordMeaning | None:
        if (number := self.given(text)) is not None:
            return WordMeaning.of_number(number)
        if (number := parse_number(text)) is not None:
            return None if self._coded else WordMeaning.of_number(number)
        if not is_marks(text):
            found = usual_meaning(text, self._letters)
            return (
                found._replace(sign=self._unsigned)
                if found and found.size and not found.sign
                else found
            )
        marks = word_key(text).replace(" ", "")
        sign, longest = _SIGNS[marks[0]], max(map(len, self._marks), default=1)
        if longest == 1 or (self._both_ends is not False and longest == 2 and len(marks) == 1):
            return WordMeaning(sign)
        if self._both_ends is not False and longest == 2:
            undecided = marks == "--" and not self._both_ends
            return None if undecided else WordMeaning(sign * _SIGNS[marks[1]])
        return WordMeaning(sign, _GRADES[len(marks) - 1]) if len(set(marks)) == 1 else None
