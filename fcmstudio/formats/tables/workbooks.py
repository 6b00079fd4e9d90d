"""XLSX, XLS and ODS workbooks."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...engine import limits
from ...engine.errors import FCMError, FormatError
from ...engine.monitor import Cancelled, Monitor
from .extents import scan_ods, scan_xlsx
from .sheet import BLOCK_CELLS, Origin, Row, SheetReader

# A formula whose result is empty text has the type "str".
_UNCALCULATED = re.compile(
    rb'<c (r="\w+")(?: s="\d+"| t="n")*><f(?: [^<>]*)?(?:/>|>([^<]*)</f>)'
    rb"(?:<v ?/>|<v>0?</v>)?</c>"
)


class _WorkbookSheet(SheetReader):
    def __init__(
        self, origin: Origin, workbook: CalamineWorkbook, load_merged: bool, **details: Any
    ) -> None:
        super().__init__(origin, **details)
        self._workbook, self._load_merged = workbook, load_merged

    def blocks(self, monitor: Monitor) -> Iterator[list[Row]]:
        monitor.progress(0)
        with _explained(self.origin.file):
            sheet = self._workbook.get_sheet_by_name(
                self.origin.name, load_merged_cells=self._load_merged
            )
            self.merged = sheet.merged_cell_ranges if self._load_merged else self.merged
            if sheet.end is None:
                return
            height, width = sheet.end[0] + 1, sheet.end[1] + 1
            limits.CELLS.check(height * width, self.origin.place())
            rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
            done = 0
            while block := list(islice(rows, BLOCK_CELLS // 4 // width + 1)):
                done += len(block)
                monitor.progress(done / height)
                # The library leaves out the empty columns on the left.
                yield [("",) * (width - len(row)) + tuple(map(_text, row)) for row in block]


def workbook_sheets(content: bytes, file: str, monitor: Monitor) -> list[SheetReader]:
    with _explained(file):
        merged, load_merged = {}, True
        if content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            unpacked = sum(part.file_size for part in archive.infolist())
            limits.FILE_BYTES.check(unpacked, f"“{file}”, unpacked,")
            uncalculated, load_merged = scan_xlsx(archive, file, monitor)
            if uncalculated:
                content = _with_formulas_shown(archive, uncalculated, monitor)
            if "content.xml" in archive.namelist():
                merged = scan_ods(archive, file, monitor)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            _WorkbookSheet(
                Origin(file, each.name),
                workbook,
                load_merged,
                hidden=each.visible != SheetVisibleEnum.Visible,
                merged=merged.get(place, ()),
            )
            for place, each in enumerate(workbook.sheets_metadata)
            if each.typ == SheetTypeEnum.WorkSheet
        ]


def _with_formulas_shown(source: zipfile.ZipFile, parts: set[str], monitor: Monitor) -> bytes:
    """Scripts save formulas without results, or with 0 in their place. Both would pass for 0."""
    shown = io.BytesIO()
    with zipfile.ZipFile(shown, "w") as copy:
        for name in source.namelist():
            monitor.check()
            part = source.read(name)
            if name in parts:
                part = _UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', part)
            copy.writestr(name, part)
    return shown.getvalue()


@contextmanager
def _explained(file: str) -> Iterator[None]:
    try:
        yield
    except (FCMError, Cancelled, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError as error:
        raise FormatError(f"“{file}” has a password. Save a copy without one.") from error
    # A panic in the library's Rust code is not an Exception, and its class cannot be imported.
    except BaseException as error:
        raise FormatError(
            f"“{file}” is damaged, cut short, or not a workbook ({error})."
        ) from error


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.timedelta):
        return _text(value.total_seconds())
    return str(value).upper()
