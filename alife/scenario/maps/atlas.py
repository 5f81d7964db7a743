"""Build a scenario's atlas, which has each cell's region and multipliers of light and spores.

The atlas is read once, when a world begins, and never changes. A branch takes it from the
checkpoint that it starts from.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.automaton.projection import Lattice, depth_at
from alife.errors import InputError
from alife.scenario.keys.cells import cells_in
from alife.scenario.keys.geography import FILE_KEYS, Circle, Geography
from alife.scenario.keys.scenario import Scenario
from alife.scenario.keys.world import WorldKeys
from alife.scenario.maps import raster
from alife.scenario.written import place_of
from alife.store.archive import from_archive
from alife.store.files import damaged, read_file
from alife.store.layout import STATE
from alife.terms import Array


class Atlas(NamedTuple):
    """An Atlas holds each cell's region and multipliers of light and spores, as [row, column]."""

    regions: Array  # uint8: an index into the geography's names
    light: Array  # float32: what the light is multiplied by
    spores: Array


def lattice_of(shape: WorldKeys) -> Lattice:
    hexagonal, wraps = shape.neighbourhood == "triangular", shape.topology != "plane"
    return Lattice(shape.height, shape.width, hexagonal, wraps, shape.projection)


def atlas_of(scenario: Scenario) -> Atlas | None:
    """Read a scenario's maps into an Atlas of each cell's region and light and spore multipliers.

    Return None if the scenario has no geography.
    """
    return _cached(scenario.geography, scenario.world)[0] if scenario.geography else None


def readings_of(scenario: Scenario) -> tuple[str, ...]:
    """Return a sentence for each map file, on how it was read and placed on the field."""
    return _cached(scenario.geography, scenario.world)[1] if scenario.geography else ()


def _cached(geography: Geography, shape: WorldKeys) -> tuple[Atlas, tuple[str, ...]]:
    stamps = tuple(_stamp(key, getattr(geography, key)) for key in FILE_KEYS)
    # The variants of a sweep mostly differ in what has no bearing on where things are.
    unset = {"rule": None, "spores": None, "light": None, "move": 1.0, "rock": False}
    regions = tuple(region.model_copy(update=unset) for region in geography.regions)
    return _read(geography.model_copy(update={"regions": regions}), shape, stamps)


def _stamp(key: str, path: str | None) -> tuple[int, int] | None:
    """Return a map file's modification time and size, which tell whether it has been edited."""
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
def _read(geography: Geography, shape: WorldKeys, stamps: object) -> tuple[Atlas, tuple[str, ...]]:
    """Read a geography's map files, and return the Atlas and a sentence on how each was read.

    `stamps` has the files' times and sizes, and is only there so that an edited file misses the
    cache.
    """
    lattice, size = lattice_of(shape), (shape.height, shape.width)
    arrays: dict[str, Array] = {key: np.ones(size, np.float32) for key in FILE_KEYS}
    arrays["map"] = np.full(size, len(geography.regions), np.uint8)
    readings = []
    for key in FILE_KEYS:
        if path := getattr(geography, key):
            from alife.scenario.maps import files  # Pillow and SciPy are slow to import

            read = files.read_regions if key == "map" else files.read_factors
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


def _layered(geography: Geography, mapped: Array, shape: WorldKeys) -> Array:
    """Return each cell's region, painting the regions in order so that later ones cover earlier.

    Cells that a region lists by position are painted last. A region that is left with no cells is
    refused.
    """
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


def _within(circle: Circle, shape: WorldKeys) -> Array:
    """Return a mask of the cells inside a circle, as bool[row, column].

    On a sphere the distance is measured on the globe, and on any other field on the flat map.
    """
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


def atlas_under(scenario: Scenario) -> Atlas | None:
    """Return the Atlas of regions and multipliers that a scenario's world lies on, or None.

    A scenario that goes on from a stored world takes it from that checkpoint, and not from the map
    files. One with no geography has none.
    """
    if not (scenario.start.from_ and scenario.geography):
        return atlas_of(scenario)
    path = Path(scenario.start.checkpoint_of(0))
    _, arrays = from_archive(read_file(path), path)
    try:
        return Atlas(*(arrays[f"land/{name}"] for name in Atlas._fields))
    except KeyError:
        raise damaged(path) from None


def check_maps_are_stored(branch: Scenario) -> None:
    """Refuse a scenario that goes on from a stored world but names a map unlike that world's."""
    for (*_, key), file in branch.notes.maps.items():
        if not (_is_the_stored_file(branch, key, file) or _gives_the_same_cells(branch, key, file)):
            raise InputError(
                f"{place_of(file)}geography.{key}: {file} is not the map that the stored world "
                "lies on, and a living world keeps its map. Leave this key out or, to use that "
                "file, start a new world."
            )


def _is_the_stored_file(branch: Scenario, key: str, file: str) -> bool:
    """Tell whether a map file equals the copy kept by the stored run that a scenario goes on from.

    Their bytes are compared, so they match even if another release read that file into other cells.
    """
    checkpoint = Path(branch.start.checkpoint_of(0))
    copy = checkpoint.with_name(getattr(branch.geography, key))
    is_in_a_run = checkpoint.parent.parent.name == STATE and copy.is_file()
    return is_in_a_run and read_file(copy) == read_file(Path(file))


def _gives_the_same_cells(branch: Scenario, key: str, file: str) -> bool:
    assert branch.geography
    alone = dict.fromkeys(FILE_KEYS) | {key: file} | ({} if key == "map" else {"regions": ()})
    geography, layer = branch.geography.model_copy(update=alone), key.replace("map", "regions")
    try:
        read = atlas_of(branch.model_copy(update={"geography": geography}))
    except InputError:  # it does not even fit the stored world's regions
        return False
    return np.array_equal(getattr(read, layer), getattr(atlas_under(branch), layer))
