"""Convert between a picture's pixels and the cells of a map or a globe."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import pi, tau
from typing import Self

import numpy as np

from alife.automaton.projection import NO_CELL, Lattice, off_globe, onto_globe
from alife.terms import Array

Size = tuple[int, int]  # width and height in pixels

CLOSEST = 64.0  # pixels to a cell
USUAL_TILT = 20.0  # degrees
GLOBE_FILL = 0.96  # of the picture's shorter side


@dataclass(frozen=True)
class Camera:
    """A camera views the field, centred on the position `x`, `y`, at `scale` pixels to a cell."""

    lattice: Lattice
    size: Size
    x: float
    y: float
    scale: float
    globe: bool = False

    @classmethod
    def over_map(cls, lattice: Lattice, size: Size) -> Self:
        """Return a camera that shows the whole field as a flat map."""
        left, top, right, bottom = lattice.bounds
        scale = min(size[0] / (right - left), size[1] / (bottom - top))
        return cls(lattice, size, (left + right) / 2, (top + bottom) / 2, scale)

    @classmethod
    def over_globe(cls, lattice: Lattice, size: Size, tilt: float = USUAL_TILT) -> Self:
        """Return a camera that shows the whole globe, from above latitude `tilt` in degrees."""
        left, _, right, _ = lattice.bounds
        y = float(lattice.y_of(np.radians([tilt]))[0])
        scale = pi * GLOBE_FILL * min(size) / (right - left)
        return cls(lattice, size, (left + right) / 2, y, scale, globe=True)

    @property
    def whole(self) -> Self:
        """Return a camera of the same kind and size that shows the whole map or globe."""
        return (self.over_globe if self.globe else self.over_map)(self.lattice, self.size)

    def at(self, x: float, y: float) -> Self:
        """Return this camera centred on a position, or on the nearest one within the field."""
        left, top, right, bottom = self.lattice.bounds
        round_trip = self.lattice.wraps or self.globe
        x = left + (x - left) % (right - left) if round_trip else min(max(x, left), right)
        return replace(self, x=float(x), y=float(min(max(y, top), bottom)))

    def panned(self, right: float, down: float) -> Self:
        """Return this camera moved by so many pixels."""
        return self.at(self.x + right / self.scale, self.y + down / self.scale)

    def turned(self, degrees: float) -> Self:
        """Return this camera moved east by so many degrees of longitude."""
        return self.at(self.x + degrees / 360 * self.lattice.extent[0], self.y)

    def zoomed(self, factor: float, about: tuple[int, int] | None = None) -> Self:
        """Return this camera zoomed by a factor. On a map, the pixel `about` keeps its place."""
        widest = self.whole.scale
        scale = min(max(self.scale * factor, widest / 2), max(CLOSEST, widest))
        if about is None or self.globe:
            return replace(self, scale=scale)
        right, down = about[0] + 0.5 - self.size[0] / 2, about[1] + 0.5 - self.size[1] / 2
        shift = 1 / self.scale - 1 / scale
        return replace(self, scale=scale).at(self.x + right * shift, self.y + down * shift)

    def cells_at(self, across: Array, down: Array) -> Array:
        """Return the cell that each of these pixels shows, or NO_CELL for a pixel off the field."""
        right, below = self._from_middle(across, down)
        if self.globe:
            return self._cells_on_globe(*self._surface(right, below))
        cells = self.lattice.cell_at(self.x + right / self.scale, self.y + below / self.scale)
        if self.lattice.wraps:  # once round is enough
            cells = np.where(np.abs(right) <= self.scale * self.lattice.width / 2, cells, NO_CELL)
        return cells

    def survey(self) -> tuple[Array, Array | None]:
        """Return the cell that each pixel shows, and how directly the globe faces the viewer there.

        Both are arrays [y, x]. On a flat map the second is None.
        """
        if not self.globe:
            return self.cells_at(*_every_pixel(self.size)), None
        east, y, facing, disc = _whole_surface(replace(self, x=0.0))
        cells = np.full(facing.shape, NO_CELL, np.int32)
        cells[:, disc] = self._cells_on_globe(east[:, disc], y[:, disc], facing[:, disc])
        return cells, facing

    def positions(self) -> tuple[Array, Array]:
        """Return the point of the field that each pixel shows, as an image of x and one of y."""
        if self.globe:
            east, y, _, _ = _whole_surface(replace(self, x=0.0))
            return self._x_on_globe(east), y
        right, below = self._from_middle(*_every_pixel(self.size))
        return self.x + right / self.scale, self.y + below / self.scale

    def pixels_of(self, cells: Array) -> tuple[Array, Array, Array]:
        """Return where these cells' centres are in a picture: x, y, and whether each is visible.

        x and y are in pixels. A cell counts as visible unless it is on the far side of a globe.
        """
        x, y = self.lattice.centres(cells)
        if self.globe:
            longitude = (x - self.x) * tau / self.lattice.extent[0]
            right, up, facing = off_globe(longitude, self.lattice.latitude_of(y), self._tilt)
            right, below = right * self._radius, -up * self._radius
        else:
            right, below = self.lattice.shorter_way(x - self.x), y - self.y
            right, below, facing = right * self.scale, below * self.scale, np.ones(len(cells))
        return right + self.size[0] / 2 - 0.5, below + self.size[1] / 2 - 0.5, facing > 0

    @property
    def _radius(self) -> float:
        return self.scale * self.lattice.extent[0] / tau

    @property
    def _tilt(self) -> float:
        return float(self.lattice.latitude_of(np.array(self.y)))

    def _from_middle(self, across: Array, down: Array) -> tuple[Array, Array]:
        # Single precision is twice as quick, and good to a fiftieth of a pixel on such a field.
        kind = np.float32 if max(self.lattice.extent) <= 2048 else np.float64
        right, below = across + 0.5 - self.size[0] / 2, down + 0.5 - self.size[1] / 2
        return right.astype(kind), below.astype(kind)

    def _surface(self, right: Array, below: Array) -> tuple[Array, Array, Array]:
        """Return three arrays that say where some pixels of a picture fall on the globe.

        They hold the distance east of the camera in cells, the field's y coordinate, and how
        directly the surface faces the viewer.
        """
        radius, lattice = self._radius, self.lattice
        longitude, latitude, facing = onto_globe(right / radius, -below / radius, self._tilt)
        return longitude * (lattice.extent[0] / tau), lattice.y_of(latitude), facing

    def _cells_on_globe(self, east: Array, y: Array, facing: Array) -> Array:
        return np.where(facing > 0, self.lattice.cell_at(self._x_on_globe(east), y), NO_CELL)

    def _x_on_globe(self, east: Array) -> Array:
        x, left = self.x + east, self.lattice.bounds[0]
        return x if self.lattice.wraps else left + (x - left) % self.lattice.extent[0]


def _every_pixel(size: Size) -> tuple[Array, Array]:
    return np.arange(size[0])[None, :], np.arange(size[1])[:, None]


@lru_cache(maxsize=1)  # the trigonometry is the same however far the globe has turned
def _whole_surface(camera: Camera) -> tuple[Array, Array, Array, slice]:
    """Return where each pixel of a picture falls on the globe, and the columns that it spans.

    The first three values are arrays [y, x]: the distance east of the camera, the field's y
    coordinate, and how directly the surface faces the viewer. The fourth is the slice of pixel
    columns that the globe covers.
    """
    margin = max(int(camera.size[0] / 2 - camera._radius) - 1, 0)
    surface = camera._surface(*camera._from_middle(*_every_pixel(camera.size)))
    return *surface, slice(margin, camera.size[0] - margin)
