"""Sharing work among threads. Kernels release the GIL.

`ALIFE_THREADS` sets how many. The default is one for each core, or one in a batch's worker.
Each thread writes to its own part of the output, so the result never depends on their number.
"""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from threading import Event
from typing import TypeVar

import proclimits

from alife.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

VARIABLE = "ALIFE_THREADS"
ORGANISMS_PER_THREAD = 3000  # at least


def n_cores() -> int:
    """The cores that this process may use, which a cluster or a container may limit."""
    affinity = getattr(os, "sched_getaffinity", None)
    n_allowed = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(n_allowed, math.ceil(_cpu_quota() or n_allowed))


@cache
def _cpu_quota() -> float | None:
    """In cores. It is read once, since every step asks."""
    return proclimits.get_cpu_limit()


def n_threads(work: int, least_each: int) -> int:
    """Waking a thread takes time, so each must get at least `least_each` of the work."""
    if work < 2 * least_each:
        return 1
    wanted = os.environ.get(VARIABLE) or str(n_cores())
    if not wanted.isdecimal() or int(wanted) < 1:
        raise InputError(f'{VARIABLE} must be a whole number from 1 up, not "{wanted}".')
    return min(int(wanted), work // least_each)


def keep_to_one() -> None:
    """For a batch's worker, since the other workers have the other cores."""
    os.environ.setdefault(VARIABLE, "1")


def spans(n_items: int, n_spans: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise(n_items * n // n_spans for n in range(n_spans + 1))]


def each(function: Callable[[Item], Result], items: Iterable[Item], n: int) -> list[Result]:
    """`function` of each item, on `n` threads. They are begun in order, and returned so.

    This thread is one of them, since to wake another can take as long as an item does.
    """
    if n == 1:
        return list(map(function, items))
    offered = [(item, _pool(n - 1, os.getpid()).submit(function, item)) for item in items]
    own = {future: function(item) for item, future in offered if future.cancel()}
    return [own[future] if future in own else future.result() for _, future in offered]


def in_spans(function: Callable[[slice], Result], n_organisms: int) -> list[Result]:
    """More spans than threads, since some organisms take longer than others."""
    n = n_threads(n_organisms, ORGANISMS_PER_THREAD)
    return each(function, spans(n_organisms, 1 if n == 1 else 2 * n), n)


def by_turns(function: Callable[[int], Result], n_items: int, first: int, n: int) -> list[Result]:
    """For a ring of items, even in number, of which two that are adjacent must not run at once.

    Every other one from `first` on comes before its neighbours, in time and in the results.
    """
    early = range(first, n_items, 2)
    late = [(item + 1) % n_items for item in early]
    ended = [Event() for _ in range(n_items)]

    def in_its_turn(item: int) -> Result:
        for side in (-1, 1) if item in late else ():
            ended[(item + side) % n_items].wait()
        try:
            return function(item)
        finally:
            ended[item].set()

    return each(in_its_turn, [*early, *late], n)


@cache
def _pool(n: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, since a forked one inherits the pool but not its threads."""
    return ThreadPoolExecutor(n, "alife")
