"""Declare the tables of learners' rewards: `learners` by step and band, and `ages` by age."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, LEARNER, NUMBER, STEP, WHOLE, Table, long_form, names_at
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.world.simulation import Simulation

_COUNTS = ("organisms", "body_cells")


def _learners_rows(samples: "Samples") -> Arrays:
    learners = samples.world.learners
    n_steps, reward = (learners.by_label(samples.rewards[name], 2) for name in ("n", "reward"))
    columns = {
        **{name: learners.by_label(samples.by_learner[name], 2) for name in _COUNTS},
        "organism_steps": n_steps,
        "mean_reward": reward / np.where(n_steps > 0, n_steps, np.nan),
    }
    labels = names_at(learners.distinct_labels)
    return long_form({"step": samples.steps, "band": samples.bands, "learner": labels}, columns)


LEARNERS = Table(
    "learners",
    "A row for each step, band and learner.",
    keys=("step", "band", "learner"),
    columns={
        "step": STEP,
        "band": BAND.means("The band that the organisms are in."),
        "learner": LEARNER.means(
            "The learner's label, which is its name unless the scenario gives another."
        ),
        "organisms": WHOLE.means("The number of such organisms that are alive."),
        "body_cells": WHOLE.means(
            "The number of the band's cells that belong to bodies with this learner."
        ),
        "organism_steps": WHOLE.means(
            "The steps that such organisms have lived since the logged step before, added up."
        ),
        "mean_reward": NUMBER.means(
            "The mean change in an organism's energy over one of those steps. It is null if there "
            "were none. To average it over rows, weight it by `organism_steps`."
        ),
    },
    of_samples=_learners_rows,
)


def _ages_rows(world: "Simulation") -> Arrays:
    n, reward = (world.learners.by_label(world.ledger.by_age[key], 0) for key in ("n", "reward"))
    learner, age = np.nonzero(n)
    return {
        "learner": names_at(world.learners.distinct_labels, learner),
        "age": age,
        "organism_steps": n[learner, age],
        "mean_reward": reward[learner, age] / n[learner, age],
    }


AGES = Table(
    "ages",
    "A row for each learner and age, once a run has finished.",
    keys=("learner", "age"),
    columns={
        "learner": LEARNER.means(
            "The learner's label, which is its name unless the scenario gives another."
        ),
        "age": WHOLE.means(
            "The organisms' age in steps. Age 0 is an organism's first step, and age 200 takes in "
            "all greater ages."
        ),
        "organism_steps": WHOLE.means(
            "The number of steps that such organisms lived at this age, over the whole run."
        ),
        "mean_reward": NUMBER.means(
            "The mean change in an organism's energy over one of those steps."
        ),
    },
    at_end=_ages_rows,
)
