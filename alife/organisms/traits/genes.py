"""Define genes, the row of inherited numbers that tune a body, its learner and the mechanisms."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from alife.jit.compiled import helper, inlined
from alife.jit.draws import bell, below, named, uniform
from alife.jit.structs import record_type
from alife.organisms.trait import OrganismRows, Trait
from alife.terms import NOBODY, Array, Arrays, Record

WILLINGNESS, DIVIDE_ENERGY = range(2)  # the first genes; the learners' settings follow

# A gene takes two of a newborn's draws, from the number `draw` on.
LIMITS = record_type(("start", "f4"), ("low", "f4"), ("high", "f4"), ("draw", "i8"))


class Gene(NamedTuple):
    """A gene has a name, a starting value and limits.

    Every organism carries every gene. A learner's genes do nothing in organisms with another
    learner.
    """

    name: str  # in `Organism.genes`
    column: str  # in the `lives` table
    start: float
    low: float
    high: float
    key: str  # which names it in a checkpoint, and keys its draws
    learner: int | None = None


# The marker mutates like any other gene and does nothing, so it shows what drift alone does. Its
# limits only keep it within 32 bits.
MARKER = Gene("marker", "gene_marker", 1.0, 1e-30, 1e30, key="marker")


def body_genes(keys: Any) -> list[Gene]:
    """Return the genes for willingness to merge and for the energy to divide at, in that order.

    `keys` is the section `organisms.genes`, which gives their starting values.
    """
    highest = {"willingness": 1.0, "divide_energy": np.inf}
    return [
        Gene(name, f"gene_{name}", getattr(keys, name), 0.0, top, name)
        for name, top in highest.items()
    ]


def by_name(genes: Sequence[Gene], learner: int) -> dict[str, int]:
    """Map the name of each gene that acts in one learner's organisms to its index in `genes`.

    The genes of other learners are left out.
    """
    awake = [(gene, n) for n, gene in enumerate(genes) if gene.learner in (None, learner)]
    # A user's gene may have taken the name of another, which then goes by its column.
    bearers = {MARKER.name: MARKER} | {g.name: g for g, _ in awake if g is not MARKER}
    return {g.name if bearers[g.name] is g else g.column: place for g, place in awake}


class Genes(Trait):
    """All of a world's genes, as one trait."""

    name = key = "genes"

    def __init__(self, genes: Sequence[Gene]) -> None:
        """Keep the world's list of genes, which grows when a learner invades."""
        self._genes = genes

    @property
    def limits(self) -> Array:
        """Return each gene's starting value and bounds, and the key of its random draws."""
        return np.array([(g.start, g.low, g.high, named(g.key)) for g in self._genes], LIMITS)

    def of(self, rows: OrganismRows, slot: int) -> dict[str, float]:
        """Return a dict of one organism's genes by name, without those of other learners."""
        places = by_name(self._genes, rows.organisms["learner"][slot])
        return {name: rows.genes[slot, place].item() for name, place in places.items()}

    def columns(self, rows: OrganismRows) -> Arrays:
        """Return a column of the logged table `lives` for each gene of these organisms.

        A gene that belongs to a learner is NaN for the organisms that have another learner.
        """
        columns: Arrays = {}
        learners = rows.organisms["learner"].copy()
        for gene, values in zip(self._genes, rows.genes.T, strict=True):
            column = columns.setdefault(gene.column, np.full(len(values), np.nan, np.float32))
            np.copyto(column, values, where=gene.learner is None or learners == gene.learner)
        return columns

    def arrays(self, rows: OrganismRows) -> Arrays:
        return {f"genes/{gene.key}": rows.genes[:, n] for n, gene in enumerate(self._genes)}

    def restore(self, rows: OrganismRows, arrays: Arrays) -> None:
        """Load the organisms' genes from a checkpoint, and leave any that it lacks as they are.

        Those that it lacks belong to mechanisms that a branch has added.
        """
        if (unnamed := arrays.get("genes")) is not None:  # up to format 3, the first had no names
            rows.genes[:, : unnamed.shape[1]] = unnamed
        for name, genes in self.arrays(rows).items():
            genes[:] = arrays.get(name, genes)


@inlined
def _mutated(value: float, limits: Record, chance: float, size: float, key: int) -> float:
    if uniform(key, limits.draw) < chance:
        value *= math.exp(size * bell(key, limits.draw + 1))
    return min(max(value, limits.low), limits.high)


@helper
def pass_on_genes(
    child: Record, genes: Array, limits: Array, chance: float, size: float, key: int
) -> None:
    """Give a newborn its parent's genes, mutated, or each gene from either of two parents."""
    own, first, second = genes[child.slot], child.parent_slots[0], child.parent_slots[1]
    for gene in range(limits.size):
        if first == NOBODY:
            own[gene] = limits[gene].start
        elif second == NOBODY:
            own[gene] = _mutated(genes[first, gene], limits[gene], chance, size, key)
        else:
            own[gene] = genes[second if below(key, limits[gene].draw, 2) else first, gene]
