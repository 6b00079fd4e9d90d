"""Text as files hold it: its encoding, and the names written in it."""

import math
import re
import unicodedata

from ..engine.errors import FormatError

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

_SAMPLE = 1_000_000
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]")


def _sample(content: bytes) -> bytes:
    """The first megabyte that is not plain ASCII, since a look at all would stall the window."""
    starts = range(0, len(content), _SAMPLE)
    start = next((at for at in starts if not content[at : at + _SAMPLE].isascii()), 0)
    end = content.find(b"\n", start + _SAMPLE) + 1 or len(content)
    # In UTF-16 the line end has a second byte.
    return content[start : end + content.startswith(b"\xff\xfe")]


def encoding_of(content: bytes, file: str) -> str:
    from charset_normalizer import from_bytes

    # By default the library scores how messy each reading looks, and takes valid UTF-8 with
    # minus signs among digits for Windows-1252. So any valid reading counts, in this order.
    usual = ["utf_8", "utf_16", "cp1252"]
    matches = from_bytes(_sample(content), steps=1, threshold=math.inf, cp_isolation=usual)
    valid = [name for match in matches for name in match.could_be_from_charset]
    if not valid:
        raise FormatError(
            f"“{file}” is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. "
            "If it is text, save it as UTF-8, or choose its encoding in the import preview."
        )
    return min(valid, key=usual.index)


def decoded(content: bytes, encoding: str, file: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise FormatError(f"“{file}” is cut short, or not text in {encoding}.") from error


def clean_name(text: str) -> str:
    """On one line, without padding or invisible characters, and with accents composed."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def name_key(text: str) -> str:
    """What is left of a name without case, spacing and punctuation, which other programs alter."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
