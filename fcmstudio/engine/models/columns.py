"""Data as named columns: finding one, and turning it into numbers or classes."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..errors import InvalidValueError, LimitError, UnknownNameError
from ..monitor import UNWATCHED, Monitor
from ..names import matching_name
from .rows import (
    LARGEST_DATUM,
)

MOST_CLASSES = 100
_ROWS_IN_CACHE = 4096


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


def number_column(data: Columns, name: str) -> Floats:
    """A column as floats, with NaN for blanks."""
    column = named_column(data, name)
    if column.dtype.kind in "Mm":
        raise InvalidValueError(f"The column “{name}” holds dates where numbers are needed.")
    try:
        if column.dtype.kind in "UO":
            column = np.where(column == "", "nan", column)
        numbers = column.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InvalidValueError(
            f"The column “{name}” holds text where numbers are needed."
        ) from error
    for row in np.flatnonzero(np.abs(numbers) > LARGEST_DATUM)[:1]:
        raise InvalidValueError(
            f"Row {row + 1:,} of “{name}” holds {numbers[row]:g}, which is too large to use."
        )
    return numbers


def class_column(data: Columns, name: str) -> tuple[list[str], Floats]:
    """The sorted classes of a column, and each row's place among them, or NaN for a blank."""
    column = named_column(data, name)
    if column.dtype.kind == "f":
        present = ~np.isnan(column)
    else:
        present = np.array([each is not None and each == each for each in column.tolist()], bool)
        if column.dtype.kind not in "iub":
            column = np.strings.strip(column.astype(np.dtypes.StringDType()))
            present &= column != ""
    found, places = np.unique(column[present], return_inverse=True)
    if len(found) > MOST_CLASSES:
        raise LimitError(
            f"“{name}” has {len(found):,} different values; the limit is {MOST_CLASSES} classes. "
            "Predict numbers instead, or choose another target."
        )
    codes = np.full(len(column), np.nan)
    codes[present] = places
    return [
        f"{each:.15g}" if isinstance(each, float) else str(each) for each in found.tolist()
    ], codes


def complete_rows(columns: Sequence[Floats]) -> Bools:
    if len({len(column) for column in columns}) > 1:
        raise InvalidValueError("The columns must all have the same number of rows.")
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
