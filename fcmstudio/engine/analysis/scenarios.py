"""What a scenario changes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arguments import check_kind
from ..arrays import Floats
from ..maps import DEFAULT_DYNAMICS, Batch, CognitiveMap, Dynamics, Outcome, Scenario, simulate_many
from ..maps.results import DIVERGED, OUTCOMES
from ..maps.simulation import hold_levels
from ..monitor import UNWATCHED, Monitor
from .reach import touched_by

#: The scenario that changes nothing.
BASELINE = Scenario("Baseline")


def ranges(batch: Batch) -> tuple[Floats, Floats]:
    """The span of a batch that recorded one, with NaN for runs that diverged."""
    assert batch.span is not None
    diverged = (batch.codes == DIVERGED)[:, None]
    return np.where(diverged, np.nan, batch.span[0]), np.where(diverged, np.nan, batch.span[1])


@dataclass(frozen=True, eq=False)
class Ending:
    """How one run ended. ``low`` and ``high`` are each concept's range at the end."""

    outcome: Outcome
    summary: str
    #: The equilibrium; NaN if there is none.
    state: Floats
    #: NaN if the run diverged.
    low: Floats
    high: Floats

    @classmethod
    def of(cls, batch: Batch) -> "Ending":
        """From a batch of one run that recorded its span."""
        low, high = ranges(batch)
        return cls(OUTCOMES[batch.codes[0]], batch.summary(0), batch.equilibria[0], low[0], high[0])

    @property
    def settled(self) -> bool:
        return self.outcome is Outcome.FIXED_POINT


@dataclass(frozen=True, eq=False, repr=False)
class ScenarioResult:
    """A scenario beside the baseline. ``result["B"]`` is the change of one concept."""

    map: CognitiveMap
    scenario: Scenario
    before: Ending
    after: Ending

    def __getitem__(self, name: str) -> float:
        return float(self.change[self.map.index(name)])

    def __repr__(self) -> str:
        return f"<ScenarioResult {self.scenario.name!r}: {self.summary}>"

    @property
    def baseline(self) -> Floats:
        """The equilibrium of the unchanged map; NaN if it has none."""
        return self.before.state

    @property
    def final(self) -> Floats:
        """The equilibrium under the scenario; NaN if it has none."""
        return self.after.state

    @property
    def change(self) -> Floats:
        """``final - baseline``; NaN unless both runs settled."""
        return self.final - self.baseline

    @property
    def settled(self) -> bool:
        return self.before.settled and self.after.settled

    @property
    def outcome(self) -> Outcome:
        """The scenario's outcome, or the baseline's if only that failed to settle."""
        return self.before.outcome if self.after.settled else self.after.outcome

    @property
    def summary(self) -> str:
        if self.settled:
            return self.after.summary
        return f"Baseline: {self.before.summary.lower()}. Scenario: {self.after.summary.lower()}"


def settle(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    scenario: Scenario = BASELINE,
    monitor: Monitor = UNWATCHED,
) -> Ending:
    """Run a map to its end under one scenario."""
    hold = hold_levels(cognitive_map, scenario.hold)[None] if scenario.hold else None
    changed = scenario.changed_map(cognitive_map)
    return Ending.of(simulate_many(changed, dynamics, hold=hold, span=True, monitor=monitor))


def run_scenarios(
    cognitive_map: CognitiveMap,
    scenarios: Iterable[Scenario],
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    monitor: Monitor = UNWATCHED,
) -> list[ScenarioResult]:
    """``run_scenario`` for several scenarios, which share one run of the baseline."""
    scenarios, results = list(scenarios), []
    before = settle(cognitive_map, dynamics, monitor=monitor.part(0, 0))
    for done, scenario in enumerate(scenarios):
        check_kind(scenario, Scenario, "scenario")
        share = done / len(scenarios)
        after = settle(cognitive_map, dynamics, scenario, monitor.part(share, share))
        if before.settled and after.settled:
            touched = touched_by(cognitive_map, dynamics, scenario)
            state = np.where(touched, after.state, before.state)
            after = replace(after, state=state, low=state, high=state)
        results.append(ScenarioResult(cognitive_map, scenario, before, after))
    return results


def run_scenario(
    cognitive_map: CognitiveMap,
    scenario: Scenario,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    monitor: Monitor = UNWATCHED,
) -> ScenarioResult:
    """Run a map with and without a scenario, both from the map's start values.

    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, 0.8], [0, 0]])
    >>> round(run_scenario(m, Scenario("Less A", hold={"A": 0}))["B"], 3)
    -0.099
    """
    return run_scenarios(cognitive_map, [scenario], dynamics, monitor=monitor)[0]
