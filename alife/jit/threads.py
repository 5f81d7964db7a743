"""Share work among threads, which run at once because kernels release the GIL.

`ALIFE_THREADS` sets the number of threads. The default is one for each core, or one in a batch's
worker. Each thread writes to its own part of the output, so the result never depends on their
number.
"""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Event
from typing import TypeVar

import proclimits

from alife.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

VARIABLE = "ALIFE_THREADS"
ORGANISMS_PER_THREAD = 3000  # at least


def n_cores() -> int:
    """Count the cores that this process may use, which a cluster or a container may limit."""
    affinity = getattr(os, "sched_getaffinity", None)
    n_allowed = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(n_allowed, math.ceil(_cpu_quota() or n_allowed))


@cache
def _cpu_quota() -> float | None:
    """Return the container's CPU quota in cores. It is read once, since every step asks."""
    return proclimits.get_cpu_limit()


def n_threads(work: int, least_each: int) -> int:
    """Return how many threads to use, so that each gets at least `least_each` of the work."""
    if work < 2 * least_each:
        return 1
    wanted = os.environ.get(VARIABLE) or str(n_cores())
    if not wanted.isdecimal() or int(wanted) < 1:
        raise InputError(f'{VARIABLE} must be a whole number from 1 up, not "{wanted}".')
    return min(int(wanted), work // least_each)


def keep_to_one() -> None:
    """Keep a batch's worker to one thread, since the other workers have the other cores."""
    os.environ.setdefault(VARIABLE, "1")


def each(function: Callable[[Item], Result], items: Iterable[Item], n: int) -> list[Result]:
    """Return `[function(item) for item in items]`, computed on `n` threads and begun in order.

    The calling thread is one of the `n`, since to wake another can take as long as an item does.
    """
    if n == 1:
        return list(map(function, items))
    offered = [(item, _pool(n - 1, os.getpid()).submit(function, item)) for item in items]
    own = {future: function(item) for item, future in offered if future.cancel()}
    return [own[future] if future in own else future.result() for _, future in offered]


def each_on_ring(function: Callable[[Item], Result], items: Sequence[Item], n: int) -> list[Result]:
    """Return `[function(item) for item in items]`, never running two neighbours at once.

    The items stand on a ring, and the first half of `items` take every other place on it. Item `i`
    of the second half lies between items `i` and `i + 1` of the first, and waits for both. The work
    is shared among `n` threads.
    """
    n_early = (len(items) + 1) // 2
    ended = [Event() for _ in items]

    def in_its_turn(turn: int) -> Result:
        for earlier in (turn - n_early, (turn + 1) % n_early) if turn >= n_early else ():
            ended[earlier].wait()
        try:
            return function(items[turn])
        finally:
            ended[turn].set()

    return each(in_its_turn, range(len(items)), n)


@cache
def _pool(n: int, process: int) -> ThreadPoolExecutor:
    """Return a pool of `n` threads, cached by process id since a fork does not inherit threads."""
    return ThreadPoolExecutor(n, "alife")
