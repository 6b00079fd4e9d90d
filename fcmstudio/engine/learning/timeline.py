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
from ..models.dataset import Columns, gathered, named_column, number_column
from ..monitor import UNWATCHED, Monitor
from ..phrases import count

_DAYS = (
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%Y/%m/%d",
    "%d/%b/%Y",
    "%b/%d/%Y",
    "%d/%B/%Y",
    "%B/%d/%Y",
)
_MONTHS = ("%Y/%m", "%m/%Y", "%b/%Y", "%B/%Y", "%b/%y", "%d/%b/%y")
_DATE_FORMATS = (*(day + clock for day in _DAYS for clock in ("", "/%H:%M", "/%H:%M:%S")), *_MONTHS)
_EPOCH = datetime(1970, 1, 1)


class Timeline(NamedTuple):
    """``names`` and ``runs`` are the first two arguments of ``learn_map``."""

    names: tuple[str, ...]
    runs: list[Floats]
    notes: tuple[str, ...]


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
        places = np.arange(len(rows))
    else:
        times = _times(named_column(data, date), date, monitor)
        if undated := int(np.isnan(times).sum()):
            notes.append(f"Left out {count(undated, 'row')} with no “{date}”.")
        rows = rows[~np.isnan(times)]
        rows = rows[np.lexsort((times[rows], runs[rows]))]
        places = _places(times, runs, rows, date)
        if (np.diff(rows)[np.diff(runs[rows]) == 0] < 0).any():
            notes.append(f"Sorted the rows by “{date}”.")
    if len(rows) < 2:
        raise InvalidValueError("Learning needs at least two rows: a state and the next.")
    length = int(places[-1]) + 1
    limits.CELLS.check(length * len(names), "With its skipped steps, the series")
    if length > len(rows):
        notes.append(f"“{date}” skips {count(length - len(rows), 'step')}; these count as gaps.")
    values = np.full((length, len(names)), np.nan)
    values[places] = gathered(columns, rows, monitor)
    return Timeline(names, np.split(values, places[1:][np.diff(runs[rows]) != 0]), tuple(notes))


def _blanks(column: NDArray[Any]) -> NDArray[np.bool_]:
    blank: NDArray[np.bool_] = np.isnan(column) if column.dtype.kind in "fM" else column == ""
    return blank


def _run_numbers(column: NDArray[Any]) -> Ints:
    """Runs are numbered in the order in which they first appear."""
    above = np.maximum.accumulate(np.where(_blanks(column), 0, np.arange(len(column))))
    _, firsts, found = np.unique(column[above].astype(str), return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[found]


def _places(times: Floats, runs: Ints, rows: Ints, name: str) -> Ints:
    """Each sorted row's place once the skipped steps are put back."""
    waits, within = np.diff(times[rows]), np.diff(runs[rows]) == 0
    for at in np.flatnonzero(within & (waits == 0))[:1]:
        raise InvalidValueError(
            f"Rows {rows[at] + 1:,} and {rows[at + 1] + 1:,} have the same “{name}”. "
            "If they belong to separate runs, choose the column that names the run."
        )
    usual = np.quantile(waits[within], 0.5, method="lower") if within.any() else 1.0
    steps = np.where(within, np.clip(np.rint(waits / usual), 1, limits.CELLS.most), 1)
    return np.concatenate([[0], np.cumsum(steps)]).astype(np.intp)[: len(rows)]


def _times(column: NDArray[Any], name: str, monitor: Monitor) -> Floats:
    """Numbers that grow evenly with time; NaN for a blank."""
    if column.dtype.kind in "fiu":
        return _calendar_numbers(column.astype(np.float64))
    present = ~_blanks(column)
    texts, found = np.unique(column[present].astype(str), return_inverse=True)
    readings = []
    for seconds in _readings(texts.tolist(), name, monitor):
        times = np.full(len(column), np.nan)
        times[present] = seconds[found]
        readings.append(times)
    # 01/02/2020 can be read two ways. The right one makes the steps even.
    readings.sort(key=_unevenness)
    if len(readings) > 1 and _unevenness(readings[1]) - _unevenness(readings[0]) < 0.1:
        orders = [np.argsort(times, kind="stable") for times in readings[:2]]
        if not np.array_equal(orders[0], orders[1]):
            raise InvalidValueError(
                f"The dates in “{name}” could be day first or month first. "
                "Write them as 2024-03-31."
            )
    return readings[0]


def _unevenness(times: Floats) -> float:
    waits = np.diff(np.unique(times[~np.isnan(times)]))
    return float(np.std(waits) / np.mean(waits)) if len(waits) else 0.0


def _calendar_numbers(numbers: Floats) -> Floats:
    """202412 is followed by 202501, and 20241231 by 20250101; other numbers count evenly."""
    known = numbers[~np.isnan(numbers)]
    for low, high, form in (190001, 210012, "%Y%m"), (19000101, 21001231, "%Y%m%d"):
        if len(known) and low <= known.min() and known.max() <= high and not (known % 1).any():
            with suppress(ValueError):
                numbers[~np.isnan(numbers)] = [
                    _seconds(datetime.strptime(f"{each:.0f}", form)) for each in known
                ]
    return numbers


def _seconds(moment: datetime) -> float:
    return moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()


def _read_date(text: str, form: str) -> float:
    if form == "iso":
        return _seconds(datetime.fromisoformat(text.strip()))
    parts = re.split(r"[-/.,\s]+", text.strip())
    if form == "quarter":
        quarter = re.fullmatch(r"(\d{4})Q([1-4])|Q([1-4])(\d{4})", "".join(parts).upper())
        if not quarter:
            raise ValueError(text)
        return 4.0 * int(quarter[1] or quarter[4]) + int(quarter[2] or quarter[3])
    return _seconds(datetime.strptime("/".join(parts), form))


def _readings(texts: list[str], name: str, monitor: Monitor) -> list[Floats]:
    """The times under each format that fits every text."""
    readings, furthest = [], 0
    for form in ("iso", "quarter", *_DATE_FORMATS):
        seconds: list[float] = []
        with suppress(ValueError):
            for text in texts:
                monitor.check()
                seconds.append(_read_date(text, form))
            readings.append(np.array(seconds))
            if form == "iso":
                break
        furthest = max(furthest, len(seconds))
    if not readings:
        raise InvalidValueError(
            f"“{texts[furthest]}” in “{name}” is not a date like the others. "
            "Write dates as 2024-03-31, or number the steps."
        )
    return readings
