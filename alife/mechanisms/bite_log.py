"""Keep a list of who bit whom in the latest phase `move`, for mechanisms to read."""

import numpy as np

from alife.jit.compiled import inlined
from alife.jit.structs import Struct, array, constant, counter, record_type
from alife.terms import Array, Record

# The ids of the two organisms, and the types of the cell that bit and of the cell that was bitten.
BITE = record_type(("biter", "i8"), ("victim", "i8"), ("tooth", "u1"), ("flesh", "u1"))
NO_BITES = np.zeros(0, BITE)


class BiteLog(Struct):
    """A BiteLog holds one step's bites, in a list for each strip of the field's rows."""

    is_kept: bool = constant(bool)
    step: int = counter()  # whose bites are in `lists`
    lists: Array = array(BITE, 2)  # [strip, bite]
    lengths: Array = array(np.int64)  # [strip]

    def __init__(self, is_kept: bool) -> None:
        self.is_kept = is_kept
        self.lists, self.lengths = NO_BITES.reshape(1, 0), np.zeros(1, np.int64)
        self._set_aside = {0: NO_BITES}  # by step

    def lay_out_strips(self, n: int, n_most: int) -> None:
        """Allocate a list of `n_most` bites for each of `n` strips, and keep the latest bites."""
        if self.step:
            self._set_aside, self.step = {self.step: self.of_step(self.step)}, 0
        self.lists, self.lengths = np.empty((n, n_most * self.is_kept), BITE), np.zeros(n, np.int64)

    def of_step(self, step: int) -> Array:
        """Return a copy of a step's bites. There are none for any step but the latest."""
        if step != self.step:
            return self._set_aside.get(step, NO_BITES)
        return np.concatenate([each[:n] for each, n in zip(self.lists, self.lengths, strict=True)])


@inlined
def open_list(log: BiteLog, strip: int, step: int) -> None:
    """Empty one strip's list of bites, before the bodies of a new step move."""
    log.lengths[strip] = 0
    if strip == 0:
        log.step = step


@inlined
def log_bite(
    log: BiteLog, strip: int, hunter: Record, tooth: int, victim: Record, flesh: int
) -> None:
    """Note that a hunter's cell of the type `tooth` has taken a cell of the type `flesh`."""
    if log.is_kept:
        bite = log.lists[strip, log.lengths[strip]]
        bite.biter, bite.victim, bite.tooth, bite.flesh = hunter.id, victim.id, tooth, flesh
        log.lengths[strip] += 1
