"""Telling from a block of states which runs have settled or come back to an earlier state.

A block is (steps, concepts, runs), and begins with the ``depth`` states that its first step read.
All of those must rest or return, so with delays a pause is not taken for the end.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Bools, Floats
from .dynamics import Dynamics

DIVERGENT_CHANGE = 1e12
# A return to the anchor is measured against the size of a step, not against the tolerance:
# a fading oscillation comes ever closer to its past, but never closer in proportion.
_EXACT_RETURN = 1e-9
_NEAR_RETURN = 1e-5
#: How far both projections would have to be off for ``may_end`` to miss an ending.
_MARGIN = 1000


def _sizes(differences: Floats, measure: str) -> Floats:
    """The size along the middle axis. ``differences`` is overwritten."""
    if measure == "largest":
        return np.abs(differences, differences).max(axis=1, initial=0.0)  # type: ignore[no-any-return]
    return np.sqrt(np.einsum("scr,scr->sr", differences, differences))  # type: ignore[no-any-return]


def step_sizes(block: Floats, depth: int, measure: str, room: Floats | None = None) -> Floats:
    """(new steps, runs): how much each step changed the last ``depth`` states."""
    sizes = _sizes(np.subtract(block[1:], block[:-1], room), measure)
    if depth == 1:
        return sizes
    return _sizes(sliding_window_view(sizes, depth, axis=0).swapaxes(1, 2).copy(), measure)


@lru_cache(maxsize=4)
def _directions(size: int, measure: str) -> Floats:
    """Two random directions, so short that no projection on them exceeds ``measure``."""
    rows = np.random.default_rng(0).normal(size=(2, size))
    lengths = np.linalg.norm(rows, 1 if measure == "largest" else 2, axis=1, keepdims=True)
    return rows / lengths  # type: ignore[no-any-return]


def may_end(block: Floats, depth: int, watch: "CycleWatch", dynamics: Dynamics) -> bool:
    """Whether any run may have ended. This costs a fifth of judging them."""
    directions = _directions(block.shape[1], dynamics.stop_on)

    def projected(states: Floats) -> Floats:
        return np.stack([each @ states for each in directions], 1)  # quicker than one product

    projections = projected(block)
    changes = step_sizes(projections, depth, "largest")
    if not 2 * dynamics.tolerance <= changes.min() <= changes.max() < DIVERGENT_CHANGE**0.25:
        return True
    distances = _sizes(projections[depth:] - projected(watch.anchor[-1:]), "largest")
    return bool((distances < _MARGIN * _NEAR_RETURN * changes).any())


class Span:
    """The least and greatest value so far, (concepts, runs)."""

    def __init__(self) -> None:
        self.low, self.high = np.array(np.inf), np.array(-np.inf)

    def include(self, states: Floats) -> None:
        self.low = np.minimum(self.low, states.min(axis=0))
        self.high = np.maximum(self.high, states.max(axis=0))

    def keep(self, runs: Bools) -> None:
        if self.low.ndim:
            self.low, self.high = self.low.compress(runs, 1), self.high.compress(runs, 1)


class CycleWatch:
    """Watches for runs that come back to ``anchor``, their last states at one step."""

    def __init__(self, anchor: Floats, step: int, span: Span | None) -> None:
        self.anchor, self._step, self.span = anchor, step, span
        self.period = np.zeros(anchor.shape[2], dtype=np.intp)
        self.confirmed = np.zeros(anchor.shape[2], dtype=bool)

    def returns(self, block: Floats, step: int, changes: Floats, measure: str) -> Bools | None:
        """Which new states of a block that ends at ``step`` repeat the anchor; None if none do."""
        distances = np.zeros(changes.shape)
        for back, state in enumerate(self.anchor[::-1]):
            earlier = block[: len(block) - back][-len(changes) :]
            np.maximum(distances, _sizes(earlier - state, measure), out=distances)
            near = distances < _NEAR_RETURN * changes
            if not near.any():
                return None
        # The first near return gives the period: a run that closes in on its cycle from
        # alternate sides may return exactly only after two rounds.
        first = near.argmax(axis=0) + (step - len(changes) + 1 - self._step)
        np.copyto(self.period, first, where=near.any(axis=0) & (self.period == 0))
        exact = distances < _EXACT_RETURN * changes
        self.confirmed |= exact.any(axis=0)
        return exact

    def keep(self, runs: Bools) -> None:
        self.anchor = self.anchor.compress(runs, 2)
        self.period, self.confirmed = self.period[runs], self.confirmed[runs]
        if self.span:
            self.span.keep(runs)
