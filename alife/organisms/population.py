"""Keep the table of organisms. Each has one row of it, its slot, for as long as it lives.

The slots of the dead are used again, so no result may depend on a slot's number. `order` lists
the slots in order of id, which is the order that phases, logs and users go by.
"""

from collections.abc import Sequence

import numpy as np

from alife.jit.structs import Struct, array, counter, enlarged, rows_at
from alife.organisms.records import DEATH, N_RECENT, ORGANISM, RECENT_WIDTH
from alife.organisms.trait import OrganismRows
from alife.organisms.traits.genes import Gene
from alife.store.archive import fill_fields
from alife.terms import ALIVE, MAX_BODY, MIN_BODY, N_FEATURES, NOBODY, Array, Arrays

FIRST_ID = 1
LARGEST_LITTER = MAX_BODY // MIN_BODY

# The fields that a checkpoint must hold. Traits store their own, and the rest are worked out again.
_LASTING = (
    *("level", "learner", "lineage", "id", "parent", "other_parent", "born", "origin"),
    *("birth_band", "speed", "vision", "full_size", "spares_kin", "light_share"),
    *("energy", "total_reward", "offspring", "n_cells", "cells", "n_recent"),
)


class Population(Struct):
    """A population holds a world's organisms, their genes, and records of the recently dead."""

    table: Array = array(ORGANISM)  # [slot]
    genes: Array = array(np.float32, 2)  # [slot, gene]
    recent: Array = array(np.float32, 3)  # [slot, move, feature]: a ring of its last moves
    order: Array = array(np.int32)  # within a step it also has those who have just died
    n: int = counter()  # the number of slots in `order`
    n_born: int = counter()  # the newborn at the end of `order`, who have yet to inherit
    free: Array = array(np.int32)  # a stack of slots
    n_free: int = counter()
    next_id: int = counter()
    cursor: int = counter()  # where a kernel goes on once it has been given room, or else 0
    # While the phase `inherit` lasts: the slots of the dead, and their number with the newborn.
    dying: Array = array(np.int32)
    n_dying: int = counter()
    n_changes: int = counter()
    # Those who have died since `take_dead` was last called. They are kept only if `keeps_dead`.
    keeps_dead: int = counter()
    dead: Array = array(DEATH)
    dead_genes: Array = array(np.float32, 2)
    n_dead: int = counter()

    def __init__(self) -> None:
        self.gene_list: list[Gene] = []  # the columns of `genes`
        self.table, self.dead = np.zeros(0, ORGANISM), np.zeros(0, DEATH)
        self.genes = self.dead_genes = np.zeros((0, 0), np.float32)
        self.recent = np.zeros((0, N_RECENT, RECENT_WIDTH), np.float32)
        self.order = self.free = self.dying = np.zeros(0, np.int32)
        self.next_id = FIRST_ID

    @property
    def slots(self) -> Array:
        """Return a view of the organisms' slots, in order of id.

        Newborns that have not yet inherited their traits are left out.
        """
        return self.order[: self.n - self.n_born]

    @property
    def organisms(self) -> Array:
        """Return a read-only copy of every organism's record, in order of id.

        To change an organism, write in the population's `table` instead.
        """
        rows = rows_at(self.table, self.slots)
        rows.flags.writeable = False
        return rows

    @property
    def rows(self) -> OrganismRows:
        """Return copies of the organisms' rows and genes, in order of id."""
        return OrganismRows(self.organisms, self.genes.take(self.slots, axis=0))

    def column(self, name: str) -> Array:
        """Return one column of the table of organisms, such as `energy`, in order of id."""
        return self.table[name][self.slots]

    def by_slot(self, values: Array) -> Array:
        """Rearrange a value for each organism from order of id to order of slot.

        Unused slots get 0.
        """
        spread = np.zeros(len(self.table), values.dtype)
        spread[self.slots] = values
        return spread

    def slot_of(self, organism_id: int) -> int:
        """Return the slot of the organism with this id, or NOBODY if the world has no such one."""
        found = self.slots[self.column("id") == organism_id]
        return int(found[0]) if len(found) else NOBODY

    def add_genes(self, genes: Sequence[Gene]) -> slice:
        """Add new genes to every organism, and return their columns in the table of genes.

        Each gene begins at its starting value.
        """
        first, starts = len(self.gene_list), np.array([gene.start for gene in genes], np.float32)
        self.gene_list += genes
        self.genes = np.hstack([self.genes, np.tile(starts, (len(self.genes), 1))])
        never_had = np.full((len(self.dead), len(genes)), np.nan, np.float32)
        self.dead_genes = np.hstack([self.dead_genes, never_had])
        return slice(first, len(self.gene_list))

    def make_room(self, n_births: int = LARGEST_LITTER) -> None:
        """Enlarge the table of organisms, if need be, so that `n_births` slots are free."""
        if self.n_free >= n_births:
            return
        n_before, n_wanted = len(self.table), len(self.table) + n_births
        has_moves = self.table["n_recent"].any()  # if not, its pages need never be touched
        self.recent = enlarged(self.recent if has_moves else self.recent[:0], n_wanted)
        for name in ("table", "genes", "order", "free", "dying"):
            setattr(self, name, enlarged(getattr(self, name), n_wanted))
        new = np.arange(len(self.table) - 1, n_before - 1, -1)
        self.free[: self.n_free + len(new)] = np.append(new, self.free[: self.n_free])
        self.n_free += len(new)

    def make_room_for_dead(self) -> None:
        """Enlarge the records of dead organisms, if need be, to take those dying in this step."""
        if (n_wanted := self.n_dead + self.n_dying) > len(self.dead):
            self.dead, self.dead_genes = (
                enlarged(e, n_wanted) for e in (self.dead, self.dead_genes)
            )

    def take_dead(self) -> OrganismRows:
        """Return the records and genes of the organisms that have died since the last call."""
        n, self.n_dead = self.n_dead, 0
        return OrganismRows(rows_at(self.dead, np.arange(n)), self.dead_genes[:n].copy())

    def arrays(self) -> Arrays:
        """Return the table of organisms as named arrays for a checkpoint.

        The unused ends of each organism's lists of cells and of recent moves are set to 0.
        """
        arrays = {f"organisms/{name}": self.column(name) for name in _LASTING}
        arrays["organisms/cells"][np.arange(MAX_BODY) >= self.column("n_cells")[:, None]] = 0
        places, moves = np.nonzero(np.arange(N_RECENT) < self.column("n_recent")[:, None])
        recent = arrays["organisms/recent"] = np.zeros(
            (self.n, N_RECENT, N_FEATURES + 1), np.float32
        )
        recent[places, moves] = self.recent[self.slots[places], moves, : N_FEATURES + 1]
        return arrays | {"next_id": np.array([self.next_id])}

    def restore(self, arrays: Arrays) -> None:
        """Fill an empty table of organisms from a checkpoint, giving out slots in order of id."""
        n = len(arrays["organisms/id"])
        self.make_room(n)
        self.n, self.n_free, self.next_id = n, self.n_free - n, arrays["next_id"][0]
        rows = fill_fields("organisms", self.table[:n], arrays, _LASTING)
        rows["slot"] = self.order[:n] = np.arange(n)
        rows["cause"], rows["n_developed"] = ALIVE, rows["n_cells"]
        self.recent[:n, :, : N_FEATURES + 1] = arrays["organisms/recent"]
        self.genes[:n] = [gene.start for gene in self.gene_list]
