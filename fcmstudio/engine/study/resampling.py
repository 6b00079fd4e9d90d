"""One scenario in each group's aggregate, with intervals from resampling whole participants."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..analysis.scenarios import ScenarioResult, run_scenario
from ..arrays import Bools, Floats
from ..errors import InvalidValueError, UnknownNameError
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Link, Scenario, simulate_many
from ..maps.simulation import hold_levels
from ..monitor import UNWATCHED, Monitor
from .aggregation import EVERYONE, Aggregate, aggregate_study
from .settings import Aggregation, Resampling
from .study import Study

_CHUNK_VALUES = 1_000_000
_AGGREGATION, _RESAMPLING = Aggregation(), Resampling()


@dataclass(frozen=True, eq=False)
class GroupOutcome:
    """Arrays follow ``Study.names``, with NaN for a concept that the group's aggregate lacks."""

    name: str
    participants: int
    #: The scenario in the group's own aggregate; None if that has nothing that it changes.
    result: ScenarioResult | None
    #: NaN unless the baseline and the scenario both settle.
    change: Floats
    low: Floats
    high: Floats
    #: (samples, concepts), NaN for the resamples that did not settle.
    changes: Floats
    #: The share of resamples that did not settle.
    unsettled: float
    #: Whatever limits this group's result, in words.
    remarks: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class GroupScenario:
    """``result["Fishers"]`` is one group's outcome. The first is that of everyone."""

    names: tuple[str, ...]
    scenario: Scenario
    groups: tuple[GroupOutcome, ...]

    def __getitem__(self, group: str) -> GroupOutcome:
        by_name = {each.name: each for each in self.groups}
        if group not in by_name:
            raise UnknownNameError.among("group", group, by_name)
        return by_name[group]


def scenario_by_group(
    study: Study,
    scenario: Scenario,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    aggregation: Aggregation = _AGGREGATION,
    resampling: Resampling | None = _RESAMPLING,
    *,
    initial: Mapping[str, float] | None = None,
    external: Mapping[str, bool] | None = None,
    monitor: Monitor = UNWATCHED,
) -> GroupScenario:
    """Run a scenario in the aggregate of everyone and of each group.

    Each resample draws as many of a group's participants as it has, with replacement, and
    aggregates them; baseline and scenario use the same draw. ``initial`` and ``external``
    override what the aggregates say of those concepts. Without ``resampling`` there are no
    intervals.
    """
    scenario = _in_study_terms(study, scenario, dynamics)
    if scenario.is_empty:
        raise InvalidValueError("The scenario changes nothing. Hold a concept at some level.")
    groups = [None, *study.groups]
    needed = 8 * (resampling.samples if resampling else 1) * len(study.names) * (len(groups) + 1)
    limits.check_memory(needed, "Resampling", "Use fewer resamples.")
    starts = {study.index(name): value for name, value in (initial or {}).items()}
    held = {study.index(name): value for name, value in (external or {}).items()}
    outcomes = []
    for done, group in enumerate(groups):
        part = monitor.stage(done, len(groups), group or EVERYONE)
        merged = aggregate_study(study, aggregation, group, part)
        own = merged.map.with_concepts(
            each.replace(
                initial=starts.get(each.id, each.initial), external=held.get(each.id, each.external)
            )
            for each in merged.map.concepts
        )
        outcomes.append(_outcome(merged, own, scenario, dynamics, resampling, part))
    return GroupScenario(study.names, scenario, tuple(outcomes))


def mirrored(level: float, dynamics: Dynamics) -> float:
    """The level of a concept's opposite: as far from the top as this is from the bottom."""
    low, high = dynamics.value_range
    return low + high - level if np.isfinite(high) else -level


def _in_study_terms(study: Study, scenario: Scenario, dynamics: Dynamics) -> Scenario:
    def name(label: str) -> str:
        return study.names[study.index(label)]

    def sign(label: str) -> int:
        return study.dictionary.meaning(label).sign

    def levels(given: Mapping[str, float]) -> dict[str, float]:
        return {name(a): x if sign(a) > 0 else mirrored(x, dynamics) for a, x in given.items()}

    links = {(name(a), name(b)): w * sign(a) * sign(b) for (a, b), w in scenario.links.items()}
    return Scenario(scenario.name, levels(scenario.hold), levels(scenario.start), links)


def _outcome(
    merged: Aggregate,
    own: CognitiveMap,
    asked: Scenario,
    dynamics: Dynamics,
    resampling: Resampling | None,
    monitor: Monitor,
) -> GroupOutcome:
    has, size, places = set(own.names), len(merged.study.names), list(own.ids)
    scenario = Scenario(
        asked.name,
        {name: level for name, level in asked.hold.items() if name in has},
        {name: level for name, level in asked.start.items() if name in has},
        {ends: weight for ends, weight in asked.links.items() if has.issuperset(ends)},
    )
    named = {*asked.hold, *asked.start, *(end for ends in asked.links for end in ends)}
    remarks = [f"Its aggregate has no {_alternatives(named - has)}."] if named - has else []
    change, low, high = np.full((3, size), np.nan)
    changes, unsettled, result = np.zeros((0, size)), 0.0, None
    people = len(merged.tally.members)
    if not scenario.is_empty:
        result = run_scenario(own, scenario, dynamics, monitor=monitor.part(0, 0))
        change[places] = result.change
        if not result.settled:
            remarks.append(f"No equilibrium. {result.summary}.")
        elif people < 2:
            remarks.append("One participant gives no interval.")
        elif resampling:
            drawn = _resampled(merged, own, scenario, dynamics, resampling, monitor)
            changes = np.full((len(drawn), size), np.nan)
            changes[:, places] = drawn
            settled = drawn[~np.isnan(drawn).any(axis=1)]
            unsettled = 1 - len(settled) / len(drawn)
            if unsettled <= 0.5:
                tail = (1 - resampling.level) / 2
                low[places], high[places] = np.quantile(settled, [tail, 1 - tail], axis=0)
            if unsettled:
                used = "there is no interval" if unsettled > 0.5 else "the interval is of the rest"
                lost = f"{len(drawn) - len(settled):,} of {len(drawn):,}"
                remarks.append(f"{lost} resamples did not settle; {used}.")
    name = merged.group or ("All groups" if EVERYONE in merged.study.groups else EVERYONE)
    return GroupOutcome(name, people, result, change, low, high, changes, unsettled, tuple(remarks))


def _alternatives(names: Iterable[str]) -> str:
    return " or ".join(f"“{name}”" for name in sorted(names))


def _resampled(
    merged: Aggregate,
    own: CognitiveMap,
    scenario: Scenario,
    dynamics: Dynamics,
    resampling: Resampling,
    monitor: Monitor,
) -> Floats:
    """(samples, the group's concepts): the change in each resample."""
    tally, people = merged.tally, len(merged.tally.members)
    # A link too rare for the aggregate may pass in a resample, so all between its concepts count.
    usable = np.isin(tally.sources, own.ids) & np.isin(tally.targets, own.ids)
    ends = tally.sources[usable].tolist(), tally.targets[usable].tolist()
    set_links = {(own.id_of(a), own.id_of(b)): w for (a, b), w in scenario.links.items()}
    keys = dict.fromkeys([*zip(*ends, strict=True), *set_links])
    frame = own.replace(links=tuple(Link(*key, 1.0) for key in keys))
    started = frame.with_initial(scenario.start)
    levels = hold_levels(frame, scenario.hold)[None]
    set_at = [frame.index_of_link[key] for key in set_links]

    random = np.random.default_rng(resampling.seed)
    widest = len(tally.who) + len(keys) if merged.settings.rule == "median" else len(tally.codes)
    chunk = max(1, _CHUNK_VALUES // max(widest, people, len(own.concepts)))
    changes = np.empty((resampling.samples, len(own.concepts)))
    for first in range(0, resampling.samples, chunk):
        share, runs = first / resampling.samples, min(chunk, resampling.samples - first)
        watch = monitor.part(share, share)
        watch.progress(0)
        times = random.multinomial(people, np.full(people, 1 / people), runs).astype(float)
        weights = np.zeros((runs, len(keys)))
        weights[:, : len(ends[0])] = tally.weights(times, merged.settings, watch)[:, usable]
        before = _equilibria(frame, dynamics, weights, np.full_like(levels, np.nan), watch)
        weights[:, set_at] = list(set_links.values())
        changes[first : first + runs] = (
            _equilibria(started, dynamics, weights, levels, watch) - before
        )
    return changes


def _equilibria(
    frame: CognitiveMap, dynamics: Dynamics, weights: Floats, levels: Floats, monitor: Monitor
) -> Floats:
    if dynamics.hold_drivers:
        levels = np.where(np.isnan(levels) & _drivers(frame, weights), frame.initial, levels)
    return simulate_many(
        frame, dynamics, hold=levels, link_weights=weights, monitor=monitor
    ).equilibria


def _drivers(frame: CognitiveMap, weights: Floats) -> Bools:
    """(samples, concepts): which concepts have no cause differs from one resample to the next."""
    drivers = np.ones((len(weights), len(frame.concepts)), dtype=bool)
    samples, links = weights.nonzero()
    drivers[samples, frame.link_arrays.targets[links]] = False
    return drivers
