"""A world at a logged step, with the counts that several tables need."""

from functools import cached_property

import numpy as np

from alife.logs.rows import named
from alife.logs.table import CELL_COUNTS
from alife.model.simulation import Simulation
from alife.organisms.body.touching import own_neighbours
from alife.organisms.census import take_census
from alife.terms import Array, Arrays


class Sample:
    def __init__(self, world: Simulation, books_before: Array, rewards_before: Array) -> None:
        """The last two are the ledger's `books` and `by_band` as they stood at the row before."""
        self.world, self.step = world, world.step
        self._books_before, self._rewards_before = books_before, rewards_before
        self.bands = named(world.climate.names)
        self.census = take_census(
            world.field, world.population.organisms, len(self.bands), len(world.learners.groups)
        )

    @cached_property
    def books(self) -> Arrays:
        """By name, the change in each of the books since the row before: [patch, band]."""
        shape = (-1, len(self.bands))
        return _change(self._books_before.reshape(shape), self.world.ledger.books.reshape(shape))

    @property
    def rewards(self) -> Arrays:
        """The steps lived (`n`) and their `reward` since the row before: [band, learner]."""
        return _change(self._rewards_before, self.world.ledger.by_band)

    @property
    def own_neighbours(self) -> Array:
        return own_neighbours(self.world.field, self.world.population.organisms)

    def between(self, edges: Array) -> Arrays:
        """Counts for the stretches of rows between these edges."""
        totals = self._totals_above[:, edges]
        return dict(zip(CELL_COUNTS, totals[:, 1:] - totals[:, :-1], strict=True))

    @cached_property
    def _totals_above(self) -> Array:
        by_row, cells = self.census.by_row, self.world.ground.cells
        counts = np.zeros((len(CELL_COUNTS), len(by_row) + 1), np.int64)
        counts[0, 1:] = cells.shape[1]
        counts[1, 1:] = cells.shape[1] - np.count_nonzero(self.world.ground.rocks, axis=1)
        counts[2, 1:] = np.count_nonzero(cells, axis=1) - by_row["body_cells"]
        counts[3, 1:], counts[4, 1:] = by_row["body_cells"], by_row["organisms"]
        return counts.cumsum(axis=1)


def _change(before: Array, now: Array) -> Arrays:
    return {name: now[name] - before[name] for name in now.dtype.names or ()}
