"""The one simulation kernel: steps runs in blocks, and judges each block in a few array passes.

Cycles are found by comparing each state with an earlier one, the anchor, which moves forward at
growing intervals. So memory does not grow with the number of steps.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping

import numpy as np

from ..arrays import Bools, Floats
from ..threads import MOST_THREADS
from .dynamics import DEFAULT_TOLERANCE, Dynamics
from .endings import DIVERGENT_CHANGE, CycleWatch, Span, may_end, step_sizes
from .results import CYCLE, DIVERGED, FIXED_POINT, UNSETTLED, Batch, swing_steps
from .stepper import Conditions, Stepper

_FIRST_ANCHOR = 32
#: The last anchor lies this many steps before the limit.
_CLOSING_STEPS = 32
_BLOCK_VALUES = 65_536
#: With more values a step than this, cycles are first looked for in a few projections.
_WORTH_SCREENING = 4_000
#: Buffers are used again, since fresh pages from the system cost as much as a batch's arithmetic.
_spare_memory: deque[Floats] = deque(maxlen=MOST_THREADS)
_MOST_SPARE_VALUES = 2_000_000


# Overflow is expected: it saturates a sigmoid, or ends a linear run as diverged.
@np.errstate(over="ignore", invalid="ignore")
def run_together(
    stepper: Stepper,
    dynamics: Dynamics,
    first: Floats,
    phases: Mapping[int, Conditions],
    out: Batch,
    on_block: Callable[[int, Floats], None],
) -> None:
    """Run the columns of ``first`` to their ends and fill ``out``, which has a row for each.

    ``first`` holds the stepper's depth of states, and ``phases`` the conditions from each step on.
    ``on_block`` gets the step count and the new states (steps, concepts, runs still going), which
    the next block overwrites.
    """
    blocks, conditions = _Blocks(stepper, first, on_block), phases[0]
    for change, following in phases.items():
        while blocks.step < change - 1:
            blocks.advance(change - 1, conditions)
        conditions = following
    _run_to_ends(blocks, dynamics, conditions, out)
    if len(blocks.memory) <= _MOST_SPARE_VALUES:
        _spare_memory.append(blocks.memory)


def _run_to_ends(blocks: "_Blocks", dynamics: Dynamics, conditions: Conditions, out: Batch) -> None:
    depth, size, count = blocks.latest.shape
    runs, last_step = np.arange(count), dynamics.max_steps
    swing_length = swing_steps(last_step - blocks.step)
    closing = last_step - min(_CLOSING_STEPS, swing_length)
    tolerance = dynamics.tolerance or DEFAULT_TOLERANCE
    may_diverge = dynamics.activation == "linear"
    judged_from = blocks.step
    next_anchor = min(judged_from + _FIRST_ANCHOR, closing) if dynamics.tolerance else closing
    watch: CycleWatch | None = None
    swing = Span() if out.span else None
    while runs.size:
        if (step := blocks.step) == next_anchor:
            watch = CycleWatch(blocks.latest.copy(), step, Span() if out.span else None)
            later = step + (step - judged_from) // 2
            next_anchor = min(later, closing) if step < closing else last_step
        screened = len(runs) * size > _WORTH_SCREENING and step < last_step - 1
        block = blocks.advance(min(next_anchor, last_step - screened), conditions)
        step, length = blocks.step, len(block) - depth
        if swing and (late := min(step - last_step + swing_length, length)) > 0:
            swing.include(block[-late:])
        if watch and watch.span:
            watch.span.include(block[depth:])
        if not (dynamics.tolerance or watch or may_diverge):
            continue

        if watch and screened and not may_end(block, depth, watch, dynamics):
            continue
        changes = step_sizes(block, depth, dynamics.stop_on, blocks.room[: len(block) - 1])
        still = changes < tolerance
        returned = watch.returns(block, step, changes, dynamics.stop_on) if watch else None
        if dynamics.tolerance:
            ends = still if returned is None else still | returned
        else:
            ends = np.zeros_like(still)
        if may_diverge:
            ends = ends | ~(changes < DIVERGENT_CHANGE)
        if step == last_step:
            ends = ends.copy()
            ends[-1] = True
        if not ends.any():
            continue

        ended = np.asarray(ends.any(axis=0))
        columns = ended.nonzero()[0]
        at, rows = ends.argmax(axis=0)[columns], runs[columns]
        out.finals[rows] = block[at + depth, :, columns]
        out.steps[rows] = at + (step - length + 1)
        codes = np.where(still[at, columns], FIXED_POINT, UNSETTLED)
        if may_diverge:
            codes[~(changes[at, columns] < DIVERGENT_CHANGE)] = DIVERGED
        if watch and watch.confirmed.any():
            codes[(codes == UNSETTLED) & watch.confirmed[columns]] = CYCLE
            out.periods[rows] = np.where(codes == CYCLE, watch.period[columns], 0)
        out.codes[rows] = codes
        if out.span:
            out.span[0][rows] = out.span[1][rows] = out.finals[rows]
            for span, code in ((swing, UNSETTLED), (watch and watch.span, CYCLE)):
                if span and (moving := codes == code).any():
                    out.span[0][rows[moving]] = span.low.T[columns[moving]]
                    out.span[1][rows[moving]] = span.high.T[columns[moving]]
        if len(rows) == len(runs):
            return
        going = ~ended
        runs, conditions = runs[going], conditions.of_runs(going)
        for part in (blocks, watch, swing):
            if part:
                part.keep(going)


class _Blocks:
    """Steps runs a block at a time in one buffer. A block begins with the states that it reads."""

    def __init__(
        self, stepper: Stepper, first: Floats, on_block: Callable[[int, Floats], None]
    ) -> None:
        self._stepper, self._on_block = stepper, on_block
        try:
            self.memory = _spare_memory.pop()
        except IndexError:
            self.memory = np.empty(0)
        self._begin_with(first)
        self.step = 0

    def _begin_with(self, states: Floats) -> None:
        self.latest = states
        length = max(len(states), min(16, max(4, _BLOCK_VALUES // max(states.size, 1))))
        shape = 2, len(states) + length, *states.shape[1:]
        if len(self.memory) < (values := math.prod(shape)):
            self.memory = np.empty(values)
        self._buffer, self.room = self.memory[:values].reshape(shape)

    def advance(self, at_most_to: int, conditions: Conditions) -> Floats:
        depth = self._stepper.depth
        block: Floats = self._buffer[: depth + at_most_to - self.step]
        block[:depth] = self.latest
        self._stepper.advance(block, conditions)
        self.latest, self.step = block[-depth:], self.step + len(block) - depth
        self._on_block(self.step, block[depth:])
        return block

    def keep(self, runs: Bools) -> None:
        self._begin_with(self.latest.compress(runs, 2))
