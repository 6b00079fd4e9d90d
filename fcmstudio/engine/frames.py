"""Data frames and series carry their own names, which win over their order."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .errors import InvalidValueError


def name_list(names: Iterable[str]) -> list[str]:
    """The names that give an array's rows or columns their meaning."""
    if isinstance(names, set | frozenset):
        raise InvalidValueError("The names need an order, which a set lacks. Give a list.")
    if not isinstance(names, Iterable):
        raise InvalidValueError(f"The names must be a list of text, not {type(names).__name__}.")
    return list(names)


def columns_by_name(values: Any, names: Sequence[str], what: str) -> Any:
    """A frame's columns, or a series' values, in the order of ``names``. Anything else stays."""
    axes = _labels(values)
    order = _order(axes[-1], names, what) if axes else None
    return values if order is None else np.asarray(values)[..., order]


def square_by_name(values: Any, names: Sequence[str], what: str) -> Any:
    """As ``columns_by_name``, for both sides. A side without labels follows the other."""
    axes = _labels(values)
    if len(axes) != 2 or len(axes[0]) != len(axes[1]):
        return values
    matrix, labels = np.asarray(values), concept_labels(values)
    if (order := _order(axes[0], labels, what)) is not None:
        matrix = matrix[order]
    order = _order(labels, names, what)
    return matrix if order is None else matrix[np.ix_(order, order)]


def concept_labels(values: Any) -> list[str]:
    """The names on a frame's columns, or else on its rows. Row numbers are no names."""
    named = (axis for axis in _labels(values)[::-1] if all(isinstance(each, str) for each in axis))
    return next(named, [])


def _labels(values: Any) -> list[list[Any]]:
    return [list(axis) for axis in getattr(values, "axes", ())]


def _order(labels: Sequence[Any], names: Sequence[str], what: str) -> list[int] | None:
    """The place of each name among the labels; None if no label is out of place."""
    if len(labels) != len(names):
        return None
    known = {name for name in names if isinstance(name, str)}
    if not any(label in known and label != name for label, name in zip(labels, names, strict=True)):
        return None
    place = {label: at for at, label in enumerate(labels)}
    for name in names:
        if name not in place:
            raise InvalidValueError(
                f"{what}: the labels are in another order than the names, and “{name}” is not "
                "among them. Correct the labels, or give a plain array."
            )
    return [place[name] for name in names]
