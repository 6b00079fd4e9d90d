"""From a table with dates and run names to runs of evenly spaced rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from ..models.columns import Columns, gathered, named_column, number_column
from ..monitor import UNWATCHED, Monitor
from ..phrases import count

_QUARTER = re.compile(r"^(\d{4})[- ]?Q([1-4])$", re.IGNORECASE)


class Timeline(NamedTuple):
    """``names`` and ``runs`` are the first two arguments of ``learn_map``."""

    names: tuple[str, ...]
    runs: list[Floats]
    notes: tuple[str, ...]
    #: The table's row for each row of the runs laid end to end; -1 for a skipped step.
    rows: Ints


def timeline(
    data: Columns,
    concepts: Sequence[str] | None = None,
    *,
    date: str | None = None,
    run: str | None = None,
    monitor: Monitor = UNWATCHED,
) -> Timeline:
    """Split a table into runs. With ``date``, sort each, and add a blank row for a skipped step.

    ``date`` holds dates or numbers. A blank in ``run`` continues the run above.
    """
    every = list(data.keys())
    names = tuple(
        [name for name in every if name not in (date, run)] if concepts is None else concepts
    )
    if not names:
        raise InvalidValueError("Choose at least one column as a concept.")
    columns = [number_column(data, name) for name in names]
    rows = np.arange(len(columns[0]))
    runs = _run_numbers(named_column(data, run)) if run else np.zeros_like(rows)
    notes = []
    if date is None:
        rows = np.argsort(runs, kind="stable")
        interleaved = (np.diff(runs) < 0).any()
        # A table has dropped its blank rows, and only its row numbers still show them.
        lines = np.argsort(rows) if interleaved else getattr(data, "row_numbers", rows)
        places, _ = _places(np.asarray(lines, dtype=np.float64), runs, rows, "")
    else:
        times = _times(named_column(data, date), date)
        if undated := int(np.isnan(times).sum()):
            notes.append(f"Left out {count(undated, 'row')} with no “{date}”.")
        rows = rows[~np.isnan(times)]
        rows = rows[np.lexsort((times[rows], runs[rows]))]
        places, uneven = _places(times, runs, rows, date)
        if uneven:
            notes.append(
                f"“{date}” is unevenly spaced in {count(uneven, 'place')}; "
                "each wait is rounded to whole steps."
            )
        if (np.diff(rows)[np.diff(runs[rows]) == 0] < 0).any():
            notes.append(f"Sorted the rows by “{date}”.")
    if len(rows) < 2:
        raise InvalidValueError("Learning needs at least two rows: a state and the next.")
    length = int(places[-1]) + 1
    limits.CELLS.check(length * len(names), "With its skipped steps, the series")
    if length > len(rows):
        subject = f"“{date}”" if date else "The table"
        notes.append(f"{subject} skips {count(length - len(rows), 'step')}; these count as gaps.")
    values = np.full((length, len(names)), np.nan)
    values[places] = gathered(columns, rows, monitor)
    origins = np.full(length, -1)
    origins[places] = rows
    starts = places[1:][np.diff(runs[rows]) != 0]
    return Timeline(names, np.split(values, starts), tuple(notes), origins)


def _blanks(column: NDArray[Any]) -> NDArray[np.bool_]:
    blank: NDArray[np.bool_] = np.isnan(column) if column.dtype.kind in "fM" else column == ""
    return blank


def _run_numbers(column: NDArray[Any]) -> Ints:
    """Runs are numbered in the order in which they first appear."""
    above = np.maximum.accumulate(np.where(_blanks(column), 0, np.arange(len(column))))
    _, firsts, found = np.unique(column[above].astype(str), return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[found]


def _places(times: Floats, runs: Ints, rows: Ints, name: str) -> tuple[Ints, int]:
    """Each sorted row's place once skipped steps are put back, and how many waits fit badly."""
    waits, within = np.diff(times[rows]), np.diff(runs[rows]) == 0
    for at in np.flatnonzero(within & (waits == 0))[:1]:
        raise InvalidValueError(
            f"Rows {rows[at] + 1:,} and {rows[at + 1] + 1:,} have the same “{name}”. "
            "If they belong to separate runs, choose the column that names the run."
        )
    usual = np.quantile(waits[within], 0.5, method="lower") if within.any() else 1.0
    steps = np.where(within, np.clip(np.rint(waits / usual), 1, limits.CELLS.most), 1)
    uneven = int((within & (np.abs(waits / usual - steps) > 0.25 + 0.05 * steps)).sum())
    return np.concatenate([[0], np.cumsum(steps)]).astype(np.intp)[: len(rows)], uneven


def _times(column: NDArray[Any], name: str) -> Floats:
    """Numbers that grow evenly with time; NaN for a blank."""
    if column.dtype.kind in "fiu":
        return _calendar_numbers(column.astype(np.float64))
    present = ~_blanks(column)
    times = np.full(len(column), np.nan)
    given = column[present]
    if column.dtype.kind != "M":
        given = np.array([_QUARTER.sub(_first_month, str(text).strip()) for text in given.tolist()])
    try:
        times[present] = given.astype("datetime64[ms]").astype(np.float64)
    except ValueError as error:
        raise InvalidValueError(
            f"“{name}” holds text that is not clearly a date, such as “{given[0]}”. "
            "Write dates year first, as 2024-03-31, or number the steps."
        ) from error
    return times


def _first_month(quarter: re.Match[str]) -> str:
    return f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}"


def _calendar_numbers(numbers: Floats) -> Floats:
    """202412 is followed by 202501, and 20241231 by 20250101; other numbers count evenly."""
    known = np.isfinite(numbers)
    whole = numbers[known]
    for low, high, form in (190001, 210012, "%Y%m"), (19000101, 21001231, "%Y%m%d"):
        if len(whole) and low <= whole.min() and whole.max() <= high and not (whole % 1).any():
            with suppress(ValueError):
                days = [datetime.strptime(f"{each:.0f}", form).toordinal() for each in whole]
                numbers[known] = days
    return np.where(known, numbers, np.nan)
