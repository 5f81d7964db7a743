"""Who is alive, by species."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import BAND, TEXT, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples


def _rows(samples: "Samples") -> Arrays:
    members, species = samples.members, samples.world.species
    assert species
    examples, groups, sizes = samples.groups(members["species"], members["band"])
    return {
        "step": samples.steps[examples["sample"]],
        "band": samples.bands[examples["band"]],
        "species": species.names(examples["species"]),
        "organisms": sizes,
        "body_cells": np.bincount(groups, members["n_cells"]).astype(np.int64),
    }


TABLE = Table(
    "species",
    "A row for each step, band and species that is alive there, in a world with species.",
    keys=("step", "band", "species"),
    columns={"step": WHOLE, "band": BAND, "species": TEXT, "organisms": WHOLE, "body_cells": WHOLE},
    of_samples=_rows,
    is_kept=lambda scenario: scenario.species,
)
