"""Solving for the consequents of given premises, shrunk toward one shared hyperplane.

The squares of the rules' departures are penalised by ``shrinkage``, and those of the shared
slopes by ``ridge``. Both are chosen by the evidence (the marginal likelihood).
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from ...arrays import Floats
from .basis import Basis, Tick
from .rule_base import Reals, even_slices, normalised
from .scaling import Scaled

PENALTIES = tuple(10.0 ** (power / 2) for power in range(6, -13, -1))
# Classes that can be separated would otherwise be fitted with ever steeper, overconfident planes.
CLASS_PENALTIES = PENALTIES[2:13:2]
_MOST_KEPT_VALUES = 4_000_000
_CHUNK_VALUES = 250_000
_MOST_NEWTON_STEPS, _MOST_GRADIENT_STEPS = 40, 10
#: A path of penalties ends once the evidence has fallen this far below its best.
_PAST_THE_BEST = 3.0


class Consequents(NamedTuple):
    basis: Basis
    #: (outputs, terms)
    weights: Floats
    ridge: float
    shrinkage: float
    #: The log evidence, up to a constant that the rows fix.
    evidence: float


class Anchors(NamedTuple):
    """Made-up rows of numbers, which each count as ``weight`` real ones."""

    design: Floats
    targets: Floats
    weight: float


def chances(scores: Floats) -> Floats:
    """The softmax of (classes, rows). Two classes need only the first's score, its log-odds."""
    return normalised(scores) if len(scores) > 2 else np.asarray(expit(scores))


def row_losses(raw: Floats, targets: Floats, classify: bool) -> Floats:
    """For each row, the mean squared error or the cross-entropy."""
    if not classify:
        losses = ((raw - targets) ** 2).mean(axis=0)
    elif len(raw) <= 2:
        losses = np.log1p(np.exp(-np.abs(raw[0]))) + np.maximum(raw[0], 0) - targets[0] * raw[0]
    else:
        raw = raw - raw.max(axis=0)
        losses = np.log(np.exp(raw).sum(axis=0)) - (targets * raw).sum(axis=0)
    return np.asarray(losses)


class ConsequentSolver:
    """Some rows in one basis, which can then be solved and scored for any penalty."""

    def __init__(
        self, basis: Basis, data: Scaled, tick: Tick, anchors: Anchors | None = None
    ) -> None:
        self._basis, self._data, self._tick, self._anchors = basis, data, tick, anchors
        self._slices = even_slices(data.rows, max(128, _CHUNK_VALUES // basis.values_per_row))
        self._keep = data.rows * basis.size <= _MOST_KEPT_VALUES
        self._kept: dict[int, Reals] = {}

    def _chunks(self) -> Iterator[tuple[Reals, Floats]]:
        for rows in self._slices:
            self._tick()
            terms = self._kept.get(rows.start)
            if terms is None:
                terms = self._basis.terms(self._data.design[:, rows])
                if self._keep:
                    self._kept[rows.start] = terms
            yield terms, self._data.targets[:, rows]

    def _anchored(self) -> Iterator[tuple[Reals, Floats]]:
        if self._anchors:
            design, targets, weight = self._anchors
            yield math.sqrt(weight) * self._basis.terms(design), math.sqrt(weight) * targets

    def outputs(self, weights: Floats) -> Floats:
        return np.hstack([weights @ terms for terms, _ in self._chunks()], dtype=np.float64)

    def losses(self, weights: Floats) -> Floats:
        return row_losses(self.outputs(weights), self._data.targets, self._data.classify)

    def plane(self) -> Consequents:
        """Linear or logistic regression, with the ridge that the evidence favours."""
        return self._best(lambda ridge, start: self.solve(ridge, math.inf, start), None)

    def shrunk(self, plane: Consequents) -> Consequents:
        """With the ridge of ``plane``, and the shrinkage that the evidence favours."""
        return self._best(lambda penalty, start: self.solve(plane.ridge, penalty, start), plane)

    def validated(self, ridge: float, held_out: Scaled) -> Consequents:
        """For numbers: with the shrinkage under which the other rows best predict ``held_out``.

        The evidence takes all departures to be of one size, so it smooths fine detail away.
        """
        held = ConsequentSolver(self._basis, held_out, self._tick)
        others = self._moments - held._moments

        def loss(shrinkage: float) -> float:
            weights = self._least_squares(others, self._penalty(ridge, shrinkage))[0]
            return float(held.losses(weights).mean())

        return self.solve(ridge, min(PENALTIES[::2], key=loss))

    def _penalty(self, ridge: float, shrinkage: float) -> Floats:
        penalty = np.full(self._basis.size, shrinkage, dtype=float)
        penalty[: self._basis.shared] = ridge
        penalty[0] = 1e-3 if self._data.classify else 0
        return penalty

    def _best(
        self, solve: Callable[[float, Consequents | None], Consequents], start: Consequents | None
    ) -> Consequents:
        penalties: Iterable[float] = CLASS_PENALTIES if self._data.classify else PENALTIES
        best = None
        for penalty in penalties:
            start = solve(penalty, start)
            if best is None or start.evidence > best.evidence:
                best = start
            elif start.evidence < best.evidence - _PAST_THE_BEST:
                break
        assert best is not None
        return best

    def solve(
        self, ridge: float, shrinkage: float, start: Consequents | None = None
    ) -> Consequents:
        """``start``, in any basis, only saves time."""
        basis, outputs = self._basis, len(self._data.targets)
        penalty = self._penalty(ridge, shrinkage)
        if not self._data.classify:
            weights, evidence = self._least_squares(self._moments, penalty)
            return Consequents(basis, weights, ridge, shrinkage, evidence)
        # Two classes mirror each other.
        weights = np.zeros((1 if outputs == 2 else outputs, basis.size))
        if start is not None:
            known = basis.size if start.basis.size == basis.size else basis.shared
            weights[:, :known] = start.weights[: len(weights), :known]
        weights, evidence = self._newton(weights, penalty)
        both = np.vstack([weights, -weights]) if outputs == 2 else weights
        return Consequents(basis, both, ridge, shrinkage, evidence)

    @cached_property
    def _moments(self) -> Floats:
        """The sums of products of the terms and then the targets."""
        moments = np.zeros((self._basis.size + len(self._data.targets),) * 2)
        size = self._basis.size
        for terms, aims in chain(self._chunks(), self._anchored()):
            moments[:size, :size] += terms @ terms.T
            moments[:size, size:] += terms @ aims.T
            moments[size:, size:] += aims @ aims.T
        return moments

    def _least_squares(self, moments: Floats, penalty: Floats) -> tuple[Floats, float]:
        (outputs, rows), size = self._data.targets.shape, len(penalty)
        gram, moment = moments[:size, :size], moments[:size, size:]
        energy = float(moments[size:, size:].trace())
        root, charge = self._root(gram, penalty)
        solved = lapack.dpotrs(root, moment, lower=1)[0]
        left = max(energy - float((solved * moment).sum()), 1e-12 * energy, 1e-300)
        return solved.T, -outputs * ((rows - 1) / 2 * math.log(left) + charge)

    def _newton(self, weights: Floats, penalty: Floats) -> tuple[Floats, float]:
        """Damped Newton steps, from a line of ``weights`` for each class that needs one."""
        objective = self._objective(weights, penalty)
        for _ in range(_MOST_NEWTON_STEPS):
            gradient, fitted = penalty * weights, []
            hessians = np.zeros((len(weights), len(penalty), len(penalty)))
            for terms, targets in self._chunks():
                fitted.append(chance := chances(weights @ terms))
                gradient += (chance - targets[: len(weights)]) @ terms.T
                for hessian, root in zip(hessians, np.sqrt(chance * (1 - chance)), strict=True):
                    self._tick()
                    weighted = terms * root
                    hessian += weighted @ weighted.T
            roots, charges = zip(*(self._root(each, penalty) for each in hessians), strict=True)
            step = self._step(gradient, penalty, roots, fitted)
            promised = np.vdot(step, gradient)
            for _ in range(30):
                reached = self._objective(weights - step, penalty)
                if reached <= objective * (1 + 1e-9):
                    break
                step /= 2
            weights, objective = weights - step, reached
            # Convergence is quadratic, so the step just taken leaves far less than this.
            if promised <= 2e-3 * objective:
                break
        # Adding the same to every class's score changes nothing, so one class comes free.
        return weights, -objective - float(np.mean(charges)) * (len(self._data.targets) - 1)

    def _step(
        self, gradient: Floats, penalty: Floats, roots: Sequence[Floats], fitted: Sequence[Floats]
    ) -> Floats:
        """Each class's own Hessian is solved exactly, and their rivalry by conjugate gradients."""

        def separately(flat: Floats) -> Floats:
            pairs = zip(roots, flat.reshape(gradient.shape), strict=True)
            lines = np.array([lapack.dpotrs(root, line, lower=1)[0] for root, line in pairs])
            return lines if len(lines) == 1 else lines - lines.mean(axis=0)

        def curved(flat: Floats) -> Floats:
            direction = flat.reshape(gradient.shape)
            product: Floats = penalty * direction
            for (terms, _), chance in zip(self._chunks(), fitted, strict=True):
                change = chance * (direction @ terms)
                product += (change - chance * change.sum(axis=0)) @ terms.T
            return product

        if len(gradient) == 1:
            return separately(gradient)
        hessian, rough = (
            LinearOperator((gradient.size,) * 2, each, dtype=np.float64)
            for each in (curved, separately)
        )
        step = cg(hessian, gradient.ravel(), rtol=0.1, maxiter=_MOST_GRADIENT_STEPS, M=rough)[0]
        return step.reshape(gradient.shape)

    def _objective(self, weights: Floats, penalty: Floats) -> float:
        return float((weights**2 @ penalty).sum() / 2 + self.losses(weights).sum())

    def _root(self, matrix: Floats, penalty: Floats) -> tuple[Floats, float]:
        """The Cholesky factor, and the evidence's charge for the freedom that a penalty leaves."""
        self._tick()
        # The small share of the diagonal outweighs its rounding errors.
        added = penalty + 1e-12 * matrix.diagonal()
        root = lapack.dpotrf(matrix + np.diag(added), lower=1, overwrite_a=1)[0]
        return root, float(np.log(root.diagonal()[1:] ** 2 / added[1:]).sum() / 2)
