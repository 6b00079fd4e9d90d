"""What is asked of some runs: where they start, and what is done to them on the way."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import check_kind
from ..arrays import Bools, Floats, Ints, finite_array, float_array
from ..errors import InvalidValueError
from ..frames import columns_by_name
from ..names import several
from .cognitive_map import CognitiveMap
from .dynamics import Dynamics
from .elements import checked_number
from .stepper import Conditions

#: For each concept, the level that it is held at from each given step on; None releases it.
Schedule = Mapping[str, Mapping[int, float | None]]

# Runs are stepped in chunks of about this many values. With fewer, threads keep waiting for
# each other to hand over the interpreter, which costs more than leaving the cache does.
_CHUNK_VALUES = 150_000
_WORTH_TWO_THREADS = 60_000
_FEWEST_IN_CHUNK = 64


def held_concepts(cognitive_map: CognitiveMap, dynamics: Dynamics) -> Bools:
    """The concepts that keep their start value in an ordinary run."""
    if not dynamics.hold_drivers:
        return cognitive_map.external
    held = np.ones(len(cognitive_map.concepts), dtype=bool)
    held[cognitive_map.link_arrays.targets[cognitive_map.live_links]] = False
    return held | cognitive_map.external


def hold_levels(cognitive_map: CognitiveMap, hold: Mapping[str, float]) -> Floats:
    """Levels by name as one row for ``simulate_many``: NaN where a concept is free."""
    levels = np.full(len(cognitive_map.concepts), np.nan)
    for name, level in hold.items():
        levels[cognitive_map.index(name)] = checked_number(level, f"The level of “{name}”")
    return levels


def _in_order(steps: Iterable[int]) -> list[int]:
    for step in (steps := set(steps)):
        if not isinstance(step, int | np.integer) or step < 0:
            raise InvalidValueError(
                f"A schedule's steps are whole numbers from 0 up, not {step!r}.", "schedule"
            )
    return sorted(map(int, steps))


def intervention_rows(
    cognitive_map: CognitiveMap,
    hold: Mapping[str, float] | None = None,
    push: Mapping[str, float] | None = None,
    off: Iterable[str] = (),
    schedule: Schedule | None = None,
) -> dict[str, Any]:
    """Interventions by name as keywords of ``simulate_many``. Empty ones are left out."""
    rows: dict[str, Any] = {}
    if hold is not None and len(hold):
        rows["hold"] = hold_levels(cognitive_map, hold)[None]
    if push is not None and len(push):
        rows["push"] = np.nan_to_num(hold_levels(cognitive_map, push))[None]
    if off is not None and (cut := [cognitive_map.index(name) for name in several(off)]):
        rows["off"] = np.isin(np.arange(len(cognitive_map.concepts)), cut)[None]
    if schedule:
        for name, changes in schedule.items():
            check_kind(changes, Mapping, f"The schedule of {name}")
        levels, rows["schedule"] = rows.get("hold", hold_levels(cognitive_map, {})[None]), {}
        for step in _in_order(step for changes in schedule.values() for step in changes):
            rows["schedule"][step] = levels = levels.copy()
            for name, changes in schedule.items():
                if step in changes:
                    level = changes[step]
                    levels[0, cognitive_map.index(name)] = (
                        np.nan if level is None else checked_number(level, f"The level of “{name}”")
                    )
    return rows


class Experiment(NamedTuple):
    """Checked arguments of ``simulate_many``. Each array has a row a run, or one row for all."""

    map: CognitiveMap
    dynamics: Dynamics
    runs: int
    starts: Floats
    #: The levels held from each step on, in order and from step 0.
    holds: dict[int, Floats | None]
    push: Floats | None
    off: Floats | None
    origin: Floats | None
    #: (runs, steps, concepts)
    past: Floats | None
    link_weights: Floats | None

    @classmethod
    def of(
        cls,
        cognitive_map: CognitiveMap,
        dynamics: Dynamics,
        starts: ArrayLike | None = None,
        *,
        hold: ArrayLike | None = None,
        push: ArrayLike | None = None,
        off: ArrayLike | None = None,
        schedule: Mapping[int, ArrayLike] | None = None,
        origin: ArrayLike | None = None,
        past: ArrayLike | None = None,
        link_weights: ArrayLike | None = None,
    ) -> "Experiment":
        names, counts = cognitive_map.names, set()

        def rows(given: Any, what: str, *shape: int | None, gaps: bool = False) -> Floats | None:
            if given is None:
                return None
            if not shape:
                given, shape = columns_by_name(given, names, what), (len(names),)
            array = finite_array(given, what, (None, *shape), gaps)
            counts.add(len(array))
            return array

        holds = {0: rows(hold, "Held levels", gaps=True)}
        for step in _in_order(schedule := schedule or {}):
            if step > dynamics.max_steps:
                raise InvalidValueError(
                    f"The schedule has step {step:,}, past the run's most steps "
                    f"({dynamics.max_steps:,}).",
                    "schedule",
                )
            holds[step] = rows(schedule[step], "Scheduled levels", gaps=True)
        if past is not None and float_array(past, "The past").ndim == 2:
            past = np.asarray(columns_by_name(past, names, "The past"))[None]
        first = rows(starts, "Starts")
        others = (
            rows(push, "Pushes"),
            rows(off, "Concepts switched off"),
            rows(origin, "Origins"),
            rows(past, "The past", None, len(names)),
            rows(link_weights, "Link weights", len(cognitive_map.links)),
        )
        counts.discard(1)
        if len(counts) > 1:
            raise InvalidValueError(
                "Starts, held levels, pushes and link weights need one row for each run."
            )
        first = cognitive_map.initial[None] if first is None else first
        return cls(cognitive_map, dynamics, counts.pop() if counts else 1, first, holds, *others)

    @property
    def chunk(self) -> int:
        """How many runs to step together."""
        width = len(self.map.concepts)
        if self.link_weights is not None:
            width = max(width, len(self.map.links) // 3)
        runs = max(_FEWEST_IN_CHUNK, _CHUNK_VALUES // max(width, 1))
        if self.runs * width > _WORTH_TWO_THREADS:
            runs = min(runs, max(_FEWEST_IN_CHUNK, (self.runs + 1) // 2))
        return runs // (1 + self.map.longest_delay // 16)

    @property
    def judged_from(self) -> int:
        """The last step that comes before the schedule's last change."""
        return max(max(self.holds) - 1, 0)

    def hold_at(self, step: int) -> Floats | None:
        return self.holds[max(first for first in self.holds if first <= step)]

    def columns(self, runs: slice | Ints) -> tuple[Floats, dict[int, Conditions]]:
        """For these runs, the kernel's first states, and the conditions from each step on."""
        count = len(range(self.runs)[runs]) if isinstance(runs, slice) else len(runs)

        def turned(rows: Floats) -> Floats:
            picked = rows[runs] if len(rows) > 1 else rows
            columns = np.empty((*rows.shape[1:], count))
            columns[...] = picked.T if rows.ndim == 2 else picked.transpose(1, 2, 0)
            return columns

        start = first = turned(self.starts)
        weights, push, off, origin = (
            None if rows is None else turned(rows)
            for rows in (self.link_weights, self.push, self.off, self.origin)
        )
        always = held_concepts(self.map, self.dynamics)[:, None]
        kept = always.repeat(count, 1) if always.any() else None
        if off is not None and self.dynamics.hold_drivers:
            sources, targets = (ends[self.map.live_links] for ends in self.map.link_arrays[:2])
            caused = np.zeros(off.shape, dtype=bool)
            np.logical_or.at(caused, targets, off[sources] + off[targets] == 0)
            kept = always | ~caused
        if kept is not None and push is not None:
            kept &= (push == 0) | self.map.external[:, None]  # a push is a cause

        phases = {}
        for step, rows in self.holds.items():
            held, levels = kept, start
            if rows is not None:
                asked = ~np.isnan(levels := turned(rows))
                held = asked if kept is None else kept | asked
                levels = np.where(asked, levels, start)
            if step == 0 and not self.dynamics.delay_hold:
                first = levels
            phases[step] = Conditions(
                first if origin is None else origin,
                held,
                levels,
                weights,
                push,
                None if off is None else off != 0,
            )
        if not (delay := self.map.longest_delay):
            return first[None], phases
        earlier = start[None]
        if self.past is not None and self.past.shape[1]:
            earlier = turned(self.past[:, -delay:])
        padding = earlier[:1].repeat(delay - len(earlier), 0)
        return np.concatenate([padding, earlier, first[None]]), phases
