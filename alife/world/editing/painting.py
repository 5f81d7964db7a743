"""Changing a world's cells by hand or by an event. Cells are given by number."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alife.terms import NOBODY, Array

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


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
    """Draw wild cells on empty ground, or erase cells, wild or owned."""
    simulation.drop_dead()
    simulation.ground.set_wild(cells, live)
    if not live:
        simulation.cut(cells)
