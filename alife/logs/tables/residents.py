"""Who lives in each patch of each region."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import LEARNER, REGION, TEXT, WHOLE, Table
from alife.terms import N_LEVELS, Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample


def _rows(sample: "Sample") -> Arrays | None:
    world, organisms = sample.world, sample.world.population.organisms
    if (land := world.land) is None or not land.geography.regions:
        return None
    kinds = organisms["species"] * bool(world.species)
    labels, patches = world.learners.distinct_labels, land.patches
    learners = world.learners.label_numbers[organisms["learner"]]
    shape = (len(patches.area), kinds.max(initial=0) + 1, N_LEVELS + 1, len(labels))
    facts = (land.patch_of(organisms), kinds, organisms["level"], learners)
    distinct, groups, counts = np.unique(
        np.ravel_multi_index(facts, shape), return_inverse=True, return_counts=True
    )
    patch, species, level, learner = np.unravel_index(distinct, shape)
    return {
        "step": np.full(len(counts), sample.step),
        "region": named(land.names, patches.region[patch]),
        "patch": patches.number[patch],
        "species": world.species.names(species) if world.species else np.full(len(counts), None),
        "level": level,
        "learner": named(labels, learner),
        "organisms": counts,
        "body_cells": np.bincount(groups, organisms["n_cells"]).astype(np.int64),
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
    at_logged_step=_rows,
)
