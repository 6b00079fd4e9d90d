"""Looking through a zipped workbook before it is loaded, for what the library does not tell.

It sets memory aside for a sheet's whole extent, and ends the process if it cannot. So one stray
value in a far corner, or a cell repeated a billion times, has to be found first.
"""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from ...engine import limits
from ...engine.monitor import Monitor
from .sheet import MergedCells

_CHUNK = 300_000
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]*>""")
_SIGNS_OF = {
    "no result": re.compile(rb"</f>(<v ?/>|<v>(</v>)?)?(</c>|$)"),
    "zero": re.compile(rb"</f><v>0</v>"),
    "result": re.compile(rb"</f><v>(?!0?</v>)"),
    "merged": re.compile(rb"mergeCell "),
}
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
_ODS_COUNT = re.compile(rb"""(repeated|rows-spanned|columns-spanned)=["'](\d{1,18})""")


def _chunks(archive: ZipFile, part: str, monitor: Monitor) -> Iterator[bytes]:
    """Pieces that end where a tag does."""
    rest = b""
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK):
            monitor.progress(stream.tell() / archive.getinfo(part).file_size)
            whole, end, rest = (rest[-_CHUNK:] + chunk).rpartition(b">")
            yield whole + end


def scan_xlsx(archive: ZipFile, file: str, monitor: Monitor) -> tuple[set[str], bool]:
    """The parts that may have formulas without results, and whether any cells are merged."""
    parts = [name for name in archive.namelist() if "worksheets/" in name]
    having = {kind: set[str]() for kind in _SIGNS_OF}
    for done, part in enumerate(parts):
        height = width = 0
        for chunk in _chunks(archive, part, monitor.stage(done, len(parts))):
            for kind in (kind for kind, sign in _SIGNS_OF.items() if sign.search(chunk)):
                having[kind].add(part)
            if found := _FILLED_CELL.findall(chunk):
                letters, numbers = map(set, zip(*found, strict=True))
                height = max(height, *map(int, numbers))
                width = max(width, *map(_column_number, letters))
                limits.CELLS.check(height * width, f"A sheet of “{file}”")
    # XlsxWriter gives every formula 0, and asks whoever opens the file to calculate.
    only_zeros = having["zero"] and not having["result"]
    if only_zeros and b"fullCalcOnLoad" in archive.read("xl/workbook.xml"):
        having["no result"] |= having["zero"]
    return having["no result"], bool(having["merged"])


def _column_number(letters: bytes) -> int:
    places = enumerate(reversed(letters.upper()))
    return int(sum((letter - 64) * 26**power for power, letter in places))


def scan_ods(archive: ZipFile, file: str, monitor: Monitor) -> dict[int, list[MergedCells]]:
    """The merged cells, by the place of their sheet. All sheets are loaded at once."""
    merged: dict[int, list[MergedCells]] = {}
    sheet = row = column = -1
    earlier = height = width = 0
    for chunk in _chunks(archive, "content.xml", monitor):
        for tag, attributes in _ODS_TAG.findall(chunk):
            counts = {kind: int(number) for kind, number in _ODS_COUNT.findall(attributes)}
            repeats = counts.pop(b"repeated", 1)
            if tag == b"table":
                sheet, row, earlier, height, width = sheet + 1, -1, earlier + height * width, 0, 0
            elif tag == b"table-row":
                row, column = row + repeats, -1
            else:
                column += repeats
                if b"value" in attributes or b"formula" in attributes:
                    height, width = row + 1, max(width, column + 1)
                if counts:
                    down, across = counts.get(b"rows-spanned", 1), counts.get(b"columns-spanned", 1)
                    last = row + down - 1, column + across - 1
                    merged.setdefault(sheet, []).append(((row, column), last))
        limits.CELLS.check(earlier + height * width, f"A sheet of “{file}”")
    return merged
