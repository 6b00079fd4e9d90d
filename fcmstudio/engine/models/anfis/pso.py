"""The ``pso`` solver: the swarm searches every parameter."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...phrases import count
from ..swarm import Swarm
from .cost import ANFISCost
from .placement import Start
from .training import Trained, Training

#: With this many rows, a sample of them screens each move.
_FEWEST_ROWS_TO_RACE = 200
_ERRORS = 1


def _cost_on(job: Training, start: Start, rows: Ints) -> ANFISCost:
    X, Y, classify = job.data.design[1:, rows].T, job.data.targets[:, rows].T, job.data.classify
    return ANFISCost(X, Y, start.rules.n_mf, classify, precision=np.float32, monitor=job.monitor)


class Race:
    """The swarm's summed losses. Most moves lose to their particle's best, and soon show it.

    A move is given up if, on a sample of the rows, it is clearly worse than that best.
    Any other is summed over all rows, so every cost that the swarm keeps is exact.
    """

    def __init__(self, job: Training, start: Start, rows: Ints) -> None:
        size = round(4 * math.sqrt(len(rows))) if len(rows) >= _FEWEST_ROWS_TO_RACE else 0
        # Rare classes decide much of the cost, so the sample favours them.
        weights = np.ones(job.data.rows)
        if job.data.classify:
            weights = np.sqrt(job.data.targets.mean(axis=1)) @ job.data.targets
        order = (job.rng.exponential(size=len(rows)) * weights[rows]).argsort()
        sample, rest = np.split(rows[order] if size else rows, [size])
        self._weights = weights[sample].astype(np.float32)
        self._sample = _cost_on(job, start, sample) if size else None
        self.rest = _cost_on(job, start, rest)
        self._losses, self._of_bests = np.full(
            (2, job.settings.population, size), np.inf, np.float32
        )

    def __call__(self, positions: Floats, to_beat: Floats) -> Floats:
        packed = self.rest.grid.packed(positions)
        if self._sample is None:
            return self.rest.sums(packed)
        sums = self._sample.sums(packed, self._losses)
        gaps = self._losses - self._of_bests
        behind = gaps @ self._weights
        gaps *= self._weights
        # The test of a mean against its standard error, solved for the sum.
        bound = np.sqrt(np.vecdot(gaps, gaps) / (_ERRORS**-2 + 1 / gaps.shape[1]))
        running = (behind <= bound).nonzero()[0]
        costs = np.full(len(sums), np.inf)
        costs[running] = sums[running] + self.rest.sums(packed.take(running, axis=0))
        np.copyto(self._of_bests, self._losses, where=(costs < to_beat)[:, None])
        return costs


def train_by_swarm(job: Training, start: Start) -> Trained:
    settings, data, monitor, recorder = job.settings, job.data, job.monitor, job.recorder()
    # The swarm has no use for validation rows, so none are held out unless the caller asks.
    held = job.rows.validation
    checking = _cost_on(job, start, held) if held is not None and len(held) else None
    fit = job.rows.held_out()[0] if checking else np.arange(data.rows)
    cells = 1 if data.classify else len(data.targets)
    lower, upper = _bounds(job, start)
    with np.errstate(all="ignore"):
        race = Race(job, start, fit)
        # Random planes are far worse than none, so one sober start makes an early stop usable.
        swarm = Swarm(race, lower, upper, settings, job.rng, starts=[(lower + upper) / 2])
        validation, unpack = None, race.rest.unpack
        for epoch in range(1, settings.epochs + 1):
            if (not monitor.stopping and swarm.step()) or epoch == 1:
                premises, consequents = unpack(best := swarm.best)
                training = swarm.best_cost / len(fit) / cells
                if checking:
                    total = checking.sums(checking.grid.packed(best[None]))[0]
                    validation = float(total) / checking.rows / cells
            recorder.add(start.rules, premises, (training, validation), unpack(swarm.positions)[0])
            monitor.progress(epoch / settings.epochs, f"Epoch {epoch:,}")
            if monitor.stopping:
                break

    # A lone function has no effect, so wherever the swarm left it means nothing.
    premises = np.where(start.rules.in_use, premises, start.initial)
    note = (
        f"After {count(epoch, 'epoch')}, {swarm.gathered:,} of "
        f"{count(settings.population, 'particle')} had gathered round the best."
    )
    return Trained(start, premises, consequents, recorder, (note,))


def _bounds(job: Training, start: Start) -> tuple[Floats, Floats]:
    # The data says nothing about a constant input's slopes, which would otherwise end anywhere.
    varies, planes = np.append(True, job.spans > 0), len(job.data.targets) * start.rules.count
    lower, upper = (
        np.append(premises, np.tile(varies * limit, planes))
        for premises, limit in zip(job.bounds(start), job.settings.consequent_range, strict=True)
    )
    return lower, upper
