"""The one simulation kernel: steps runs in blocks, and judges each block in a few array passes.

Cycles are found by comparing each state with an earlier one, the anchor, which moves forward at
growing intervals. So memory does not grow with the number of steps.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats
from .dynamics import DEFAULT_TOLERANCE, Dynamics
from .results import CYCLE, DIVERGED, FIXED_POINT, UNSETTLED, Batch, closing_start
from .stepper import Conditions, Stepper

_FIRST_ANCHOR = 32
_DIVERGENT_CHANGE = 1e12
# A return to the anchor is measured against the size of a step, not against the tolerance:
# a fading oscillation comes ever closer to its past, but never closer in proportion.
_EXACT_RETURN = 1e-9
_NEAR_RETURN = 1e-5
_BLOCK_VALUES = 65_536


# Overflow is expected: it saturates a sigmoid, or ends a linear run as diverged.
@np.errstate(over="ignore", invalid="ignore")
def run_together(
    stepper: Stepper,
    dynamics: Dynamics,
    start: Floats,
    conditions: Conditions,
    out: Batch,
    on_block: Callable[[int, Floats], None],
) -> None:
    """Run the columns of ``start`` to their ends and fill ``out``, which has a row for each.

    ``on_block`` gets the step count and the new states (steps, concepts, runs still going).
    """
    runs = np.arange(start.shape[1])
    last_step, closing = dynamics.max_steps, closing_start(dynamics.max_steps)
    tolerance = dynamics.tolerance or DEFAULT_TOLERANCE
    may_diverge = dynamics.activation == "linear"
    next_anchor = min(_FIRST_ANCHOR, closing) if dynamics.tolerance else closing
    watch: _CycleWatch | None = None
    state, step = start, 0
    while runs.size:
        if step == next_anchor:
            watch = _CycleWatch(state, step, keep_span=out.span is not None)
            next_anchor = min(step + step // 2, closing) if step < closing else last_step
        length = min(next_anchor - step, 16, max(4, _BLOCK_VALUES // max(state.size, 1)))
        block = np.empty((length + 1, *state.shape))
        block[0] = state
        stepper.advance(block, conditions)
        state, step = block[-1], step + length
        on_block(step, block[1:])
        if not (dynamics.tolerance or watch or may_diverge):
            continue

        changes = _sizes(block[1:] - block[:-1], dynamics.stop_on)
        still = changes < tolerance
        returned = watch.returns(block[1:], step, changes, dynamics.stop_on) if watch else None
        if dynamics.tolerance:
            ends = still if returned is None else still | returned
        else:
            ends = np.zeros_like(still)
        if may_diverge:
            ends = ends | ~(changes < _DIVERGENT_CHANGE)
        if step == last_step:
            ends = ends.copy()
            ends[-1] = True
        if not ends.any():
            continue

        ended = np.asarray(ends.any(axis=0))
        columns = ended.nonzero()[0]
        at, rows = ends.argmax(axis=0)[columns], runs[columns]
        out.finals[rows] = block[at + 1, :, columns]
        out.steps[rows] = at + (step - length + 1)
        codes = np.where(still[at, columns], FIXED_POINT, UNSETTLED)
        if may_diverge:
            codes[~(changes[at, columns] < _DIVERGENT_CHANGE)] = DIVERGED
        if watch and watch.confirmed.any():
            codes[(codes == UNSETTLED) & watch.confirmed[columns]] = CYCLE
            out.periods[rows] = np.where(codes == CYCLE, watch.period[columns], 0)
        out.codes[rows] = codes
        if out.span:
            moving = (codes == CYCLE) | (codes == UNSETTLED)
            for side, bound in enumerate(out.span):
                bound[rows] = out.finals[rows]
                if watch and watch.span:
                    bound[rows[moving]] = watch.span[side].T[columns[moving]]
        if len(rows) == len(runs):
            return
        going = ~ended
        runs, state, conditions = runs[going], state.compress(going, 1), conditions.of_runs(going)
        if watch:
            watch.keep(going)


def _sizes(differences: Floats, measure: str) -> Floats:
    """The size of each difference, (steps, runs). ``differences`` is overwritten."""
    if measure == "largest":
        return np.abs(differences, differences).max(axis=1, initial=0.0)  # type: ignore[no-any-return]
    return np.sqrt(np.einsum("scr,scr->sr", differences, differences))  # type: ignore[no-any-return]


class _CycleWatch:
    """Watches for runs that come back to their state at one step."""

    def __init__(self, anchor: Floats, step: int, keep_span: bool) -> None:
        self._anchor, self._step = anchor, step
        self.period = np.zeros(anchor.shape[1], dtype=np.intp)
        self.confirmed = np.zeros(anchor.shape[1], dtype=bool)
        self.span = [np.full(anchor.shape, far) for far in (np.inf, -np.inf)] if keep_span else None

    def returns(self, states: Floats, step: int, changes: Floats, measure: str) -> Bools | None:
        """Which of ``states``, the last being at ``step``, repeat the anchor; None if none do."""
        if self.span:
            np.minimum(self.span[0], states.min(axis=0), out=self.span[0])
            np.maximum(self.span[1], states.max(axis=0), out=self.span[1])
        distances = _sizes(states - self._anchor, measure)
        near = distances < _NEAR_RETURN * changes
        if not near.any():
            return None
        # The first near return gives the period: a run that closes in on its cycle from
        # alternate sides may return exactly only after two rounds.
        first = near.argmax(axis=0) + (step - len(states) + 1 - self._step)
        np.copyto(self.period, first, where=near.any(axis=0) & (self.period == 0))
        exact = distances < _EXACT_RETURN * changes
        self.confirmed |= exact.any(axis=0)
        return exact

    def keep(self, runs: Bools) -> None:
        self._anchor = self._anchor.compress(runs, 1)
        self.period, self.confirmed = self.period[runs], self.confirmed[runs]
        if self.span:
            self.span = [bound.compress(runs, 1) for bound in self.span]
