"""A tall world takes its turns strip by strip, so that threads can share phases that write to it.

Two strips that are not adjacent are too far apart for their bodies to touch one cell or one victim.
So they may go in any order, or at once, with the same result.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from alife.jit import threads
from alife.organisms.ledger import Ledger
from alife.terms import MAX_BODY, Array

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step

Result = TypeVar("Result")


def count_strips(height: int, top_speed: int) -> int:
    """A strip holds a victim's length, and from each side half a hunter's, its move and a bite."""
    n_pairs = height // (MAX_BODY + 2 * (MAX_BODY // 2 + top_speed + 2)) // 2
    return 2 * n_pairs if n_pairs > 1 else 1


def by_strips(
    world: "Simulation", step: "Step", slots: Array, work: Callable[[Array, Ledger], Result]
) -> list[Result]:
    """`work` gets those of `slots` that began the step in one strip, in order, and a ledger."""
    height = world.field.grid.height
    if (n := count_strips(height, max(world.biology.speed))) == 1:
        return [work(slots, world.ledger)]
    strips = (world.population.organisms["row"] * np.int64(n) // height)[slots]

    def work_in(strip: int) -> tuple[Result, Ledger]:
        ledger = world.ledger.emptied()
        return work(slots[strips == strip], ledger), ledger

    n_threads = threads.n_threads(len(slots), threads.ORGANISMS_PER_THREAD)
    results, ledgers = zip(*threads.by_turns(work_in, n, step.number % 2, n_threads), strict=True)
    for ledger in ledgers:
        world.ledger.add(ledger)
    return list(results)
