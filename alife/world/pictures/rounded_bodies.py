"""Draw bodies as rounded shapes with gaps between them, so a many-coloured body looks like one.

A body's frame is its cells' centres, the lines between those that touch, and the triangles that
these enclose. Its outline holds all that lies near the frame. Within one cell that depends only on
which neighbours are of the same body, so it is looked up by the cell's *shape* and by the *place*
within the cell.
"""

from functools import cache
from math import sqrt

import numpy as np

from alife.organisms.body.shape import NEIGHBOURS
from alife.terms import Array

# A body cell's shape has a bit for each neighbour. These two shapes come after all of those.
WILD, BARE = 2 ** len(NEIGHBOURS), 2 ** len(NEIGHBOURS) + 1
N_ACROSS = 64  # places across a cell, and down it
SPAN = 2 / sqrt(3)  # cell widths that those places cover: a hexagon from point to point
STEPS = 250  # units of distance in a cell's width

RADIUS, LEAST_RADIUS, WILD_RADIUS = 0.43, 0.37, 0.3  # in cell widths
WAIST = 0.34  # how much narrower a body is between two cells, to clear a hexagon's corner
LEAST_GAP = 1.2  # pixels between two bodies
N_FADES = 6  # from wholly inked to almost not, where an edge crosses a pixel
RIM_DARKNESS, BULGE_DARKNESS = 0.38, 0.1


def shapes_of(owners: Array, is_wild: Array) -> Array:
    """Return a code for each cell of a field, which says what rounded shape to draw in it.

    A body cell's code has a bit for each neighbour in the same body. A wild cell's is WILD, and any
    other cell's is BARE.
    """
    shapes = np.zeros(owners.shape, np.uint8)
    for bit, (down, right) in enumerate(NEIGHBOURS):
        shapes |= (np.roll(owners, (-down, -right), (0, 1)) == owners).view(np.uint8) << bit
    return np.where(owners >= 0, shapes, np.uint8(BARE) - is_wild)


def places_of(right: Array, below: Array) -> Array:
    """Return where each point lies within its cell, as the number of a small square of the cell.

    A cell is cut into N_ACROSS x N_ACROSS squares, called places. `right` and `below` are the
    points' offsets from the cell's centre.
    """
    across, down = (
        np.clip((each / SPAN + 0.5) * N_ACROSS, 0, N_ACROSS - 1).astype(np.int32)
        for each in (right, below)
    )
    return down * N_ACROSS + across


def fades_and_darkness(scale: float) -> tuple[Array, Array]:
    """Return how much to fade and to darken each part of a cell, so that bodies look rounded.

    Both arrays are [shape, place]. A shape says which of a cell's neighbours are in its body, and a
    place is a small square of the cell. `scale` is the pixels to a cell. A fade of N_FADES leaves
    only the background.
    """
    distances = np.arange(256) / STEPS
    radii = np.array([[max(min(RADIUS, 0.5 - LEAST_GAP / 2 / scale), LEAST_RADIUS)], [WILD_RADIUS]])
    depths = (radii - distances) * scale  # in pixels, in a body and in a wild cell
    fades = np.round(np.clip(0.5 - depths, 0, 1) * N_FADES)
    rim = np.clip(0.45 + scale / 18 - depths[0], 0, 1)
    darkness = RIM_DARKNESS * rim + BULGE_DARKNESS * np.minimum(distances / radii[0], 1) ** 2
    of_body, of_wild = _distances(), _distances()[:1]
    return (
        np.vstack([fades[0][of_body], fades[1][of_wild], np.full(of_wild.shape, N_FADES)]),
        np.vstack([darkness[of_body], 0 * of_wild, 0 * of_wild]),
    )


@cache
def _distances() -> Array:
    """Return how far each part of a body cell is from the frame that joins the body's cells.

    The frame is the cells' centres, with the lines and triangles between those that touch. The
    result is uint8[shape, place], where a shape says which neighbours are in the body, and a place
    is a small square of the cell. A cell is STEPS units wide.
    """
    side = ((np.arange(N_ACROSS) + 0.5) / N_ACROSS - 0.5) * SPAN
    points = (side + 1j * side[:, None]).ravel()
    ends = np.exp(1j * np.pi / 3 * np.arange(len(NEIGHBOURS)))[:, None]
    turned = points / ends  # so that each neighbour in its turn lies at 1
    along = np.clip(turned.real, 0, 1)
    to_line = np.abs(turned - along) / (1 - WAIST * np.sin(np.pi * along) ** 2)
    is_between = (turned.imag >= 0) & (np.roll(turned, -1, axis=0).imag <= 0)
    has = (np.arange(WILD)[:, None] >> np.arange(len(NEIGHBOURS)) & 1 == 1)[..., None]
    distances = np.minimum(np.where(has, to_line, 1).min(axis=1), np.abs(points))
    distances[(has & np.roll(has, -1, axis=1) & is_between).any(axis=1)] = 0
    return np.round(distances * STEPS).astype(np.uint8)
