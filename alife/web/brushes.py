"""Find the cells of the page's map that a brush stroke or a stamped pattern covers."""

from itertools import pairwise
from typing import Annotated, NamedTuple

import numpy as np

from alife.automaton.projection import NO_CELL, Lattice
from alife.lab import catalogue
from alife.terms import Array
from alife.values import one_of
from alife.world.pictures.camera import Camera

Point = tuple[int, int]

MAX_HALVINGS = 16
TOUCHING = 1.5  # the centres of neighbours are no further apart than this


def brushed(camera: Camera, points: list[Point], reach: int) -> Array:
    """Return, sorted, the cells that a brush covers on its way through these pixels of the map."""
    lines = pairwise([points[0], *points])
    return widened(camera.lattice, np.concatenate([stroke(camera, *each) for each in lines]), reach)


def stroke(camera: Camera, start: Point, end: Point) -> Array:
    """Return, in order, the cells under a line between two pixels of the page's map.

    There are no gaps between them, even when the map is zoomed out.
    """
    across, down = end[0] - start[0], end[1] - start[1]
    along = np.linspace(0, 1, max(abs(across), abs(down)) + 1)
    for _ in range(MAX_HALVINGS):
        cells = camera.cells_at(start[0] + along * across, start[1] + along * down)
        x, y = camera.lattice.centres(cells)
        apart = np.hypot(camera.lattice.shorter_way(np.diff(x)), np.diff(y)) > TOUCHING
        gaps = np.flatnonzero(apart & (cells[:-1] != NO_CELL) & (cells[1:] != NO_CELL))
        if not gaps.size:
            break
        along = np.insert(along, gaps + 1, (along[gaps] + along[gaps + 1]) / 2)
    return cells[cells != NO_CELL]


def nearby(camera: Camera, point: Point, reach: int) -> Array:
    """Return the cells that the page's map shows within `reach` pixels of a point, nearest first.

    There is one entry for each pixel, which is NO_CELL if the pixel is off the world.
    """
    across, down = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
    distance = np.hypot(across, down)
    order = distance.argsort()[: np.count_nonzero(distance <= reach)]
    return camera.cells_at(point[0] + across[order], point[1] + down[order])


def widened(lattice: Lattice, cells: Array, reach: int) -> Array:
    """Widen a brush stroke: return its cells and all within `reach` cells of them, sorted."""
    down, right = np.mgrid[-2 * reach : 2 * reach + 1, -2 * reach : 2 * reach + 1].reshape(2, -1)
    across, below = right - lattice.lean * down, down * lattice.row_height
    near = np.hypot(across, below) < reach + 0.5
    return np.unique(_shifted(lattice, np.unique(cells)[:, None], down[near], right[near]))


def _shifted(
    lattice: Lattice, cells: Array | int, down: Array, right: Array, torus: bool = False
) -> Array:
    """Return the cells that lie `down` rows and `right` columns away from the given `cells`.

    Any that would fall beyond an edge of the world are left out.
    """
    rows, columns = down + cells // lattice.width, right + cells % lattice.width
    rows = rows % lattice.height if torus else rows
    columns = columns % lattice.width if lattice.wraps else columns
    inside = (rows >= 0) & (rows < lattice.height) & (columns >= 0) & (columns < lattice.width)
    return (rows * lattice.width + columns)[inside]


class Stamp(NamedTuple):
    """A stamp is a named Life pattern that the visitor can put down on the page's map.

    It is mirrored if asked, and then turned clockwise.
    """

    name: Annotated[str, one_of(catalogue(), "pattern")] = "glider"
    turns: int = 0  # quarters on the square lattice, and sixths on the triangular one
    mirrored: bool = False

    def cells(self, lattice: Lattice, middle: int, torus: bool = False) -> Array:
        """Return the world's cells that a stamped pattern covers if centred on the cell `middle`.

        Any that would fall beyond an edge are left out.
        """
        return _shifted(lattice, middle, *self._offsets(lattice.hexagonal), torus)

    def _offsets(self, hexagonal: bool) -> tuple[Array, Array]:
        pattern = catalogue()[self.name]
        down, right = np.nonzero(pattern.cells)
        down, right = down - pattern.height // 2, right - pattern.width // 2
        if self.mirrored:
            right = down - right if hexagonal else -right
        for _ in range(self.turns % (6 if hexagonal else 4)):
            down, right = right, right - down if hexagonal else -down
        return down, right
