"""One step of a map, for many runs at once. States here are (concepts, runs)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .activations import ACTIVATIONS
from .cognitive_map import CognitiveMap
from .dynamics import Dynamics

# A dense product does about this many multiplications in the time a sparse one does one.
_DENSE_ADVANTAGE = 14
# Below this many dense multiplications a step, importing SciPy would cost more than it saves.
_SMALL_PRODUCT = 100_000


class Conditions(NamedTuple):
    """What may differ between runs. Each array has a column a run."""

    #: The state that the quasi-nonlinear rule pulls back to.
    origin: Floats
    held: Bools | None
    levels: Floats
    #: (links, runs), where runs have weights of their own.
    weights: Floats | None

    def of_runs(self, runs: Bools) -> "Conditions":
        return Conditions(*(None if part is None else part.compress(runs, 1) for part in self))  # type: ignore[arg-type]


Product = Callable[[Floats, Floats], object]


class Stepper:
    """The rule and activation of ``dynamics``, with slope and sign folded into the weights."""

    def __init__(self, cognitive_map: CognitiveMap, dynamics: Dynamics, runs: int) -> None:
        self._dynamics = dynamics
        self._activation = ACTIVATIONS[dynamics.activation]
        self._gain = self._activation.sign * dynamics.slope
        self._size = len(cognitive_map.concepts)
        self._links = cognitive_map.link_arrays
        self._runs = runs
        self._shared: Product | None = None
        self._summing: Product | None = None

    def advance(self, states: Floats, conditions: Conditions) -> None:
        """Fill ``states[1:]`` from ``states[0]``."""
        dynamics, activate = self._dynamics, self._activation.apply
        product = self._product(conditions.weights)
        rescale = dynamics.rule == "rescale"
        shift = self._gain * dynamics.offset
        held, levels = conditions.held, conditions.levels
        pull = (
            (1 - dynamics.phi) * conditions.origin if dynamics.rule == "quasi_nonlinear" else None
        )
        state = states[0]
        for following in states[1:]:
            product(2 * state - 1 if rescale else state, following)
            if shift:
                following -= shift
            activate(following)
            if pull is not None:
                following *= dynamics.phi
                following += pull
            if held is not None:
                np.copyto(following, levels, where=held)
            state = following

    def _product(self, own_weights: Floats | None) -> Product:
        """A function that writes the scaled sum of each concept's causes."""
        sources, targets, weights = self._links
        memory = self._gain if self._dynamics.has_memory else 0.0
        if own_weights is None:
            if self._shared is None:
                self._shared = self._matrix(targets, sources, self._gain * weights, memory=memory)
            return self._shared
        if self._summing is None:
            gains = np.full(len(targets), self._gain)
            self._summing = self._matrix(targets, np.arange(len(targets)), gains, len(targets))
        summing, sent = self._summing, np.empty(own_weights.shape)

        def product(state: Floats, out: Floats) -> None:
            state.take(sources, axis=0, out=sent, mode="clip")  # "raise" would copy
            np.multiply(sent, own_weights, sent)
            summing(sent, out)
            if memory:
                out += memory * state

        return product

    def _matrix(
        self, rows: Ints, columns: Ints, values: Floats, width: int | None = None, memory: float = 0
    ) -> Product:
        shape = self._size, self._size if width is None else width
        cells = shape[0] * shape[1]
        if cells * self._runs <= _SMALL_PRODUCT or cells <= _DENSE_ADVANTAGE * len(values):
            dense = np.zeros(shape)
            dense[rows, columns] = values
            if memory:
                dense.flat[:: self._size + 1] += memory
            return dense.dot

        from scipy.sparse import csr_array, eye_array

        sparse = csr_array((values, (rows, columns)), shape=shape)
        if memory:
            sparse = csr_array(sparse + memory * eye_array(self._size))
        return lambda state, out: np.copyto(out, np.asarray(sparse @ state))
