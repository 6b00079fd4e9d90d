"""Who drew which link, as arrays, and the rules that make one weight of them."""

from functools import cached_property
from typing import Any

import numpy as np

from .. import limits
from ..arrays import Bools, Floats, Ints
from ..errors import InvalidValueError
from ..monitor import UNWATCHED, Monitor
from .alignment import clipped_weights
from .settings import RULES_OVER_ALL, Aggregation
from .study import Study

_CHUNK_VALUES = 500_000


class Tally:
    """The mentions of a group's links, sorted by link.

    ``times`` below is (samples, members): how often each member is counted in each sample. The
    aggregate itself is the one sample that counts everyone once.
    """

    def __init__(self, study: Study, members: list[int]) -> None:
        self.members = members
        if not self.members:
            raise InvalidValueError("There are no maps to aggregate.")
        aligned = [study.aligned[place] for place in self.members]
        size = len(study.names)
        limits.check_memory(size * len(aligned), "This study", "Use fewer maps.")
        weights = np.array([study.participants[place].weight for place in self.members])
        self.importance: Floats = weights / weights.max()
        groups = np.array([study.participants[place].group for place in members])
        #: (groups, members). Those without a group make one more.
        self.groups: Bools = np.unique(groups)[:, None] == groups
        #: (concepts, members)
        self.holds: Bools = np.zeros((size, len(aligned)), dtype=bool)
        for member, each in enumerate(aligned):
            self.holds[each.held, member] = True

        codes = np.concatenate([each.codes for each in aligned])
        order = codes.argsort(kind="stable")
        codes = codes[order]
        #: One entry a mention.
        self.who: Ints = np.repeat(np.arange(len(aligned)), [len(a.codes) for a in aligned])[order]
        self.values: Floats = np.concatenate([each.weights for each in aligned])[order]
        #: One entry a link.
        self.firsts: Ints = np.flatnonzero(np.diff(codes, prepend=-1))
        self.codes: Ints = codes[self.firsts]
        self.mentions: Ints = np.diff(self.firsts, append=len(codes))
        self.sources, self.targets = np.divmod(self.codes, max(size, 1))

    @property
    def once(self) -> Floats:
        return np.ones((1, len(self.members)))

    def each_link(self, of_mentions: Floats) -> Floats:
        """Sum the last axis over each link's mentions."""
        return np.add.reduceat(of_mentions, self.firsts, axis=-1)

    def _of_drawers(self, of_members: Floats, values: Floats | float = 1.0) -> Floats:
        if len(of_members) == 1:
            return self.each_link(of_members[:, self.who] * values)
        from scipy.sparse import csr_array

        rows = np.append(self.firsts, len(self.who))
        table = csr_array(
            (np.broadcast_to(values, self.who.shape), self.who, rows),
            shape=(len(self.codes), len(self.members)),
        )
        return np.asarray(table @ of_members.T).T

    @cached_property
    def _sparse_holders(self) -> Any:
        """(links, members), where people share so few concepts that a dense product is waste."""
        from scipy.sparse import csr_array

        if self.holds.sum() > 0.1 * self.holds.size:
            return None
        holds = csr_array(self.holds)
        return holds[self.sources].multiply(holds[self.targets]).astype(float)

    def of_holders(self, of_members: Floats, monitor: Monitor = UNWATCHED) -> Floats:
        """(samples, links): the sum over the members whose map holds both ends."""
        if len(of_members) > 1 and self._sparse_holders is not None:
            return np.asarray(self._sparse_holders @ of_members.T).T
        totals = np.empty((len(of_members), len(self.codes)))
        chunk = max(1, _CHUNK_VALUES // len(self.members))
        for first in range(0, len(self.codes), chunk):
            monitor.check()
            part = slice(first, first + chunk)
            both = self.holds[self.sources[part]] & self.holds[self.targets[part]]
            totals[:, part] = of_members @ both.T.astype(float)
        return totals

    def answers(self, links: Ints, rule: str) -> Floats:
        """(members, links): silence is 0 where the rule counts it, and NaN elsewhere."""
        counted = self.holds[self.sources[links]] & self.holds[self.targets[links]]
        if rule in (*RULES_OVER_ALL, "mean_drawn"):
            counted[:] = rule in RULES_OVER_ALL
        table = np.where(counted.T, 0.0, np.nan)
        columns = np.full(len(self.codes), -1)
        columns[links] = np.arange(len(links))
        columns = columns.repeat(self.mentions)
        table[self.who[columns >= 0], columns[columns >= 0]] = self._values(rule)[columns >= 0]
        return table

    def ends(self, rule: str) -> tuple[Floats, Floats]:
        """The least and greatest of each link's ``answers``; NaN where it has only one."""
        answers = self._counted(self.once, rule, UNWATCHED)[0]
        silence = np.where(answers > self.mentions, 0, np.nan)
        low, high = (
            end(end.reduceat(self._values(rule), self.firsts), silence)
            for end in (np.fmin, np.fmax)
        )
        return np.where(answers > 1, low, np.nan), np.where(answers > 1, high, np.nan)

    def _counted(self, importance: Floats, rule: str, monitor: Monitor) -> Floats:
        """(samples, links or 1): the importance of all whom the rule counts."""
        if rule in RULES_OVER_ALL:
            return np.asarray(importance.sum(axis=1, keepdims=True))
        if rule == "mean_drawn":
            return self._of_drawers(importance)
        return self.of_holders(importance, monitor)

    def _values(self, rule: str) -> Floats:
        return np.sign(self.values) if rule == "share" else self.values

    def importance_under(self, settings: Aggregation) -> Floats:
        """How much each member counts, given that groups may count equally."""
        of_own_group = (self.groups @ self.importance) @ self.groups
        return self.importance / of_own_group if settings.by_group else self.importance

    def kept_concepts(self, times: Floats, settings: Aggregation) -> Bools:
        """(samples, concepts)"""
        return np.asarray(times @ self.holds.T >= settings.min_concept_mentions)

    def kept_links(self, times: Floats, settings: Aggregation) -> Bools:
        """(samples, links)"""
        kept = np.asarray(self._of_drawers(times) >= settings.min_mentions)
        if settings.min_concept_mentions > settings.min_mentions:
            concepts = self.kept_concepts(times, settings)
            kept &= concepts[:, self.sources] & concepts[:, self.targets]
        return kept

    def weights(self, times: Floats, settings: Aggregation, monitor: Monitor = UNWATCHED) -> Floats:
        """(samples, links): each link's weight by the rule, and 0 where it is not kept."""
        importance = times * self.importance
        if settings.by_group and len(self.groups) > 1:
            within = [self._by_rule(importance * g, settings.rule, monitor) for g in self.groups]
            weights, counted = map(np.array, zip(*within, strict=True))
            counted[0] |= ~counted.any(axis=0)
            across = np.nanmedian if settings.rule == "median" else np.nanmean
            weights = across(np.where(counted, weights, np.nan), axis=0)
        else:
            weights, _ = self._by_rule(importance, settings.rule, monitor)
        if settings.min_mentions > 1 or settings.min_concept_mentions > 1:
            weights *= self.kept_links(times, settings)
        return clipped_weights(weights)

    def _by_rule(self, importance: Floats, rule: str, monitor: Monitor) -> tuple[Floats, Bools]:
        """The weights, and whether the rule counts anyone for each."""
        among = self._counted(importance, rule, monitor)
        if rule == "median":
            weights = self._medians(importance, among) * (among > 0)
        else:
            sums = self._of_drawers(importance, self._values(rule))
            weights = sums / np.where(among > 0, among, 1)
        return weights, np.broadcast_to(among > 0, weights.shape)

    @cached_property
    def _ranked(self) -> tuple[Ints, Floats]:
        """The mentions, with one more of value 0 for each link, by link and then by value."""
        links = np.arange(len(self.codes))
        values = np.append(self.values, np.zeros(len(links)))
        order = np.lexsort((values, np.append(np.repeat(links, self.mentions), links)))
        return order, values[order]

    def _medians(self, importance: Floats, holders: Floats) -> Floats:
        """Weighted medians. At an even split, midway between the two middle values."""
        order, values = self._ranked
        sizes = self.mentions + 1
        firsts = sizes.cumsum() - sizes
        silent = np.maximum(holders - self._of_drawers(importance), 0)
        shares = np.concatenate([importance[:, self.who], silent], axis=1)[:, order]
        shares /= np.repeat(np.where(holders > 0, holders, 1), sizes, axis=1)
        # Each link starts again from 0, so that rounding does not build up along the row.
        shares[:, firsts[1:]] -= np.add.reduceat(shares, firsts, axis=1)[:, :-1]
        passed = shares.cumsum(axis=1)
        medians = np.zeros_like(holders)
        for half in (0.5 - 1e-10, 0.5 + 1e-10):
            before = np.add.reduceat(passed < half, firsts, axis=1, dtype=np.intp)
            medians += values[firsts + np.minimum(before, sizes - 1)] / 2
        return medians
