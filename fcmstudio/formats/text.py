"""Turning a file's bytes into text."""

import re
from collections.abc import Sequence
from itertools import islice

from ..engine.errors import FormatError, InvalidValueError

#: What the import preview offers when the encoding that was found is wrong.
ENCODINGS = {
    "utf_8": "Unicode (UTF-8)",
    "utf_16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "cp932": "Japanese",
    "cp949": "Korean",
}

#: The accented letters of Western languages. Text in another code page mixes them up.
_ALPHABETS = ("àâæçéèêëîïôœùûü", "äöüßé", "áéíñóúü", "áâãàçéêíóôõú", "àçèéìíïòóùúü", "åäöæøé")
_WORD_OUTSIDE_ASCII = re.compile(r"(?<![^\s,;\"<>|])[^\s,;\"<>|]*?[^\0-\x7f][^\s,;\"<>|]*")
_GARBLED = re.compile(r"[À-ÿ]{4}|^[À-ÿ]{2,}$|[A-Za-zÀ-ÿ][¡£¥¨©ª¬¯³¹º¼-¿][a-zÀ-ÿ]|[a-z]¹")
#: Letters where Western languages do not put them, but č, ę, ń, ő, ł and the like become them.
_OUT_OF_PLACE = re.compile(
    r"è(?![b-df-jl-tv-z]{1,3}[ei]|s?\b)|ê(?![ltmv]|n[ceéi]|ch|pe|s\b)|ã(?![oe])|õ(?!e)|œ(?![ui])"
    r"|ñ(?![aeiouáéíóú])|ì\B|ò(?![glmnpr])|(?<![oit])ù|û(?![lrt])|(?<![aeou])ï|[aeiouy]³"
)
_WORDS_JUDGED = 5000


class UnknownEncodingError(FormatError):
    """Text whose code page cannot be told. ``likely`` has the candidates, the best first."""

    def __init__(self, message: str, likely: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.likely = tuple(likely)


def decode_text(content: bytes, file: str, encoding: str | None = None) -> str:
    """Without an ``encoding``: UTF-8, UTF-16, or Windows-1252 if that gives Western words."""
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise FormatError(f"“{file}” is cut short, or not text in {encoding}.") from error
        except LookupError as error:
            raise InvalidValueError(f"There is no encoding “{encoding}”.") from error
    # Chunks of size 0 turn off the scoring of how text looks, which misreads minus signs.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    text = str(match or "").removeprefix("\ufeff")
    if match and match.encoding != "cp1252":
        return text
    if match and _is_western(words := _accented_words(text)):
        if word := _doubtful_word(words):
            other = word.encode("cp1252").decode("cp1250", "replace")
            raise UnknownEncodingError(
                f"“{file}” has “{word}” if it is Western European, and “{other}” if it is Central "
                "European. Choose the encoding, or save it as UTF-8.",
                ("cp1252", "cp1250"),
            )
        return text
    # Numbers and separators say nothing about the language, so only its words are ranked.
    sample = " ".join(dict.fromkeys(_accented_words(content[:500_000].decode("latin_1"))))
    ranked = from_bytes(sample.encode("latin_1"), cp_isolation=list(ENCODINGS), threshold=1)
    likely = [each for found in ranked for each in found.could_be_from_charset]
    if b"\0" in content[:2000] or not likely:
        raise FormatError(f"“{file}” is cut short, or is neither a workbook nor text.")
    raise UnknownEncodingError(
        f"“{file}” is in an encoding that cannot be told, or is cut short. "
        f"As {ENCODINGS[likely[0]]}, it has “{str(ranked[0])[:50]}”. "
        "Choose the encoding, or save it as UTF-8.",
        likely,
    )


def _doubtful_word(words: list[str]) -> str:
    """One of them, if many may as well be Central European."""
    # Danish and Norwegian have these three together, and one alone may be ć or ř.
    nordic = set("æøå") & set("".join(words).lower())
    alone = nordic - {"å"} if len(nordic) == 1 else set()
    doubtful = [
        word for word in words if _OUT_OF_PLACE.search(word.lower()) or alone & set(word.lower())
    ]
    return doubtful[0][:50] if 4 * len(doubtful) > len(words) else ""


def _accented_words(text: str) -> list[str]:
    return [found[0] for found in islice(_WORD_OUTSIDE_ASCII.finditer(text), _WORDS_JUDGED)]


def _is_western(words: list[str]) -> bool:
    letters = set(re.findall("[À-ÖØ-öø-ÿœšž]", "".join(words).lower()))
    # A few foreign names in a long Western table are no sign of another code page.
    fewest_foreign = min(
        sum(not (letters - set(alphabet)).isdisjoint(word.lower()) for word in words)
        for alphabet in _ALPHABETS
    )
    return 10 * (fewest_foreign + sum(map(bool, map(_GARBLED.search, words)))) <= len(words)
