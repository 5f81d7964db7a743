"""Count a world's organisms and rewards through time, for the charts to draw."""

from typing import Any, NamedTuple, Self

import numpy as np

from alife.results.reading.reader import Reader
from alife.terms import N_LEVELS, Array
from alife.world.simulation import Simulation

POINTS = 240  # about the most steps of a history that are kept


class Counts(NamedTuple):
    """Counts hold the population and the learners' rewards at some steps of one history.

    The first and last steps are always among them. Counts are never changed in place.
    """

    rows: Array  # int64[step, 1 + band + level]
    tallies: Array  # [step, 2, rival]: the steps that each has lived so far, and their reward

    @classmethod
    def of(cls, world: Simulation) -> Self:
        """Count a world's population and its learners' rewards now, for the page's charts."""
        by_level = np.bincount(world.population.column("level"), minlength=N_LEVELS + 1)[1:]
        row = np.concatenate([[world.step], _count_by_band(world), by_level])
        return cls(row[None], _tallies(world)[None])

    @classmethod
    def logged(cls, reader: Reader, world: Simulation) -> Self:
        """Read a run's past population and rewards from its logs, for the page's charts.

        `world` is a world of that run, and the counts end at its step.
        """
        counted = "organisms" if world.scenario.organisms else "wild_cells"
        bands = reader.read("bands", [counted]).astype({"band": str})
        by_band = bands.pivot(index="step", columns="band", values=counted)[world.climate.names]
        by_level = np.zeros((len(by_band), N_LEVELS), np.int64)
        if world.scenario.organisms:
            levels = reader.read("levels", [counted])
            by_level = levels.pivot_table(counted, "step", "level", "sum").to_numpy()
        rows = np.column_stack([by_band.index, by_band, by_level]).astype(np.int64)
        return cls(rows, _logged_tallies(reader, world, rows[:, 0])).then(cls.of(world))

    @property
    def steps(self) -> Array:
        return self.rows[:, 0]

    @property
    def last(self) -> int:
        return int(self.rows[-1, 0])

    @property
    def by_band(self) -> Array:
        """Return the number of organisms, or live cells in a bare automaton, as [step, band]."""
        return self.rows[:, 1:-N_LEVELS]

    @property
    def by_level(self) -> Array:
        return self.rows[:, -N_LEVELS:]

    def then(self, later: Self) -> Self:
        """Join two series of population counts, cutting this one off where `later` begins."""
        earlier = self._at(self.steps < later.steps[0])
        n, n_rivals = len(earlier.rows), min(self.tallies.shape[2], later.tallies.shape[2])
        tallies = np.zeros((n + len(later.rows), *later.tallies.shape[1:]))  # invaders add rivals
        tallies[:n, :, :n_rivals], tallies[n:] = earlier.tallies[..., :n_rivals], later.tallies
        return type(self)(np.vstack([earlier.rows, later.rows]), tallies).thinned()

    def stride(self, n: int = POINTS) -> int:
        """Return the spacing of steps that leaves at most about `n` points on a chart.

        It is a power of two, so the points stay where they are as the history grows.
        """
        return 2 ** ((self.last - int(self.steps[0])) // n).bit_length()

    def thinned(self, n: int = POINTS) -> Self:
        kept = np.diff(self.steps // self.stride(n), prepend=-1) > 0
        kept[-1] = True
        return self._at(kept)

    def _at(self, steps: Any) -> Self:
        return type(self)(self.rows[steps], self.tallies[steps])


def _count_by_band(world: Simulation) -> Array:
    n_bands = len(world.climate.names)
    if world.scenario.organisms:
        return np.bincount(world.population.column("band"), minlength=n_bands)
    cells = world.cell_grid.cells
    if n_bands == 1:
        return np.array([np.count_nonzero(cells)])
    return np.bincount(world.climate.band_of_row, cells.sum(axis=1), n_bands).astype(np.int64)


def _tallies(world: Simulation) -> Array:
    # Where learners are handed out by level or evolve, there are no rivals.
    if not (world.scenario.organisms and world.biology.has_rivals):
        return np.zeros((2, 0))
    totals = [world.ledger.by_band[name].sum(axis=0) for name in ("n", "reward")]
    return world.learners.by_label(np.array(totals), axis=1)


def _logged_tallies(reader: Reader, world: Simulation, steps: Array) -> Array:
    now = _tallies(world)
    if not now.size:
        return np.zeros((len(steps), *now.shape))
    rows = reader.read("learners", ["organism_steps", "mean_reward"]).astype({"learner": str})
    rows["reward"] = rows["organism_steps"] * rows["mean_reward"].fillna(0)
    shape = {"index": steps, "columns": world.learners.distinct_labels, "fill_value": 0}
    sums = [
        rows.pivot_table(n, "step", "learner", "sum").reindex(**shape)
        for n in ("organism_steps", "reward")
    ]
    tallies = np.stack([each.fillna(0).cumsum() for each in sums], axis=1)
    # The world's own totals may go back into a trunk.
    return tallies + now - tallies[max(int(steps.searchsorted(world.step, "right")) - 1, 0)]
