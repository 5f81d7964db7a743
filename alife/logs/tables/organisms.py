"""Where every organism is."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import NUMBER, WHOLE, Table
from alife.terms import MAX_BODY, Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def _rows(world: "Simulation") -> Arrays | None:
    scenario, organisms = world.scenario, world.population.organisms
    # Of its cells, the one nearest to its mean row: a mean column means nothing over a seam.
    rows, columns = np.divmod(organisms["cells"], scenario.world.width)
    in_body = np.arange(MAX_BODY) < organisms["n_cells"][:, None]
    nearest = np.where(in_body, abs(rows - organisms["row"][:, None]), np.inf).argmin(axis=1)
    return {
        "step": np.full(len(organisms), world.step),
        "column": columns[np.arange(len(organisms)), nearest],
        "size": organisms["n_cells"].copy(),
        **{name: organisms[name].copy() for name in ("id", "row", "level", "energy")},
    }


TABLE = Table(
    "organisms",
    "A row for each step and organism, if `log.organisms` was set.",
    keys=("step", "id"),
    columns={
        **dict.fromkeys(("step", "id", "row", "column", "level", "size"), WHOLE),
        "energy": NUMBER,
    },
    at_logged_step=_rows,
    is_kept=lambda scenario: scenario.log.organisms,
)
