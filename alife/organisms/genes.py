"""What is known of each gene: its names, its limits, and whom it matters to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alife.jit import draws
from alife.organisms.heredity import FIRST_GENE, GENE
from alife.terms import Array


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


def limits_of(genes: Sequence[Gene]) -> Array:
    """GENE[gene], for the kernels."""
    first_draws = [
        draws.named(gene.key) if gene.key else FIRST_GENE + 2 * index
        for index, gene in enumerate(genes)
    ]
    rows = [(g.start, g.low, g.high, draw) for g, draw in zip(genes, first_draws, strict=True)]
    return np.array(rows, GENE)


def awake_genes(genes: Sequence[Gene], values: Array, learner: int) -> dict[str, float]:
    """By name, those of one organism's genes that matter to it."""
    awake = [
        (g, v) for g, v in zip(genes, values.tolist(), strict=True) if g.learner in (None, learner)
    ]
    # A user's gene may have taken the name of another, which then goes by its column.
    bearers = {MARKER.name: MARKER} | {gene.name: gene for gene, _ in awake if gene is not MARKER}
    return {
        gene.name if bearers[gene.name] is gene else gene.column: value for gene, value in awake
    }
