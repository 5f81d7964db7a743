"""The counts that the charts show: every recent step, and earlier ones more sparsely."""

from typing import Any, NamedTuple, Self

import numpy as np

from alife.terms import N_LEVELS, Array
from alife.world.simulation import Simulation

RECENT_STEPS = 500  # of which none is ever left out


class History(NamedTuple):
    """It is never changed in place, so threads and moments can share it."""

    rows: Array  # int64[moment, 1 + band + level]
    tallies: Array  # [moment, 2, rival]: the steps that each has lived so far, and their reward

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        """Of this moment alone."""
        levels = simulation.population.column("level")
        by_level = np.bincount(levels, minlength=N_LEVELS + 1)[1:]
        row = np.concatenate([[simulation.step], _head_count(simulation), by_level])
        return cls(row[None], _tallies(simulation)[None])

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
        past = self._at(slice(np.searchsorted(self.steps, simulation.step)))
        if len(past.rows) > 3 * RECENT_STEPS:
            earlier = past._at(slice(-RECENT_STEPS)).thinned(RECENT_STEPS)
            past = earlier._before(past._at(slice(-RECENT_STEPS, None)))
        return past._before(self.of(simulation))

    def since(self, step: int) -> Self:
        return self._at(self.steps >= step)

    def thinned(self, n: int) -> Self:
        """To about `n` moments at most. The stride is a power of two, so a chart keeps still."""
        stride = 2 ** (int(np.ptp(self.steps)) // n).bit_length()
        kept = np.diff(self.steps // stride, prepend=-1) > 0
        kept[-1] = True
        return self._at(kept)

    def _at(self, moments: Any) -> Self:
        return type(self)(self.rows[moments], self.tallies[moments])

    def _before(self, later: Self) -> Self:
        """An invader may have come in between."""
        tallies = np.zeros((len(self.rows) + len(later.rows), *later.tallies.shape[1:]))
        n_rivals = min(self.tallies.shape[2], tallies.shape[2])
        tallies[: len(self.rows), :, :n_rivals] = self.tallies[..., :n_rivals]
        tallies[len(self.rows) :] = later.tallies
        return type(self)(np.vstack([self.rows, later.rows]), tallies)


def round_up(count: int) -> int:
    """The top of a chart: a round, even number that is no less."""
    unit = 2 * 10 ** max(len(str(count // 4)) - 1, 0)
    return max(-(-count // unit) * unit, 10)


def _head_count(simulation: Simulation) -> Array:
    n_bands = len(simulation.climate.names)
    if simulation.scenario.organisms:
        return np.bincount(simulation.population.column("band"), minlength=n_bands)
    cells = simulation.ground.cells
    if n_bands == 1:
        return np.array([np.count_nonzero(cells)])
    return np.bincount(simulation.climate.band_of_row, cells.sum(axis=1), n_bands).astype(np.int64)


def _tallies(simulation: Simulation) -> Array:
    """Where learners are handed out by level or evolve, there are no rivals."""
    if not (simulation.scenario.organisms and simulation.biology.has_rivals):
        return np.zeros((2, 0))
    totals = [simulation.ledger.by_band[name].sum(axis=0) for name in ("n", "reward")]
    return simulation.learners.by_label(np.array(totals), axis=1)
