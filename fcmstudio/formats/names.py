"""Names as files spell them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from ..engine.names import plain_name, tidy

_Meaning = TypeVar("_Meaning")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]")


def clean_name(text: str) -> str:
    """On one line, without padding or invisible characters, and with accents composed."""
    return tidy(_INVISIBLE.sub("", text))


def bare_key(text: str) -> str:
    """What is left of a name without case, spacing and punctuation, which other programs alter."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def by_word(lists: Mapping[_Meaning, str]) -> dict[str, _Meaning]:
    """The meaning of each word, from the words for each meaning with spaces between them."""
    return {word: meaning for meaning, words in lists.items() for word in words.split()}


def person_key(name: str) -> str:
    """The same for "Ann", "ANN" and "Ann.", as one person's name is typed from row to row."""
    return plain_name(name).casefold()


def distinct_names(texts: Sequence[str], unnamed: str) -> list[str]:
    """Clean names, with a number after each repeat. A name that occurs once never changes."""
    names = [clean_name(text) for text in texts]
    taken = set(names)
    uses: Counter[str] = Counter()
    for index, name in enumerate(names):
        base = name or unnamed
        if name and not uses[base]:
            uses[base] = 1
            continue
        while names[index] in taken:
            uses[base] += 1
            names[index] = f"{base} {uses[base]}"
        taken.add(names[index])
    return names
