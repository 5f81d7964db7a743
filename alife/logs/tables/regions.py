"""What each patch of each region holds, and all that has happened in it."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import named
from alife.logs.table import HABITABLE, REGION, WHOLE, Table
from alife.logs.tables.bands import COUNTS, booked
from alife.terms import NOBODY, Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample


def _rows(sample: "Sample") -> Arrays | None:
    world = sample.world
    if (land := world.land) is None or not land.geography.regions:
        return None
    patches, organisms, n = land.patches, world.population.organisms, len(land.patches.area)
    live = np.flatnonzero(world.ground.cells)
    is_owned = world.per_cell("slot", NOBODY).take(live) != NOBODY
    return {
        "step": np.full(n, sample.step),
        "region": named(land.names, patches.region),
        "patch": patches.number,
        "area": patches.area,
        HABITABLE: np.bincount(patches.of_cell[~world.ground.rocks.ravel()], minlength=n),
        "wild_cells": np.bincount(patches.of_cell[live[~is_owned]], minlength=n),
        "body_cells": np.bincount(patches.of_cell[live[is_owned]], minlength=n),
        "organisms": np.bincount(land.patch_of(organisms), minlength=n),
        "energy": np.bincount(land.patch_of(organisms), organisms["energy"], n),
        **booked(sample, over=1),
    }


TABLE = Table(
    "regions",
    "A row for each step, region and patch, in a world with regions.",
    keys=("step", "region", "patch"),
    columns={"step": WHOLE, "region": REGION, "patch": WHOLE, **COUNTS},
    at_logged_step=_rows,
    needs_organisms=False,
)
