"""What steps have paid at each age, over a whole run."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import LEARNER, NUMBER, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def _rows(world: "Simulation") -> Arrays:
    n, reward = (world.learners.by_label(world.ledger.by_age[key], 0) for key in ("n", "reward"))
    learner, age = np.nonzero(n)
    return {
        "learner": named(world.learners.distinct_labels, learner),
        "age": age,
        "organism_steps": n[learner, age],
        "mean_reward": reward[learner, age] / n[learner, age],
    }


TABLE = Table(
    "ages",
    "A row for each learner and age, once a run has finished.",
    keys=("learner", "age"),
    columns={"learner": LEARNER, "age": WHOLE, "organism_steps": WHOLE, "mean_reward": NUMBER},
    at_end=_rows,
)
