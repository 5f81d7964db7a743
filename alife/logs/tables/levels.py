"""Who is alive, by level."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid
from alife.logs.table import BAND, WHOLE, Table
from alife.terms import N_LEVELS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples

_COUNTS = ("organisms", "body_cells")


def _rows(samples: "Samples") -> Arrays:
    axes = {"step": samples.steps, "band": samples.bands, "level": np.arange(1, N_LEVELS + 1)}
    return grid(axes, {name: samples.by_level[name] for name in _COUNTS})


TABLE = Table(
    "levels",
    "A row for each step, band and level.",
    keys=("step", "band", "level"),
    columns={"step": WHOLE, "band": BAND, **dict.fromkeys(("level", *_COUNTS), WHOLE)},
    of_samples=_rows,
)
