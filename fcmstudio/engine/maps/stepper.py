"""One step of a map, for many runs at once. States here are (concepts, runs).

A step reads a window of ``depth`` states, oldest first and stacked into one array. Without delays
that is just the last state.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..arrays import Bools, Floats, Ints
from . import fast_sigmoid
from .activations import ACTIVATIONS
from .cognitive_map import CognitiveMap
from .dynamics import Dynamics

# A dense product does about this many multiplications in the time a sparse one does one.
_DENSE_ADVANTAGE = 6
# Below this many dense multiplications a step, importing SciPy would cost more than it saves.
_SMALL_PRODUCT = 100_000
#: With fewer values a step, the table's extra calls cost more than it saves.
_WORTH_A_TABLE = 10_000


class Conditions(NamedTuple):
    """What may differ between runs. Each array has a column a run."""

    #: The state that the quasi-nonlinear rule pulls back to.
    origin: Floats
    held: Bools | None
    levels: Floats
    #: (links, runs), where runs have weights of their own.
    weights: Floats | None
    push: Floats | None = None
    #: The concepts whose links are cut.
    off: Bools | None = None

    def of_runs(self, runs: Bools) -> "Conditions":
        return Conditions(*(None if part is None else part.compress(runs, 1) for part in self))  # type: ignore[arg-type]


#: Takes a window and room for the result, which it returns there or in a new array.
Product = Callable[[Floats, Floats], Floats]


class Stepper:
    """The rule and activation of ``dynamics``, with slopes and sign folded into the weights."""

    def __init__(self, cognitive_map: CognitiveMap, dynamics: Dynamics, runs: int) -> None:
        self._dynamics = dynamics
        self._activation = activation = ACTIVATIONS[dynamics.activation]
        self._size = size = len(cognitive_map.concepts)
        self._runs = runs
        self.depth = cognitive_map.longest_delay + 1
        self.is_small = size * size * self.depth * runs <= _SMALL_PRODUCT
        large = size * runs >= _WORTH_A_TABLE
        self._tabulated = large and dynamics.activation == "sigmoid" and fast_sigmoid.is_quicker()
        self._gains = activation.sign * cognitive_map.slopes(dynamics.slope)[:, None]
        self._constant = None
        if dynamics.offset or cognitive_map.has_biases:
            biases = activation.sign * cognitive_map.biases[:, None]
            self._constant = biases - self._gains * dynamics.offset
        self._whole_weights = cognitive_map.link_arrays.weights
        self._columns, self._rows, self._weights = cognitive_map.link_arrays
        if self.depth > 1:
            self._parts = parts = cognitive_map.delayed_parts
            self._columns = self._columns[parts.links] + (self.depth - 1 - parts.delays) * size
            self._rows, self._weights = self._rows[parts.links], parts.weights
        self._shared: Product | None = None
        self._summing: Product | None = None

    def windows(self, states: Floats) -> Floats:
        """A view of every ``depth`` successive states, each stacked: (steps, window, runs)."""
        if self.depth == 1:
            return states
        states = np.ascontiguousarray(states)
        steps, size, runs = states.shape
        strides = size * runs * states.itemsize, runs * states.itemsize, states.itemsize
        return as_strided(states, (steps - self.depth + 1, self.depth * size, runs), strides)

    def advance(self, states: Floats, conditions: Conditions) -> None:
        """Fill ``states[depth:]`` from the states before. The array must be contiguous."""
        dynamics, activate = self._dynamics, self._activation.write
        if self._tabulated:
            activate = fast_sigmoid.tabulated_sigmoid(states.shape[1:])
        product, constant = self.product(conditions), self._constant_of(conditions)
        rescale = dynamics.rule == "rescale"
        held, levels = conditions.held, conditions.levels
        pull = (
            (1 - dynamics.phi) * conditions.origin if dynamics.rule == "quasi_nonlinear" else None
        )
        for following, window in zip(states[self.depth :], self.windows(states), strict=False):
            z = product(2 * window - 1 if rescale else window, following)
            if constant is not None:
                z += constant
            activate(z, following)
            del z  # so the next product gets this memory, which is in the cache
            if pull is not None:
                following *= dynamics.phi
                following += pull
            if held is not None:
                np.copyto(following, levels, where=held)

    def gradients(self, states: Floats, conditions: Conditions) -> Floats:
        """At resting states, what a step passes on of a small change in ``product``."""
        dynamics = self._dynamics
        window = np.tile(dynamics.sent(states), (self.depth, 1))
        z = self.product(conditions)(window, np.empty(states.shape))
        if (constant := self._constant_of(conditions)) is not None:
            z += constant
        gradients = self._activation.gradient(z) * dynamics.response
        return gradients if conditions.held is None else np.where(conditions.held, 0.0, gradients)

    def _constant_of(self, conditions: Conditions) -> Floats | None:
        if conditions.push is None:
            return self._constant
        pushed = self._gains * conditions.push
        return pushed if self._constant is None else pushed + self._constant

    def product(self, conditions: Conditions) -> Product:
        """A function that gives the scaled sum of each concept's causes, given a window."""
        if conditions.weights is not None:
            product = self._own_product(conditions.weights)
        else:
            if self._shared is None:
                values = self._gains[self._rows, 0] * self._weights
                width, memory = self.depth * self._size, self._dynamics.has_memory
                self._shared = self._matrix(self._columns, values, width, memory)
            product = self._shared
        if (off := conditions.off) is None:
            return product
        sends, memory_gains = (
            np.tile(~off, (self.depth, 1)),
            self._gains * self._dynamics.has_memory,
        )

        def without_cut_links(window: Floats, out: Floats) -> Floats:
            out = product(window * sends, out)
            np.copyto(out, memory_gains * window[-self._size :], where=off)
            return out

        return without_cut_links

    def _own_product(self, weights: Floats) -> Product:
        if self.depth > 1:
            links, _, parts, shares = self._parts
            own, whole = weights[links], self._whole_weights[links, None]
            weights = parts[:, None] + shares[:, None] * (own - whole)
            weights[(own == 0) & (whole != 0)] = 0
        if self._summing is None:
            count = len(self._rows)
            self._summing = self._matrix(np.arange(count), self._gains[self._rows, 0], count)
        summing, sent, memory = self._summing, np.empty(weights.shape), self._dynamics.has_memory

        def product(window: Floats, out: Floats) -> Floats:
            window.take(self._columns, axis=0, out=sent, mode="clip")  # "raise" would copy
            np.multiply(sent, weights, sent)
            out = summing(sent, out)
            if memory:
                out += self._gains * window[-self._size :]
            return out

        return product

    def _matrix(self, columns: Ints, values: Floats, width: int, memory: bool = False) -> Product:
        size, cells = self._size, self._size * width
        if cells * self._runs <= _SMALL_PRODUCT or cells <= _DENSE_ADVANTAGE * len(values):
            dense = np.zeros((size, width))
            dense[self._rows, columns] = values
            if memory:
                dense.flat[width - size :: width + 1] += self._gains[:, 0]
            return dense.dot

        from scipy.sparse import csc_array, diags_array

        sparse = csc_array((values, (self._rows, columns)), shape=(size, width))
        if memory:
            own = diags_array(self._gains[:, 0], offsets=width - size, shape=(size, width))
            sparse = csc_array(sparse + own)
        return lambda window, _: np.asarray(sparse @ window)
