"""Convert between cells and their positions on the map and on the globe.

Positions are measured in cell widths, x to the east and y to the south. On the triangular lattice
row `r` is drawn `r / 2` cells to the left, which undoes the shear of the array. A *depth* goes from
0 at the field's top edge to 1 at its bottom.
"""

from dataclasses import dataclass
from math import cos, sin, sqrt

import numpy as np
from numpy.typing import ArrayLike

from alife.terms import Array, Projection

NO_CELL = -1


def latitude_at(depth: ArrayLike, projection: Projection) -> Array:
    """Return the latitude, in degrees north, at each `depth` from 0 (top edge) to 1 (bottom)."""
    if projection == "equal-area":
        return np.degrees(np.arcsin(np.clip(1 - 2 * np.asarray(depth), -1, 1)))
    return 90 - 180 * np.asarray(depth)


def depth_at(latitude: ArrayLike, projection: Projection) -> Array:
    """Return how far down the field each latitude in degrees north lies, from 0 (top) to 1."""
    if projection == "equal-area":
        return (1 - np.sin(np.radians(latitude))) / 2
    return (90 - np.asarray(latitude)) / 180


def latitudes_of_rows(height: int, projection: Projection) -> Array:
    """Return the latitude of the middle of each row, in degrees north."""
    middles = np.arange(height) + 0.5
    if projection == "equal-area":
        return latitude_at(middles / height, projection)
    return 90 - middles * 180 / height


@dataclass(frozen=True)
class Lattice:
    """Lays out a field's cells on the map, and converts between cells and positions."""

    height: int
    width: int
    hexagonal: bool
    wraps: bool  # from east to west
    projection: Projection = "equirectangular"

    @property
    def row_height(self) -> float:
        """Return the distance between two rows, in cell widths."""
        return sqrt(3) / 2 if self.hexagonal else 1.0

    @property
    def lean(self) -> float:
        """Return how far each row lies to the left of the one above, in cell widths."""
        return 0.5 if self.hexagonal else 0.0

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom edges of the map, in cell widths."""
        left = -0.5 - (0 if self.wraps else self.lean * (self.height - 1))
        return left, -self.row_height / 2, self.width - 0.5, (self.height - 0.5) * self.row_height

    @property
    def extent(self) -> tuple[float, float]:
        """Return the width and height of the map, in cell widths."""
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    def centres(self, cells: Array) -> tuple[Array, Array]:
        """Return the x and y of the centres of cells, which are given by number."""
        row, column = np.divmod(cells, self.width)
        return column - self.lean * row, row * self.row_height

    def shorter_way(self, dx: Array) -> Array:
        """Return each eastward distance as the shorter way round the map, negative if westward."""
        return (dx + self.width / 2) % self.width - self.width / 2 if self.wraps else dx

    def cell_at(self, x: Array, y: Array) -> Array:
        """Return the number of the cell whose centre is nearest to each position, or NO_CELL."""
        row, column = self._nearest(x, y)
        inside = (row >= 0) & (row < self.height)
        if self.wraps:
            column -= column // self.width * self.width  # far quicker than NumPy's %
        else:
            inside = inside & (column >= 0) & (column < self.width)
        return np.where(inside, row * self.width + column, NO_CELL)

    def _nearest(self, x: Array, y: Array) -> tuple[Array, Array]:
        if not self.hexagonal:
            return np.floor(y + 0.5).astype(np.int32), np.floor(x + 0.5).astype(np.int32)
        row = np.floor(y / self.row_height)
        along = x + row / 2
        column = np.floor(along + 0.5)
        # Below its centre, a hexagon ends in two edges that slope down to a point.
        below = np.abs(along - column) > 1 - 2 * self.row_height * (y - row * self.row_height)
        return row.astype(np.int32) + below, column.astype(np.int32) + (below & (along >= column))

    def longitude_of(self, x: Array) -> Array:
        """Return the longitude of each x, in degrees east of the map's middle."""
        return (x - self.bounds[0]) % self.extent[0] / self.extent[0] * 360 - 180

    def latitude_of(self, y: Array) -> Array:
        """Return the latitude of each y, in radians north."""
        return np.radians(latitude_at((y / self.row_height + 0.5) / self.height, self.projection))

    def y_of(self, latitude: Array) -> Array:
        """Return the y of each latitude, given in radians north, kept within the rows."""
        row = depth_at(np.degrees(latitude), self.projection) * self.height - 0.5
        return np.clip(row, 0, self.height - 1) * self.row_height


def onto_globe(right: Array, up: Array, tilt: float) -> tuple[Array, Array, Array]:
    """Convert points in a picture of a globe to their longitude, latitude and facing.

    The globe is seen as the unit disc, from above latitude `tilt` and longitude 0. Angles are in
    radians. The facing is how squarely the surface faces the eye, and is 0 off the disc.
    """
    facing = np.sqrt(np.maximum(1 - right**2 - up**2, 0))
    latitude = np.arcsin(np.clip(up * cos(tilt) + facing * sin(tilt), -1, 1))
    return np.arctan2(right, facing * cos(tilt) - up * sin(tilt)), latitude, facing


def off_globe(longitude: Array, latitude: Array, tilt: float) -> tuple[Array, Array, Array]:
    """Return where points of a globe appear in its picture: right, up, and their facing.

    This is the inverse of `onto_globe`. The facing is negative on the far side.
    """
    north, near = np.sin(latitude), np.cos(latitude) * np.cos(longitude)
    up, facing = north * cos(tilt) - near * sin(tilt), north * sin(tilt) + near * cos(tilt)
    return np.cos(latitude) * np.sin(longitude), up, facing
