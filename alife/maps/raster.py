"""Numbers in rows of latitude and columns of longitude, and how cells take theirs from them."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from alife.errors import InputError
from alife.render.projection import Lattice
from alife.terms import Array

MAX_BYTES = 64 * 2**20  # every run of a batch gets a copy
MAX_PIXELS = 40_000_000
OFFSETS = (0, -1 / 3, 1 / 3)  # of a cell's samples each way. The first wins a tie.


class Coordinates(NamedTuple):
    """Coordinates say where a map lies, in the units of its file."""

    west: float
    north: float
    dx: float  # the width of one of the file's cells
    dy: float
    n_columns: int
    n_rows: int
    projection: str | None = None  # as WKT, if the file says that it is not in degrees
    metres: float = 1.0  # in a unit of that projection

    @property
    def width(self) -> float:
        return self.dx * self.n_columns

    @property
    def height(self) -> float:
        return self.dy * self.n_rows


class Raster(NamedTuple):
    values: Array  # [y, x], from the north-west
    west: float = -180.0
    north: float = 90.0
    width: float = 360.0  # in degrees
    height: float = 180.0

    def at(self, longitudes: Array, latitudes: Array, outside: float) -> Array:
        n_rows, n_columns = self.values.shape
        # Rounded, so that a last digit cannot decide between two pixels.
        x = np.floor(((longitudes - self.west) % 360 / self.width * n_columns).round(6))
        y = np.floor(((self.north - latitudes) / self.height * n_rows).round(6))
        found = self.values[y.astype(int).clip(0, n_rows - 1), x.astype(int).clip(0, n_columns - 1)]
        wraps = 360 - self.width < self.width / n_columns / 2  # a cell's size is often rounded
        is_inside = ((x < n_columns) | wraps) & (y >= 0) & (y < n_rows)
        return np.where(is_inside, found, found.dtype.type(outside))


def check_size(width: int, height: int) -> None:
    """Refuse a map that has too many pixels or numbers."""
    if width * height > MAX_PIXELS:
        raise InputError(
            f"it has {width:,} x {height:,} pixels, and the limit is {MAX_PIXELS:,} in all. "
            "Make it smaller."
        )


def _samples(raster: Raster, lattice: Lattice, outside: float) -> Iterator[Array]:
    x, y = lattice.centres(np.arange(lattice.height * lattice.width))
    for right, down in product(OFFSETS, repeat=2):
        latitudes = np.degrees(lattice.latitude_of(y + down * lattice.row_height))
        found = raster.at(lattice.longitude_of(x + right), latitudes, outside)
        yield found.reshape(lattice.height, lattice.width)


def commonest(raster: Raster, lattice: Lattice, outside: int) -> Array:
    """Return the value that covers most of each cell, as [row, column]."""
    samples = np.array([*_samples(raster, lattice, outside)])
    votes = np.array([(samples == each).sum(axis=0, dtype=np.uint8) for each in samples])
    return np.take_along_axis(samples, votes.argmax(axis=0)[None], axis=0)[0]


def mean(raster: Raster, lattice: Lattice, outside: float) -> Array:
    """Return the mean value over each cell, as float32[row, column]."""
    total = sum(each.astype(np.float64) for each in _samples(raster, lattice, outside))
    return (np.asarray(total) / len(OFFSETS) ** 2).astype(np.float32)
