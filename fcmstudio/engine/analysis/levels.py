"""The levels at which a concept can be held, and how finely runs are told apart."""

import math

import numpy as np

from ..arrays import Floats
from ..maps import CognitiveMap, Concept, Dynamics, Scenario
from ..maps.dynamics import DEFAULT_TOLERANCE
from ..maps.elements import LARGEST_VALUE
from ..settings import fields

_MOST_STEPS = next(int(each.setting.high) for each in fields(Dynamics) if each.name == "max_steps")


def level_range(dynamics: Dynamics, *included: float) -> tuple[float, float]:
    """The activation's range (-1 to 1 for linear), widened to cover the ``included`` values."""
    ends = [*dynamics.start_range, *filter(math.isfinite, included)]
    return max(min(ends), -LARGEST_VALUE), min(max(ends), LARGEST_VALUE)


def concept_range(concept: Concept, dynamics: Dynamics, *included: float) -> tuple[float, float]:
    """The levels worth trying: those of the concept's data, or else as ``level_range``."""
    if not (concept.scale and (data := concept.scale.data_range) and data[0] < data[1]):
        return level_range(dynamics, *included)
    least, most = dynamics.value_range
    ends = [min(max(concept.from_real(end), least), most) for end in data]
    ends += filter(math.isfinite, included)
    return (min(ends), max(ends)) if min(ends) < max(ends) else level_range(dynamics, *included)


def off_scale(cognitive_map: CognitiveMap, dynamics: Dynamics, scenario: Scenario) -> list[str]:
    """The concepts that a scenario sets to a level which the activation can never give."""
    low, high = dynamics.value_range
    own = scenario.in_levels(cognitive_map)
    levels = [*own.hold.items(), *own.start.items()]
    levels += [(n, x) for n, steps in own.schedule.items() for x in steps.values() if x is not None]
    return list(dict.fromkeys(n for n, x in levels if not low - 1e-12 <= x <= high + 1e-12))


def with_tolerance(dynamics: Dynamics, tolerance: float) -> Dynamics:
    """The same model run to at least this tolerance, with the extra steps that takes."""
    if dynamics.tolerance <= tolerance:
        return dynamics
    return with_more_steps(dynamics, 4).replace(tolerance=tolerance)


def with_more_steps(dynamics: Dynamics, factor: int) -> Dynamics:
    return dynamics.replace(max_steps=min(factor * dynamics.max_steps, _MOST_STEPS))


def directions(changes: Floats, dynamics: Dynamics) -> Floats:
    """The sign of each change: 0 if it is within the tolerance, and NaN if it is NaN."""
    return np.sign(changes) * (np.abs(changes) > (dynamics.tolerance or DEFAULT_TOLERANCE))
