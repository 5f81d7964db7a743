"""What a run's logs tell of the steps before the one that a page opens at."""

import numpy as np
import pandas as pd

from alife.results.reading.reader import Reader
from alife.terms import N_LEVELS, Array
from alife.watching.history import History
from alife.watching.tree import Branch, Tree
from alife.world.simulation import Simulation


def history_of(reader: Reader, world: Simulation) -> History:
    counted = "organisms" if world.scenario.organisms else "wild_cells"
    bands = reader.read("bands", [counted]).astype({"band": str})
    by_band = bands.pivot(index="step", columns="band", values=counted)[world.climate.names]
    by_level = np.zeros((len(by_band), N_LEVELS), np.int64)
    if world.scenario.organisms:
        levels = reader.read("levels", [counted])
        by_level = levels.pivot_table(counted, "step", "level", "sum").to_numpy()
    rows = np.column_stack([by_band.index, by_band, by_level]).astype(np.int64)
    return History(rows, _tallies(reader, world, by_band.index))


def _tallies(reader: Reader, world: Simulation, steps: pd.Index) -> Array:
    now = History.of(world).tallies[0]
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
    return tallies + now - tallies[max(steps.searchsorted(world.step, "right") - 1, 0)]


def tree_of(reader: Reader, world: Simulation) -> Tree:
    if not world.species:
        return {}
    seen = reader.read("species", [])
    last = seen[seen["step"] <= world.step].groupby("species", observed=True)["step"].max()
    types = reader.read("types", None).astype(object)
    return {
        row.species: Branch(
            row.parent,
            row.counted,
            int(last.get(row.species, row.counted)),
            0,
            row.level,
            row.genome,
            row.body,
        )
        for row in types.where(types.notna(), None).itertuples()
    }
