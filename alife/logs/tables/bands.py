"""What each climate band holds, and all that has happened in it."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.rows import grid
from alife.logs.table import BAND, CELL_COUNTS, NUMBER, WHOLE, Table
from alife.terms import CAUSES, INFLOWS, ORIGINS, OUTFLOWS, Arrays

if TYPE_CHECKING:
    from alife.logs.sample import Sample

_BIRTHS = [f"births_{origin}" for origin in ORIGINS]
_DEATHS = [f"deaths_{cause}" for cause in CAUSES]
_CELLS = ("cells_born", "cells_died", "cells_kept")
_FLOWS = {f"in_{flow}": flow for flow in INFLOWS} | {f"out_{flow}": flow for flow in OUTFLOWS}

COUNTS = {
    **dict.fromkeys(CELL_COUNTS, WHOLE),
    **dict.fromkeys(("births", "deaths", *_BIRTHS, *_DEATHS, *_CELLS), WHOLE),
    **dict.fromkeys(("energy", *_FLOWS), NUMBER),
}


def booked(sample: "Sample", over: int) -> Arrays:
    """The columns that come from the books, summed `over` patches (0) or bands (1)."""
    books = {name: values.sum(axis=over) for name, values in sample.books.items()}
    return {
        "births": books["births"].sum(axis=1),
        "deaths": books["deaths"].sum(axis=1),
        **dict(zip(_BIRTHS, books["births"].T, strict=True)),
        **dict(zip(_DEATHS, books["deaths"].T, strict=True)),
        **{name: books[name] for name in _CELLS},
        **{name: books[flow] for name, flow in _FLOWS.items()},
    }


def _rows(sample: "Sample") -> Arrays:
    edges = np.searchsorted(sample.world.climate.band_of_row, range(len(sample.bands) + 1))
    energy = sample.census.by_level["energy"].sum(axis=1)
    columns = {**sample.between(edges), **booked(sample, over=0), "energy": energy}
    return grid({"step": sample.step, "band": sample.bands}, columns)


TABLE = Table(
    "bands",
    "A row for each step and climate band.",
    keys=("step", "band"),
    columns={"step": WHOLE, "band": BAND, **COUNTS},
    at_logged_step=_rows,
    needs_organisms=False,
)
