"""Sharing work among threads. Kernels release the GIL.

`ALIFE_THREADS` sets how many. The default is one for each core, or one in a batch's worker.
Each thread writes to its own part of the output, so the result never depends on their number.
"""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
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
    """`function` of each item, in order, on `n` threads."""
    return list((_pool(n, os.getpid()).map if n > 1 else map)(function, items))


def in_spans(function: Callable[[slice], Result], n_organisms: int) -> list[Result]:
    """More spans than threads, since some organisms take longer than others."""
    n = n_threads(n_organisms, ORGANISMS_PER_THREAD)
    return each(function, spans(n_organisms, 1 if n == 1 else 4 * n), n)


def by_turns(function: Callable[[int], Result], n_items: int, first: int, n: int) -> list[Result]:
    """For a ring of items, even in number, of which two that are adjacent must not run at once.

    Every other one from `first` on comes before its neighbours, in time and in the results.
    """
    early = range(first, n_items, 2)
    late = [(item + 1) % n_items for item in early]
    if n == 1:
        return [function(item) for item in (*early, *late)]
    pool = _pool(n, os.getpid())
    begun = {item: pool.submit(function, item) for item in early}

    def after_its_neighbours(item: int) -> Result:
        wait([begun[(item + side) % n_items] for side in (-1, 1)])
        return function(item)

    futures = [*begun.values(), *(pool.submit(after_its_neighbours, item) for item in late)]
    return [future.result() for future in futures]


@cache
def _pool(n: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, since a forked one inherits the pool but not its threads."""
    return ThreadPoolExecutor(n, "alife")
