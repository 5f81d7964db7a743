"""Genes: the trait that is a row of numbers, for the body, its learner and the mechanisms."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from alife.files.archive import fill
from alife.jit.compiled import inlined, kernel
from alife.jit.draws import bell, below, fold, named, uniform
from alife.organisms.state import record_type
from alife.terms import NOBODY, Array, Arrays, Record
from alife.traits.trait import Lots, Rows, Trait

# A gene takes two of a newborn's draws, from the number `draw` on.
LIMITS = record_type(("start", "f4"), ("low", "f4"), ("high", "f4"), ("draw", "i8"))
FIRST_DRAW = 4


class Gene(NamedTuple):
    """Every organism carries every gene. A learner's sleep in organisms with another learner."""

    name: str  # in `Organism.genes`
    column: str  # in the `lives` table
    start: float
    low: float
    high: float
    learner: int | None = None
    # What keys its draws and names it in a checkpoint. The genes that a world is sure to begin
    # with have none: they come first, and go by their position.
    key: str = ""


# It mutates like any other gene and does nothing, so it shows what drift alone does. Its limits
# only keep it within 32 bits.
MARKER = Gene("marker", "gene_marker", 1.0, 1e-30, 1e30, key="marker")


def body_genes(keys: Any) -> list[Gene]:
    """From `organisms.genes`, in the order that `alife.organisms.state` numbers them."""
    highest = {"willingness": 1.0, "divide_energy": np.inf}
    return [
        Gene(name, f"gene_{name}", getattr(keys, name), 0.0, top) for name, top in highest.items()
    ]


def by_name(genes: Sequence[Gene], learner: int) -> dict[str, int]:
    """The place of each that matters to an organism with this learner."""
    awake = [(gene, n) for n, gene in enumerate(genes) if gene.learner in (None, learner)]
    # A user's gene may have taken the name of another, which then goes by its column.
    bearers = {MARKER.name: MARKER} | {g.name: g for g, _ in awake if g is not MARKER}
    return {g.name if bearers[g.name] is g else g.column: place for g, place in awake}


class Genes(Trait):
    name = key = "genes"

    def __init__(self, genes: Sequence[Gene]) -> None:
        """The list grows when a learner invades."""
        self._genes, self._limits = genes, np.empty(0, LIMITS)

    def inherit(self, rows: Rows, first_newborn: int, lots: Lots) -> None:
        if len(self._limits) != len(self._genes):
            draws = [
                named(g.key) if g.key else FIRST_DRAW + 2 * n for n, g in enumerate(self._genes)
            ]
            limits = [(g.start, g.low, g.high, n) for g, n in zip(self._genes, draws, strict=True)]
            self._limits = np.array(limits, LIMITS)
        chance, size = self.biology.mutation, self.biology.mutation_size
        pass_on_genes(*rows, first_newborn, self._limits, chance, size, lots.key)

    def of(self, rows: Rows, slot: int) -> dict[str, float]:
        """By name, those that matter to it."""
        places = by_name(self._genes, rows.organisms["learner"][slot])
        return {name: rows.genes[slot, place].item() for name, place in places.items()}

    def columns(self, rows: Rows) -> Arrays:
        """A learner's settings are null for organisms with another learner, in whom they sleep."""
        columns: Arrays = {}
        learners = rows.organisms["learner"].copy()
        for gene, values in zip(self._genes, rows.genes.T, strict=True):
            column = columns.setdefault(gene.column, np.full(len(values), np.nan, np.float32))
            np.copyto(column, values, where=gene.learner is None or learners == gene.learner)
        return columns

    def arrays(self, rows: Rows) -> Arrays:
        keyed = {f"genes/{g.key}": rows.genes[:, n] for n, g in enumerate(self._genes) if g.key}
        return {"genes": rows.genes[:, : len(self._genes) - len(keyed)]} | keyed

    def restore(self, rows: Rows, arrays: Arrays) -> None:
        """A branch may add a mechanism, whose genes the checkpoint cannot have."""
        fill({name: genes for name, genes in self.arrays(rows).items() if name in arrays}, arrays)


@inlined
def _mutated(value: float, limits: Record, chance: float, size: float, key: int) -> float:
    if uniform(key, limits.draw) < chance:
        value *= math.exp(size * bell(key, limits.draw + 1))
    return min(max(value, limits.low), limits.high)


@kernel
def pass_on_genes(
    organisms: Array, genes: Array, first: int, limits: Array, chance: float, size: float, key: int
) -> None:
    """Give genes to every organism from the slot `first` on."""
    for child in organisms[first:]:
        own_key, parents = fold(key, child.id), child.parent_slots
        for gene in range(limits.size):
            if parents[0] == NOBODY:
                value = limits[gene].start
            elif parents[1] == NOBODY:
                value = _mutated(genes[parents[0], gene], limits[gene], chance, size, own_key)
            else:
                value = genes[parents[below(own_key, limits[gene].draw, 2)], gene]
            genes[child.slot, gene] = value
