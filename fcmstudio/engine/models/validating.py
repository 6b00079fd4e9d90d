"""Telling a better model from a luckier one."""

import math

from ..arrays import Floats

#: The lead that a bolder model needs. It errs more on far rows, which validation seldom holds.
CLEAR_LEAD = 2


def lead(losses: Floats, others: Floats) -> float:
    """By how many standard errors ``losses`` are lower than ``others`` on the same rows."""
    gains = others - losses
    return float(gains.mean() / (gains.std() / math.sqrt(len(gains)) + 1e-12))
