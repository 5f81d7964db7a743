"""Draw an organism's body for the page, laid flat and centred, as SVG paths."""

from collections.abc import Iterable, Sequence

import numpy as np

from alife.organisms.body.shape import Cell, read_shape
from alife.organisms.roles.table import USUAL_ROLES, RoleTable
from alife.web.protocol import Payload
from alife.world.pictures import palette
from alife.world.pictures.badges import number_on
from alife.world.pictures.hexagons import hexagon_centres
from alife.world.simulation import Simulation

Spot = tuple[float, float]


def portrait_of(world: Simulation, slot: int) -> Payload:
    organism = world.population.table[slot]
    table = world.roles.table if world.biology.tissues else None
    return _portrait(world.roles.shape_of(organism), table, organism["level"])


def drawn_portrait(body: str, level: int, table: RoleTable | None) -> Payload:
    """Return the page's drawing of an organism's body, from the body's shape written as text.

    With no table of roles it has its level's colour. It is empty if the body cannot be laid flat.
    """
    try:
        cells = read_shape(body, table or USUAL_ROLES)
    except ValueError:
        return {"parts": [], "reach": 1, "key": [], "numbers": []}
    has_kinds = any(map(str.isdigit, body))  # which a species' type does not record
    return _portrait(cells, table, level) | ({} if has_kinds else {"numbers": []})


def _portrait(cells: Sequence[Cell], table: RoleTable | None, level: int) -> Payload:
    """Return the page's drawing of an organism's body, which has these cells.

    In the result, `parts` has an SVG path for each colour, `reach` is how far the drawing extends
    from its middle, and `key` counts the cells of each role. `numbers` has the x, y, text and
    colour of what is written on each gland.
    """
    centres = hexagon_centres([cell[:2] for cell in cells])
    spots, roles = np.c_[centres.real, centres.imag], [cell.role for cell in cells]
    if table:
        present = {name: colour for name, colour in table.colours.items() if name in roles}
        parts = [(dots(spots[np.equal(roles, name)]), present[name]) for name in present]
        key = [(f"{roles.count(name)} {name}", present[name]) for name in present]
    else:
        parts, key = [(dots(spots), palette.LEVELS[level - 1])], []
    numbers = [
        (*spot.round(2).tolist(), number, palette.legible_on(table[cell.role].colour))
        for spot, cell in zip(spots, cells, strict=True)
        if table and (number := number_on(cell))
    ]
    reach = round(max(float(spots.max()), 2.5) + 0.8, 1)
    return {"parts": parts, "reach": reach, "key": key, "numbers": numbers}


def dots(spots: Iterable[Spot]) -> str:
    """Return an SVG path that shows a dot at each of these points if drawn with round line caps."""
    return "".join(f"M{x:.2f} {y:.2f}h0" for x, y in spots)
