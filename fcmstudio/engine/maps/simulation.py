"""Running a map: once with its history, or many times for the end states."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Bools, Floats, finite_array
from ..errors import InvalidValueError
from ..frames import columns_by_name
from ..monitor import UNWATCHED, Monitor
from .cognitive_map import CognitiveMap
from .dynamics import DEFAULT_DYNAMICS, Dynamics
from .elements import checked_number
from .kernel import run_together
from .results import OUTCOMES, Batch, Run
from .stepper import Conditions, Stepper

# Runs are stepped in chunks of about this many values, so that a block stays in the cache.
_CHUNK_VALUES = 12_000
_FEWEST_IN_CHUNK = 32


def held_concepts(cognitive_map: CognitiveMap, dynamics: Dynamics) -> Bools:
    """The concepts that keep their start value in an ordinary run."""
    if not dynamics.hold_drivers:
        return cognitive_map.external
    _, targets, weights = cognitive_map.link_arrays
    held = np.ones(len(cognitive_map.concepts), dtype=bool)
    held[targets[weights != 0]] = False
    return held | cognitive_map.external


def hold_levels(cognitive_map: CognitiveMap, hold: Mapping[str, float]) -> Floats:
    """Levels by name as one row for ``simulate_many``: NaN where a concept is free."""
    levels = np.full(len(cognitive_map.concepts), np.nan)
    for name, level in hold.items():
        levels[cognitive_map.index(name)] = checked_number(level, f"The level of “{name}”")
    return levels


def simulate(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    start: ArrayLike | None = None,
    hold: Mapping[str, float] | None = None,
    monitor: Monitor = UNWATCHED,
) -> Run:
    """Run a map from its start values until it settles, repeats, diverges or runs out of steps.

    ``start`` is another first state, in concept order. ``hold`` keeps concepts at levels.

    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, -0.3], [0.5, 0]])
    >>> simulate(m).summary
    'Settled after 7 steps'
    """
    hold = {} if hold is None else dict(hold.items())
    levels = hold_levels(cognitive_map, hold)[None] if hold else None
    row = cognitive_map.initial
    if start is not None:
        start = columns_by_name(start, cognitive_map.names, "The start")
        row = finite_array(start, "The start", row.shape)
    first, conditions = _prepare(
        held_concepts(cognitive_map, dynamics), dynamics, row[None], levels
    )
    run = _recorded_run(cognitive_map, dynamics, first.T, conditions, monitor)
    if hold:
        return replace(run, held=frozenset(run.map.names[run.map.index(name)] for name in hold))
    return run


def resume(
    run: Run,
    step: int,
    cognitive_map: CognitiveMap | None = None,
    dynamics: Dynamics | None = None,
    *,
    values: Mapping[str, float] | None = None,
    monitor: Monitor = UNWATCHED,
) -> Run:
    """Keep ``run`` up to ``step``, and go on from there with other links, settings or values."""
    cognitive_map, dynamics = cognitive_map or run.map, dynamics or run.dynamics
    if cognitive_map.ids != run.map.ids:
        raise InvalidValueError("A run can go on only in a map with the same concepts.")
    if not 0 <= step <= run.steps:
        raise InvalidValueError(f"The run has steps 0 to {run.steps:,}, so no step {step:,}.")
    past = run.states[: step + 1].copy()
    changed = hold_levels(cognitive_map, {} if values is None else values)
    np.copyto(past[-1], changed, where=~np.isnan(changed))
    held = held_concepts(cognitive_map, dynamics).copy()
    held[[run.map.index(name) for name in run.held]] = True
    _, conditions = _prepare(held, dynamics, past[-1:], None)
    conditions = conditions._replace(origin=past[0][:, None])
    return replace(_recorded_run(cognitive_map, dynamics, past, conditions, monitor), held=run.held)


def simulate_many(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    starts: ArrayLike | None = None,
    *,
    hold: ArrayLike | None = None,
    link_weights: ArrayLike | None = None,
    span: bool = False,
    monitor: Monitor = UNWATCHED,
) -> Batch:
    """Run a map many times. Each argument has a row for each run, or one row for all.

    ``starts`` is (runs, concepts) and defaults to the map's start values. ``hold`` is
    (runs, concepts), with NaN where a concept is free. ``link_weights`` is (runs, links) in the
    order of ``cognitive_map.links``. ``span`` also records the range of runs that keep moving.
    """
    size, links = len(cognitive_map.concepts), len(cognitive_map.links)
    given: list[Floats | None] = [None, None, None]
    given[0] = cognitive_map.initial[None]
    starts = columns_by_name(starts, cognitive_map.names, "Starts")
    hold = columns_by_name(hold, cognitive_map.names, "Held levels")
    if starts is not None:
        given[0] = finite_array(starts, "Starts", (None, size))
    if hold is not None:
        given[1] = finite_array(hold, "Held levels", (None, size), gaps=True)
    if link_weights is not None:
        given[2] = finite_array(link_weights, "Link weights", (None, links))
    counts = {len(rows) for rows in given if rows is not None} - {1}
    if len(counts) > 1:
        raise InvalidValueError("Starts, held levels and link weights need one row for each run.")
    runs = counts.pop() if counts else 1
    limits.check_memory(8 * runs * size * (3 if span else 1), "This batch", "Use fewer runs.")

    out = _empty_batch(runs, size, span)
    width = size if link_weights is None else max(size, links // 3)
    chunk = max(_FEWEST_IN_CHUNK, _CHUNK_VALUES // max(width, 1))
    stepper = Stepper(cognitive_map, dynamics, min(runs, chunk))
    always_held = held_concepts(cognitive_map, dynamics)
    for part in monitor.chunks(runs, chunk):
        rows = [
            None if each is None else np.broadcast_to(each, (runs, each.shape[1]))[part]
            for each in given
        ]
        assert rows[0] is not None
        start, conditions = _prepare(always_held, dynamics, rows[0], rows[1], rows[2])
        run_together(
            stepper, dynamics, start, conditions, _rows(out, part), lambda *_: monitor.check()
        )
    return out


def _prepare(
    always_held: Bools,
    dynamics: Dynamics,
    starts: Floats,
    hold: Floats | None,
    link_weights: Floats | None = None,
) -> tuple[Floats, Conditions]:
    """Turn rows into the kernel's columns, and work out what is held where."""
    start = levels = np.ascontiguousarray(starts.T)
    held = always_held[:, None].repeat(len(starts), 1) if always_held.any() else None
    if hold is not None:
        asked = np.ascontiguousarray(~np.isnan(hold.T))
        held = asked if held is None else held | asked
        levels = np.ascontiguousarray(np.where(asked, hold.T, start))
        if not dynamics.delay_hold:
            start = levels
    weights = None if link_weights is None else np.ascontiguousarray(link_weights.T)
    return start, Conditions(start, held, levels, weights)


def _recorded_run(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics,
    past: Floats,
    conditions: Conditions,
    monitor: Monitor,
) -> Run:
    size = past.shape[1]
    limits.check_memory(16 * size * dynamics.max_steps, "This run's history", "Use fewer steps.")
    history = [past]

    def record(step: int, states: Floats) -> None:
        history.append(states[:, :, 0])
        monitor.progress(step / dynamics.max_steps)

    out = _empty_batch(1, size, span=False)
    run_together(
        Stepper(cognitive_map, dynamics, 1), dynamics, past[-1][:, None], conditions, out, record
    )
    states = np.concatenate(history)[: len(past) + out.steps[0]]
    return Run(cognitive_map, dynamics, states, OUTCOMES[out.codes[0]], int(out.periods[0]) or None)


def _empty_batch(runs: int, size: int, span: bool) -> Batch:
    return Batch(
        np.empty((runs, size)),
        np.empty(runs, dtype=np.int8),
        np.empty(runs, dtype=np.intp),
        np.zeros(runs, dtype=np.intp),
        (np.empty((runs, size)), np.empty((runs, size))) if span else None,
    )


def _rows(batch: Batch, part: slice) -> Batch:
    span = batch.span and (batch.span[0][part], batch.span[1][part])
    return Batch(
        batch.finals[part], batch.codes[part], batch.steps[part], batch.periods[part], span
    )
