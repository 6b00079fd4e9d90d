"""Listing and running packages of measures. A package is a row of options, padded with -1."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..maps import CognitiveMap, Dynamics, Scenario
from ..maps.dynamics import DEFAULT_TOLERANCE
from ..monitor import Monitor
from .comparison import scores_of
from .reach import touched_by
from .scenarios import Ending, run_from

#: Packages times concepts and links: all packages are run while they take about two seconds.
_AFFORDABLE = 100_000_000
_MOST_ENUMERATED = 500_000
#: Past that, each size may take this share of the work.
_BEAM_SHARE = 0.1
_CHUNK_VALUES = 1_000_000


class PackageRuns(NamedTuple):
    packages: Ints
    changes: Floats


@dataclass(frozen=True, eq=False)
class PolicyProblem:
    """An option is one lever at one level. The arrays of options are in the levers' order."""

    map: CognitiveMap
    dynamics: Dynamics
    #: For each option: the lever's place, the level in real units, and the cost.
    places: Ints
    levels: Floats
    costs: Floats
    budget: float
    #: The places of the targets and then of the protected concepts, and their directions.
    watched: list[int]
    wanted: Ints
    protected: Ints
    #: Whether the runs have other weights, so that links of weight 0 may carry a change.
    drawn: bool = False

    @cached_property
    def _touches(self) -> Bools:
        """(options + 1, watched): what each can change. The padding changes nothing."""
        rows = {
            place: touched_by(
                self.map, self.dynamics, Scenario(hold={self.map.names[place]: 0}), self.drawn
            )
            for place in set(self.places.tolist())
        }
        nothing = np.zeros(len(self.watched), dtype=bool)
        return np.array([*(rows[place][self.watched] for place in self.places), nothing])

    def cost_of(self, packages: Ints) -> Floats:
        return np.asarray(np.append(self.costs, 0)[packages].sum(axis=1))

    def extensions(self, packages: Ints, in_order: bool) -> Iterator[Ints]:
        """These packages with one more lever, within the budget. ``in_order`` repeats none."""
        lever = np.cumsum(np.diff(self.places, prepend=-1) != 0)
        chunk = max(1, _CHUNK_VALUES // (len(lever) * (packages.shape[1] + 1)))
        for part in np.split(packages, range(chunk, len(packages), chunk)):
            fits = self.cost_of(part)[:, None] + self.costs <= self.budget * (1 + 1e-12)
            own = lever[part][:, :, None]
            fits &= ((own < lever) if in_order else (own != lever)).all(axis=1)
            rows, options = fits.nonzero()
            yield np.sort(np.column_stack([part[rows], options]), axis=1)

    def changes(
        self, packages: Ints, baselines: Floats, monitor: Monitor, weights: Floats | None = None
    ) -> Floats:
        """(packages, watched) in levels, or NaN. ``baselines`` has one row, or one a package."""
        size, concepts = len(self.map.concepts), self.map.concepts
        own = [concepts[at].from_real(x) for at, x in zip(self.places, self.levels, strict=True)]
        hold = np.full((len(packages), size), np.nan)
        rows, slots = (packages >= 0).nonzero()
        hold[rows, self.places[packages[rows, slots]]] = np.take(own, packages[rows, slots])
        runs = run_from(
            baselines, self.map, self.dynamics, hold=hold, link_weights=weights, monitor=monitor
        )
        changes = runs.finals[:, self.watched] - baselines[:, self.watched]
        changes *= self._touches[packages].any(axis=1)
        return np.where(runs.stable[:, None], changes + 0.0, np.nan)

    def scores(self, changes: Floats) -> Floats:
        return scores_of(changes[..., : len(self.wanted)], self.wanted)

    def harm(self, changes: Floats) -> Floats:
        """How far the protected concepts move the wrong way, beyond the runs' tolerance."""
        tolerance = min(self.dynamics.tolerance or DEFAULT_TOLERANCE, DEFAULT_TOLERANCE)
        against = -changes[..., len(self.wanted) :] * self.protected
        return np.asarray(np.where(against > tolerance, against, 0).sum(axis=-1))

    def tie_equivalents(self, packages: Ints, scores: Floats) -> Floats:
        """Packages that differ only in levers with no path to a target get the same score.

        Their runs may stop at different steps, which would otherwise put a useless lever first.
        """
        useful = self._touches[:, : len(self.wanted)] @ (self.wanted != 0)
        if useful[:-1].all():
            return scores
        cores = np.sort(np.where(useful[packages], packages, -1), axis=1)
        _, first, alike = np.unique(cores, axis=0, return_index=True, return_inverse=True)
        return scores[first][alike]

    def all_levers_act(self, packages: Ints) -> Bools:
        """Whether each lever of a package leads to a target or a protected concept."""
        directed = np.r_[self.wanted, self.protected] != 0
        return np.asarray(((self._touches @ directed)[packages] | (packages < 0)).all(axis=1))

    def scenario(self, package: Ints) -> Scenario:
        options = package[package >= 0]
        names = (self.map.names[place] for place in self.places[options])
        return Scenario(hold=dict(zip(names, self.levels[options].tolist(), strict=True)))


def runs_by_size(
    problem: PolicyProblem, before: Ending, most: int, monitor: Monitor
) -> Iterator[tuple[PackageRuns, bool]]:
    """The packages of one lever, of two and so on, and whether those are all of that size."""
    size = len(problem.map.concepts)
    affordable = min(_MOST_ENUMERATED, _AFFORDABLE // (size + len(problem.map.links)))
    room = max(affordable, len(problem.places))
    last, whole, best = PackageRuns(np.empty((1, 0), dtype=np.intp), np.empty(0)), True, -np.inf
    for done in range(most):
        longer: list[Ints] = []
        for each in problem.extensions(last.packages, in_order=True) if whole else ():
            longer.append(each)
            if not (whole := (room := room - len(each)) >= 0):
                break
        if whole:
            packages = np.concatenate(longer)
        else:
            width = max(4, int(_BEAM_SHARE * affordable) // len(problem.places))
            longer = list(problem.extensions(_promising(problem, last, width), in_order=False))
            packages = np.unique(np.concatenate(longer), axis=0)
        if not len(packages) or (done and monitor.stopping):
            return
        stage = monitor.stage(done, most, f"Packages of {done + 1}")
        changes = np.empty((len(packages), len(problem.watched)))
        for part in stage.chunks(len(packages), _CHUNK_VALUES // size):
            quiet = stage.part(part.start / len(packages), part.stop / len(packages))
            changes[part] = problem.changes(packages[part], before.state[None], quiet)
        yield (last := PackageRuns(packages, changes)), whole
        top = np.nanmax(problem.scores(changes)[problem.harm(changes) == 0], initial=-np.inf)
        if not whole and -np.inf < top <= best:
            return
        best = max(best, top)


def _promising(problem: PolicyProblem, tried: PackageRuns, width: int) -> Ints:
    """The best by four criteria, since one more lever may undo a harm or use up the budget."""
    scores = np.nan_to_num(problem.scores(tried.changes), nan=-1e100)
    harm, value = problem.harm(tried.changes), scores / (problem.cost_of(tried.packages) + 1e-9)
    orders = (-scores,), (-scores, harm), (-value,), (-value, harm)
    in_turn = np.column_stack([np.lexsort(keys)[:width] for keys in orders]).ravel()
    return tried.packages[list(dict.fromkeys(in_turn.tolist()))[:width]]
