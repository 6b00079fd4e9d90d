"""Turning a file's bytes into text."""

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


def encoding_of(content: bytes, file: str) -> str:
    """The first of UTF-16 with its mark, UTF-8 and Windows-1252 in which the bytes are valid."""
    from charset_normalizer import from_bytes

    # Chunks of size 0 turn off the scoring of how text looks, which misreads minus signs.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise FormatError(
            f"“{file}” is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. "
            "If it is text, save it as UTF-8, or choose its encoding in the import preview."
        )
    return match.encoding


def decoded(content: bytes, encoding: str, file: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise FormatError(f"“{file}” is cut short, or not text in {encoding}.") from error
