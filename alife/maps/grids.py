"""Maps that are numbers: NumPy's `.npy`, and ESRI's ASCII grids. NaN stands for no data."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from alife.errors import InputError
from alife.files.text import decode, read_limited
from alife.maps.raster import MAX_BYTES, MAX_PIXELS, Raster
from alife.terms import Array

USUAL_NO_DATA = -9999.0
HEADER_LINE = re.compile(
    r"\s*(ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value)\s+(\S+)", re.IGNORECASE
)
ROUND_THE_WORLD = (350, 362)  # the widths at which a grid is taken to be in degrees


def read_grid(path: Path) -> Raster:
    if path.suffix.lower() == ".npy":
        return Raster(_read_array(path))
    text = decode(read_limited(path, MAX_BYTES))
    try:
        return _parse(text.replace(",", "."))  # as some systems write their decimals
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_regions(path: Path, ranges: Mapping[int, tuple[float, float]], blank: int) -> Raster:
    """Each number's region, by the keys of `ranges`. Where there is no data, `blank`."""
    grid = read_grid(path)
    values, regions = grid.values, np.full(grid.values.shape, blank, np.uint8)
    for region, (low, high) in ranges.items():
        regions[(values >= low) & (values <= high)] = region
    if len(strays := values[(regions == blank) & ~np.isnan(values)]):
        low, high = strays.min(), strays.max()
        which = f"the value {low:g}" if low == high else f"some values from {low:g} to {high:g}"
        raise InputError(f"{path}: no region has {which}. Add one, or widen a region's `value`.")
    return grid._replace(values=regions)


def read_shades(path: Path) -> Raster:
    """Where there is no data, nothing is multiplied."""
    grid = read_grid(path)
    values = np.where(np.isnan(grid.values), 1, grid.values)
    if len(wrong := values[(values < 0) | (values > 1e6)]):
        raise InputError(f"{path}: it holds {wrong[0]:g}. Give factors from 0 to 1,000,000.")
    return grid._replace(values=values)


def _read_array(path: Path) -> Array:
    try:
        array = np.lib.format.open_memmap(path, "r")  # so that its header alone takes no memory
    except Exception:  # NumPy raises many kinds for a damaged header
        raise InputError(f"{path}: not an array of numbers. Write it with np.save.") from None
    if array.ndim != 2 or not 0 < array.size <= MAX_PIXELS or array.dtype.kind not in "biuf":
        raise InputError(
            f"{path}: its array has the shape {array.shape} and the type {array.dtype}. Give rows "
            f"and columns of numbers, and at most {MAX_PIXELS:,}."
        )
    return np.array(array, np.result_type(array.dtype, np.float32))


def _parse(text: str) -> Raster:
    header, end = {}, 0
    while line := HEADER_LINE.match(text, end):
        header[line[1].lower()], end = _numbers([line[2]])[0], line.end()
    for key in ("ncols", "nrows"):
        if not (header.get(key, 0) >= 1 and header[key].is_integer()):
            raise InputError(f"an ASCII grid begins with `{key}` and a whole number. Add it.")
    n_rows, n_columns = int(header["nrows"]), int(header["ncols"])
    if n_rows * n_columns > MAX_PIXELS:
        raise InputError(f"it has over {MAX_PIXELS:,} cells. Make it coarser.")
    values = _numbers(text[end:].split())  # a row need not be a line
    if len(values) != n_rows * n_columns:
        raise InputError(
            f"its header promises {n_rows:,} rows of {n_columns:,} numbers, but {len(values):,} "
            "follow. Export it again."
        )
    no_data = header.get("nodata_value", USUAL_NO_DATA)
    values[np.isclose(values, no_data, rtol=1e-6, atol=0)] = np.nan  # it may have more digits
    return _placed(values.reshape(n_rows, n_columns), header)


def _numbers(words: list[str]) -> Array:
    try:
        return np.array(words, np.float64)
    except ValueError as error:
        raise InputError(f"{error!s:.80}. Give numbers, with spaces between them.") from None


def _placed(values: Array, header: Mapping[str, float]) -> Raster:
    """One that goes round the world lies at its own latitudes. Any other fills the field."""
    dx, dy = (header.get(key, header.get("cellsize", 0.0)) for key in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", np.nan) - dx / 2)
    south = header.get("yllcorner", header.get("yllcenter", np.nan) - dy / 2)
    height, width = dy * values.shape[0], dx * values.shape[1]
    is_on_earth = abs(west) <= 360 and -91 <= south < south + height <= 91
    if is_on_earth and ROUND_THE_WORLD[0] <= width <= ROUND_THE_WORLD[1]:
        return Raster(values, west, south + height, width, height)
    return Raster(values)
