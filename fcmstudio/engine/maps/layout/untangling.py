"""Improving a layout by annealing: cards try other places, and change places with each other."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .faults import Faults, Through

#: The places that a card tries in a turn.
_TRIES = 64
#: The most swaps that are tried before a sweep, and the pairs of a link and a card in them all.
_MOST_SWAPS, _SWAP_WORK = 96, 100_000
#: A card may change places with this many of its nearest.
_NEIGHBOURS = 6
#: What a link through a card costs, and a link as long as a card's share of the page, in crossings.
_THROUGH, _LENGTH = 4.2, 0.05
#: A link through a card first costs this share of that, so that cards can get past links.
_FIRST_SHARE = 0.4
#: The work of a whole layout, in turns of one card of a small map.
TURNS = 3500
_MOST_TRIALS, _TRIAL_SWEEPS = 12, 30
#: How many more crossings a card will accept at first, and less once the faults are this few.
_HEAT, _FEW_FAULTS = 1.2, 6

#: Given a card, the places that it might try and all the centres, a rule moves those places to
#: ones that it allows, and returns what each costs.
Constraint = Callable[[int, Floats, Floats], Floats | float]


class Bounds(NamedTuple):
    """The box that cards stay in: one for all, or one for each."""

    low: Floats
    high: Floats


def joined_pairs(links: LinkArrays) -> Ints:
    pairs = np.sort(np.column_stack([links.sources, links.targets]), axis=1)
    return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)


class Tangle:
    def __init__(
        self,
        sizes: Floats,
        pairs: Ints,
        page: Bounds,
        rule: Constraint | None = None,
        through: float = _THROUGH,
    ) -> None:
        cards, links = len(sizes), len(pairs)
        self._faults, self._rule = Faults(sizes, pairs), rule
        self._low, self._high = page.low + sizes / 2, page.high - sizes / 2
        extent = (self._high.max(axis=0) - self._low.min(axis=0)).clip(1)
        self._spacing = float(np.sqrt((extent + sizes.mean(axis=0)).prod() / cards))
        # The crossings at stake in a move grow as the square of the links for each card.
        self._stakes = max(1, links / cards / 2.5) ** 2
        self._through = through * self._stakes
        swaps = min(_SWAP_WORK // (1 + links * cards), 4 * cards, _MOST_SWAPS)
        self._swaps = swaps if swaps > 10 else 0
        self._sweep_work = cards + links * (links + cards) / 1200 + cards**2 / 400
        self._sweep_work += bool(self._swaps) + self._swaps * links * cards / 24_000

    def sweeps_in(self, turns: float) -> int:
        """How often every card can have a turn. One takes longer where there are more links."""
        return int(turns / self._sweep_work)

    def fewest_crossings_first(self, layouts: Floats) -> Floats:
        if len(layouts) == 1:
            return layouts
        return layouts[self._faults.of_layouts(layouts).argsort(kind="stable")]

    def best_of(self, starts: Iterator[Floats], turns: float, monitor: Monitor) -> Floats:
        """Short trials: half from new starts, and the rest from the least tangled so far."""
        sweeps = self.sweeps_in(turns)
        trials = min(sweeps // _TRIAL_SWEEPS, _MOST_TRIALS)
        best, least = next(starts), np.inf
        if trials < 2:
            return self.annealed(best, sweeps, _HEAT, monitor)
        sweeps, through = min(sweeps // trials, 2 * _TRIAL_SWEEPS), self._through
        for trial in range(trials):
            start = next(starts, best) if 0 < trial < trials / 2 else best
            part = monitor.part(trial / trials, (trial + 1) / trials)
            # Heat would undo a start that is nearly right, as a tree's is.
            heat = _HEAT * min(least / _FEW_FAULTS, 1)
            found = self.annealed(start, sweeps, heat, part, trial)
            faults = self._faults.of_layouts(found[None], Through(through, through))[0]
            if faults < least:
                best, least = found, faults
            if least < 0.5:
                break
        return best

    def annealed(
        self, centres: Floats, sweeps: int, heat: float, monitor: Monitor, seed: int = 0
    ) -> Floats:
        centres, random = centres.copy(), np.random.default_rng(seed)
        reaches = self._spacing * np.geomspace(0.05, 2.5, _TRIES)[:, None]
        for sweep in range(sweeps):
            monitor.progress(sweep / sweeps)
            done = (sweep + 1) / sweeps
            cost = self._through * _FIRST_SHARE ** max(1 - 1.15 * done, 0)
            # Until near the end a graze costs less than a cut, which leads a link off a card.
            slope = float(np.interp(done, (0.5, 0.85), (cost, 0)))
            through = Through(cost - slope, cost + slope)
            warmth = heat * self._stakes * max(1 - (1.1 * done) ** 3, 0)
            if warmth and self._swaps:
                layouts = self._swapped(centres, random)
                luck = random.gumbel(size=self._swaps) * warmth
                centres = layouts[(self._faults.of_layouts(layouts, through) - luck).argmin()]
            steps = random.normal(size=(len(centres), _TRIES, 2)) * reaches * (1 - 0.7 * done)
            luck = random.gumbel(size=(len(centres), _TRIES)) * warmth
            for card in random.permutation(len(centres)).tolist():
                spots, linked = centres[card] + steps[card], centres[self._faults.links_of(card)[0]]
                middle = linked.sum(axis=0) / len(linked) if len(linked) else centres[card]
                spots[3::4], spots[0] = middle + steps[card, 3::4], centres[card]
                spots = np.minimum(np.maximum(spots, self._low[card]), self._high[card])
                costs = self._rule(card, spots, centres) if self._rule else 0.0
                pull = _LENGTH * len(linked) / self._spacing**2
                costs += (spots - middle) ** 2 @ (pull, pull)
                costs += self._faults.of_spots(card, spots, centres, through)
                centres[card] = spots[(costs - luck[card]).argmin()]
        return centres

    def _swapped(self, centres: Floats, random: np.random.Generator) -> Floats:
        """The layout as it is, and others in each of which two near cards have changed places."""
        each, first = np.arange(self._swaps), random.integers(len(centres), size=self._swaps)
        ranks = random.integers(1, min(_NEIGHBOURS + 1, len(centres)), size=self._swaps)
        ranks[0] = 0
        second = np.abs(centres[first, None] - centres).sum(axis=2).argsort()[each, ranks]
        layouts = np.repeat(centres[None], self._swaps, axis=0)
        layouts[each, first], layouts[each, second] = centres[second], centres[first]
        if self._rule:  # which may hold a card to its column
            layouts[..., 0] = centres[:, 0]
        return layouts.clip(self._low, self._high)
