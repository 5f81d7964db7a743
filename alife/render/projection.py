"""Where cells lie, on the map and on the globe.

Positions are measured in cell widths, x to the east and y to the south. On the triangular lattice
row `r` is drawn `r / 2` cells to the left, which undoes the shear of the array.
"""

from dataclasses import dataclass
from math import cos, sin, sqrt

import numpy as np

from alife.latitude import depth_at, latitude_at
from alife.render.scene import Scene
from alife.terms import Array, Projection

NO_CELL = -1


@dataclass(frozen=True)
class Lattice:
    height: int
    width: int
    hexagonal: bool
    wraps: bool  # from east to west
    projection: Projection = "equirectangular"

    @classmethod
    def of(cls, scene: Scene) -> "Lattice":
        height, width = scene.cells.shape
        hexagonal, wraps = scene.neighbourhood == "triangular", scene.topology != "plane"
        return cls(height, width, hexagonal, wraps, scene.projection)

    @property
    def row_height(self) -> float:
        return sqrt(3) / 2 if self.hexagonal else 1.0

    @property
    def lean(self) -> float:
        """How far each row lies to the left of the one above."""
        return 0.5 if self.hexagonal else 0.0

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        left = -0.5 - (0 if self.wraps else self.lean * (self.height - 1))
        return left, -self.row_height / 2, self.width - 0.5, (self.height - 0.5) * self.row_height

    @property
    def extent(self) -> tuple[float, float]:
        left, top, right, bottom = self.bounds
        return right - left, bottom - top

    def centres(self, cells: Array) -> tuple[Array, Array]:
        row, column = np.divmod(cells, self.width)
        return column - self.lean * row, row * self.row_height

    def shorter_way(self, dx: Array) -> Array:
        """A distance to the east, taken westward where that way round is shorter."""
        return (dx + self.width / 2) % self.width - self.width / 2 if self.wraps else dx

    def cell_at(self, x: Array, y: Array) -> Array:
        """The number of the cell whose centre is nearest, or NO_CELL."""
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
        """In degrees east of the map's middle."""
        return (x - self.bounds[0]) % self.extent[0] / self.extent[0] * 360 - 180

    def latitude_of(self, y: Array) -> Array:
        """In radians."""
        return np.radians(latitude_at((y / self.row_height + 0.5) / self.height, self.projection))

    def y_of(self, latitude: Array) -> Array:
        row = depth_at(np.degrees(latitude), self.projection) * self.height - 0.5
        return np.clip(row, 0, self.height - 1) * self.row_height


def onto_globe(right: Array, up: Array, tilt: float) -> tuple[Array, Array, Array]:
    """What lies behind points of the unit disc, seen from above latitude `tilt` and longitude 0.

    Returns longitude, latitude, and how squarely the ground faces the eye (0 off the disc).
    """
    facing = np.sqrt(np.maximum(1 - right**2 - up**2, 0))
    latitude = np.arcsin(np.clip(up * cos(tilt) + facing * sin(tilt), -1, 1))
    return np.arctan2(right, facing * cos(tilt) - up * sin(tilt)), latitude, facing


def off_globe(longitude: Array, latitude: Array, tilt: float) -> tuple[Array, Array, Array]:
    """The inverse: right, up, and the facing, which is negative on the far side."""
    north, near = np.sin(latitude), np.cos(latitude) * np.cos(longitude)
    up, facing = north * cos(tilt) - near * sin(tilt), north * sin(tilt) + near * cos(tilt)
    return np.cos(latitude) * np.sin(longitude), up, facing
