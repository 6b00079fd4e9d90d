"""A report as a list of blocks, before it is set in any format. All its text is plain."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..engine.names import tidy
from ..presentation.charts import Bars, Chart
from ..presentation.content import Facts, MapDrawing, Piece, Prose, ResultContent
from ..presentation.tables import Column, ResultTable, TableData
from .settings import ReportRequest

_MOST_BARS, _MOST_COLUMNS = 25, 9
_FACTS_SHARES = 0.3, 0.7
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Heading(NamedTuple):
    level: int
    #: Such as "2.1", or empty.
    number: str
    text: str


class Paragraph(NamedTuple):
    text: str
    #: "plain", "note", "warning", "code" or "reference".
    style: str = "plain"


class Listing(NamedTuple):
    """A table. Without headers, it is a list of labels and their values."""

    label: str
    caption: str
    headers: list[str]
    rows: list[list[str]]
    numeric: list[bool]


class Illustration(NamedTuple):
    label: str
    caption: str
    body: Chart | MapDrawing


Block = Heading | Paragraph | Listing | Illustration


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def _first_bars(chart: Chart, most: int) -> Chart:
    def cut(values: Any) -> Any:
        return values[:most] if np.ndim(values) else values

    parts = "values", "base", "low", "high", "colours", "captions"
    marks = [
        replace(mark, **{part: cut(getattr(mark, part)) for part in parts})
        if isinstance(mark, Bars)
        else mark
        for mark in chart.marks
    ]
    axis = replace(chart.y, categories=list(chart.y.categories or ())[:most], keys=None)
    return replace(chart, y=axis, marks=marks)


def column_widths(
    listing: Listing, width: float, padding: float, measure: Callable[[str, bool], float]
) -> list[float]:
    """Each column gets its longest word, and then what it can of its longest text.

    ``measure`` takes a text and whether it is a heading.
    """
    if not listing.headers:
        return [share * width for share in _FACTS_SHARES]
    least, most = [], []
    for header, *texts in zip(listing.headers, *listing.rows, strict=True):
        longest = [*((text, False) for text in sorted(set(texts), key=len)[-8:]), (header, True)]
        words = [measure(word, bold) for text, bold in longest for word in text.split()]
        least.append(min(max(words, default=0), width / 4) + padding)
        *cells, heading = (measure(*each) for each in longest)
        # A heading takes up to three lines before any text wraps.
        most.append(min(max(*cells, heading * 0.45), width) + padding)
    low, high = np.array(least), np.maximum(most, least)
    if low.sum() >= width:
        return list((low * width / low.sum()).tolist())
    if high.sum() <= width:
        return list((high + min((width - high.sum()) / len(high), width / 10)).tolist())
    # Short columns are satisfied first, so that only the long ones wrap.
    options = np.clip(np.linspace(0, width, 600)[:, None], low, high)
    return list(options[options.sum(axis=1) <= width][-1].tolist())


class ReportDocument:
    """Numbers its headings, tables and figures as they are added."""

    def __init__(self, request: ReportRequest, subtitle: str) -> None:
        self.title, self.subtitle = tidy(printable(request.title)), subtitle
        self.blocks: list[Block] = []
        #: Tables that were cut or left out, whole and with their captions, by the name of a sheet.
        self.sheets: dict[str, tuple[str, TableData]] = {}
        self._settings, self._workbook = request.settings, request.workbook
        self._place: list[int] = []
        self._titles: list[str] = []
        self._counts: Counter[str] = Counter()

    @property
    def contents(self) -> list[Heading]:
        """The chapters, and their sections unless that makes the list long."""
        headings = [each for each in self.blocks if isinstance(each, Heading) and each.level < 3]
        return [each for each in headings if each.level == 1 or len(headings) <= 30]

    def heading(self, level: int, text: str, numbered: bool = True) -> None:
        if numbered:
            self._place = [*self._place, 0][:level]
            self._place[-1] += 1
        number = ".".join(map(str, self._place)) * numbered
        self._titles[level - 1 :] = [text]
        self.blocks.append(Heading(level, number, tidy(printable(text))))

    def say(self, text: str, style: str = "plain") -> None:
        if text.strip():
            self.blocks.append(Paragraph(printable(text).strip("\n"), style))

    def add_section(self, title: str, results: Sequence[ResultContent]) -> None:
        """One that holds only details for the workbook gets no heading."""
        self.heading(2, title)
        length = len(self.blocks)
        for result in results:
            self._add_result(result)
        if len(self.blocks) == length:
            self.blocks.pop()
            self._place[-1] -= 1

    def _add_result(self, result: ResultContent) -> None:
        if result.title:
            self.heading(3, result.title)
        self.say(result.message, "warning" if result.tone in ("warning", "error") else "plain")
        for piece in result.pieces:
            if not piece.detail or self._settings.length == "full":
                self._add_piece(piece)
            elif isinstance(piece.body, ResultTable) and piece.caption and len(piece.body.keys):
                place = " > ".join(self._titles)
                self.sheets[self._next("Details")] = f"{place}. {piece.caption}", piece.body.data()

    def _add_piece(self, piece: Piece) -> None:
        match piece.body:
            case Prose(text, style):
                self.say(text, style)
            case Facts(pairs) if pairs:
                rows = [[printable(label), printable(value)] for label, value in pairs]
                self.blocks.append(Listing("", "", [], rows, [False, False]))
            case ResultTable() as table if piece.caption:
                self._add_table(piece.caption, table)
            case Chart() as chart if piece.caption and chart.marks:
                self._add_chart(piece.caption, chart)
            case MapDrawing() as drawing if piece.caption:
                self._add_figure(piece.caption, drawing)

    def _add_table(self, caption: str, table: ResultTable) -> None:
        """Columns that are blank throughout are left out, and so is a table without rows."""
        length = len(table.keys)
        shown = range(min(length, self._settings.rows))
        cells = {each: [_cell_text(each, row) for row in shown] for each in table.columns}
        kept = [each for each, texts in cells.items() if set(texts) - {"", "–"}]
        if not kept:
            return
        label = self._next("Table")
        parts = _side_by_side(kept)
        if len(shown) < length or len(parts) > 2:
            self.sheets[label] = caption, table.data()
            cuts = [f"{len(shown):,} of {length:,} rows"] * (len(shown) < length)
            if len(parts) > 2:
                parts = parts[:1]
                cuts.append(f"{len(parts[0])} of {len(kept):,} columns")
            caption += f" The first {' and '.join(cuts)} are shown; “{self._workbook}” has all."
        for place, columns in enumerate(parts):
            self.blocks.append(
                Listing(
                    self._next("Table") if place else label,
                    f"More columns of {label}." if place else printable(caption),
                    [printable(each.title) for each in columns],
                    [[cells[each][row] for each in columns] for row in shown],
                    [type(each.value(0)) in (int, float) for each in columns],
                )
            )

    def _add_chart(self, caption: str, chart: Chart) -> None:
        """A long one is cut to fit a page."""
        abreast = sum(isinstance(mark, Bars) for mark in chart.marks)
        most, rows = min(_MOST_BARS, max(3, 80 // (abreast or 1))), len(chart.y.categories or ())
        if abreast and rows > most:
            chart = _first_bars(chart, most)
            caption += f" Only the first {most} of {rows:,} rows are shown."
        self._add_figure(caption, chart)

    def _add_figure(self, caption: str, body: Chart | MapDrawing) -> None:
        self.blocks.append(Illustration(self._next("Figure"), printable(caption), body))

    def _next(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"


def _cell_text(column: Column, row: int) -> str:
    return "yes" if column.value(row) is True else printable(column.text(row))


def _side_by_side(columns: Sequence[Column]) -> list[list[Column]]:
    """As many even parts as it takes to fit a page, each led by the first column."""
    first, *rest = columns
    parts = -(-len(rest) // (_MOST_COLUMNS - 1)) or 1
    size = -(-len(rest) // parts) or 1
    return [[first, *rest[part * size : (part + 1) * size]] for part in range(parts)]
