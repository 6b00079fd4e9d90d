"""Columns of dates, in the ways that spreadsheets write them."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...engine.monitor import Monitor

_TIME = r"(?:[ T,]+(?P<h>\d\d?):(?P<min>\d\d)(?::(?P<s>\d\d))?\s*(?P<half>[AP]M)?)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_DAY_FIRST, _MONTH_FIRST, _DOTTED, *_OTHERS = (
    re.compile(pattern + _TIME, re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<d>\d\d?)[-/](?P<m>\d\d?)[-/]" + _YEAR,
        r"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/]" + _YEAR,
        r"(?P<d>\d\d?)\.(?P<m>\d\d?)\." + _YEAR,
        r"(?P<y>\d{4})[-/](?P<m>\d\d?)(?:[-/](?P<d>\d\d?))?",
        r"(?P<y>\d{4})\.(?P<m>\d\d?)\.(?P<d>\d\d?)",
        r"(?P<d>\d\d?)[- ](?P<m>[a-z]{3,9})[-, ]+" + _YEAR,
        r"(?P<m>[a-z]{3,9}) (?P<d>\d\d?),? (?P<y>\d{4})",
    )
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def _iso(text: str) -> datetime:
    moment = datetime.fromisoformat(text if text[4:5] == "-" else "")
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _spelled(pattern: re.Pattern[str], text: str) -> datetime:
    match = pattern.fullmatch(text)
    if not match:
        raise ValueError(text)
    year, month, hour = int(match["y"]), match["m"], int(match["h"] or 0)
    if year < 100:
        year += 2000 if year < 69 else 1900
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].upper() == "PM")
    return datetime(
        year,
        int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1,
        int(match["d"] or 1),
        hour,
        int(match["min"] or 0),
        int(match["s"] or 0),
    )


_READERS: list[Callable[[str], datetime]] = [
    _iso,
    *(partial(_spelled, pattern) for pattern in (_DAY_FIRST, _MONTH_FIRST, _DOTTED, *_OTHERS)),
]


def _read_all(
    reader: Callable[[str], datetime], texts: Sequence[str], monitor: Monitor
) -> NDArray[np.datetime64] | None:
    dates = np.empty(len(texts), "datetime64[ms]")
    try:
        for start in range(0, len(texts), 2000):
            monitor.check()
            part = texts[start : start + 2000]
            dates[start : start + 2000] = [
                reader(text).isoformat() if text else "NaT" for text in part
            ]
    except (ValueError, OverflowError):
        return None
    return dates


def date_readings(texts: Sequence[str], monitor: Monitor) -> list[NDArray[np.datetime64]]:
    """The ways to read all the texts as dates: none, one, or two if day and month could swap."""
    readings: list[NDArray[np.datetime64]] = []
    for reader in _READERS:
        dates = _read_all(reader, texts, monitor)
        if dates is not None and reader is _iso:
            return [dates]
        if dates is not None and not any(np.array_equal(dates, each, True) for each in readings):
            readings.append(dates)
    return readings


def is_date(text: str) -> bool:
    return any(map(str.isdigit, text[-4:])) and bool(date_readings([text], Monitor()))
