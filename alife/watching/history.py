"""The counts that the charts show: every recent step, and earlier ones more sparsely."""

from typing import NamedTuple, Self

import numpy as np

from alife.model.simulation import Simulation
from alife.terms import N_LEVELS, Array

RECENT_STEPS = 500  # of which none is ever left out


class History(NamedTuple):
    """It is never changed in place, so threads and moments can share it."""

    rows: Array  # int64[moment, 1 + band + level]

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        """Of this moment alone."""
        levels = simulation.population.organisms["level"]
        by_level = np.bincount(levels, minlength=N_LEVELS + 1)[1:]
        return cls(np.concatenate([[simulation.step], _head_count(simulation), by_level])[None])

    @property
    def steps(self) -> Array:
        return self.rows[:, 0]

    @property
    def by_band(self) -> Array:
        """[moment, band]: organisms or, in a world that has none, live cells."""
        return self.rows[:, 1:-N_LEVELS]

    @property
    def by_level(self) -> Array:
        return self.rows[:, -N_LEVELS:]

    def up_to(self, simulation: Simulation) -> Self:
        """With the world as it is now at its end."""
        rows = self.rows[: np.searchsorted(self.steps, simulation.step)]
        if len(rows) > 3 * RECENT_STEPS:
            earlier = type(self)(rows[:-RECENT_STEPS]).thinned(RECENT_STEPS)
            rows = np.vstack([earlier.rows, rows[-RECENT_STEPS:]])
        return type(self)(np.vstack([rows, self.of(simulation).rows]))

    def since(self, step: int) -> Self:
        return type(self)(self.rows[self.steps >= step])

    def thinned(self, n: int) -> Self:
        """To about `n` moments at most. The stride is a power of two, so a chart keeps still."""
        stride = 2 ** (int(np.ptp(self.steps)) // n).bit_length()
        kept = np.diff(self.steps // stride, prepend=-1) > 0
        kept[-1] = True
        return type(self)(self.rows[kept])


def round_up(count: int) -> int:
    """The top of a chart: a round, even number that is no less."""
    unit = 2 * 10 ** max(len(str(count // 4)) - 1, 0)
    return max(-(-count // unit) * unit, 10)


def _head_count(simulation: Simulation) -> Array:
    n_bands = len(simulation.climate.names)
    if simulation.scenario.organisms:
        return np.bincount(simulation.population.organisms["band"], minlength=n_bands)
    cells = simulation.ground.cells
    if n_bands == 1:
        return np.array([np.count_nonzero(cells)])
    return np.bincount(simulation.climate.band_of_row, cells.sum(axis=1), n_bands).astype(np.int64)
