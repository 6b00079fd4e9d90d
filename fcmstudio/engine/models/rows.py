"""Training rows, and how some of them are held out."""

from typing import NamedTuple

import numpy as np

from .. import limits
from ..arrays import Floats, Ints
from ..errors import InvalidValueError

VALIDATION_SHARE = 0.2
FEWEST_ROWS_TO_VALIDATE = 10
# Sums of squares of larger values overflow.
LARGEST_DATUM = 1e100


class TrainingRows(NamedTuple):
    """Finite float64 in the data's own units. Never write to them: they may be the caller's."""

    #: (rows, inputs)
    X: Floats
    #: (rows, outputs); for classes, a column of 0 and 1 for each.
    Y: Floats
    classify: bool = False
    #: The rows that the caller wants a validation curve on.
    validation: Ints | None = None
    #: The inputs' and targets' names, where they have any.
    names: tuple[str, ...] = ()
    target_names: tuple[str, ...] = ()

    def held_out(self, seed: int | None = 0) -> tuple[Ints, Ints]:
        """The rows to fit and the rows to validate on: the caller's, or else a seeded fifth.

        With fewer than ten rows there are none to validate on.
        """
        rows = np.arange(len(self.X))
        if self.validation is not None:
            return np.delete(rows, self.validation), self.validation
        if len(rows) < FEWEST_ROWS_TO_VALIDATE:
            return rows, rows[:0]
        classes = self.Y.argmax(axis=1) if self.classify else None
        return split_rows(len(rows), 1 - VALIDATION_SHARE, seed, classes)


def split_rows(
    rows: int, share: float, seed: int | None, classes: Ints | None = None, in_order: bool = False
) -> tuple[Ints, Ints]:
    """``share`` of the rows, and the rest, both ascending.

    Each class is split in that proportion, and even a class of one row is in the first part,
    where scikit-learn's stratified split refuses it.
    """
    first = np.zeros(rows, dtype=bool)
    order = np.arange(rows) if in_order else np.random.default_rng(seed).permutation(rows)
    groups = [order]
    if classes is not None and not in_order:
        order = order[np.argsort(classes[order], kind="stable")]
        groups = np.split(order, np.cumsum(np.bincount(classes))[:-1])
    for group in groups:
        first[group[: max(1, round(share * len(group)))]] = True
    return np.flatnonzero(first), np.flatnonzero(~first)


def check_usable(values: Floats, what: str) -> None:
    """Refuse (rows, columns) that hold NaN, infinity or a number too large to square."""
    if values.size and not (values.min() >= -LARGEST_DATUM and values.max() <= LARGEST_DATUM):
        row, column = np.argwhere(~(np.abs(values) <= LARGEST_DATUM))[0]
        raise InvalidValueError(
            f"{what} must be numbers up to {LARGEST_DATUM:g} in size, with no NaN or inf, but "
            f"row {row + 1:,}, column {column + 1} holds {values[row, column]}."
        )


def one_hot(codes: Ints, classes: int) -> Floats:
    """A column of 0 and 1 for each class."""
    if classes < 2:
        raise InvalidValueError(
            "The training rows hold only one class, so nothing is to be learned."
        )
    limits.check_memory(8 * len(codes) * classes, "This many classes", "Predict numbers instead.")
    return np.equal.outer(codes, np.arange(classes)).astype(np.float64)
