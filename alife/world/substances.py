"""Read a running world's substances and conversions, for `World`, its maps and the page."""

import numpy as np

from alife.errors import InputError, suggest
from alife.terms import Array
from alife.world.simulation import Simulation


def on_the_ground(world: Simulation, name: str) -> Array:
    """Return the amount of one substance on each cell of a world, as [row, column]."""
    if (stock := world.substances) is None or name not in stock.names:
        hint = suggest(str(name), stock.names) if stock else "This world declares none."
        raise InputError(f'there is no substance "{name}". {hint}')
    return stock.on_cells(world.cell_grid.rocks, stock.names.index(name))


def energy_by_diet(world: Simulation, slots: Array) -> Array:
    """Return all that some organisms have had from light, grazing, biting and converting."""
    earned = world.substances.metabolisms["earned"][slots].sum() if world.substances else 0
    return np.append(world.population.table["diet"][slots].sum(axis=0), earned)
