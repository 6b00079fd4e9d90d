"""What runs return."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..phrases import count
from .cognitive_map import CognitiveMap
from .dynamics import Dynamics

#: A run that ends unsettled is described by this many of its last steps.
CLOSING_STEPS = 32


class Outcome(StrEnum):
    FIXED_POINT = "fixed_point"
    CYCLE = "cycle"
    UNSETTLED = "unsettled"
    DIVERGED = "diverged"

    def in_words(self, steps: int, period: int | None = None) -> str:
        return {
            Outcome.FIXED_POINT: f"Settled after {count(steps, 'step')}",
            Outcome.CYCLE: f"Repeats every {count(period or 0, 'step')}",
            Outcome.UNSETTLED: f"Still moving after {count(steps, 'step')}",
            Outcome.DIVERGED: f"Grows without limit (stopped after {count(steps, 'step')})",
        }[self]


OUTCOMES = tuple(Outcome)
FIXED_POINT, CYCLE, UNSETTLED, DIVERGED = range(len(OUTCOMES))


def closing_start(max_steps: int) -> int:
    """The step from which a run that uses all its steps is judged."""
    return max_steps - min(CLOSING_STEPS, (max_steps + 1) // 2)


@dataclass(frozen=True, eq=False)
class Run:
    """One run. ``states`` is (steps + 1, concepts), with the start first."""

    map: CognitiveMap
    dynamics: Dynamics
    states: Floats
    outcome: Outcome
    #: The length of the cycle, if the run ends in one.
    period: int | None
    #: The concepts that a scenario held.
    held: frozenset[str] = frozenset()

    def __getitem__(self, name: str) -> float:
        """The last value of a concept."""
        return float(self.final[self.map.index(name)])

    def __repr__(self) -> str:
        return f"<Run of {self.map.name!r}: {self.summary}>"

    def history(self, name: str) -> Floats:
        return self.states[:, self.map.index(name)]

    @property
    def final(self) -> Floats:
        """The last state. It is an equilibrium only if the run ``settled``."""
        return self.states[-1]  # type: ignore[no-any-return]

    @property
    def steps(self) -> int:
        return len(self.states) - 1

    @property
    def settled(self) -> bool:
        return self.outcome is Outcome.FIXED_POINT

    @property
    def summary(self) -> str:
        return self.outcome.in_words(self.steps, self.period)

    @cached_property
    def changes(self) -> Floats:
        """The convergence curve: the Euclidean length of each step's change."""
        lengths: Floats = np.linalg.norm(np.diff(self.states, axis=0), axis=1)
        return lengths

    @cached_property
    def span(self) -> tuple[Floats, Floats]:
        """Each concept's least and greatest value over the cycle, or over the closing steps."""
        if self.outcome in (Outcome.FIXED_POINT, Outcome.DIVERGED):
            return self.final, self.final
        closing = self.states[-(self.period or self.steps - closing_start(self.steps)) :]
        return closing.min(axis=0), closing.max(axis=0)


@dataclass(frozen=True, eq=False)
class Batch:
    """Many runs of one map. ``finals`` is (runs, concepts); the rest have one entry a run."""

    finals: Floats
    codes: NDArray[np.int8]
    steps: Ints
    #: 0 where a run is no cycle.
    periods: Ints
    #: As ``Run.span``, each (runs, concepts), if it was asked for.
    span: tuple[Floats, Floats] | None

    @property
    def outcomes(self) -> NDArray[np.object_]:
        return np.array(OUTCOMES, dtype=object)[self.codes]

    @property
    def settled(self) -> Bools:
        return np.asarray(self.codes == FIXED_POINT)

    @property
    def equilibria(self) -> Floats:
        """``finals``, with NaN for the runs that did not settle."""
        return np.where(self.settled[:, None], self.finals, np.nan)

    def summary(self, run: int) -> str:
        outcome: Outcome = OUTCOMES[self.codes[run]]
        return outcome.in_words(int(self.steps[run]), int(self.periods[run]))
