"""Draw an organism's body for the page, laid flat and centred, as SVG paths."""

from collections.abc import Iterable, Sequence

import numpy as np

from alife.organisms.body.cells import laid_flat
from alife.organisms.body.shape import read_shape
from alife.terms import ROLES
from alife.web.protocol import Payload
from alife.world.pictures import palette
from alife.world.pictures.hexagons import hexagon_centres
from alife.world.simulation import Simulation

Spot = tuple[float, float]


def portrait_of(world: Simulation, slot: int) -> Payload:
    organism = world.population.table[slot]
    cells = organism["cells"][: organism["n_cells"]].tolist()
    places = laid_flat(world.field.grid, cells)
    roles = world.roles_of(slot) if world.biology.tissues else None
    return _portrait([places[cell] for cell in cells], roles, organism["level"])


def drawn_portrait(body: str, level: int, has_roles: bool) -> Payload:
    """Return the page's drawing of an organism's body, from the body's shape written as text.

    The drawing is empty if the body cannot be laid flat.
    """
    try:
        cells = read_shape(body)
    except ValueError:
        return {"parts": [], "reach": 1, "key": []}
    roles = [cell.role for cell in cells] if has_roles else None
    return _portrait([cell[:2] for cell in cells], roles, level)


def _portrait(places: Sequence[tuple[int, int]], roles: list[int] | None, level: int) -> Payload:
    """Return the page's drawing of an organism's body, whose cells are at these places.

    In the result, `parts` has an SVG path for each colour, `reach` is how far the drawing extends
    from its middle, and `key` counts the cells of each role.
    """
    centres = hexagon_centres(places)
    spots = np.c_[centres.real, centres.imag]
    if roles:
        present = sorted({*roles})
        parts = [(dots(spots[np.equal(roles, n)]), palette.ROLES[n]) for n in present]
        key = [(f"{roles.count(n)} {ROLES[n]}", palette.ROLES[n]) for n in present]
    else:
        parts, key = [(dots(spots), palette.LEVELS[level - 1])], []
    return {"parts": parts, "reach": round(max(float(spots.max()), 2.5) + 0.8, 1), "key": key}


def dots(spots: Iterable[Spot]) -> str:
    """Return an SVG path that shows a dot at each of these points if drawn with round line caps."""
    return "".join(f"M{x:.2f} {y:.2f}h0" for x, y in spots)
