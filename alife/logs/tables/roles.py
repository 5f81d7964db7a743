"""The cells of each role."""

from typing import TYPE_CHECKING

from alife.logs.rows import grid, named
from alife.logs.table import BAND, TEXT, WHOLE, Table
from alife.terms import ROLES, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def _rows(samples: "Samples") -> Arrays:
    axes = {"step": samples.steps, "band": samples.bands, "role": named(ROLES)}
    return grid(axes, {"body_cells": samples.by_role})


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
    of_samples=_rows,
    is_kept=lambda scenario: scenario.organisms and scenario.organisms.tissues,
)
