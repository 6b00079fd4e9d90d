"""Parsing a block of regular lines in one call, several times faster than cell by cell."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

#: One record a row, with a float or a string for each column.
Records = NDArray[np.void]

#: Stands in for an empty cell, which NumPy would refuse in a column of numbers.
BLANK = "+nan"


def parse_records(
    lines: list[str], separator: str, decimal: str, is_text: list[bool]
) -> Records | None:
    """None if anything in the lines needs a closer look."""
    text = "".join(lines)
    if all(is_text) or not lines[0].strip() or "'" in text or BLANK in text:
        return None
    if '"' in text and (' "' in text or text.count('"') % 2):
        return None
    if decimal == ",":
        if "." in text or separator == "," or any(is_text):
            return None
        text = text.replace(",", ".")
        lines = text.removesuffix("\n").split("\n")
    records = _load(lines, separator, is_text)
    if records is None and separator != " ":
        records = _load(_with_blanks_filled(text, separator), separator, is_text)
    if records is None or len(records) != len(lines):
        return None
    fields = zip(records.dtype.names or (), is_text, strict=True)
    numbers = np.array([records[name] for name, holds_text in fields if not holds_text])
    blank_rows = np.isnan(numbers).all(axis=0)
    return None if np.isinf(numbers).any() or blank_rows.any() else records


def _load(lines: list[str], separator: str, is_text: list[bool]) -> Records | None:
    dtype = np.dtype([("", object if each else float) for each in is_text])
    delimiter = None if separator == " " else separator
    try:
        return np.loadtxt(lines, dtype, None, delimiter, ndmin=1, quotechar='"')
    except (ValueError, TypeError):
        return None


def _with_blanks_filled(text: str, separator: str) -> list[str]:
    if '"' not in text:
        content = f"\n{text}".encode()
        codes = np.frombuffer(content, np.uint8)
        ends = (codes == ord(separator)) | (codes == ord("\n"))
        cuts = [0, *(np.flatnonzero(ends[:-1] & ends[1:]) + 1).tolist(), len(content)]
        text = BLANK.encode().join([content[start:end] for start, end in pairwise(cuts)]).decode()
    return text.strip("\n").split("\n")
