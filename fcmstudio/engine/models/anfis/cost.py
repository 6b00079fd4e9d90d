"""The ANFIS cost as a plain function of a parameter vector, for any optimiser."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, finite_array
from ...errors import InvalidValueError
from ...monitor import UNWATCHED, Monitor
from .grid import SwarmGrid
from .layout import checked_layout, parameter_count
from .rule_base import Reals, RuleBase, design_of, even_slices

_CHUNK_VALUES, _MOST_ROWS_A_CHUNK = 250_000, 2_000


class ANFISCost:
    """Half the sum of squared errors or, for classes, the one-against-rest cross-entropy per row.

    Call it with one vector: all centres, all widths, all exponents, and then the consequents in
    the order (outputs, rules, 1 + inputs). ``size`` is that vector's length.

    Parameters
    ----------
    X, Y
        (rows, inputs) and (rows, outputs), used as they are. For classes, ``Y`` has a column of 0
        and 1 for each.
    n_mf
        The number of membership functions of each input, or one number for all. They form a grid.
    classify
        Whether the outputs are the log-odds of classes.
    precision
        ``np.float32`` is about three times as fast.
    monitor
        Can cancel a long evaluation.

    Examples
    --------
    >>> cost = ANFISCost([[0.0], [1.0]], [[1.0], [3.0]], 1)
    >>> cost([0, 1, 2, 1, 2]), cost([0, 1, 2, 0, 0])
    (0.0, 5.0)
    """

    def __init__(
        self,
        X: ArrayLike,
        Y: ArrayLike,
        n_mf: int | Sequence[int],
        classify: bool = False,
        *,
        precision: type[np.floating[Any]] = np.float64,
        monitor: Monitor = UNWATCHED,
    ) -> None:
        inputs = finite_array(X, "Inputs", (None, None))
        targets = finite_array(Y, "Targets", (len(inputs), None))
        if not (inputs.size and targets.size):
            raise InvalidValueError("A cost needs at least one row, one input and one target.")
        self.n_mf = checked_layout(n_mf, inputs.shape[1])
        self._rules, self._classify, self._monitor = RuleBase(self.n_mf), classify, monitor
        self.rows, self._outputs = targets.shape
        self.size = parameter_count(self.n_mf, self._outputs)
        self.grid = grid = SwarmGrid(self._rules, self._outputs, precision)
        # Cross-entropy is softplus(raw) for a wrong class, and softplus(-raw) for the right one.
        aims = (1 - 2 * targets if classify else targets).T[:, None].astype(precision)
        parts = even_slices(
            self.rows, min(_MOST_ROWS_A_CHUNK, max(256, _CHUNK_VALUES // grid.depth))
        )
        self._team = max(1, _CHUNK_VALUES // (grid.depth * parts[0].stop))
        design = design_of(inputs).astype(precision)
        lines = np.outer(1 + self._rules.owners, [0, 1])
        self._chunks = [
            (rows, design[:, rows].copy(), design[lines, rows], aims[..., rows].copy())
            for rows in parts
        ]

    def __call__(self, parameters: ArrayLike) -> float:
        return float(self.many(finite_array(parameters, "Parameters", (self.size,))[None])[0])

    def many(self, positions: ArrayLike) -> Floats:
        """One cost for each row of ``positions``."""
        positions = finite_array(positions, "Positions", (None, self.size))
        if not len(positions):
            return np.empty(0)
        with np.errstate(all="ignore"):
            sums = self.sums(self.grid.packed(positions))
        costs: Floats = sums / (self.rows if self._classify else 2)
        return costs

    def unpack(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Premises (..., 3, functions) and consequents (..., outputs, rules, 1 + inputs)."""
        lead, count = parameters.shape[:-1], sum(self.n_mf)
        shape = (self._outputs, self._rules.count, 1 + len(self.n_mf))
        return (
            parameters[..., : 3 * count].reshape(*lead, 3, count),
            parameters[..., 3 * count :].reshape(*lead, *shape),
        )

    def sums(self, packed: Reals, by_row: Reals | None = None) -> Floats:
        """Each packed position's summed loss. ``by_row`` is filled with the loss of each row.

        The caller tells NumPy to ignore overflow.
        """
        sums = np.zeros(len(packed))
        for rows, design, conditioned, aims in self._chunks:
            for start in range(0, len(packed), self._team):
                self._monitor.check()
                team = slice(start, start + self._team)
                for far in False, True:
                    raw = self.grid.outputs(packed[team], design, conditioned, far)
                    losses = self._row_losses(raw, aims)
                    found = losses.dot(design[0])
                    if not math.isnan(found.dot(found)):
                        break
                sums[team] += found
                if by_row is not None:
                    by_row[team, rows] = losses
        return sums

    def _row_losses(self, raw: Reals, aims: Reals) -> Reals:
        if self._classify:
            raw *= aims
            # Past 40, softplus equals its argument.
            soft = np.minimum(raw, 40)
            np.exp(soft, out=soft)
            soft += 1
            np.maximum(np.log(soft, out=soft), raw, out=raw)
        else:
            raw -= aims
            np.square(raw, out=raw)
        losses: Reals = raw[0] if len(raw) == 1 else raw.sum(axis=0)
        return losses
