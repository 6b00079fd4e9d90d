"""Loss curves, and how a trainer shows them while they grow."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from ..errors import InvalidValueError
from ..monitor import SECONDS_BETWEEN_PARTIALS, Monitor
from ..record import Record


class LossCurve(Record, frozen=True):
    """``validation`` is empty when no rows were held out. ``goal`` is a known optimum."""

    x_label: str = "Epoch"
    y_label: str = "Loss"
    steps: tuple[float, ...] = ()
    training: tuple[float, ...] = ()
    validation: tuple[float, ...] = ()
    goal: float | None = None

    def __post_init__(self) -> None:
        if len(self.training) != len(self.steps) or len(self.validation) not in (
            0,
            len(self.steps),
        ):
            raise InvalidValueError("A loss curve needs one loss for each step.")


class Live(NamedTuple):
    """A trainer's partial result. ``detail`` is for that model's own live view."""

    curve: LossCurve
    detail: object = None


class LossLog:
    """Collects a curve, and passes it to the monitor no more often than an eye can follow."""

    def __init__(
        self,
        monitor: Monitor,
        x_label: str = "Epoch",
        y_label: str = "Loss",
        goal: float | None = None,
    ) -> None:
        self._monitor = monitor
        self._labels = x_label, y_label
        self._goal = None if goal is None else float(goal)
        self._steps: list[float] = []
        self._training: list[float] = []
        self._validation: list[float] = []
        self._detail: Callable[[], object] = lambda: None
        self._shown = -math.inf

    def add(
        self,
        training: float,
        validation: float | None = None,
        *,
        step: float | None = None,
        detail: Callable[[], object] | None = None,
    ) -> None:
        """Steps count from 1 unless given. ``detail`` is called only when it will be shown."""
        self._monitor.check()
        if not math.isfinite(training + (validation or 0)):
            return
        self._steps.append(float(len(self._steps) + 1 if step is None else step))
        self._training.append(float(training))
        if validation is not None:
            self._validation.append(float(validation))
        self._detail = detail or self._detail
        if time.monotonic() - self._shown >= SECONDS_BETWEEN_PARTIALS:
            self.finish()

    def finish(self) -> LossCurve:
        """Show the whole curve, and return it."""
        series = tuple(self._steps), tuple(self._training), tuple(self._validation)
        curve = LossCurve(*self._labels, *series, self._goal)
        self._monitor.partial(Live(curve, self._detail()))
        self._shown = time.monotonic()
        return curve
