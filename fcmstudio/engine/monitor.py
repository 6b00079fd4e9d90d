"""How a long job reports progress and learns that it should end."""

from collections.abc import Callable, Iterator

#: A job offers partial results no more often than an eye can follow.
SECONDS_BETWEEN_PARTIALS = 0.04


class Cancelled(BaseException):
    """Unwinds a cancelled job. Not an ``Exception``, so that no error handler swallows it."""


class Monitor:
    """Passed to long jobs as ``monitor=``. They call it at least every 100 ms.

    ``cancel`` abandons the job. ``stop`` asks it to finish now and return its best so far.
    """

    def __init__(
        self,
        on_progress: Callable[[float, str], None] | None = None,
        on_partial: Callable[[object], None] | None = None,
    ) -> None:
        self._on_progress = on_progress
        self._on_partial = on_partial
        self.cancelled = False
        self.stopping = False

    def cancel(self) -> None:
        self.cancelled = True

    def stop(self) -> None:
        self.stopping = True

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def progress(self, fraction: float, text: str = "") -> None:
        """Report the share done, from 0 to 1."""
        self.check()
        if self._on_progress:
            self._on_progress(fraction, text)

    def partial(self, result: object) -> None:
        """Offer a result so far. It must stand alone, since a viewer may see only the latest."""
        self.check()
        if self._on_partial:
            self._on_partial(result)

    def part(self, start: float, end: float, text: str = "") -> "Monitor":
        """A monitor for a stage whose 0 to 1 covers ``start`` to ``end`` of this one."""
        return _Part(self, start, end, text)

    def stage(self, place: int, stages: int, text: str = "") -> "Monitor":
        """The ``part`` for one of several equal stages, counted from 0."""
        return self.part(place / stages, (place + 1) / stages, text)

    def chunks(self, length: int, size: int) -> Iterator[slice]:
        """Slices of ``size`` (at least 1) that cover ``length``, with progress before each."""
        size = max(1, size)
        for start in range(0, length, size):
            self.progress(start / length)
            yield slice(start, min(start + size, length))


class _Part(Monitor):
    def __init__(self, whole: Monitor, start: float, end: float, text: str) -> None:
        self._whole = whole
        self._on_partial = whole.partial
        self._on_progress = lambda fraction, detail: whole.progress(
            start + fraction * (end - start), detail or text
        )

    def __getattr__(self, flag: str) -> object:
        return getattr(self._whole, flag)


#: The default for ``monitor=``: nobody listens and nobody cancels.
UNWATCHED = Monitor()
