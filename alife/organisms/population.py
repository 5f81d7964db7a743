"""The table of organisms. It has no gaps and is in order of id, so also of age."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from alife.files.archive import by_field, fill, fill_fields
from alife.jit import threads
from alife.jit.compiled import copy_row, kernel, u32
from alife.organisms.birth import DONE, LARGEST_LITTER
from alife.organisms.body.cells import cells_of, place
from alife.organisms.genes import Gene
from alife.organisms.state import (
    BEFORE_CELLS,
    COUNTS,
    N_RECENT,
    ORGANISM,
    RECENT_SHAPE,
    Field,
    Nursery,
)
from alife.terms import ALIVE, MAX_BODY, Array, Arrays
from alife.traits.trait import Rows

FIRST_ID = 1

# The fields that a checkpoint must hold. Traits store their own, and the rest are worked out again.
_LASTING = (
    *("level", "learner", "lineage", "id", "parent", "other_parent", "born", "origin"),
    *("birth_band", "speed", "vision", "full_size", "spares_kin", "light_share"),
    *("energy", "total_reward", "offspring", "n_cells", "cells", "n_recent"),
)


def enlarged(rows: Array, n_used: int, n_wanted: int) -> Array:
    """A copy of the rows in use, with room for `n_wanted` and some to spare."""
    longer = np.zeros((n_wanted + n_wanted // 2, *rows.shape[1:]), rows.dtype)
    longer[:n_used].view(np.uint8)[...] = rows[:n_used].view(np.uint8)
    return longer


class Population:
    def __init__(self) -> None:
        self.gene_list: list[Gene] = []  # the columns of `genes`
        self._organisms = np.zeros(0, ORGANISM)
        self._genes = np.zeros((0, 0), np.float32)
        self.recent = np.zeros((0, *RECENT_SHAPE), np.float32)  # a ring for each row, spare or not
        self._counts = np.array([(0, FIRST_ID)], COUNTS)
        self.n = 0

    @property
    def organisms(self) -> Array:
        """ORGANISM[slot]. Within a step it also holds those that have just died."""
        return self._organisms[: self.n]

    @property
    def genes(self) -> Array:
        """float32[slot, gene]."""
        return self._genes[: self.n]

    @property
    def rows(self) -> Rows:
        return Rows(self.organisms, self.genes)

    @property
    def next_id(self) -> int:
        return int(self._counts["next_id"][0])

    def add_genes(self, genes: Sequence[Gene]) -> slice:
        """Give everyone these genes at their starting values. Returns their columns."""
        first = len(self.gene_list)
        self.gene_list += genes
        starts = np.array([gene.start for gene in genes], np.float32)
        self._genes = np.hstack([self._genes, np.tile(starts, (len(self._genes), 1))])
        return slice(first, len(self.gene_list))

    def give_birth(
        self, births: Callable[..., int], field: Field, books: Array, step: int, *arguments: Any
    ) -> None:
        """Run a kernel that adds organisms, making room whenever it asks."""
        start = 0
        while start != DONE:
            if (n_wanted := self.n + LARGEST_LITTER) > len(self._organisms):
                self._enlarge(n_wanted)
            nursery = Nursery(self._organisms, self._counts, books, step)
            start = births(start, field, nursery, *arguments)
            self.n = int(self._counts["n"][0])

    def _enlarge(self, n_wanted: int) -> None:
        self.recent = enlarged(self.recent[self.organisms["recent_row"]], self.n, n_wanted)
        self._organisms = enlarged(self._organisms, self.n, n_wanted)
        self._organisms["recent_row"] = np.arange(len(self._organisms))
        self._genes = enlarged(self._genes, self.n, n_wanted)

    def close_gaps(self, field: Field) -> None:
        """Close the gaps that the dead leave, and note where each survivor now stands."""
        self._counts["n"] = self.n = _close_gaps(self.organisms, self.genes)
        threads.in_spans(lambda at: _settle(field, self.organisms[at], at.start), self.n)

    def arrays(self) -> Arrays:
        """With zeros in the places that are not in use, which hold whatever was there before."""
        arrays = by_field("organisms", self.organisms, _LASTING)
        in_body = np.arange(MAX_BODY) < self.organisms["n_cells"][:, None]
        arrays["organisms/cells"] = np.where(in_body, self.organisms["cells"], 0)
        is_made = np.arange(N_RECENT) < self.organisms["n_recent"][:, None]
        arrays["organisms/recent"] = np.where(
            is_made[..., None], self.recent[self.organisms["recent_row"]], 0
        )
        arrays["next_id"] = self._counts["next_id"]
        return arrays

    def restore(self, arrays: Arrays) -> None:
        n = self.n = len(arrays["genes"])
        self._organisms = fill_fields("organisms", np.zeros(n, ORGANISM), arrays, _LASTING)
        self._organisms["slot"], self._organisms["cause"] = np.arange(n), ALIVE
        self._organisms["recent_row"], self.recent = (
            np.arange(n),
            np.zeros((n, *RECENT_SHAPE), np.float32),
        )
        fill({"organisms/recent": self.recent}, arrays)
        self._counts[0] = (n, arrays["next_id"][0])
        self._genes = np.tile(np.array([gene.start for gene in self.gene_list], np.float32), (n, 1))


@kernel
def _close_gaps(organisms: Array, genes: Array) -> int:
    n_alive = 0
    for slot in range(organisms.size):
        if organisms[slot].cause != ALIVE:
            continue
        if slot != n_alive:
            spare = organisms[n_alive].recent_row
            copy_row(organisms, slot, n_alive, BEFORE_CELLS + 4 * organisms[slot].n_cells)
            organisms[slot].recent_row = spare
            copy_row(genes, slot, n_alive, genes.strides[0])
        n_alive += 1
    return n_alive


@kernel
def _settle(field: Field, organisms: Array, first_slot: int) -> None:
    for slot, organism in enumerate(organisms, first_slot):
        if organism.slot != slot:
            organism.slot = slot
            for cell in cells_of(organism):
                field.occupant[u32(cell)] = slot
        place(field, organism)
