"""Who is alive, by species."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, TEXT, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample


def _rows(sample: "Sample") -> Arrays | None:
    if (species := sample.world.species) is None:
        return None
    organisms, n_bands = sample.world.population.organisms, len(sample.bands)
    places = organisms["species"].astype(np.int64) * n_bands + organisms["band"]
    distinct, groups, counts = np.unique(places, return_inverse=True, return_counts=True)
    return {
        "step": np.full(len(counts), sample.step),
        "band": sample.bands[distinct % n_bands],
        "species": species.names(distinct // n_bands),
        "organisms": counts,
        "body_cells": np.bincount(groups, organisms["n_cells"]).astype(np.int64),
    }


TABLE = Table(
    "species",
    "A row for each step, band and species that is alive there, in a world with species.",
    keys=("step", "band", "species"),
    columns={"step": WHOLE, "band": BAND, "species": TEXT, "organisms": WHOLE, "body_cells": WHOLE},
    at_logged_step=_rows,
)
