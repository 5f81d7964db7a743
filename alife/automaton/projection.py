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
    """Return the latitude of the middle of each row of the field, in degrees north."""
    middles = np.arange(height) + 0.5
    if projection == "equal-area":
        return latitude_at(middles / height, projection)
    return 90 - middles * 180 / height


@dataclass(frozen=True)
class Lattice:
    """A lattice says where a field's cells are drawn on a map, and which cell is at a point."""

    height: int
    width: int
    hexagonal: bool
    wraps: bool  # from east to west
    projection: Projection = "equirectangular"

    @property
    def row_height(self) -> float:
        """Return how far apart two adjacent rows of the field are drawn, in cell widths."""
        return sqrt(3) / 2 if self.hexagonal else 1.0

    @property
    def lean(self) -> float:
        """Return the slant of the drawn field: how far each row shifts left, in cell widths."""
        return 0.5 if self.hexagonal else 0.0

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom edges of the field as drawn, in cell widths."""
        left = -0.5 - (0 if self.wraps else self.lean * (self.height - 1))
        return left, -self.row_height / 2, self.width - 0.5, (self.height - 0.5) * self.row_height

    @property
    def extent(self) -> tuple[float, float]:
        """Return the width and height of the field as it is drawn flat, in cell widths."""
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    def centres(self, cells: Array) -> tuple[Array, Array]:
        """Return the x and y at which cells' centres are drawn, given the cells' numbers."""
        row, column = np.divmod(cells, self.width)
        return column - self.lean * row, row * self.row_height

    def shorter_way(self, dx: Array) -> Array:
        """Wrap eastward distances on the map, so that each goes the shorter way round the world.

        A result is negative if the shorter way is westward. On a map that does not wrap, nothing
        changes.
        """
        return (dx + self.width / 2) % self.width - self.width / 2 if self.wraps else dx

    def cell_at(self, x: Array, y: Array) -> Array:
        """Return the number of the cell nearest to each x and y on the map, or NO_CELL off it."""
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
        """Convert x positions on the flat map to longitudes, in degrees east of its middle."""
        return (x - self.bounds[0]) % self.extent[0] / self.extent[0] * 360 - 180

    def latitude_of(self, y: Array) -> Array:
        """Convert y positions on the flat map to latitudes, in radians north."""
        return np.radians(latitude_at((y / self.row_height + 0.5) / self.height, self.projection))

    def y_of(self, latitude: Array) -> Array:
        """Convert latitudes, in radians north, to y positions on the flat map.

        The results are clipped to lie between the centres of the first and last rows.
        """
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
    """Project longitudes and latitudes into a picture of a globe, as the inverse of `onto_globe`.

    Return how far right of and above the centre each point appears, and how squarely its surface
    faces the eye, which is negative on the far side.
    """
    north, near = np.sin(latitude), np.cos(latitude) * np.cos(longitude)
    up, facing = north * cos(tilt) - near * sin(tilt), north * sin(tilt) + near * cos(tilt)
    return np.cos(latitude) * np.sin(longitude), up, facing
