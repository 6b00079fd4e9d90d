"""Data as named columns: finding one, and turning it into numbers or classes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..errors import InvalidValueError, LimitError, UnknownNameError
from ..monitor import UNWATCHED, Monitor
from ..names import matching_name, plain_name
from .dates import coded_dates, date_readings
from .rows import LARGEST_DATUM

MOST_CLASSES = 100
#: Of one input. Any rarer ones count as one more.
MOST_CATEGORIES = 50
_ROWS_IN_CACHE = 4096
# Text with more is names or remarks, which are not worth merging or sorting.
_MOST_SPELLINGS = 5000
#: "None" and "-" are not among them, since they may well name categories.
BLANK_TEXTS = ("", "NA", "N/A", "#N/A", "NaN", "nan", "<NA>", "NaT", "?")
#: What may stand before a detection limit or another bound.
BOUND_SIGNS = "<>≤≥= "
_MILLISECONDS_A_YEAR = 365.2425 * 86_400_000

ColumnKind = Literal["number", "text", "date"]


@runtime_checkable
class Columns(Protocol):
    """Named columns of equal length: a table, a dict or a data frame. NaN or "" is a blank."""

    def keys(self) -> Iterable[str]: ...

    def __getitem__(self, name: str, /) -> Any: ...


def named_column(data: Columns, name: str) -> NDArray[Any]:
    found = matching_name(name, data.keys())
    if found is None:
        raise UnknownNameError.among("column", name, map(str, data.keys()))
    column = np.atleast_1d(data[found])
    if column.ndim != 1:
        raise InvalidValueError(f"The column “{name}” must be a flat list of values.")
    return column


@dataclass(frozen=True, eq=False)
class TypedColumn:
    kind: ColumnKind
    #: The numbers, each row's place among the ``labels``, or milliseconds since 1970. NaN is blank.
    numbers: Floats
    #: The categories of text; sorted, unless there are thousands.
    labels: tuple[str, ...] = ()

    @cached_property
    def blanks(self) -> int:
        return int(np.isnan(self.numbers).sum())

    @cached_property
    def codes(self) -> Ints:
        """Each row's place among the labels; a blank comes after the last."""
        return np.nan_to_num(self.numbers, nan=len(self.labels)).astype(np.intp)

    @property
    def dates(self) -> NDArray[np.datetime64]:
        return self.numbers.astype("datetime64[ms]")

    @property
    def quantities(self) -> Floats:
        """The numbers, with dates as years."""
        return 1970 + self.numbers / _MILLISECONDS_A_YEAR if self.kind == "date" else self.numbers

    @cached_property
    def keys(self) -> list[str]:
        return [category_key(label) for label in self.labels]

    @property
    def groups(self) -> Ints:
        """A number for each row, the same for equal values. Each blank stands alone."""
        return np.unique(self.numbers, return_inverse=True, equal_nan=False)[1]

    def as_numbers(self, name: str) -> "TypedColumn":
        """Yes and no count as 1 and 0; other text is refused."""
        if self.kind == "text" and set(self.keys) <= {"yes", "no"}:
            truths = [float(key == "yes") for key in self.keys]
            return TypedColumn("number", np.array([*truths, np.nan])[self.codes])
        if self.kind != "number":
            held = "dates" if self.kind == "date" else "text"
            raise InvalidValueError(f"The column “{name}” holds {held} where numbers are needed.")
        return self

    def as_classes(self, name: str) -> "TypedColumn":
        column = self
        if self.kind != "text":
            found, places = np.unique(self.as_numbers(name).numbers, return_inverse=True)
            labels = tuple(f"{each:.15g}" for each in found[~np.isnan(found)].tolist())
            column = TypedColumn("text", np.where(np.isnan(self.numbers), np.nan, places), labels)
        if len(column.labels) > MOST_CLASSES:
            raise LimitError(
                f"“{name}” has {len(column.labels):,} different values; the limit is "
                f"{MOST_CLASSES} classes. Predict numbers instead, or choose another target."
            )
        return column


def typed_column(data: Columns, name: str, monitor: Monitor = UNWATCHED) -> TypedColumn:
    """A column as numbers, dates or categories, whatever type holds its values."""
    monitor.check()
    values = named_column(data, name)
    if values.dtype.kind == "M":
        return _date_column(values)
    if values.dtype.kind == "m":
        return TypedColumn("number", values / np.timedelta64(1, "s"))
    if values.dtype.kind in "fiu":
        numbers = values.astype(np.float64, copy=False)
    else:
        texts, codes = distinct_texts(values, monitor)
        parsed = _numbers_in(texts, np.bincount(codes, minlength=len(texts)))
        if parsed is None:
            if readings := date_readings(texts, monitor):
                return _date_column(min(readings, key=_unevenness)[codes])
            return _text_column(texts, codes)
        numbers = parsed[codes]
    dates = coded_dates(name, numbers)
    return TypedColumn("number", numbers) if dates is None else _date_column(dates)


def _unevenness(dates: NDArray[np.datetime64]) -> float:
    """Where the day and the month could swap, the wrong reading leaves long gaps."""
    steps = np.diff(np.unique(dates[~np.isnat(dates)])).astype(np.float64)
    return float(steps.std() / steps.mean()) if len(steps) else 0.0


def _date_column(dates: NDArray[Any]) -> TypedColumn:
    counted = dates.astype("datetime64[ms]").astype(np.float64)
    return TypedColumn("date", np.where(np.isnat(dates), np.nan, counted))


def distinct_texts(values: NDArray[Any], monitor: Monitor = UNWATCHED) -> tuple[list[str], Ints]:
    """The different values as text, with "" for a blank, and each row's place among them."""
    places: dict[str, int] = {}
    codes = np.empty(len(values), dtype=np.intp)
    for first in range(0, len(values), _ROWS_IN_CACHE):
        monitor.check()
        block = slice(first, first + _ROWS_IN_CACHE)
        codes[block] = [
            places.setdefault(_text(each), len(places)) for each in values[block].tolist()
        ]
    return ["" if (text := each.strip()) in BLANK_TEXTS else text for each in places], codes


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value)


def _numbers_in(texts: Sequence[str], counts: Ints) -> Floats | None:
    """The texts as numbers, unless there are too many words for them to be slips such as "?"."""
    numbers, words = np.full(len(texts), np.nan), 0
    filled = sum(rows for text, rows in zip(texts, counts.tolist(), strict=True) if text)
    for place, text in enumerate(texts):
        try:
            numbers[place] = float(text.replace("_", "?").lstrip(BOUND_SIGNS)) if text else math.nan
        except ValueError:
            words += int(counts[place])
            if words > filled / 10:
                return None
    plain = (
        text[0] not in BOUND_SIGNS
        for text, each in zip(texts, numbers, strict=True)
        if each == each
    )
    return numbers if not filled or any(plain) else None


def number_column(data: Columns, name: str) -> Floats:
    """A column as floats, with NaN for blanks."""
    column = typed_column(data, name).as_numbers(name)
    check_sizes({name: column})
    return column.numbers


def category_column(data: Columns, name: str, monitor: Monitor = UNWATCHED) -> TypedColumn:
    """A column as categories, even if these rows hold only such as "1" and "2"."""
    return _text_column(*distinct_texts(named_column(data, name), monitor))


def _text_column(texts: Sequence[str], codes: Ints) -> TypedColumn:
    spelled = usual_spellings(texts, np.bincount(codes, minlength=len(texts)))
    labels = [text for text in dict.fromkeys(spelled) if text]
    if len(labels) <= _MOST_SPELLINGS:
        labels.sort()
    place = {label: at for at, label in enumerate(labels)}
    numbers = np.array([place.get(text, np.nan) for text in spelled], dtype=np.float64)
    return TypedColumn("text", numbers[codes], tuple(labels))


def category_key(text: str) -> str:
    """What the spellings of one category share. Two letters, as in "Aa", keep their case."""
    plain = plain_name(text)
    folded = plain.casefold()
    if len(folded) == 2 and folded != "no":
        return plain
    return {"true": "yes", "false": "no"}.get(folded, folded)


def usual_spellings(texts: Sequence[str], counts: Ints) -> list[str]:
    """Each text as its category is most often spelled."""
    if len(texts) > _MOST_SPELLINGS:
        return list(texts)
    rows: Counter[str] = Counter()
    for text, number in zip(texts, counts.tolist(), strict=True):
        rows[text] += number
    keys = {text: category_key(text) for text in rows}
    usual = {keys[text]: text for text, _ in reversed(rows.most_common())}
    return [usual[keys[text]] for text in texts]


def check_lengths(columns: Iterable[Sized]) -> None:
    if len(set(map(len, columns))) > 1:
        raise InvalidValueError("The columns must all have the same number of rows.")


def check_sizes(columns: Mapping[str, TypedColumn]) -> None:
    """Refuse columns of unequal length, and numbers too large to square."""
    check_lengths(column.numbers for column in columns.values())
    for name, column in columns.items():
        for row in np.flatnonzero(np.abs(column.numbers) > LARGEST_DATUM)[:1]:
            raise InvalidValueError(
                f"Row {row + 1:,} of “{name}” holds {column.numbers[row]:g}, which is too large "
                "to use."
            )


def complete_rows(columns: Sequence[Floats]) -> Bools:
    blank = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        blank |= np.isnan(column)
    return ~blank


def gathered(columns: Sequence[Floats], places: Ints, monitor: Monitor = UNWATCHED) -> Floats:
    """These rows of the columns, as (rows, columns)."""
    rows = np.empty((len(places), len(columns)))
    for first in range(0, len(places), _ROWS_IN_CACHE):
        monitor.check()
        block = slice(first, first + _ROWS_IN_CACHE)
        for index, column in enumerate(columns):
            rows[block, index] = column[places[block]]
    return rows
