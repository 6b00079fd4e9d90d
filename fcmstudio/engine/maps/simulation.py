"""Running a map: once with its history, or many times for the end states."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Floats, finite_array
from ..errors import InvalidValueError
from ..frames import columns_by_name
from ..monitor import UNWATCHED, Monitor
from ..threads import for_each_chunk, one_blas_thread
from .cognitive_map import CognitiveMap
from .dynamics import DEFAULT_DYNAMICS, Dynamics
from .experiment import Experiment, Schedule, held_concepts, hold_levels, intervention_rows
from .kernel import run_together
from .results import OUTCOMES, Batch, Run
from .stepper import Stepper

__all__ = [
    "held_concepts",
    "hold_levels",
    "intervention_rows",
    "resume",
    "simulate",
    "simulate_many",
]


def simulate(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    start: ArrayLike | None = None,
    hold: Mapping[str, float] | None = None,
    push: Mapping[str, float] | None = None,
    off: Iterable[str] = (),
    schedule: Schedule | None = None,
    origin: ArrayLike | None = None,
    past: ArrayLike | None = None,
    monitor: Monitor = UNWATCHED,
) -> Run:
    """Run a map from its start values until it settles, repeats, diverges or runs out of steps.

    Under Kosko's rule ``a_j(t+1) = f(slope_j * sum_i sum_d W_d[i, j] * a_i(t - d) + bias_j)``.

    Parameters
    ----------
    cognitive_map
        All values here are its levels, not real units.
    dynamics
        The rule, the activation and the stopping test.
    start
        Another first state, in concept order.
    hold
        Concepts to keep at these levels (to clamp).
    push
        Constants to add to these concepts' sums of causes.
    off
        Concepts whose links are cut.
    schedule
        For each concept, the level to hold it at from each given step on; None releases it.
        The run does not end before the last of these steps.
    origin
        The state that the quasi-nonlinear rule pulls back to; by default the first.
    past
        (steps, concepts): the states before the first, oldest first, which delayed links read.
        By default the map has always been at its start.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    Run
        Every state, and how the run ended.

    References
    ----------
    Kosko (1986), International Journal of Man-Machine Studies 24, 65-75.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, -0.3], [0.5, 0]])
    >>> simulate(m).summary
    'Settled after 7 steps'
    """

    def row(state: ArrayLike | None, what: str) -> Floats | None:
        if state is None:
            return None
        names = cognitive_map.names
        return finite_array(columns_by_name(state, names, what), what, (len(names),))[None]

    experiment = Experiment.of(
        cognitive_map,
        dynamics,
        row(start, "The start"),
        origin=row(origin, "The origin"),
        past=past,
        **intervention_rows(cognitive_map, hold, push, off, schedule),
    )
    return _recorded_run(experiment, None, monitor)


def resume(
    run: Run,
    step: int,
    cognitive_map: CognitiveMap | None = None,
    dynamics: Dynamics | None = None,
    *,
    values: Mapping[str, float] | None = None,
    monitor: Monitor = UNWATCHED,
) -> Run:
    """Keep a run up to a step, and go on from there with other links, settings or values.

    Parameters
    ----------
    run
        What it held, pushed, switched off and scheduled still applies.
    step
        The last step to keep.
    cognitive_map, dynamics
        By default those of ``run``. The map must have the same concepts.
    values
        New levels for some concepts at ``step``.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    Run
        The kept states followed by the new ones.
    """
    cognitive_map, dynamics = cognitive_map or run.map, dynamics or run.dynamics
    if cognitive_map.ids != run.map.ids:
        raise InvalidValueError("A run can go on only in a map with the same concepts.")
    if not 0 <= step <= run.steps:
        raise InvalidValueError(f"The run has steps 0 to {run.steps:,}, so no step {step:,}.")
    kept, before = run.states[: step + 1].copy(), run.experiment
    changed = hold_levels(cognitive_map, {} if values is None else values)
    np.copyto(kept[-1], changed, where=~np.isnan(changed))
    holds = dict(before.holds)
    if (hold := before.hold_at(step)) is not None:
        holds[step] = np.where(np.isnan(hold + changed), hold, changed)
    whole = before._replace(map=cognitive_map, dynamics=dynamics, holds=dict(sorted(holds.items())))
    earlier = before.starts if before.past is None else before.past[0]
    rest = whole._replace(
        starts=kept[-1:],
        holds={0: whole.hold_at(step)}
        | {first - step: rows for first, rows in whole.holds.items() if first > step},
        origin=kept[:1] if before.origin is None else before.origin,
        past=np.concatenate([earlier, kept[:-1]])[None],
    )
    return _recorded_run(rest, (whole, kept), monitor)


def simulate_many(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    starts: ArrayLike | None = None,
    *,
    hold: ArrayLike | None = None,
    push: ArrayLike | None = None,
    off: ArrayLike | None = None,
    schedule: Mapping[int, ArrayLike] | None = None,
    origin: ArrayLike | None = None,
    past: ArrayLike | None = None,
    link_weights: ArrayLike | None = None,
    span: bool = False,
    monitor: Monitor = UNWATCHED,
) -> Batch:
    """Run a map many times, on several cores. Each array has a row for each run, or one for all.

    Parameters
    ----------
    cognitive_map
        All values here are its levels, not real units.
    dynamics
        The rule, the activation and the stopping test.
    starts
        (runs, concepts); by default the map's start values.
    hold
        (runs, concepts): the levels to keep, and NaN where a concept is free.
    push
        (runs, concepts): constants added to the sums of causes.
    off
        (runs, concepts): True where a concept's links are cut.
    schedule
        For some steps, the array that takes the place of ``hold`` from that step on.
    origin
        (runs, concepts): what the quasi-nonlinear rule pulls back to; by default the first state.
    past
        (steps, concepts) or (runs, steps, concepts): the states before the start, oldest first.
    link_weights
        (runs, links), in the order of ``cognitive_map.links``.
    span
        Whether to record the range of runs that keep moving.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    Batch
        Each run's last state and outcome, the same on any number of cores.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, -0.3], [0.5, 0]])
    >>> simulate_many(m, starts=[[0, 0], [1, 1]]).equilibria.round(3).tolist()
    [[0.557, 0.458], [0.557, 0.458]]
    """
    experiment = Experiment.of(
        cognitive_map,
        dynamics,
        starts,
        hold=hold,
        push=push,
        off=off,
        schedule=schedule,
        origin=origin,
        past=past,
        link_weights=link_weights,
    )
    runs, chunk = experiment.runs, experiment.chunk
    values = runs * len(cognitive_map.concepts) * (3 if span else 1)
    limits.check_memory(8 * values, "This batch", "Use fewer runs.")
    out = Batch.empty(experiment, span)
    stepper = Stepper(cognitive_map, dynamics, min(runs, chunk))

    def run(part: slice) -> None:
        first, phases = experiment.columns(part)
        run_together(stepper, dynamics, first, phases, out.rows(part), lambda *_: monitor.check())

    with nullcontext() if stepper.is_small else one_blas_thread():
        for_each_chunk(run, runs, chunk, monitor)
    return out


def _recorded_run(
    experiment: Experiment, continued: tuple[Experiment, Floats] | None, monitor: Monitor
) -> Run:
    """``continued`` is the whole of a resumed run, with its states so far."""
    cognitive_map, dynamics = experiment.map, experiment.dynamics
    size = len(cognitive_map.concepts)
    limits.check_memory(16 * size * dynamics.max_steps, "This run's history", "Use fewer steps.")
    first, phases = experiment.columns(slice(1))
    whole, kept = continued or (experiment, first[-1].T)
    history = [kept]

    def record(step: int, states: Floats) -> None:
        history.append(states[:, :, 0].copy())
        monitor.progress(step / dynamics.max_steps)

    out, stepper = Batch.empty(experiment, span=False), Stepper(cognitive_map, dynamics, 1)
    with nullcontext() if stepper.is_small else one_blas_thread():
        run_together(stepper, dynamics, first, phases, out, record)
    states = np.concatenate(history)[: len(kept) + out.steps[0]]
    outcome, period = OUTCOMES[out.codes[0]], int(out.periods[0]) or None
    return Run(whole, states, outcome, period, len(kept) - 1 + experiment.judged_from)
