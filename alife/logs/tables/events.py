"""Declare the table `events`, which records what the scenario's events did."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import NUMBER, TEXT, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

_COLUMNS = {
    "step": WHOLE,
    "name": TEXT,
    "action": TEXT._replace(categories=("set", "kill", "place", "erase", "draw")),
    "over": WHOLE,
    "organisms": WHOLE,
    "energy": NUMBER,
    "detail": TEXT,
}


def _rows(world: "Simulation") -> Arrays | None:
    if not world.event_records:
        return None
    return {
        name: np.array([getattr(each, name) for each in world.event_records], object)
        for name in _COLUMNS
    }


EVENTS = Table(
    "events",
    "A row for each time that an event set, killed, placed, erased or drew.",
    keys=("step", "name", "action"),
    columns=_COLUMNS,
    after_steps=_rows,
    needs_organisms=False,
)
