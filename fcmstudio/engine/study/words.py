"""The words of a label, simplified for matching. Plurals and opposites are those of English."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from ..monitor import Monitor

Words = tuple[str, ...]

# Signs and decimals stay, since "+2 °C", "-2 °C" and "1.2 °C" are different concepts.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[+<>%]|(?<!\w)[-−](?=\d)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_FILLERS = frozenset({"of", "the", "and", "in", "for", "on"})
_IRREGULAR = {
    "children": "child", "people": "person", "women": "woman", "men": "man", "mice": "mouse",
    "geese": "goose", "wolves": "wolf", "leaves": "leaf", "lives": "life", "calves": "calf",
    "algae": "alga", "larvae": "larva", "fungi": "fungus", "bacteria": "bacterium",
    "fishermen": "fisherman", "gases": "gas", "buses": "bus", "viruses": "virus",
    "crises": "crisis",
}  # fmt: skip
_LESS = frozenset(
    """absence bad decline declining decrease decreased decreasing depletion fall falling fewer lack
    less loss low lower no non not poor reduce reduced reducing reduction scarcity shortage
    """.split()  # noqa: SIM905
)
_MORE = frozenset(
    """abundance amount availability good growth high higher increase increased increasing level
    more number population rise rising stock
    """.split()  # noqa: SIM905
)
_NEGATING = ("un", "in", "im", "il", "ir", "non", "dis")
_LONGEST_WORD = 40
_MOST_NEIGHBOURS = 30


def plain_words(label: str) -> Words:
    """Without case, accents and punctuation."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", label.casefold()))
    # Vowel signs of other scripts are letters in all but name, and must not split a word.
    if any(unicodedata.category(character)[0] == "M" for character in text):
        return tuple(text.split())
    return tuple(_WORD.findall(text))


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "oes")) else word[:-1]


def stems(words: Words) -> Words:
    """In the singular, without small words like "of"."""
    return tuple(singular(word) for word in words if word not in _FILLERS)


def direction(words: Words) -> tuple[Words, bool]:
    """What a label is about, and whether it means less of that."""
    subject = tuple(word for word in words if word not in _LESS and word not in _MORE)
    return subject, sum(word in _LESS for word in words) % 2 == 1


def negated(word: str) -> list[str]:
    """What the word may be the negation of: "unemployment" gives "employment"."""
    rests = (word.removeprefix(prefix) for prefix in _NEGATING)
    return [rest for rest in rests if 4 < len(rest) < len(word)]


def near_words(vocabulary: Iterable[str], monitor: Monitor) -> dict[str, list[str]]:
    """For each word, those that are a typing slip away."""
    shortened = defaultdict(list)
    for word in sorted(vocabulary):
        monitor.check()
        if word.isalpha() and 3 <= len(word) <= _LONGEST_WORD:
            for key in {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}:
                shortened[key].append(word)
    near: dict[str, set[str]] = defaultdict(set)
    for key, words in shortened.items():
        if 1 < len(words) <= _MOST_NEIGHBOURS:
            monitor.check()
            for one, other in combinations(words, 2):
                if _is_slip(one, other, key):
                    near[one].add(other)
    return {word: sorted(others) for word, others in near.items()}


def _is_slip(one: str, other: str, shared: str) -> bool:
    """Given that each is ``shared`` with at most one more letter. Short words must be closer."""
    length = max(len(one), len(other))
    if length >= 8:
        return True
    if length < 4 or one[0] != other[0]:
        return False
    if shared in (one, other):
        return True
    differing = [at for at, (a, b) in enumerate(zip(one, other, strict=True)) if a != b]
    swapped = differing[-1] - differing[0] == 1 and sorted(one) == sorted(other)
    return swapped or (len(differing) == 1 and length > 4)
