"""Declare the table `events`, which records what the scenario's events did."""

from typing import TYPE_CHECKING

import numpy as np

from alife.logs.table import NUMBER, TEXT, WHOLE, Table
from alife.terms import Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

_COLUMNS = {
    "step": WHOLE.means(
        "The step of the event. The event came after this step was logged, so the other tables "
        "count its births and deaths with the next step, unless it has `before_log`."
    ),
    "name": TEXT.means("The event's name, if it has one."),
    "action": TEXT._replace(categories=("set", "kill", "place", "erase", "draw")).means(
        "What the event did: `set`, `kill`, `place`, `erase` or `draw`."
    ),
    "over": WHOLE.means(
        "The number of steps over which `set` moves its keys, or 0 if it does so at once."
    ),
    "organisms": WHOLE.means("The number of organisms that the event killed, drowned or placed."),
    "energy": NUMBER.means("The energy that the event added to the world. A loss is negative."),
    "detail": TEXT.means(
        "What happened, in words. It gives the values before and after a change, or says that "
        "there were no victims or too little room."
    ),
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
