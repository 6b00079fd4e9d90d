"""The weights that each link might have, from the best evidence that there is for it."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, finite_array, float_array
from ..errors import InvalidValueError
from ..frames import square_by_name
from ..maps import CognitiveMap, Link, WeightRange
from .settings import Sampling

#: Where a link's draws may come from, best first, with the words for each.
SOURCES = {
    "experts": "the experts' answers",
    "participants": "the participants' weights",
    "learned": "a learned interval",
    "range": "a range of its own",
    "sign": "its sign alone",
    "spread": "the spread",
    "exact": "its weight alone",
}
_CHUNK_VALUES = 500_000
#: A learned interval covers 95%, so its ends are this many standard deviations out.
_INTERVAL_ENDS = 1.959964


class Opinions(NamedTuple):
    """Several people's weights, (people, links) with NaN for none, and how much each counts."""

    weights: Floats
    credibility: Floats

    @classmethod
    def checked(
        cls, cognitive_map: CognitiveMap, answers: ArrayLike, credibility: ArrayLike | None
    ) -> "Opinions":
        what, (sources, targets, _) = "The experts' answers", cognitive_map.link_arrays
        if isinstance(answers, list | tuple):
            answers = [square_by_name(each, cognitive_map.names, what) for each in answers]
        given = float_array(answers, what)
        if given.shape[1:] == (len(cognitive_map.concepts),) * 2:
            given = given[:, sources, targets]
        given = finite_array(given, what, (None, len(sources)), gaps=True)
        if (np.abs(given) > 1).any():
            raise InvalidValueError(f"{what} must be from -1 to 1.")
        credibilities = np.ones(len(given)) if credibility is None else credibility
        credibilities = finite_array(credibilities, "Credibility", (len(given),))
        if (credibilities < 0).any():
            raise InvalidValueError("Credibility cannot be negative.")
        return cls(given, credibilities)

    @property
    def chances(self) -> Floats:
        return np.asarray(~np.isnan(self.weights) * self.credibility[:, None], dtype=float)


def with_ranges(links: Iterable[Link], low: Floats, high: Floats) -> tuple[Link, ...]:
    """Links that carry how far people's answers differ. NaN leaves a link as it is."""
    return tuple(
        link if math.isnan(least) else link.replace(range=WeightRange(least, most, True))
        for link, least, most in zip(links, low.tolist(), high.tolist(), strict=True)
    )


class _OpinionSampler:
    """Picks one person's weight for each of some links, in proportion to their credibility."""

    def __init__(self, opinions: Opinions, chosen: Bools) -> None:
        self.links = np.flatnonzero(chosen)
        chances = opinions.chances[:, chosen].T
        links, people = chances.nonzero()
        self._values = opinions.weights[people, self.links[links]]
        # Link k owns the stretch from k to k + 1 of one scale, so one search serves all links.
        totals = chances.cumsum(axis=1)
        self._edges = (totals / totals[:, -1:])[links, people] + links
        self._offsets = np.arange(len(self.links))
        self._last = np.searchsorted(links, self._offsets, side="right") - 1
        firsts = np.searchsorted(links, self._offsets)
        self.ends = [each.reduceat(self._values, firsts) for each in (np.minimum, np.maximum)]

    def pick(self, uniform: Floats) -> Floats:
        places = self._edges.searchsorted(uniform + self._offsets, "right")
        return np.asarray(self._values[np.minimum(places, self._last)])


class WeightDistribution:
    """Independent draws for each link of ``map``. ``sources`` says where each comes from."""

    def __init__(
        self,
        cognitive_map: CognitiveMap,
        source: str = Sampling().source,
        spread: float = Sampling().spread,
        experts: Opinions | None = None,
        participants: Opinions | None = None,
    ) -> None:
        sampling = Sampling(source=source, spread=spread)
        if source == "experts" and not (experts and experts.chances.any()):
            raise InvalidValueError("No expert has answered for any link of this map.")
        self.map = cognitive_map
        own = [_own_evidence(link, sampling) for link in cognitive_map.links]
        self.sources = np.array([each[0] for each in own], dtype=object)
        #: The least and greatest weight of each link; for a learned one, its interval.
        self._from, self._to = np.reshape([each[1:] for each in own], (-1, 2)).T
        self.low, self.high = np.clip([self._from, self._to], -1, 1)
        self._samplers: list[_OpinionSampler] = []
        panels = {"best": ["experts", "participants"], "experts": ["experts"], "spread": []}[source]
        unclaimed = np.ones(len(own), dtype=bool)
        for name, opinions in zip(panels, (experts, participants), strict=False):
            if opinions:
                # One voice says nothing of how far people differ.
                chosen = unclaimed & ((opinions.chances > 0).sum(axis=0) > (source == "best"))
                if chosen.any():
                    self._samplers.append(sampler := _OpinionSampler(opinions, chosen))
                    self.sources[chosen], unclaimed[chosen] = name, False
                    self.low[chosen], self.high[chosen] = sampler.ends
        self._learned = np.flatnonzero(self.sources == "learned")
        ranged = np.flatnonzero((self.sources == "range") & (self.low < self.high))
        peaked = [at for at in ranged if (span := self.map.links[at].range) and span.triangular]
        self._triangles = np.array(peaked, dtype=np.intp)

    def counts(self) -> dict[str, int]:
        """How many links each source serves, best source first."""
        return {name: many for name in SOURCES if (many := int((self.sources == name).sum()))}

    def check_fits(self, cognitive_map: CognitiveMap) -> None:
        """It may have more links than the map: those on which the experts' votes cancel."""
        links = cognitive_map.links
        if cognitive_map.names != self.map.names or links != self.map.links[: len(links)]:
            raise InvalidValueError("These weights belong to another map.", "weights")

    @property
    def chunk(self) -> int:
        """How many draws to hold in memory at once."""
        return max(1, _CHUNK_VALUES // max(len(self.map.concepts), len(self.low), 1))

    def draw(self, generator: np.random.Generator, draws: int) -> Floats:
        """(draws, links). A longer run begins with the draws of a shorter one."""
        uniform = generator.random((draws, len(self.low)))
        drawn = uniform * (self._to - self._from) + self._from
        if len(at := self._triangles):
            share, (below, above) = uniform[:, at], self._sides(at)
            rising, falling = share * (below + above), (1 - share) * (below + above)
            drawn[:, at] = np.where(
                rising < below,
                self.low[at] + np.sqrt(rising * below),
                self.high[at] - np.sqrt(falling * above),
            )
        if len(at := self._learned):
            from scipy.special import ndtri

            out = ndtri(uniform[:, at].clip(1e-12)) / _INTERVAL_ENDS
            below, above = self._sides(at)
            drawn[:, at] = self.map.link_arrays.weights[at] + out * np.where(out < 0, below, above)
        for sampler in self._samplers:
            drawn[:, sampler.links] = sampler.pick(uniform[:, sampler.links])
        return np.asarray(np.clip(drawn, -1, 1, out=drawn))

    def redraw(self, seed: int, draws: int) -> Iterator[tuple[slice, Floats]]:
        """The draws of a seed, a chunk at a time."""
        generator = np.random.default_rng(seed)
        for first in range(0, draws, self.chunk):
            end = min(first + self.chunk, draws)
            yield slice(first, end), self.draw(generator, end - first)

    def _sides(self, links: Ints) -> tuple[Floats, Floats]:
        weights = self.map.link_arrays.weights.take(links)
        return weights - self.low.take(links), self.high.take(links) - weights


def _own_evidence(link: Link, sampling: Sampling) -> tuple[str, float, float]:
    weight = link.weight
    if sampling.source == "best":
        if link.estimate:
            return "learned", min(link.estimate.low, weight), max(link.estimate.high, weight)
        if link.range:
            return "range", link.range.low, link.range.high
        if link.unsized and weight:
            return "sign", -float(weight < 0), float(weight > 0)
    if weight and sampling.source != "experts":
        return "spread", weight - sampling.spread, weight + sampling.spread
    return "exact", weight, weight
