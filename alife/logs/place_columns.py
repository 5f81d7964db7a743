"""Declare and fill the columns that the log tables of places share: counts, births and energy."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import CELL_COUNTS, HABITABLE, NUMBER, WHOLE
from alife.terms import CAUSES, INFLOWS, ORIGINS, OUTFLOWS, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples

_BIRTHS = [f"births_{origin}" for origin in ORIGINS]
_DEATHS = [f"deaths_{cause}" for cause in CAUSES]
_CELLS = ("cells_born", "cells_died", "cells_kept")
_FLOWS = {f"in_{flow}": flow for flow in INFLOWS} | {f"out_{flow}": flow for flow in OUTFLOWS}

_MEANINGS = {
    "area": "The number of cells, live or not.",
    HABITABLE: "The number of cells that are not rock at this step. Seas, `world.rocks` "
    "and the walls of pens are rock. Divide a count by this to get a density.",
    "wild_cells": "The number of live cells that belong to no organism.",
    "body_cells": "The number of cells that belong to organisms.",
    "organisms": "The number of organisms that are alive.",
    "births": "The number of organisms that were born, which is the sum of the `births_` columns.",
    "deaths": "The number of organisms that died, which is the sum of the `deaths_` columns. A "
    "merger is one birth and two deaths.",
    "births_founded": "Organisms that were placed at the start.",
    "births_arose": "Organisms that arose from clusters of wild cells.",
    "births_divided": "Organisms that split off when a parent divided.",
    "births_fragmented": "Organisms that began as a piece cut off another body.",
    "births_merged": "Organisms that were made by the merger of two others.",
    "births_placed": "Organisms that were placed after the start, by an event or from Python.",
    "births_replaced": "Organisms that took over the body of a parent at the end of its "
    "`lifespan`.",
    "deaths_starved": "Organisms that ran out of energy.",
    "deaths_eroded": "Organisms that the automaton's rule wore down to fewer than three connected "
    "cells.",
    "deaths_eaten": "Organisms that were bitten down to fewer than three connected cells.",
    "deaths_merged": "Organisms that ended by merging with another.",
    "deaths_removed": "Organisms that were removed from Python, erased, or drowned when their "
    "region turned to rock.",
    "deaths_killed": "Organisms that a mechanism or an event killed.",
    "deaths_aged": "Organisms that reached their `lifespan`.",
    "cells_born": "Newborn cells that joined bodies.",
    "cells_died": "Body cells that the automaton's rule killed.",
    "cells_kept": "Body cells that the rule would have killed, but that their bodies paid to keep.",
    "energy": "The energy that the organisms hold.",
    "in_born": "Energy given to organisms with no parent: founders, and those that were placed or "
    "arose.",
    "in_light": "Energy gained from light.",
    "in_grazed": "Energy gained by eating wild cells.",
    "in_bites": "Energy gained by biting.",
    "in_received": "Energy received from other organisms, in trade and as gifts.",
    "in_fed": "Energy given by mechanisms.",
    "in_converted": "Energy gained by converting [substances](../model/substances.md).",
    "out_upkeep": "Energy spent on staying alive.",
    "out_moving": "Energy spent on moving.",
    "out_growing": "Energy spent on new cells.",
    "out_keeping": "Energy spent on keeping cells that the rule would have killed.",
    "out_bitten": "Energy lost by being bitten.",
    "out_paid": "Energy paid to other organisms, in trade and as gifts.",
    "out_spilled": "Energy lost because a body could store no more.",
    "out_died": "Energy that organisms still held when they died.",
    "out_charged": "Energy taken by mechanisms and by poison.",
}

COUNT_COLUMNS = {name: WHOLE.means(_MEANINGS[name]) for name in CELL_COUNTS}
PLACE_COLUMNS = {
    **COUNT_COLUMNS,
    **{n: WHOLE.means(_MEANINGS[n]) for n in ("births", "deaths", *_BIRTHS, *_DEATHS, *_CELLS)},
    **{name: NUMBER.means(_MEANINGS[name]) for name in ("energy", *_FLOWS)},
}


def ledger_columns(samples: "Samples", over: int) -> Arrays:
    """Return a log table's columns of births, deaths and flows of energy, by band or by patch.

    A patch is a connected piece of a region. The counts are [step, patch, band], and `over` is the
    axis to sum away: 1 leaves the bands, and 2 leaves the patches.
    """
    books = {name: values.sum(axis=over) for name, values in samples.books.items()}
    return {
        "births": books["births"].sum(axis=-1),
        "deaths": books["deaths"].sum(axis=-1),
        **dict(zip(_BIRTHS, np.moveaxis(books["births"], -1, 0), strict=True)),
        **dict(zip(_DEATHS, np.moveaxis(books["deaths"], -1, 0), strict=True)),
        **{name: books[name] for name in _CELLS},
        **{name: books[flow] for name, flow in _FLOWS.items()},
    }
