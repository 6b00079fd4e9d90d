"""Intervals for a group's results, from resampling whole participants."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Floats
from ..monitor import Monitor
from .settings import RULES_OVER_ALL, Aggregation, Resampling
from .tally import Tally

#: Fewer people leave out too many of a sparse map's links for any interval to hold.
FEWEST_PEOPLE = 5
_CHUNK_VALUES = 1_000_000


def resampled_weights(
    tally: Tally, aggregation: Aggregation, resampling: Resampling, monitor: Monitor
) -> Iterator[tuple[Floats, Monitor]]:
    """(some resamples, the tally's links) in turn, each with a monitor for the work on it.

    Where groups count equally, each keeps its size.
    """
    strata = tally.groups if aggregation.by_group else tally.once > 0
    randoms = np.random.default_rng(resampling.seed)
    widest = len(tally.who if aggregation.rule == "median" else tally.codes) * len(strata)
    chunk = _CHUNK_VALUES // max(widest, *tally.holds.shape)
    for part in monitor.chunks(resampling.samples, chunk):
        times = np.zeros((part.stop - part.start, len(tally.members)))
        for members in strata:
            size = int(members.sum())
            times[:, members] = randoms.multinomial(size, np.full(size, 1 / size), len(times))
        watch = monitor.part(*[part.start / resampling.samples] * 2)
        yield tally.weights(times, aggregation, watch), watch


def people_behind(tally: Tally, aggregation: Aggregation, causes: Iterable[int]) -> Floats:
    """For each concept, how many people's maps tell what these causes do to it.

    Unequal weights make fewer. Where groups count equally, the smallest decides.
    """
    holds = tally.holds | (aggregation.rule in RULES_OVER_ALL)
    strata = tally.groups if aggregation.by_group else tally.once > 0
    total, squares = (holds @ (strata * tally.importance**power).T for power in (1, 2))
    sizes = np.divide(total**2, squares, out=np.full_like(total, np.inf), where=total > 0)
    people = np.nan_to_num(sizes.min(axis=1), posinf=0).round(9)
    return np.asarray(np.minimum(people, people[list(causes)].min(initial=np.inf)))


def interval(
    estimate: Floats, resamples: Floats, people: Floats, level: float
) -> tuple[Floats, Floats]:
    """The ends for each concept, from (resamples, concepts). NaN where none can be given.

    Percentiles of resamples are far too narrow for small groups, so this is Student's interval on
    their spread. But who draws a link is a count. Where few did, the spread is as low as the
    estimate, so the end away from 0 is found on the scale of square roots. Where all did, it cannot
    show that others might not, so the other end reaches the exact binomial bound for that.
    """
    from scipy.special import stdtrit

    tail = (1 - level) / 2
    known = (people >= FEWEST_PEOPLE) & (np.abs(resamples).max(axis=0) > 0)
    size = np.where(known, people, np.nan)
    error = np.sqrt(size / (size - 1)) * resamples.std(axis=0)
    reach = stdtrit(size - 1, 1 - tail) * error
    outer = reach + reach**2 / (4 * np.maximum(np.abs(estimate), error))
    steps = np.array(
        [-reach, reach, np.sign(estimate) * outer, estimate * (tail ** (1 / size) - 1)]
    )
    ends = estimate + steps
    return ends.min(axis=0), ends.max(axis=0)
