"""The levels at which a concept can be held, and how finely runs are told apart."""

import math

import numpy as np

from ..arrays import Floats
from ..maps import Dynamics
from ..maps.dynamics import DEFAULT_TOLERANCE
from ..maps.elements import LARGEST_VALUE
from ..settings import fields

_MOST_STEPS = next(int(each.setting.high) for each in fields(Dynamics) if each.name == "max_steps")


def level_range(dynamics: Dynamics, *included: float) -> tuple[float, float]:
    """The activation's range (-1 to 1 for linear), widened to cover the ``included`` values."""
    ends = [*dynamics.start_range, *filter(math.isfinite, included)]
    return max(min(ends), -LARGEST_VALUE), min(max(ends), LARGEST_VALUE)


def sharpened(dynamics: Dynamics, tolerance: float) -> Dynamics:
    """The same model run to at least this tolerance, with the extra steps that takes."""
    if dynamics.tolerance <= tolerance:
        return dynamics
    return with_more_steps(dynamics, 4).replace(tolerance=tolerance)


def with_more_steps(dynamics: Dynamics, factor: int) -> Dynamics:
    return dynamics.replace(max_steps=min(factor * dynamics.max_steps, _MOST_STEPS))


def directions(changes: Floats, dynamics: Dynamics) -> Floats:
    """The sign of each change: 0 if it is within the tolerance, and NaN if it is NaN."""
    return np.sign(changes) * (np.abs(changes) > (dynamics.tolerance or DEFAULT_TOLERANCE))
