"""Who lives in each patch of each region."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import LEARNER, REGION, TEXT, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def _rows(samples: "Samples") -> Arrays:
    world, members, land = samples.world, samples.members, samples.world.land
    assert land
    labels, numbers = world.learners.distinct_labels, world.learners.label_numbers
    facts = (
        land.patch_of(members),
        members["species"],
        members["level"],
        numbers[members["learner"]],
    )
    examples, groups, sizes = samples.groups(*facts)
    patches = land.patch_of(examples)
    return {
        "step": samples.steps[examples["sample"]],
        "region": named(land.names, land.patches.region[patches]),
        "patch": land.patches.number[patches],
        "species": world.species.names(examples["species"])
        if world.species
        else np.full(len(sizes), None),
        "level": examples["level"],
        "learner": named(labels, numbers[examples["learner"]]),
        "organisms": sizes,
        "body_cells": np.bincount(groups, members["n_cells"]).astype(np.int64),
    }


TABLE = Table(
    "residents",
    "A row for each step, region, patch, species, level and learner of which any is alive.",
    keys=("step", "region", "patch", "species", "level", "learner"),
    columns={
        **{"step": WHOLE, "region": REGION, "patch": WHOLE},
        **{"species": TEXT, "level": WHOLE, "learner": LEARNER},
        **dict.fromkeys(("organisms", "body_cells"), WHOLE),
    },
    of_samples=_rows,
    is_kept=lambda scenario: scenario.geography and scenario.geography.regions,
)
