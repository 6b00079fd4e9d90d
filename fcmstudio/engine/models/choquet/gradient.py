"""Gradient descent on measures that stay monotone by construction, all outputs at once."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from ...arrays import Floats
from .families import Family, TwoAdditive
from .measures import covering_pairs

_GROWTH, _SHRINKAGE = 1.05, 0.5
_GREATEST_RATE = 1e6
# Subsets that differ by one input act much alike, which makes plain descent crawl.
_MOMENTUM = 0.9


class _Learner(Protocol):
    least_rate: float

    def coefficients(self) -> Floats:
        """(outputs, coefficients), after bringing the parameters back within their bounds."""

    def step(self, gradient: Floats) -> None: ...


class _Neuron:
    """``g(S) = min(1, max(g(S less one input)) + v_S)``, with each v from 0 to what fits under 1.

    A v that may grow past that loses its gradient, and leaves its subset stuck at 1.
    """

    # At a kink the loss may rise at any rate, so shrinking must end somewhere.
    least_rate = 0.05

    def __init__(self, n_inputs: int, outputs: int) -> None:
        smaller, larger = covering_pairs(n_inputs)
        order = np.argsort(larger, kind="stable")
        smaller, larger = smaller[order], larger[order]
        self._table = np.zeros((outputs, 1 << n_inputs))
        self._table[:, -1] = 1
        starts = np.arange(outputs)[:, None] << n_inputs
        self._levels = []
        for size in range(1, n_inputs):
            level = np.bitwise_count(larger) == size
            subsets = (starts + larger[level][::size]).ravel()
            below = (starts + smaller[level]).reshape(-1, size)
            rises = np.full(len(subsets), 1 / n_inputs)
            self._levels.append((subsets, below, np.arange(0, below.size, size), rises))
        self._leans_on = [below[:, 0] for _, below, _, _ in self._levels]

    def coefficients(self) -> Floats:
        table = self._table.ravel()
        for level, (subsets, below, firsts, rises) in enumerate(self._levels):
            if level:
                self._leans_on[level] = below.take(table[below].argmax(axis=1) + firsts)
            floor = table[self._leans_on[level]]
            table[subsets] = values = np.minimum(floor + np.maximum(rises, 0), 1)
            np.subtract(values, floor, rises)
        return self._table[:, 1:].copy()

    def step(self, gradient: Floats) -> None:
        padded = np.zeros(self._table.shape)
        padded[:, 1:] = gradient
        table, flowing = self._table.ravel(), padded.ravel()
        for level in reversed(range(len(self._levels))):
            subsets, _, _, rises = self._levels[level]
            own = flowing[subsets]
            rises -= own
            if level:
                # A subset held at 1 cannot rise, so it must not push up those below it.
                own[(table[subsets] >= 1) & (own < 0)] = 0
                flowing += np.bincount(self._leans_on[level], own, len(flowing))


class _Mixture:
    """A 2-additive integral is a weighted mean of the inputs and each pair's least and greatest."""

    least_rate = 0.0

    def __init__(self, family: TwoAdditive, outputs: int) -> None:
        self._halves = family.halves
        self._inputs, self._pairs = family.halves.shape
        self._weights = np.zeros((outputs, self._inputs + 2 * self._pairs))
        self._weights[:, : self._inputs] = 1 / self._inputs
        self._counts = np.arange(1, self._weights.shape[1] + 1)

    def coefficients(self) -> Floats:
        # The nearest weights that are at least 0 and sum to 1.
        excess = (np.sort(self._weights)[:, ::-1].cumsum(axis=1) - 1) / self._counts
        self._weights = weights = np.maximum(self._weights - excess.max(axis=1)[:, None], 0)
        n, pairs = self._inputs, self._pairs
        least, greatest = weights[:, n : n + pairs], weights[:, n + pairs :]
        return np.hstack([weights[:, :n] + (least + greatest) @ self._halves.T, least - greatest])

    def step(self, gradient: Floats) -> None:
        single, pair = gradient[:, : self._inputs], gradient[:, self._inputs :]
        shared = single @ self._halves
        self._weights -= np.hstack([single, shared + pair, shared - pair])


def descend(
    family: Family, grams: Sequence[Floats], cross: Floats, rate: float
) -> Iterator[tuple[Floats, Floats]]:
    """Minimise ``c @ gram @ c - 2 c @ cross`` for each output, starting from the plain mean.

    Yields the coefficients and those values at the start and after every epoch, without end.
    """
    outputs = len(cross)
    learner: _Learner = (
        _Mixture(family, outputs)
        if isinstance(family, TwoAdditive)
        else _Neuron(family.n_inputs, outputs)
    )
    rates, before = np.full(outputs, rate), None
    velocity = np.zeros(cross.shape)
    shared = all(gram is grams[0] for gram in grams)
    while True:
        coefficients = learner.coefficients()
        pulled = (
            coefficients @ grams[0] if shared else np.array(list(map(np.dot, coefficients, grams)))
        )
        half_gradient = pulled - cross
        losses = np.vecdot(coefficients, half_gradient - cross)
        yield coefficients, losses
        if before is not None:
            fell = losses <= before
            velocity *= _MOMENTUM * fell[:, None]
            rates *= np.where(fell, _GROWTH, _SHRINKAGE)
            rates = np.minimum(np.maximum(rates, min(rate, learner.least_rate)), _GREATEST_RATE)
        before = losses
        velocity += 2 * rates[:, None] * half_gradient
        learner.step(velocity)
