"""Training rows in the units that ANFIS works in."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import Monitor
from ..rows import TrainingRows
from .network import CHUNK_VALUES, design_of, pieces


class Scaled(NamedTuple):
    #: (1 + inputs, rows), standardised.
    design: Floats
    #: (outputs, rows): from -1 to 1, or 0 and 1 for classes.
    targets: Floats
    classify: bool

    @property
    def rows(self) -> int:
        return int(self.design.shape[1])

    def take(self, rows: Ints) -> "Scaled":
        return Scaled(
            self.design.take(rows, axis=1), self.targets.take(rows, axis=1), self.classify
        )

    def extremes(self) -> tuple[Floats, Floats]:
        """The least and the greatest value of each input."""
        return self.design[1:].min(axis=1), self.design[1:].max(axis=1)


def scaled(rows: TrainingRows, monitor: Monitor) -> tuple[Scaled, Floats, Floats]:
    """The scaled rows, and the origin and unit (2, columns) of the inputs and of the targets."""
    design = np.empty((1 + rows.X.shape[1], len(rows.X)))
    for some in pieces(len(rows.X), CHUNK_VALUES // len(design)):
        monitor.check()
        design[:, some] = design_of(rows.X[some])
    input_scaling = np.empty((2, rows.X.shape[1]))
    for index, line in enumerate(design[1:]):
        monitor.check()
        input_scaling[:, index] = _standardise(line)
    least, greatest = rows.Y.min(axis=0), rows.Y.max(axis=0)
    if rows.classify:
        origin, unit = np.zeros_like(least), np.ones_like(least)
    else:
        origin, unit = (least + greatest) / 2, (greatest - least) / 2
    # A constant target has the unit 0, so that it is predicted exactly.
    targets = np.subtract(rows.Y.T, origin[:, None], order="C")
    targets /= np.where(unit > 0, unit, 1)[:, None]
    return Scaled(design, targets, rows.classify), input_scaling, np.array([origin, unit])


def _standardise(values: Floats) -> tuple[float, float]:
    """In place. Returns the mean and the standard deviation, which is 1 for a constant."""
    least, span = float(values.min()), float(np.ptp(values))
    # Differences in the last digits are rounding, which standardising would blow up.
    if span <= max(1e-15 * abs(least), 1e-300):
        values[:] = 0
        return least, 1.0
    mean = float(values.mean())
    values -= mean
    deviation = span * float((values / span).std())
    values /= deviation
    return mean, deviation


def sample_of(rows: Ints, most: int, rng: np.random.Generator) -> Ints:
    """All of ``rows``, or ``most`` of them drawn at random."""
    return rows if len(rows) <= most else np.sort(rng.choice(rows, most, replace=False))
