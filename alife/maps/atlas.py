"""What lies under each cell. It is read once, when a world begins, and never changes."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.errors import InputError
from alife.latitude import depth_at
from alife.maps import raster
from alife.maps.stretches import cells_in
from alife.render.projection import Lattice
from alife.scenario.schema.geography import FILE_KEYS, Circle, Geography, is_grid
from alife.scenario.schema.scenario import Scenario, Shape
from alife.terms import Array


class Atlas(NamedTuple):
    """Each is [row, column]."""

    regions: Array  # uint8: an index into the geography's names
    light: Array  # float32: what the light is multiplied by
    spores: Array


def lattice_of(shape: Shape) -> Lattice:
    hexagonal, wraps = shape.neighbourhood == "triangular", shape.topology != "plane"
    return Lattice(shape.height, shape.width, hexagonal, wraps, shape.projection)


def atlas_of(scenario: Scenario) -> Atlas | None:
    if (geography := scenario.geography) is None:
        return None
    stamps = tuple(_stamp(key, getattr(geography, key)) for key in FILE_KEYS)
    # The variants of a sweep mostly differ in what has no bearing on where things are.
    unset = {"rule": None, "spores": None, "light": None, "move": 1.0, "rock": False}
    regions = tuple(region.model_copy(update=unset) for region in geography.regions)
    return _read(geography.model_copy(update={"regions": regions}), scenario.world, stamps)


def _stamp(key: str, path: str | None) -> tuple[int, int] | None:
    """What tells that a file has been edited."""
    if path is None:
        return None
    try:
        status = Path(path).stat()
    except OSError as error:
        raise InputError(f"geography.{key}: {path}: {error.strerror}. Check the path.") from None
    if status.st_size > raster.MAX_BYTES:
        raise InputError(
            f"geography.{key}: {path} is over the limit of {raster.MAX_BYTES:,} bytes. "
            "Make it smaller."
        )
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=2)
def _read(geography: Geography, shape: Shape, stamps: object) -> Atlas:
    lattice, key = lattice_of(shape), "map"
    try:
        mapped = _mapped(geography, lattice)
        light = _shades(getattr(geography, key := "light"), lattice)
        spores = _shades(getattr(geography, key := "spores"), lattice)
    except InputError as error:
        raise InputError(f"geography.{key}: {error}") from None
    atlas = Atlas(_layered(geography, mapped, shape), light, spores)
    for array in atlas:
        array.flags.writeable = False
    return atlas


def _mapped(geography: Geography, lattice: Lattice) -> Array:
    """Each cell's region by the map alone."""
    from alife.maps import grids, pictures  # Pillow and SciPy are slow to import

    blank, numbered = len(geography.regions), list(enumerate(geography.regions))
    if geography.map is None:
        return np.full((lattice.height, lattice.width), blank, np.uint8)
    if is_grid(geography.map):
        ranges = {index: region.value for index, region in numbered if region.value}
        found = grids.read_regions(Path(geography.map), ranges, blank)
    else:
        colours = {index: region.colour for index, region in numbered if region.colour}
        found = pictures.read_regions(Path(geography.map), colours, blank, lattice)
    return raster.commonest(found, lattice, blank)


def _shades(path: str | None, lattice: Lattice) -> Array:
    from alife.maps import grids, pictures

    if path is None:
        return np.ones((lattice.height, lattice.width), np.float32)
    read = grids.read_shades if is_grid(path) else pictures.read_shades
    return raster.mean(read(Path(path)), lattice, outside=1)


def _layered(geography: Geography, mapped: Array, shape: Shape) -> Array:
    regions, own_sizes = np.full_like(mapped, len(geography.regions)), []
    for index, region in enumerate(geography.regions):
        is_own = mapped == index
        if region.circle:
            is_own |= _within(region.circle, shape)
        elif not (region.cells or geography.is_on_map(region)):
            is_own[:] = True
        regions[is_own] = index
        own_sizes.append(is_own.sum() + len(region.cells))
    for index, region in enumerate(geography.regions):
        regions.put(cells_in(region.cells, shape.width), index)
    sizes = np.bincount(regions.ravel(), minlength=len(own_sizes))
    for region, own_size, size in zip(geography.regions, own_sizes, sizes, strict=False):
        if not size:
            advice = "Later regions cover it all. List it after them, or leave it out."
            if not own_size:
                key = "circle" if region.circle else "value" if region.value else "colour"
                advice = f"Check its `{key}`. It may also be smaller than a cell."
            raise InputError(f'geography: the region "{region.name}" has no cells. {advice}')
    return regions


def _within(circle: Circle, shape: Shape) -> Array:
    """It is round on the globe of a sphere, and on the map of any other field."""
    lattice = lattice_of(shape)
    x, y = lattice.centres(np.arange(shape.n_cells).reshape(shape.height, shape.width))
    east = lattice.longitude_of(x) - circle.longitude
    if shape.topology == "sphere":
        own, middle = lattice.latitude_of(y), np.radians(circle.latitude)
        along = np.cos(own) * np.cos(middle) * np.cos(np.radians(east))
        cosine = np.clip(np.sin(own) * np.sin(middle) + along, -1, 1)
        return np.degrees(np.arccos(cosine)).round(6) <= circle.radius
    width, height = lattice.extent
    south = y - lattice.bounds[1] - height * depth_at(circle.latitude, shape.projection)
    east = (east + 180) % 360 - 180 if lattice.wraps else east
    return np.hypot(east, south * 360 / width).round(6) <= circle.radius
