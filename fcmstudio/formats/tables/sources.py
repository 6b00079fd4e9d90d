"""Telling the kinds of table file apart by their content, whatever their suffix."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...engine import limits
from ...engine.errors import FormatError
from ...engine.monitor import UNWATCHED, Monitor
from ..files import PathLike, read_bytes
from ..text import decode_text
from .sheet import Origin, Row, Sheet, SheetReader

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(
    r"[ \r\n\ufeff]*<(!doctype|!--|\?xml|(html|table|meta|head|body|div)[\s>])", re.I
)


def open_sources(
    content: bytes, file: str, encoding: str | None, monitor: Monitor
) -> Sequence[SheetReader]:
    if content.startswith(WORKBOOK_SIGNATURES):
        from .workbooks import workbook_sheets

        return workbook_sheets(content, file, monitor)
    from .delimited import DelimitedText

    if encoding or not content.isascii():
        content = decode_text(content, file, encoding).encode(errors="replace")
    start = content[:2000].decode(errors="ignore")
    if start.count("\0") > 8:
        raise FormatError(f"“{file}” is neither text nor a workbook.")
    if _MARKUP.match(start):
        from .web_tables import web_tables

        return web_tables(content.decode(), file, monitor)
    return [DelimitedText(content, file, monitor)]


def pasted_bytes(text: str) -> bytes:
    if not text.strip():
        raise FormatError("The pasted text is empty.")
    limits.FILE_BYTES.check(len(text), "The pasted text")
    return text.encode(errors="replace")


def sheets_from_bytes(
    content: bytes, file: str, *, encoding: str | None = None, monitor: Monitor = UNWATCHED
) -> list[Sheet]:
    """As ``read_sheets``, for the content of a file named ``file``."""
    sources = open_sources(content, file, encoding, monitor.part(0, 0.2))
    sheets = []
    cells = 0
    for index, source in enumerate(sources):
        rows: list[Row] = []
        for block in source.blocks(monitor.part(0.2, 1).stage(index, len(sources))):
            # A matrix is mostly the same few texts, which need be held only once.
            shared = dict[str, str]().setdefault
            rows += [tuple(map(shared, row, row)) for row in block]
            cells += sum(map(len, block))
            limits.CELLS.check(cells, f"“{file}”, so far,")
        sheets.append(Sheet(file, source.origin.name, rows, source.hidden, source.merged))
    if not any(any(row) for sheet in sheets for row in sheet.rows):
        raise Origin(file).error("it is empty.")
    return sheets


def read_sheets(
    path: PathLike, *, encoding: str | None = None, monitor: Monitor = UNWATCHED
) -> list[Sheet]:
    """Every sheet of a workbook in order, or the one grid of a text file."""
    return sheets_from_bytes(read_bytes(path), Path(path).name, encoding=encoding, monitor=monitor)


def sheet_from_text(text: str, *, monitor: Monitor = UNWATCHED) -> Sheet:
    """The grid of cells copied from a spreadsheet."""
    return sheets_from_bytes(pasted_bytes(text), "", encoding="utf_8", monitor=monitor)[0]
