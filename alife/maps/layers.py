"""Reads one map file, in whichever format it is, and gives each cell its value."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alife.errors import InputError
from alife.maps import ascii_grids, grids, pictures, raster
from alife.maps.contents import format_of, read_content
from alife.maps.placement import lay
from alife.maps.raster import Coordinates
from alife.render.projection import Lattice
from alife.scenario.schema.geography import Geography
from alife.terms import Array

NO_MAP = (
    "not an image or a grid. Use PNG, JPEG, TIFF, BMP, GIF or WebP, a `.npy` file, or an ASCII "
    "grid, which begins with `ncols` and `nrows`."
)
NEEDS_VALUES = "it is a grid of numbers. Give each region on it a `value`."


class Layer(NamedTuple):
    """A layer is what one file gives to the field."""

    cells: Array  # [row, column]
    reading: str  # how the file was read and laid, to follow "map.png is"


def read_regions(path: Path, geography: Geography, lattice: Lattice) -> Layer:
    """Return each cell's region by the map alone. A cell in none gets the number after the last."""
    content, blank = read_content(path), len(geography.regions)
    with _naming(path):
        if geography.has_grid:
            ranges = {n: region.value for n, region in enumerate(geography.regions) if region.value}
            values, where = _grid(content)
            regions = grids.regions_of(values, ranges, blank)
        else:
            colours = {n: each.colour for n, each in enumerate(geography.regions) if each.colour}
            regions, where = _painted_regions(content, colours, blank, lattice)
        laid, how = lay(regions, where, geography.placement, blank)
    kind = "a grid" if geography.has_grid else "a picture"
    return Layer(raster.commonest(laid, lattice, blank), f"{kind}, {how}")


def read_factors(path: Path, geography: Geography, lattice: Lattice) -> Layer:
    """Return the factor of each cell, from a grey picture or a grid."""
    content = read_content(path)
    with _naming(path):
        factors, where, kind = _factors(content)
        laid, how = lay(factors, where, geography.placement, 1)
    reading = f"{kind} of factors from {factors.min():.3g} to {factors.max():.3g}, {how}"
    return Layer(raster.mean(laid, lattice, outside=1), reading)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _grid(content: bytes) -> tuple[Array, Coordinates | None]:
    match format_of(content):
        case "npy":
            return grids.read_array(content), None
        case "ascii":
            return ascii_grids.read_grid(content)
        case "tiff":
            from alife.maps import tiffs

            with tiffs.opened(content) as tiff:
                return tiff.numbers(), tiff.coordinates
        case "picture":
            raise InputError("it is a picture. Give each region on it a `colour`, and no `value`.")
    raise InputError(NO_MAP)


def _painted_regions(
    content: bytes, colours: dict[int, str], blank: int, lattice: Lattice
) -> tuple[Array, Coordinates | None]:
    found = format_of(content)
    if found == "picture":
        return pictures.read_regions(content, colours, blank, lattice), None
    if found != "tiff":
        raise InputError(NEEDS_VALUES if found else NO_MAP)
    from alife.maps import tiffs

    with tiffs.opened(content) as tiff:
        if not tiff.can_be_painted:
            raise InputError(NEEDS_VALUES)
        regions = pictures.read_regions(content, colours, blank, lattice, tiff.no_data())
        return tiff.north_up(regions), tiff.coordinates


def _factors(content: bytes) -> tuple[Array, Coordinates | None, str]:
    found = format_of(content)
    if found == "picture":
        return pictures.read_shades(content), None, "a picture"
    if found != "tiff":
        values, where = _grid(content)
        return grids.factors_of(values), where, "a grid"
    from alife.maps import tiffs

    with tiffs.opened(content) as tiff:
        if not tiff.is_grid:
            shades = pictures.read_shades(content, tiff.no_data())
            return tiff.north_up(shades), tiff.coordinates, "a picture"
        values = tiff.numbers()
        if np.any(values > tiff.white / 2):
            raise InputError(
                f"its numbers reach {np.nanmax(values):g}, and could be either greys or factors. "
                "Save greys as a PNG, and factors as a TIFF of floating-point numbers."
            )
        return grids.factors_of(values), tiff.coordinates, "a grid"
