"""Least squares under the monotonicity constraints, from sums that are taken once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import clarabel
import numpy as np
from scipy import linalg, sparse

from ...arrays import Bools, Floats
from ...errors import FCMError
from ...monitor import Monitor
from .families import Family

# The pull toward the additive measure, beside the mean weight that the rows give a coefficient.
_PULL = 1e-9
# Beside the same, the variance that rounding leaves an input which never varied.
_CONSTANT = 1e-12


@dataclass
class NormalEquations:
    """The mean squared error of output k is ``c @ gram @ c - 2 c @ cross[k] + energy[k]``.

    With ``free_scale`` the target may have any origin and unit: the sums are centred, and the
    coefficients are a measure times that unit.
    """

    family: Family
    free_scale: bool
    gram: Floats
    cross: Floats
    energy: Floats
    design_mean: Floats
    target_mean: Floats

    @classmethod
    def of(
        cls,
        family: Family,
        block: Callable[[slice], tuple[Floats, Floats]],
        rows: int,
        free_scale: bool,
        monitor: Monitor,
    ) -> "NormalEquations":
        """``block`` gives the inputs and targets of a slice of the rows."""
        totals: list[Floats] = []
        for chunk in monitor.chunks(rows, family.chunk_rows):
            x, y = block(chunk)
            if not free_scale:
                # Shifting a row shifts its integral alike, and this keeps the sums small.
                least = x.min(axis=1, keepdims=True)
                x, y = x - least, y - least
            with_ones = np.column_stack([y, np.ones(len(y))])
            sums = [*family.products(x, with_ones), np.vecdot(y.T, y.T), y.sum(axis=0)]
            totals = list(map(np.add, totals, sums)) if totals else sums
        gram, products, energy, target_mean = (total / rows for total in totals)
        cross, design_mean = products.T[:-1], products[:, -1]
        if free_scale:
            gram -= np.outer(design_mean, design_mean)
            cross = cross - np.outer(target_mean, design_mean)
            energy -= target_mean**2
        return cls(family, free_scale, gram, cross, energy, design_mean, target_mean)

    def shift(self, coefficients: Floats, output: int) -> float:
        """The best constant to add to the integral, where one may be added."""
        return float(self.target_mean[output] - self.design_mean @ coefficients) * self.free_scale

    def error(self, coefficients: Floats, output: int) -> float:
        twice_cross = 2 * self.cross[output]
        error = coefficients @ (self.gram @ coefficients - twice_cross) + self.energy[output]
        return max(float(error), 0.0)

    @cached_property
    def _unit(self) -> float:
        # Centring leaves rounding errors of its own, which the pull must outweigh.
        least = 1e-4 + 1e-3 * self.design_mean @ self.design_mean if self.free_scale else 1e-24
        return float(max(self.gram.diagonal().mean(), least))

    @cached_property
    def unseen(self) -> Bools:
        """The coefficients that no row touches."""
        unseen: Bools = (self.gram.diagonal() <= 0) & (self.design_mean == 0)
        return unseen

    @cached_property
    def undetermined(self) -> Bools:
        """The coefficients that can change without changing the result of any row."""
        # Repeated solving leaves of any vector only what the pull alone decides.
        left = np.random.default_rng(0).normal(size=(len(self.gram), 3))
        for _ in range(4):
            left = _PULL * self._solved(left)
        loose: Bools = np.abs(left).max(axis=1) > 1e-4
        return loose

    @cached_property
    def _root(self) -> Floats:
        """Of the Gram matrix, with the pull and a fixed total counted as more rows."""
        gram = self.gram / self._unit
        if not self.free_scale:
            summed = np.flatnonzero(self.family.total)
            gram[np.ix_(summed, summed)] += 1
        gram.flat[:: len(gram) + 1] += _PULL
        # SciPy's would keep the interpreter's lock, and so halt the window.
        return np.asarray(np.linalg.cholesky(gram).T, np.float64)

    def _solved(self, wanted: Floats) -> Floats:
        return linalg.cho_solve((self._root, False), wanted, check_finite=False)

    def solve(self, output: int, monitor: Monitor) -> Floats:
        """The best monotone coefficients for one output."""
        family = self.family
        # A weighted sum with a free unit leans toward no weight, so new rows meet no idle one.
        linear = self.free_scale and family.name == "additive"
        wanted = self.cross[output] / self._unit + _PULL * family.additive * (not linear)
        best = self._solved(wanted)
        if not self.free_scale:
            towards_total = self._solved(family.total)
            best += towards_total * (1 - family.total @ best) / (family.total @ towards_total)
        if not family.is_monotone(best):
            best = self._solve_constrained(wanted, monitor)
        return best * (self.gram.diagonal() > _CONSTANT * self._unit) if linear else best

    def _solve_constrained(self, wanted: Floats, monitor: Monitor) -> Floats:
        monitor.check()
        size = len(wanted)
        rows = -self.family.constraints()
        count, width = rows.shape
        # A target far from the inputs' range would otherwise read as an unbounded programme.
        shrink = max(1.0, float(np.abs(wanted).max()) / 1e3)
        upper = np.triu(self.gram / self._unit + _PULL * np.eye(size))
        curvature = sparse.csc_array(np.pad(upper / shrink, (0, width - size)))
        bounds, cones = np.zeros(count), [clarabel.NonnegativeConeT(count)]
        if not self.free_scale:
            total = sparse.csc_array(np.pad(self.family.total, (0, width - size))[None])
            rows = sparse.vstack([rows, total], format="csc")
            bounds, cones = np.append(bounds, 1.0), [*cones, clarabel.ZeroConeT(1)]
        settings = clarabel.DefaultSettings()
        settings.verbose = False
        settings.max_threads = 1
        settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        slope = np.pad(-wanted, (0, width - size)) / shrink
        # Only columns in very different units need the slower, sturdier way.
        for sturdy in False, True:
            settings.iterative_refinement_enable = sturdy
            settings.static_regularization_constant = 1e-6 if sturdy else 1e-8
            solver = clarabel.DefaultSolver(curvature, slope, rows, bounds, cones, settings)
            solver.set_termination_callback(lambda _: monitor.cancelled)
            solution = solver.solve()
            monitor.check()
            if solution.r_prim < 1e-6 and solution.r_dual < 1e-4:
                return np.array(solution.x[:size])
        raise FCMError(f"The exact solver found no measure ({solution.status}).")
