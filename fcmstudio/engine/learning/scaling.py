"""Between the data's own units and concept values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, float_array
from ..errors import InvalidValueError
from ..frames import columns_by_name
from ..models.rows import check_usable


class Scaling(NamedTuple):
    """``value = (measured - origin) / unit``, with an entry for each concept."""

    origin: Floats
    unit: Floats

    @classmethod
    def none(cls, concepts: int) -> "Scaling":
        return cls(np.zeros(concepts), np.ones(concepts))

    @property
    def changes_values(self) -> bool:
        return bool(self.origin.any() or (self.unit != 1).any())

    def to_values(self, measured: Floats) -> Floats:
        return (measured - self.origin) / self.unit

    def to_units(self, values: Floats) -> Floats:
        return values * self.unit + self.origin


def rows_with_gaps(values: ArrayLike, what: str, names: Sequence[str]) -> Floats:
    """``values`` as (rows, names), where NaN is a gap. One flat row is accepted too."""
    values, width = columns_by_name(values, names, what), len(names)
    rows = np.atleast_2d(float_array(values, what))
    if rows.ndim != 2 or rows.shape[1] != width:
        raise InvalidValueError(
            f"{what} must have {width:,} values in a row, one for each concept, "
            f"not {' × '.join(map(str, rows.shape[1:]))}."
        )
    check_usable(np.where(np.isnan(rows), 0, rows), what)
    return rows


def column_summary(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Each column's least, mean and greatest value, skipping gaps; 0 where it has none."""
    known = ~np.isnan(rows)
    mean = rows.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    low, high = (np.nan_to_num(extreme.reduce(rows, axis=0)) for extreme in (np.fmin, np.fmax))
    return low, np.clip(mean, low, high), high
