"""Building typed columns from blocks of cells."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Floats, Ints
from ...engine.models.columns import BLANK_TEXTS, BOUND_SIGNS, usual_spellings
from ...engine.models.dates import coded_dates, date_readings
from ...engine.monitor import Monitor
from ...engine.names import tidy
from ...engine.phrases import count, listed
from .cells import decimal_question, is_missing, parse_number, reads_either_way
from .records import BLANK
from .sheet import Origin, address
from .table import DataColumn

# Past this length, fixed-width strings would waste more memory than objects do.
_WIDEST_FIXED_TEXT = 40


def measured_number(cell: str, decimal: str = "") -> float | None:
    """A cell's number, or the bound of one such as "<0.5"."""
    return parse_number(cell.lstrip(BOUND_SIGNS) if cell[:1] in "<>≤≥" else cell, decimal)


@dataclass
class _Oddities:
    """Cells of one sort in a column: how many, and the first."""

    number: int = 0
    row: int = 0
    text: str = ""

    def add(self, row: int, text: str, number: int = 1) -> None:
        if not self.number:
            self.row, self.text = row, text
        self.number += number


class NumberColumn:
    def __init__(self, origin: Origin, position: int, decimal: str, percent: bool | None) -> None:
        """``decimal`` is empty if the table does not show which mark it uses."""
        self._origin, self._position, self._decimal = origin, position, decimal
        self._parts: list[Floats] = []
        self._blank, self._words, self._doubtful = _Oddities(), _Oddities(), _Oddities()
        self._bounded: Counter[str] = Counter()
        self._percent = percent
        #: The sheet's row of each value, and the rows of those written with a per cent sign.
        self._rows: list[Ints] = []
        self._percent_rows: list[int] = []
        self._numbers = 0

    def add_parsed(self, numbers: Floats, rows: Ints) -> None:
        self._parts.append(numbers.copy())
        self._rows.append(rows)
        blank = rows[np.isnan(numbers)]
        self._numbers += len(numbers) - len(blank)
        if len(blank):
            self._blank.add(int(blank[0]), "", len(blank))

    def add(self, cells: Sequence[str], rows: Ints) -> None:
        values = self._plain_numbers(cells)
        odd = np.flatnonzero(~np.isfinite(values)).tolist()
        self._numbers += len(cells) - len(odd)
        for index in odd:
            values[index] = self._value(cells[index], int(rows[index]))
        self._parts.append(values)
        self._rows.append(rows)

    def _plain_numbers(self, cells: Sequence[str]) -> Floats:
        """Quickly, with NaN wherever a closer look is needed."""
        joined = "\n".join(cells)
        if "_" not in joined and not (self._decimal == "," and "." in joined):
            if self._decimal == "," and joined.count("\n") == len(cells) - 1:
                cells = joined.replace(",", ".").split("\n")
            try:
                return np.array([cell or "nan" for cell in cells] if "" in cells else cells, float)
            except ValueError:
                pass
        return np.full(len(cells), np.nan)

    def _value(self, cell: str, row: int) -> float:
        value = measured_number(cell, self._decimal) if cell else None
        if value is None:
            (self._blank if is_missing(cell) else self._words).add(row, cell)
            return np.nan
        if not self._decimal and "," in cell and reads_either_way(cell):
            self._doubtful.add(row, cell)
        if cell[0] in "<>≤≥":
            self._bounded[cell] += 1
        if "%" in cell:
            self._percent_rows.append(row)
        self._numbers += 1
        return value

    @property
    def is_text(self) -> bool:
        """Whether there are too many words for them to be slips."""
        words = self._words.number
        only_bounds = 0 < self._numbers == self._bounded.total()  # as in "<30" and ">30"
        return only_bounds or words > self._numbers or words > max(2, self._numbers / 9)

    @property
    def is_empty(self) -> bool:
        return not self._numbers and not self._words.number

    def finish(self, name: str, notes: list[str], monitor: Monitor) -> DataColumn:
        if (odd := self._doubtful).number:
            raise self._origin.error(decimal_question(odd.text), odd.row, self._position)
        for odd, sort in ((self._blank, "with no value"), (self._words, "with no number")):
            if odd.number:
                first = address(odd.row, self._position) + (f", “{odd.text[:40]}”" * bool(odd.text))
                notes.append(
                    f"“{name}” has {count(odd.number, 'cell')} {sort}, read as missing "
                    f"({'the first is ' * (odd.number > 1)}{first})."
                )
        if self._bounded:
            cells = count(self._bounded.total(), "cell")
            notes.append(f"“{name}” has {cells} read at a bound: {listed(list(self._bounded))}.")
        values = np.concatenate(self._parts)
        self._parts.clear()
        if self._percent_rows:
            self._settle_per_cent(values)
        if (dates := coded_dates(name, values)) is not None:
            notes.append(f"The numbers in “{name}” were read as dates.")
            return DataColumn(name, "date", dates, self._position)
        return DataColumn(name, "number", values, self._position)

    def _settle_per_cent(self, values: Floats) -> None:
        """Beside "5%", a plain 7 may mean 7% or 700%."""
        rows = np.concatenate(self._rows)
        plain = ~np.isin(rows, self._percent_rows) & (np.abs(values) > 0)
        if self._percent is None and plain.any():
            first, example = int(plain.argmax()), address(self._percent_rows[0], self._position)
            raise self._origin.error(
                f"{values[first]:g} has no % sign, though {example} has one. Say whether it is "
                "per cent too (percent=True or False), or write the column in one way.",
                int(rows[first]),
                self._position,
            )
        values[plain] /= 100 if self._percent else 1


class TextColumn:
    is_text = True

    def __init__(self, position: int, decimal: str) -> None:
        self._position, self._decimal = position, decimal
        self._codes = {"": 0}
        self._parts: list[Ints] = []

    def add_parsed(self, cells: NDArray[Any], rows: Ints) -> None:
        self.add(["" if cell == BLANK else cell.strip() for cell in cells.tolist()], rows)

    def add(self, cells: Sequence[str], rows: Ints) -> None:
        codes = self._codes
        self._parts.append(np.array([codes.setdefault(cell, len(codes)) for cell in cells]))

    @property
    def is_empty(self) -> bool:
        return len(self._codes) == 1

    def _measurements(self, texts: list[str], monitor: Monitor) -> tuple[str, Floats] | None:
        """The unit and the numbers, if every cell is a number with one unit, such as "7 mm"."""
        unit = next(filter(None, texts), "").rpartition(" ")[2]
        if any(map(str.isdigit, unit[:1])):
            return None
        numbers = np.full(len(texts), np.nan)
        for index, text in enumerate(texts):
            monitor.check()
            if text:
                figure, _, ending = text.rpartition(" ")
                number = parse_number(figure, self._decimal) if ending == unit else None
                if number is None or ("," in figure and not self._decimal):
                    return None
                numbers[index] = number
        return (unit, numbers) if unit else None

    def finish(self, name: str, notes: list[str], monitor: Monitor) -> DataColumn:
        codes = np.concatenate(self._parts)
        texts = ["" if text in BLANK_TEXTS else text for text in self._codes]
        if blanks := np.count_nonzero(np.array([not text for text in texts])[codes]):
            notes.append(f"“{name}” has {count(int(blanks), 'cell')} with no value.")
        if measured := self._measurements(texts, monitor):
            notes.append(f"“{name}” was read as numbers, without the unit “{measured[0]}”.")
            return DataColumn(name, "number", measured[1][codes], self._position)
        readings = date_readings(texts, monitor) if any(texts) else []
        if len(readings) == 1:
            return DataColumn(name, "date", readings[0][codes], self._position)
        if readings:
            notes.append(
                f"“{name}” was kept as text: its dates, such as {max(texts)}, could have the day "
                "or the month first. Write them year first to have them read as dates."
            )
        usual = usual_spellings(texts, np.bincount(codes, minlength=len(texts)))
        if merged := [
            pair for pair in zip(texts, usual, strict=True) if tidy(pair[0]) != tidy(pair[1])
        ]:
            changes = ", ".join("“{}” as “{}”".format(*pair) for pair in merged[:3])
            notes.append(f"In “{name}”, read {changes}{', and more' * (len(merged) > 3)}.")
        labels = np.array(usual, str if max(map(len, usual)) <= _WIDEST_FIXED_TEXT else object)
        return DataColumn(name, "text", labels[codes], self._position)
