"""The cells of each role."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid, named
from alife.logs.table import BAND, TEXT, WHOLE, Table
from alife.terms import ROLES, Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample


def _rows(sample: "Sample") -> Arrays | None:
    world = sample.world
    if world.biology.tissues is None:
        return None
    n_places = len(ROLES) + 1  # the first is for cells in no body
    places = world.climate.band_of_row[:, None] * n_places + world.tissues.roles() + 1
    counts = np.bincount(places.ravel(), minlength=len(sample.bands) * n_places)
    axes = {"step": sample.step, "band": sample.bands, "role": named(ROLES)}
    return grid(axes, {"body_cells": counts.reshape(-1, n_places)[:, 1:]})


TABLE = Table(
    "roles",
    "A row for each step, band and role, in a world with tissues.",
    keys=("step", "band", "role"),
    columns={
        "step": WHOLE,
        "band": BAND,
        "role": TEXT._replace(categories=ROLES),
        "body_cells": WHOLE,
    },
    at_logged_step=_rows,
)
