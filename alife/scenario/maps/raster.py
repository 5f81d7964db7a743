"""Place a map on the field, by its coordinates or by stretching it, and sample it at each cell."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from alife.automaton.projection import Lattice
from alife.errors import InputError
from alife.scenario.keys.geography import Placement
from alife.terms import Array

MAX_BYTES = 64 * 2**20  # every run of a batch gets a copy
MAX_PIXELS = 40_000_000
OFFSETS = (0, -1 / 3, 1 / 3)  # of a cell's samples each way. The first wins a tie.
UNPROJECTED_ROWS = 2160  # five minutes of arc each
NEARLY_ROUND = 350  # degrees, from which a grid counts as going round the world
NARROWEST_WORLD = 28e6  # metres across a map of the whole Earth, in the usual projections
STRETCHED = "stretched over the whole field."


class Coordinates(NamedTuple):
    """Coordinates say where a map lies on the Earth, in its file's units, such as degrees."""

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
    """A Raster holds values in rows of latitude and columns of longitude, with their extent."""

    values: Array  # [y, x], from the north-west
    west: float = -180.0
    north: float = 90.0
    width: float = 360.0  # in degrees
    height: float = 180.0

    def at(self, longitudes: Array, latitudes: Array, outside: float) -> Array:
        """Return a map's value at each longitude and latitude, which are given in degrees.

        A point that lies off the map gets the value `outside`.
        """
        n_rows, n_columns = self.values.shape
        # Rounded, so that a last digit cannot decide between two pixels.
        x = np.floor(((longitudes - self.west) % 360 / self.width * n_columns).round(6))
        y = np.floor(((self.north - latitudes) / self.height * n_rows).round(6))
        found = self.values[y.astype(int).clip(0, n_rows - 1), x.astype(int).clip(0, n_columns - 1)]
        wraps = 360 - self.width < self.width / n_columns / 2  # a cell's size is often rounded
        is_inside = ((x < n_columns) | wraps) & (y >= 0) & (y < n_rows)
        return np.where(is_inside, found, found.dtype.type(outside))


def check_size(width: int, height: int) -> None:
    """Refuse a map whose width times its height is over the limit on pixels."""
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
    """Give each cell of the field the value of a map that covers most of it, as [row, column]."""
    samples = np.array([*_samples(raster, lattice, outside)])
    votes = np.array([(samples == each).sum(axis=0, dtype=np.uint8) for each in samples])
    return np.take_along_axis(samples, votes.argmax(axis=0)[None], axis=0)[0]


def mean(raster: Raster, lattice: Lattice, outside: float) -> Array:
    """Give each cell of the field the mean of a map's values over it, as float32[row, column]."""
    total = sum(each.astype(np.float64) for each in _samples(raster, lattice, outside))
    return (np.asarray(total) / len(OFFSETS) ** 2).astype(np.float32)


def unprojected(values: Array, where: Coordinates, outside: float) -> Array:
    """Resample a projected map to rows of latitude and columns of longitude over the Earth."""
    from rasterio import transform, warp  # slow to import

    earth = np.full((UNPROJECTED_ROWS, 2 * UNPROJECTED_ROWS), outside, values.dtype)
    dx, dy = where.width / values.shape[1], where.height / values.shape[0]
    step = 180 / UNPROJECTED_ROWS
    try:
        warp.reproject(
            np.ascontiguousarray(values),
            earth,
            src_transform=transform.Affine(dx, 0, where.west, 0, -dy, where.north),
            src_crs=where.projection,
            dst_transform=transform.Affine(step, 0, -180, 0, -step, 90),
            dst_crs="EPSG:4326",
            init_dest_nodata=False,
            SAMPLE_GRID="YES",  # the Earth's edges alone do not show what is needed of the map
            SOURCE_EXTRA=max(values.shape),
        )
    except Exception as error:  # GDAL's errors have no public class
        raise InputError(
            "its projection cannot be turned into degrees. Export it in longitude and latitude, "
            "or set geography.placement: stretch."
        ) from error
    return earth


def lay(
    values: Array, where: Coordinates | None, placement: Placement, outside: float
) -> tuple[Raster, str]:
    """Place a map's values on the globe, by their coordinates or stretched over all of it.

    Return the Raster, and a phrase for the user that says which was done.
    """
    if where is None and placement == "degrees":
        raise InputError(
            "it does not say where it lies, so it cannot be laid in degrees. Leave out "
            "geography.placement, or give a GeoTIFF or an ASCII grid with its corner and cell size."
        )
    if where is None or placement == "stretch":
        return Raster(values), STRETCHED
    is_auto = placement == "auto"
    if is_auto and not _goes_round(where):
        can_be_laid = where.projection or _fits_the_earth(where)
        advice = " To lay it at its own place on the Earth, set geography.placement: degrees."
        return Raster(values), STRETCHED + (advice if can_be_laid else "")
    if where.projection:
        return Raster(unprojected(values, where, outside)), "laid in degrees, from its projection."
    span = (
        f"from {where.west:g} to {where.west + where.width:g} east "
        f"and from {where.north - where.height:g} to {where.north:g} north"
    )
    if not _fits_the_earth(where):
        raise InputError(
            f"it lies {span}, which cannot be degrees. Leave out geography.placement, or export "
            "it in longitude and latitude."
        )
    advice = " If those are not degrees, set geography.placement: stretch." if is_auto else ""
    raster = Raster(values, where.west, where.north, where.width, where.height)
    return raster, f"laid in degrees, {span}.{advice}"


def _goes_round(where: Coordinates) -> bool:
    if where.projection:
        return where.width * where.metres >= NARROWEST_WORLD
    return _fits_the_earth(where) and where.width >= NEARLY_ROUND


def _fits_the_earth(where: Coordinates) -> bool:
    """Tell whether a map's coordinates fit on the Earth if they are taken as degrees.

    Some slack is allowed. A cell that is centred on a pole reaches past it, and a last column may
    repeat the first. Some tools give the centre of such a grid's corner cell as its corner.
    """
    is_pole_to_pole = abs(where.height - where.dy - 180) < 0.1
    top = 90 + max(1, where.dy * (1.01 if is_pole_to_pole else 0.51))
    return (
        abs(where.west) <= 360 + where.dx
        and where.width <= 360 + max(2, where.dx * 1.01)
        and -top <= where.north - where.height < where.north <= top
    )
