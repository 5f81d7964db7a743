"""What each patch of each region holds, and all that has happened in it."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid, named
from alife.logs.table import HABITABLE, REGION, WHOLE, Table
from alife.logs.tables.bands import COUNTS, booked
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def _rows(samples: "Samples") -> Arrays:
    land = samples.world.land
    assert land
    patches, by_account = land.patches, samples.by_account
    counts = {name: by_account[name].sum(axis=2) for name in by_account.dtype.names or ()}
    columns = {
        HABITABLE: samples.of_settings("habitable_by_patch"),
        "wild_cells": counts.pop("live_cells") - counts["body_cells"],
        "energy": samples.energy.sum(axis=2),
        **counts,
        **booked(samples, over=2),
    }
    rows = grid({"step": samples.steps, "patch": np.arange(len(patches.area))}, columns)
    places = rows["patch"]
    return rows | {
        "region": named(land.names, patches.region[places]),
        "patch": patches.number[places],
        "area": patches.area[places],
    }


TABLE = Table(
    "regions",
    "A row for each step, region and patch, in a world with regions.",
    keys=("step", "region", "patch"),
    columns={"step": WHOLE, "region": REGION, "patch": WHOLE, **COUNTS},
    of_samples=_rows,
    is_kept=lambda scenario: scenario.geography and scenario.geography.regions,
    needs_organisms=False,
)
