"""Draw and erase cells, by hand or by an event. A cell's number is row * width + column."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alife.terms import NOBODY, Array

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def changeable(simulation: Simulation, cells: Array, live: bool) -> Array:
    """Return those of these cells that drawing would bring to life, or that erasing would kill.

    `live` is true for drawing and false for erasing. Rocks are never returned.
    """
    return cells[
        (simulation.cell_grid.cells.take(cells) != live) & ~simulation.cell_grid.rocks.take(cells)
    ]


def unowned(simulation: Simulation, cells: Array) -> Array:
    """Return those of the given cells that are not part of any organism's body."""
    return cells[simulation.per_cell("slot", NOBODY).take(cells) == NOBODY]


def paint(simulation: Simulation, cells: Array, live: bool) -> None:
    """Draw or erase cells by hand, which is allowed only between steps."""
    simulation.check_between_steps()
    set_cells(simulation, cells, live)


def set_cells(simulation: Simulation, cells: Array, live: bool) -> None:
    """Draw wild cells on empty ground, or erase cells, wild or owned."""
    simulation.bury_dead()
    simulation.cell_grid.set_wild(cells, live)
    if not live:
        simulation.cut(cells)
