"""What each climate band holds, and all that has happened in it."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid
from alife.logs.table import BAND, CELL_COUNTS, NUMBER, WHOLE, Table
from alife.terms import CAUSES, INFLOWS, ORIGINS, OUTFLOWS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples

_BIRTHS = [f"births_{origin}" for origin in ORIGINS]
_DEATHS = [f"deaths_{cause}" for cause in CAUSES]
_CELLS = ("cells_born", "cells_died", "cells_kept")
_FLOWS = {f"in_{flow}": flow for flow in INFLOWS} | {f"out_{flow}": flow for flow in OUTFLOWS}

COUNTS = {
    **dict.fromkeys(CELL_COUNTS, WHOLE),
    **dict.fromkeys(("births", "deaths", *_BIRTHS, *_DEATHS, *_CELLS), WHOLE),
    **dict.fromkeys(("energy", *_FLOWS), NUMBER),
}


def booked(samples: "Samples", over: int) -> Arrays:
    """Return the columns that come from the books, summed `over` patches (1) or bands (2)."""
    books = {name: values.sum(axis=over) for name, values in samples.books.items()}
    return {
        "births": books["births"].sum(axis=-1),
        "deaths": books["deaths"].sum(axis=-1),
        **dict(zip(_BIRTHS, np.moveaxis(books["births"], -1, 0), strict=True)),
        **dict(zip(_DEATHS, np.moveaxis(books["deaths"], -1, 0), strict=True)),
        **{name: books[name] for name in _CELLS},
        **{name: books[flow] for name, flow in _FLOWS.items()},
    }


def _rows(samples: "Samples") -> Arrays:
    edges = np.searchsorted(samples.world.climate.band_of_row, range(len(samples.bands) + 1))
    energy = samples.energy.sum(axis=1)
    columns = {**samples.between(edges), **booked(samples, over=1), "energy": energy}
    return grid({"step": samples.steps, "band": samples.bands}, columns)


TABLE = Table(
    "bands",
    "A row for each step and climate band.",
    keys=("step", "band"),
    columns={"step": WHOLE, "band": BAND, **COUNTS},
    of_samples=_rows,
    needs_organisms=False,
)
