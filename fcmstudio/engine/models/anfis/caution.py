"""Leaning the rules on one plain formula, where rows are few and beyond the last of them."""

import numpy as np
from scipy.special import expit

from ...arrays import Floats
from .basis import Basis, Tick
from .consequents import Anchors, Consequents, ConsequentSolver, row_losses
from .scaling import Scaled

#: An input has a long tail if a row lies beyond this many standard deviations.
_FAR = 3.0
_MOST_TAILS, _ANCHORS_A_TAIL, _STRETCH = 100, 16, 1.5
#: With this many rows, wholly doubtful rules and the plain formula count alike.
_FEW_ROWS = 100
#: The customary ridge of logistic regression, and next to none for numbers.
_CLASS_RIDGE, _NUMBER_RIDGE = 1.0, 0.03
_MOST_HEDGED_VALUES = 200_000


def plain_formula(data: Scaled, tick: Tick) -> Consequents:
    """A mean of ordinary regression and of the ridge regression that the evidence favours.

    One ridge for all slopes flattens the few that matter, if most do not. With none, slopes that
    rest on few rows run wild.
    """
    solver = ConsequentSolver(Basis(len(data.design) - 1), data, tick)
    ridged = solver.plane()
    if data.design.size > _MOST_HEDGED_VALUES:
        return ridged
    ridge = _CLASS_RIDGE if data.classify else min(_NUMBER_RIDGE, ridged.ridge)
    ordinary, share = solver.solve(ridge, np.inf, ridged), 0.5
    if not data.classify:
        share = expit(8 * (_log_left_out_error(ridged, data) - _log_left_out_error(ordinary, data)))
    return ridged._replace(weights=share * ordinary.weights + (1 - share) * ridged.weights)


def _log_left_out_error(plane: Consequents, data: Scaled) -> float:
    """Of predicting each row from all the others."""
    design, penalty = data.design, np.diag([0] + [plane.ridge] * (len(data.design) - 1))
    leverage = (np.linalg.solve(design @ design.T + penalty, design) * design).sum(axis=0)
    errors = (plane.weights @ design - data.targets) / np.maximum(1 - leverage, 1e-9)
    return float(np.log((errors**2).sum() + 1e-300))


def anchors(data: Scaled, plane: Consequents, doubt: float) -> Anchors | None:
    """Rows moved out past each long tail, with the answers that ``plane`` gives there.

    Slopes that suit the bulk of the rows would otherwise run wild in the tails. Each tail's
    anchors together weigh as ``doubt`` rows.
    """
    ends = np.array([data.design.min(axis=1), data.design.max(axis=1)])
    farthest = np.where(ends.sum(axis=0) > 0, ends[1], ends[0])
    tails = np.argsort(-np.abs(farthest), kind="stable")[:_MOST_TAILS]
    tails = tails[np.abs(farthest[tails]) > _FAR].repeat(_ANCHORS_A_TAIL)
    if data.classify or not len(tails):
        return None
    design = data.design[:, np.random.default_rng(0).integers(data.rows, size=len(tails))]
    design[tails, np.arange(len(tails))] = _STRETCH * farthest[tails]
    # Long tails often go together, as the sizes of a large firm do.
    outermost = np.abs(data.design).max(axis=0).argsort(kind="stable")[-_ANCHORS_A_TAIL:]
    design = np.hstack([design, 2 * data.design[:, outermost]])
    design[0] = 1
    return Anchors(design, plane.weights @ design, doubt / _ANCHORS_A_TAIL)


def blended(fitted: Consequents, plane: Consequents, doubt: float, data: Scaled) -> Floats:
    """The weights of a mean of the two. Rules that were tuned to few rows fit them too well."""
    rows = float(data.rows)
    if not data.classify:
        # Where a few rows hold most of the error, the rules were in effect tuned to those.
        squares = row_losses(plane.weights @ data.design, data.targets, False) + 1e-100
        rows = min(rows, 3 * squares.sum() ** 2 / (squares @ squares))
    share = doubt * _FEW_ROWS / (_FEW_ROWS + rows)
    weights = (1 - share) * fitted.weights
    weights[:, : plane.basis.size] += share * plane.weights
    return weights
