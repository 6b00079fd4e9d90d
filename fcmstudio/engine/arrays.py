"""Array types, and the one check that turns a caller's numbers into an array."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InvalidValueError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

_Scalar = TypeVar("_Scalar", bound=np.generic)


def float_array(values: ArrayLike, what: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"{what} must be numbers, in rows of equal length.") from error


def finite_array(
    values: ArrayLike, what: str, shape: tuple[int | None, ...], gaps: bool = False
) -> Floats:
    """``values`` as finite float64 of the given shape, where None stands for any length.

    With ``gaps``, NaN is allowed.
    """
    array = float_array(values, what)
    if array.ndim != len(shape) or any(
        wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
    ):
        wanted_text = " × ".join("any" if size is None else str(size) for size in shape)
        found_text = " × ".join(map(str, array.shape)) or "a single number"
        raise InvalidValueError(f"{what} must have the size {wanted_text}, not {found_text}.")
    finite = ~np.isinf(array) if gaps else np.isfinite(array)
    if not finite.all():
        place = np.argwhere(~finite)[0].tolist()
        raise InvalidValueError(f"{what} must be finite, but {place} is {array[tuple(place)]}.")
    return array


def read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Lock an array that is cached or shared between threads."""
    array.flags.writeable = False
    return array
