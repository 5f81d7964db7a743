"""Counting what is on the field now."""

from typing import NamedTuple

import numpy as np

from alife.automaton.geometry import locate
from alife.jit.compiled import inlined, kernel
from alife.organisms.body.cells import cells_of, mean_row
from alife.organisms.state import Field, record_type
from alife.terms import N_LEVELS, Array, Record

HEADCOUNT = record_type(("organisms", "i8"), ("body_cells", "i8"), ("energy", "f8"))


class Census(NamedTuple):
    """An organism counts where its mean row is, and each of its cells where that cell is."""

    by_row: Array  # HEADCOUNT[row]
    by_level: Array  # HEADCOUNT[band, level - 1]
    by_learner: Array  # HEADCOUNT[band, learner]


def take_census(field: Field, organisms: Array, n_bands: int, n_learners: int) -> Census:
    census = Census(
        by_row=np.zeros(field.grid.height, HEADCOUNT),
        by_level=np.zeros((n_bands, N_LEVELS), HEADCOUNT),
        by_learner=np.zeros((n_bands, n_learners), HEADCOUNT),
    )
    if len(organisms):  # so that the bare automaton need not compile it
        _count(field, organisms, census)
    return census


@inlined
def _counting_row(field: Field, organism: Record) -> int:
    """Rounding every half to the even row would show as stripes, so within a band ids decide."""
    lean = 0.001 if organism.id % 2 else -0.001
    row = int(np.rint(mean_row(field.grid, cells_of(organism)) + lean)) % field.grid.height
    return row if field.band[row] == organism.band else organism.row


@kernel
def _count(field: Field, organisms: Array, census: Census) -> None:
    for organism in organisms:
        level, learner = organism.level - 1, organism.learner
        for group in (
            census.by_row[_counting_row(field, organism)],
            census.by_level[organism.band, level],
            census.by_learner[organism.band, learner],
        ):
            group.organisms += 1
            group.energy += organism.energy
        for cell in cells_of(organism):
            row = locate(field.grid, cell)[0]
            census.by_row[row].body_cells += 1
            census.by_level[field.band[row], level].body_cells += 1
            census.by_learner[field.band[row], learner].body_cells += 1
