"""Changing a world's cells by hand or by an event. Cells are given by number."""

import numpy as np

from alife.model.simulation import Simulation
from alife.organisms.body.pieces import pieces_of
from alife.organisms.state import EMPTY, WILD
from alife.terms import MIN_BODY, NOBODY, REMOVED, Array


def changeable(simulation: Simulation, cells: Array, live: bool) -> Array:
    """Those of the cells that drawing (`live`) or erasing would change. Rocks never do."""
    return cells[
        (simulation.ground.cells.take(cells) != live) & ~simulation.ground.rocks.take(cells)
    ]


def unowned(simulation: Simulation, cells: Array) -> Array:
    return cells[simulation.per_cell("slot", NOBODY).take(cells) == NOBODY]


def paint(simulation: Simulation, cells: Array, live: bool) -> None:
    simulation.check_between_steps()
    set_cells(simulation, cells, live)


def set_cells(simulation: Simulation, cells: Array, live: bool) -> None:
    """Draw wild cells on empty ground, or erase cells, wild or owned.

    A cut body keeps its largest piece and its energy, and the other pieces go wild. If that piece
    is too small to live, the organism is removed and its energy is booked as lost by death.
    """
    simulation.drop_dead()
    simulation.ground.set_wild(cells, live)
    owners = simulation.per_cell("slot", NOBODY).take(cells)
    if live or owners.max(initial=NOBODY) == NOBODY:
        return
    simulation.field.occupant[cells[owners != NOBODY]] = EMPTY
    for slot in np.unique(owners[owners != NOBODY]).tolist():
        _heal(simulation, slot)
    simulation.turn_over(simulation.step)  # a smaller body may also stand in a new band


def _heal(simulation: Simulation, slot: int) -> None:
    field, organism = simulation.field, simulation.population.organisms[slot]
    body = organism["cells"][: organism["n_cells"]]
    left = body[field.occupant[body] == slot].tolist()
    kept = max(pieces_of(field.grid, left), key=len, default=[])
    field.occupant[left] = WILD
    field.occupant[kept] = slot
    organism["cells"][: len(kept)], organism["n_cells"] = kept, len(kept)
    if len(kept) < MIN_BODY:
        simulation.kill(np.array([slot]), REMOVED)
