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
from alife.scenario.schema.geography import FILE_KEYS, Circle, Geography
from alife.scenario.schema.scenario import Scenario, Shape
from alife.terms import Array


class Atlas(NamedTuple):
    """An atlas holds each cell's region and factors, in arrays of [row, column]."""

    regions: Array  # uint8: an index into the geography's names
    light: Array  # float32: what the light is multiplied by
    spores: Array


def lattice_of(shape: Shape) -> Lattice:
    hexagonal, wraps = shape.neighbourhood == "triangular", shape.topology != "plane"
    return Lattice(shape.height, shape.width, hexagonal, wraps, shape.projection)


def atlas_of(scenario: Scenario) -> Atlas | None:
    return _cached(scenario.geography, scenario.world)[0] if scenario.geography else None


def readings_of(scenario: Scenario) -> tuple[str, ...]:
    """Return a sentence for each of the scenario's maps, which says how it was read and laid."""
    return _cached(scenario.geography, scenario.world)[1] if scenario.geography else ()


def _cached(geography: Geography, shape: Shape) -> tuple[Atlas, tuple[str, ...]]:
    stamps = tuple(_stamp(key, getattr(geography, key)) for key in FILE_KEYS)
    # The variants of a sweep mostly differ in what has no bearing on where things are.
    unset = {"rule": None, "spores": None, "light": None, "move": 1.0, "rock": False}
    regions = tuple(region.model_copy(update=unset) for region in geography.regions)
    return _read(geography.model_copy(update={"regions": regions}), shape, stamps)


def _stamp(key: str, path: str | None) -> tuple[int, int] | None:
    """Return the time and size of the file, which tell whether it has been edited."""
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
def _read(geography: Geography, shape: Shape, stamps: object) -> tuple[Atlas, tuple[str, ...]]:
    lattice, size = lattice_of(shape), (shape.height, shape.width)
    arrays: dict[str, Array] = {key: np.ones(size, np.float32) for key in FILE_KEYS}
    arrays["map"] = np.full(size, len(geography.regions), np.uint8)
    readings = []
    for key in FILE_KEYS:
        if path := getattr(geography, key):
            from alife.maps import layers  # Pillow and SciPy are slow to import

            read = layers.read_regions if key == "map" else layers.read_factors
            try:
                layer = read(Path(path), geography, lattice)
            except InputError as error:
                raise InputError(f"geography.{key}: {error}") from None
            arrays[key] = layer.cells
            readings.append(f"geography.{key}: {Path(path).name} is {layer.reading}")
    atlas = Atlas(_layered(geography, arrays["map"], shape), arrays["light"], arrays["spores"])
    for array in atlas:
        array.flags.writeable = False
    return atlas, tuple(readings)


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
    """Mark the circle's cells. It is round on a sphere's globe, and on any other field's map."""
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
