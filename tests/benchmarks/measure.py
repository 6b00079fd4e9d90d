"""What every benchmark shares: timing, and the row that it reports."""

import time
from dataclasses import dataclass


@dataclass
class Row:
    """One measurement. Give ``baseline`` with ``speedup`` for a ratio, or ``within`` for a cap."""

    work: str
    value: float
    baseline: float | None = None
    #: The target for baseline / value; 0.5 means "at most twice the baseline's time".
    speedup: float | None = None
    within: float | None = None
    unit: str = "s"

    @property
    def met(self):
        checks = []
        if self.speedup is not None and self.baseline is not None:
            checks.append(self.baseline / self.value >= self.speedup)
        if self.within is not None:
            checks.append(self.value <= self.within)
        return all(checks) if checks else None


def best_time(work, repeats=5):
    """The shortest of several timings, in seconds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)
