"""The links behind an uncertain result: which matter most, and how badly they could combine."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from ..maps import CognitiveMap
from ..monitor import UNWATCHED, Monitor
from .monte_carlo import PairedRuns, Uncertainty
from .reach import causes_of

_ROUNDS = 4
#: The links tried one at a time in a round, which are those that mattered most in the draws.
_MOST_TRIED = 300


class LinkImportance(NamedTuple):
    source: str
    target: str
    #: The share of the result's variance that this link's draws explain.
    share: float
    #: Between the link's weight and the result, from -1 to 1.
    correlation: float
    low: float
    high: float
    #: Where its draws came from, as a key of ``SOURCES``.
    evidence: str


@dataclass(frozen=True, eq=False)
class WorstCase:
    concept: str
    #: 1 if more of the concept was taken to be better, and -1 if less.
    wanted: int
    #: The scenario's change to the concept; NaN if no draw settled.
    change: float
    #: The map with the weights that give it.
    map: CognitiveMap


def _correlations(drawn: Uncertainty, place: int, monitor: Monitor) -> tuple[Ints, Floats]:
    """The uncertain links that lead to a concept, by their bearing on its change."""
    if place in drawn._correlations:
        return drawn._correlations[place]
    weights, changes = drawn.weights, drawn.changes[:, place]
    _, targets, usual = weights.map.link_arrays
    causes = causes_of(weights.map, drawn.nominal.dynamics, [place], any_weights=True)
    links = np.flatnonzero(causes[targets] & (weights.low < weights.high))
    known = ~np.isnan(changes)
    if not known.any() or not changes[known].std() > 0:
        return links, np.zeros(len(links))
    standard = (changes - changes[known].mean()) / changes[known].std()
    moments = np.zeros((3, len(usual)))
    for rows, tried in weights.redraw(drawn.seed, drawn.samples):
        monitor.progress(rows.start / drawn.samples)
        errors = tried[known[rows]] - usual
        squares = np.einsum("ij,ij->j", errors, errors)
        moments += errors.sum(0), squares, standard[rows][known[rows]] @ errors
    mean, square, product = moments[:, links] / known.sum()
    correlations = np.clip(product / np.sqrt(np.maximum(square - mean**2, 1e-24)), -1, 1)
    order = np.argsort(-np.abs(correlations), kind="stable")
    return drawn._correlations.setdefault(place, (links[order], correlations[order]))


def link_importance(
    drawn: Uncertainty, concept: str, *, monitor: Monitor = UNWATCHED
) -> list[LinkImportance]:
    """Which links' uncertainty matters most to a result, and so what to ask the experts next.

    A link's share is the squared correlation of its drawn weight with the concept's change. Links
    are drawn independently, so the shares add up to the part of the variance that is linear.

    Parameters
    ----------
    drawn
        What ``uncertainty`` returned.
    concept
        The name of the concept whose change is in question.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    list of LinkImportance
        The uncertain links that lead to the concept, largest ``share`` first. A share below about
        ``10 / drawn.samples`` may be chance.
    """
    weights, names = drawn.weights, drawn.weights.map.names
    sources, targets, _ = weights.map.link_arrays
    links, correlations = _correlations(drawn, weights.map.index(concept), monitor)
    return [
        LinkImportance(
            names[sources[link]],
            names[targets[link]],
            correlation**2,
            correlation,
            float(weights.low[link]),
            float(weights.high[link]),
            weights.sources[link],
        )
        for link, correlation in zip(links.tolist(), correlations.tolist(), strict=True)
    ]


def worst_case(
    drawn: Uncertainty, concept: str, wanted: int = 0, *, monitor: Monitor = UNWATCHED
) -> WorstCase:
    """The least favourable change that was found with every weight inside its range.

    It starts from the worst draw, and moves links to the ends of their ranges while that makes
    the result worse. The search is local, so a still worse case may exist.

    Parameters
    ----------
    drawn
        What ``uncertainty`` returned.
    concept
        The name of the concept whose change is in question.
    wanted
        1 if more of it is better, and -1 if less. With 0, the worst case is the one that goes
        furthest against the median change.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    WorstCase
        The ``change``, and the ``map`` with the weights behind it.
    """
    if wanted not in (-1, 0, 1):
        raise InvalidValueError(f"“wanted” must be 1, -1 or 0, not {wanted!r}.", "wanted")
    weights, nominal = drawn.weights, drawn.nominal
    place, usual = weights.map.index(concept), weights.map.link_arrays.weights
    name, wanted = weights.map.names[place], wanted or (-1 if drawn.median[place] < 0 else 1)
    if drawn.unsettled == 1:
        return WorstCase(name, wanted, np.nan, weights.map)
    paired = PairedRuns(weights.map, nominal.scenario, nominal.dynamics)

    def benefits(tried: Floats) -> Floats:
        changes = paired.changes(tried, monitor.part(1, 1))[:, place]
        return np.nan_to_num(wanted * changes, nan=np.inf)

    links, correlations = _correlations(drawn, place, monitor)
    low, high = weights.low[links], weights.high[links]
    draws = int(np.nanargmin(wanted * drawn.changes[:, place])) + 1
    tried = np.tile(np.clip(usual, weights.low, weights.high), (2, 1))
    for _, chunk in weights.redraw(drawn.seed, draws):
        tried[0, links] = np.clip(chunk[-1, links], low, high)
    tried[1, links] = np.where(wanted * correlations > 0, low, high)
    found = benefits(tried)
    worst, least = tried[found.argmin()], found.min()
    links, ends = links[:_MOST_TRIED], np.stack([low, high], axis=1)[:_MOST_TRIED]
    for _ in range(_ROUNDS if len(links) else 0):
        singly = np.tile(worst, (ends.size, 1))
        singly[np.arange(ends.size), links.repeat(2)] = ends.ravel()
        each = benefits(singly).reshape(-1, 2)
        together = worst.copy()
        worse = each.min(axis=1) < least
        together[links[worse]] = ends[worse, each.argmin(axis=1)[worse]]
        tried = np.stack([together, singly[each.argmin()]])
        if not (found := benefits(tried)).min() < least - 1e-9 * abs(least):
            break
        worst, least = tried[found.argmin()], found.min()
    changed = dict(zip(weights.map.index_of_link, worst.tolist(), strict=True))
    change = wanted * float(least) + 0.0 if np.isfinite(least) else np.nan
    return WorstCase(name, wanted, change, weights.map.with_link_weights(changed))
