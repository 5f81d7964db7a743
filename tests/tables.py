"""Made-up tables of organisms, with a number in every field so that a stray write shows."""

import numpy as np
from twins.rows import plain

from alife.organisms.state import ORGANISM, RECENT_SHAPE
from alife.terms import ALIVE, NOBODY, STARVED

N_LEARNERS, N_BANDS = 4, 3


def scrambled(rng, dtype, n):
    """Fractions are quarters, which are the same in 32 bits and in 64."""
    records = np.zeros(n, dtype)
    for name in dtype.names:
        column = records[name]
        numbers = rng.integers(2 if column.dtype == bool else 40, size=column.shape)
        column[...] = numbers / 4 if column.dtype.kind == "f" else numbers
    return records


def made_up_organisms(rng, n=40):
    organisms = scrambled(rng, ORGANISM, n)
    organisms["slot"], organisms["id"] = np.arange(n), rng.integers(1, 9, n).cumsum()
    organisms["cause"] = rng.choice([ALIVE, ALIVE, ALIVE, STARVED], n)
    organisms["learner"] %= N_LEARNERS
    organisms["account"] = organisms["band"] = organisms["band"] % N_BANDS
    organisms["direction"] %= 6
    organisms["n_recent"] = rng.choice([0, 1, 7, 8, 9, 21], n)
    organisms["recent_row"] = np.arange(n)[::-1]
    for name in ("nearest", "parent_slots"):
        slots = organisms[name]
        slots[...] = np.where(rng.random(slots.shape) < 0.3, NOBODY, slots % n)
    return organisms


def made_up_recent(rng, n=40):
    return (rng.integers(40, size=(n, *RECENT_SHAPE)) / 4).astype(np.float32)


def with_recent(table, recent):
    """Plain organisms, each of which holds its own recent moves."""
    organisms = plain(table)
    for each in organisms:
        each.recent = recent[each.recent_row].tolist()
    return organisms
