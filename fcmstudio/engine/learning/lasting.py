"""Whether the links found in one long series last, and weakening those that do not.

Relations between real series drift. A full fit then forecasts worse than each series' own past,
and a blend of the two does better than either.
"""

from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..monitor import Monitor
from .equation import Equation
from .fitting import MapFit

#: The shares of the steps after which a fit is made, to forecast up to the next.
_ORIGINS = (1 / 2, 2 / 3, 5 / 6, 1)
_FEW_CONCEPTS = 20
_FEWEST_STEPS, _MOST_ROWS = 30, 2500
_STANDARD_ERRORS = 2.0
# Links are weakened only if, all together, they clearly keep less than this share. Even in a
# steady system, weights fitted to fewer rows lose some strength on later ones.
_LASTING = 0.7
_LEAST_ERROR = 0.1
_SPREAD_OF_SLOPES = 0.25
_LEAST_SHARE = 0.1


def lasting_shares(fit: MapFit, monitor: Monitor) -> Floats | None:
    """For each concept, how much of its causes' effect later rows confirm; None if they last.

    That is the lower end of the interval for the slope of what the concept's own past misses on
    what the causes add.
    """
    steps, size = fit.steps.latest(_MOST_ROWS), fit.design.size
    between = fit.bounds.free & (fit.weights != 0) & ~np.eye(size, dtype=bool)
    if len(steps.arrivals) < _FEWEST_STEPS or not between.any():
        return None
    origins = _ORIGINS if size <= _FEW_CONCEPTS else _ORIGINS[1::2]
    cuts, own, full = [round(share * len(steps.arrivals)) for share in origins], [], []
    for place, (start, end) in enumerate(pairwise(cuts)):
        form = fit.form._replace(depth=min(fit.form.depth, start // 4))
        stage = monitor.stage(place, len(cuts) - 1, "Checking that the links last")
        early = MapFit(steps.first(start), form, fit.bounds, fit.modelled, stage)
        later = early.design_for(steps._replace(arrivals=steps.arrivals[start:end]))
        own.append(early.misses(later, early.own_past_only()))
        full.append(early.misses(later, early.equations))
    missed = np.nan_to_num(np.vstack(own))
    added = missed - np.nan_to_num(np.vstack(full))
    squares = (added**2).sum(axis=0)
    # Links that chance gave a concept in fewer rows say nothing of those that the map has.
    tried = between.any(axis=0) & (squares > 1e-9 * (missed**2).sum(axis=0))
    if not tried.any():
        return None
    missed, added, squares = missed[:, tried], added[:, tried], squares[tried]
    slopes = (added * missed).sum(axis=0) / squares
    errors = np.linalg.norm(added * (missed - slopes * added), axis=0) / squares + 1e-9
    # One very sure concept does not speak for all.
    weights = 1 / (errors**2 + _LEAST_ERROR**2)
    pooled, error = weights @ slopes / weights.sum(), 1 / np.sqrt(weights.sum())
    if pooled + _STANDARD_ERRORS * error >= _LASTING:
        return None
    # An unsure concept is taken to be much like the others.
    trust = _SPREAD_OF_SLOPES**2 / (_SPREAD_OF_SLOPES**2 + errors**2)
    slopes, errors = pooled + trust * (slopes - pooled), errors * np.sqrt(trust)
    shares = np.full(size, _LEAST_SHARE)
    shares[tried] = np.maximum(np.minimum(slopes, 1) - _STANDARD_ERRORS * errors, _LEAST_SHARE)
    return shares


def weaken(fit: MapFit, shares: Floats) -> None:
    """Blend each equation with that of the concept's own past."""
    for place, (full, own) in enumerate(zip(fit.equations, fit.own_past_only(), strict=True)):
        terms, share = np.union1d(full.terms, own.terms), shares[full.target]
        blend = share * full.over(terms) + (1 - share) * own.over(terms)
        slope = share * full.slope + (1 - share) * own.slope
        fit.equations[place] = Equation(full.target, terms, blend, slope)
