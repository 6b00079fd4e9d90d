"""CSV, TSV and pasted text, read a block of lines at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ...engine import limits
from ...engine.monitor import Monitor
from .cells import parse_number, unguarded
from .records import Records
from .sheet import Origin, Row, SheetReader

# On a tie the earlier one wins, since commas also occur inside numbers and names.
_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 60
_BLOCK_CHARACTERS = 200_000
_SEPARATOR_LINE = re.compile(r'"?sep=([ !#-~\t])"?\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?\s*")


class DelimitedText(SheetReader):
    def __init__(self, content: bytes, file: str, monitor: Monitor) -> None:
        """``content`` is UTF-8. A StringIO would take four bytes for every character."""
        super().__init__(Origin(file))
        self._content = content
        lines = io.TextIOWrapper(io.BytesIO(content), "utf_8")
        sample = [line[:_BLOCK_CHARACTERS] for line in islice(lines, _SAMPLE_LINES)] or [""]
        self._declared = _SEPARATOR_LINE.fullmatch(sample[0])
        self.separator = self._declared[1] if self._declared else _find_separator(sample)
        # A table that is too large is refused at once, unless quotes or spaces blur the count.
        if len(content) > limits.CELLS.most and '"' not in sample[-1] and self.separator != " ":
            parts = (content[part] for part in monitor.chunks(len(content), _BLOCK_CHARACTERS))
            ends = sum(part.count(b"\n") + part.count(self.separator.encode()) for part in parts)
            limits.CELLS.check(ends, self.origin.place())

    def blocks(self, monitor: Monitor) -> Iterator[list[Row]]:
        return self.parsed_blocks(monitor, lambda _: None)  # type: ignore[return-value]

    def parsed_blocks(
        self, monitor: Monitor, parse: Callable[[list[str]], Records | None]
    ) -> Iterator[list[Row] | Records]:
        """The first and last blocks are always rows, since titles and totals are found there."""
        stream = io.BytesIO(self._content)
        text, rows_read, cells = io.TextIOWrapper(stream, "utf_8"), 0, 0
        while lines := text.readlines(_BLOCK_CHARACTERS):
            monitor.progress(done := stream.tell() / len(self._content))
            if self._declared and not rows_read:
                lines[0] = "\n"
            records = parse(lines) if rows_read and done < 1 else None
            block = self._rows(lines, text, rows_read) if records is None else records
            rows_read += len(block)
            cells += sum(map(len, block)) if records is None else len(block) * len(block[0])
            limits.CELLS.check(max(cells, rows_read), f"{self.origin.place()}, so far,")
            yield block

    def _rows(self, lines: list[str], rest: Iterator[str], before: int) -> list[Row]:
        """The rows that begin in ``lines``. A quoted cell may go on into ``rest``."""
        if self.separator == " ":
            lines = [line.strip() for line in lines]
        end = "\0end\0"
        reader = csv.reader(
            chain(lines, rest, [end]), delimiter=self.separator, skipinitialspace=True
        )
        rows: list[Row] = []
        try:
            for row in reader:
                rows.append(tuple(map(str.strip, row)))
                if reader.line_num >= len(lines):
                    break
        except csv.Error as error:
            problem = "a cell is too long. Look for a quotation mark that is never closed."
            raise self.origin.error(problem, before + len(rows)) from error
        if rows[-1] and rows[-1][-1].endswith(end):
            problem = "a quotation mark is never closed. The file may be cut short."
            raise self.origin.error(problem, before + len(rows) - 1, len(rows[-1]) - 1)
        if "'" in "".join(lines):
            return [tuple(map(unguarded, row)) for row in rows]
        return rows


def _find_separator(lines: list[str]) -> str:
    """The separator that gives the most rows of one length. ``csv.Sniffer`` fails on a title."""

    def even_rows(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
                # A quote left at the edge of a cell shows that the split fell inside quotes.
                if len(row) > 1 and not (row[-1].endswith('"') and row[-1].count('"') % 2):
                    widths[len(row)] += 1
        return max(widths.values(), default=0)

    filled = [line for line in lines if line.strip()]
    if len(filled) > 1 and "," not in filled[0] and all(map(_DECIMAL_COMMA.fullmatch, filled[1:])):
        return ";"
    spaced = sum(
        len(parts) > 1 and all(part == '""' or parse_number(part) is not None for part in parts)
        for line in filled
        if " " in line.strip()
        for parts in [_QUOTED.sub('""', line).split(None, 5)[:5]]
    )
    scores = {separator: even_rows(separator) for separator in _SEPARATORS}
    # A matrix starts with its separator, after the empty corner.
    best = max(scores, key=lambda each: (scores[each], any(f.startswith(each) for f in filled[:1])))
    if 2 * spaced >= len(filled) > 2 * scores[best]:
        return " "
    return best if scores[best] else ","
