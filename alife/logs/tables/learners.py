"""Who is alive by learner, and what their steps have paid."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid, named
from alife.logs.table import BAND, LEARNER, NUMBER, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples

_COUNTS = ("organisms", "body_cells")


def _rows(samples: "Samples") -> Arrays:
    learners = samples.world.learners
    n_steps, reward = (learners.by_label(samples.rewards[name], 2) for name in ("n", "reward"))
    columns = {
        **{name: learners.by_label(samples.by_learner[name], 2) for name in _COUNTS},
        "organism_steps": n_steps,
        "mean_reward": reward / np.where(n_steps > 0, n_steps, np.nan),
    }
    labels = named(learners.distinct_labels)
    return grid({"step": samples.steps, "band": samples.bands, "learner": labels}, columns)


TABLE = Table(
    "learners",
    "A row for each step, band and learner.",
    keys=("step", "band", "learner"),
    columns={
        "step": WHOLE,
        "band": BAND,
        "learner": LEARNER,
        **dict.fromkeys((*_COUNTS, "organism_steps"), WHOLE),
        "mean_reward": NUMBER,
    },
    of_samples=_rows,
)
