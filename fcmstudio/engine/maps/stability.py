"""Whether an equilibrium is stable: the Jacobian of one step has a spectral radius below 1.

Eigenvalues cost the cube of the map's size, so they are the last resort. A bound clears most maps
at once, and following one small disturbance decides nearly all other runs.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..monitor import UNWATCHED, Monitor
from ..threads import for_each_chunk
from .activations import ACTIVATIONS
from .cognitive_map import CognitiveMap
from .dynamics import Dynamics
from .experiment import Experiment
from .stepper import Conditions, Stepper

_BOUND_STEPS = 40
_BLOCK = 8
_MOST_STEPS = 4096
_FIRST_VERDICT = 64
#: A random disturbance that shrinks or grows by e to this power has shown which it does.
_DECISIVE = 20.0
_LARGEST_EXACT = 300
_ROUNDING = 1e-9


def stable_runs(
    experiment: Experiment, finals: Floats, settled: Bools, monitor: Monitor = UNWATCHED
) -> Bools:
    """Which runs settled where a small disturbance would die out."""
    stable = settled.copy()
    # The states of a step function have no close neighbours to be pushed to.
    discrete = math.isinf(ACTIVATIONS[experiment.dynamics.activation].steepness)
    if discrete or not settled.any() or _always_shrinks(experiment):
        return stable
    runs, chunk = np.flatnonzero(settled), experiment.chunk
    stepper = Stepper(experiment.map, experiment.dynamics, min(len(runs), chunk))

    def judge(part: slice) -> None:
        conditions = experiment.columns(runs[part])[1][max(experiment.holds)]
        states = np.ascontiguousarray(finals[runs[part]].T)
        stable[runs[part]] = _dies_out(stepper, experiment.dynamics, states, conditions, monitor)

    for_each_chunk(judge, len(runs), chunk, monitor)
    return stable


def _always_shrinks(experiment: Experiment) -> bool:
    """Whether disturbances fade even at the steepest slope, with no links cancelling."""
    cognitive_map, dynamics = experiment.map, experiment.dynamics
    sources, targets, weights = cognitive_map.link_arrays
    sizes = cognitive_map.link_sizes
    if (own := experiment.link_weights) is not None:
        low, high = own.min(axis=0), own.max(axis=0)
        if cognitive_map.longest_delay:
            sizes = sizes + np.maximum(high - weights, weights - low)
        else:
            sizes = np.maximum(high, -low)
    gains = dynamics.steepest(cognitive_map.slopes(dynamics.slope)) * ~cognitive_map.external
    reach = np.ones(len(gains))
    for _ in range(_BOUND_STEPS):
        passed = np.bincount(targets, sizes * reach[sources], len(gains))
        reach = gains * (passed + dynamics.has_memory * reach)
        if not 1 - _ROUNDING <= (largest := reach.max(initial=0)) < 1e6:
            return bool(largest < 1)
    return False


@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def _dies_out(
    stepper: Stepper, dynamics: Dynamics, states: Floats, conditions: Conditions, monitor: Monitor
) -> Bools:
    (size, count), depth = states.shape, stepper.depth
    gradients = stepper.gradients(states, conditions)
    stable, runs = np.zeros(count, dtype=bool), np.arange(count)
    disturbance = np.random.default_rng(0).normal(size=(depth, size, 1)).repeat(count, 2)
    growth, halfway, verdict_at = np.zeros(count), np.zeros(count), _FIRST_VERDICT
    exact = depth * size <= _LARGEST_EXACT
    for step in range(_BLOCK, _MOST_STEPS + 1, _BLOCK):
        monitor.check()
        block, product = np.empty((depth + _BLOCK, size, len(runs))), stepper.product(conditions)
        block[:depth] = disturbance
        for following, window in zip(block[depth:], stepper.windows(block), strict=False):
            np.multiply(product(window, following), gradients, following)
        lengths = np.sqrt(np.einsum("dcr,dcr->r", block[-depth:], block[-depth:]))
        disturbance, growth = block[-depth:] / lengths, growth + np.log(lengths)
        stable[runs] = ended = growth < -_DECISIVE
        if step == verdict_at:
            # A chain of strong links magnifies a disturbance too, but only for a while.
            if step > min(depth * size, _MOST_STEPS // 2):
                ended = ended | ~(growth - halfway < _DECISIVE)
            if step < _MOST_STEPS:
                halfway, verdict_at = growth, 2 * step
        if ended.all():
            return stable
        if ended.any():
            going = ~ended
            runs, growth, halfway = runs[going], growth[going], halfway[going]
            gradients, disturbance = gradients[:, going], disturbance[:, :, going]
            conditions = conditions.of_runs(going)
        if exact and step >= _FIRST_VERDICT and len(runs) * depth * size <= step:
            break
    if exact:
        radii = [_radius(stepper, gradients, conditions, run) for run in range(len(runs))]
    else:
        radii = np.exp((growth - halfway) / (_MOST_STEPS // 2)).tolist()
    # At a radius of exactly 1, only the bend of a saturating activation brings a run back.
    saturates = dynamics.activation in ("sigmoid", "tanh")
    stable[runs] = np.less(radii, 1 + (_ROUNDING if saturates else -_ROUNDING))
    return stable


def _jacobian(stepper: Stepper, gradients: Floats, conditions: Conditions, run: int) -> Floats:
    """(concepts, window): how each next value answers to each value that the step reads."""
    width = stepper.depth * len(gradients)
    copies: Ints = np.full(width, run)
    same = Conditions(*(None if part is None else part.take(copies, 1) for part in conditions))  # type: ignore[arg-type]
    matrix = stepper.product(same)(np.eye(width), np.empty((len(gradients), width)))
    return gradients[:, [run]] * matrix


def _radius(stepper: Stepper, gradients: Floats, conditions: Conditions, run: int) -> float:
    newest = _jacobian(stepper, gradients, conditions, run)
    size, width = newest.shape
    companion = np.vstack([np.eye(width - size, width, size), newest])
    return float(np.abs(np.linalg.eigvals(companion)).max())


def sum_gains(cognitive_map: CognitiveMap, dynamics: Dynamics, state: ArrayLike) -> Floats:
    """At a resting state, each concept's change for a small change in the sum of its causes."""
    start, phases = Experiment.of(cognitive_map, dynamics, np.asarray(state)[None]).columns(
        slice(1)
    )
    with np.errstate(over="ignore"):
        gradients = Stepper(cognitive_map, dynamics, 1).gradients(start[-1], phases[0])[:, 0]
    signed = ACTIVATIONS[dynamics.activation].sign * cognitive_map.slopes(dynamics.slope)
    return gradients * signed / (2 if dynamics.rule == "rescale" else 1)


def cause_gains(cognitive_map: CognitiveMap, dynamics: Dynamics, state: ArrayLike) -> Floats:
    """At a resting state, each concept's lasting change for a small one in a cause of weight 1."""
    gains = sum_gains(cognitive_map, dynamics, state) * (2 if dynamics.rule == "rescale" else 1)
    # A concept that remembers its level amplifies what it receives.
    return gains / np.maximum(1 - gains, 1e-9) if dynamics.has_memory else gains
