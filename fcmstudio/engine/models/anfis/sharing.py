"""Sharing short pieces of NumPy work with other threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def shared_map(
    work: Callable[[_Item], _Result], items: Sequence[_Item], pool: Executor | None
) -> list[_Result]:
    """Like ``pool.map``, but the caller does whatever the pool has not begun.

    On a busy machine a thread can be slow to wake, and waiting for it would be worse than no help.
    """
    if pool is None or len(items) < 2:
        return [work(item) for item in items]
    offers = [pool.submit(work, item) for item in items[:-1]]
    own = {len(offers): work(items[-1])}
    for place in reversed(range(len(offers))):
        if offers[place].cancel():
            own[place] = work(items[place])
    return [own[place] if place in own else offers[place].result() for place in range(len(items))]
