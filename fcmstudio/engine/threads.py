"""Sharing a batch's chunks among the cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import OpenBLASController, ThreadpoolController

from .monitor import UNWATCHED, Monitor

#: More threads only queue for the interpreter between NumPy's short steps.
MOST_THREADS = 4

_lock = threading.Lock()
_restorers = ExitStack()
_limited_jobs = 0


@cache
def _libraries(_with_scipy: bool) -> ThreadpoolController:
    """SciPy brings a BLAS of its own, which is seen only once it is loaded."""
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS from fighting with our threads, and from rounding by its number of threads.

    The limit holds for the whole process, so of overlapping jobs the last to end lifts it.
    threadpoolctl ignores all but the first thread to set a limit, until that one gives up control.
    """
    global _limited_jobs
    with _lock:
        limit = _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")
        _restorers.callback(limit.restore_original_limits)
        _limited_jobs += 1
        OpenBLASController.clear_controlling_thread()
    try:
        yield
    finally:
        with _lock:
            _limited_jobs -= 1
            if not _limited_jobs:
                _restorers.close()
                OpenBLASController.clear_controlling_thread()


@cache
def _pool() -> ThreadPoolExecutor:
    """Kept, since a new thread shares its parent's core for longer than a small batch takes."""
    return ThreadPoolExecutor(MOST_THREADS - 1, "batch")


def for_each_chunk(work: Callable[[slice], None], runs: int, most: int, monitor: Monitor) -> None:
    """Call ``work`` on even slices of at most ``most`` runs. They do not depend on the cores.

    The caller takes slices too, so it never waits for threads that another batch keeps busy.
    """
    count = -(-runs // most)
    if count <= 1:
        for part in monitor.chunks(runs, most):
            work(part)
        return
    count += count % 2
    waiting = iter(range(count))

    def take_slices(report: Monitor = UNWATCHED) -> None:
        try:
            for at in waiting:
                work(slice(runs * at // count, runs * (at + 1) // count))
                report.progress((at + 1) / count)
        finally:
            list(waiting)  # after an error, the other threads find nothing left

    with one_blas_thread():
        threads = min(MOST_THREADS, count, os.cpu_count() or 1)
        others = [_pool().submit(take_slices) for _ in range(threads - 1)]
        try:
            take_slices(monitor)
        finally:
            started = wait([other for other in others if not other.cancel()]).done
    for other in started:
        other.result()
    monitor.progress(1)
