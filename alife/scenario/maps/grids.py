"""Turn a map that is a grid of numbers into regions, or into multipliers of light or spores.

NaN in a grid means no data.
"""

import io
from collections.abc import Mapping

import numpy as np

from alife.errors import InputError
from alife.scenario.maps.raster import MAX_PIXELS
from alife.terms import Array

MAX_FACTOR = 1_000_000
WHOLE_IN_SINGLE = 2**24  # up to here, single precision holds every whole number


def read_array(content: bytes) -> Array:
    """Read a map's grid of numbers from the bytes of a `.npy` file, as floats."""
    try:
        array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except Exception:  # NumPy raises many kinds for a damaged header
        raise InputError("not an array of numbers. Write it with np.save.") from None
    if array.ndim != 2 or not 0 < array.size <= MAX_PIXELS or array.dtype.kind not in "biuf":
        raise InputError(
            f"its array has the shape {array.shape} and the type {array.dtype}. Give rows and "
            f"columns of numbers, and at most {MAX_PIXELS:,}."
        )
    return array if array.dtype.kind == "f" else array.astype(np.result_type(array, np.float32))


def regions_of(values: Array, ranges: Mapping[int, tuple[float, float]], blank: int) -> Array:
    """Turn each number in a map's grid into the index of the region whose range holds it.

    `ranges` maps a region's index to its lowest and highest value. A place with no data gets the
    index `blank`, and a number in no range is refused.
    """
    regions, rounded = np.full(values.shape, blank, np.uint8), _in_single(values)
    for region, bounds in ranges.items():
        with np.errstate(over="ignore"):  # a bound may be more than the grid's type can hold
            low, high = _in_single(np.array(bounds).astype(values.dtype))
        regions[(rounded >= low) & (rounded <= high)] = region
    if len(strays := values[(regions == blank) & ~np.isnan(values)]):
        low, high = (f"{each:.7g}" for each in (strays.min(), strays.max()))
        which = f"the value {low}" if low == high else f"some values from {low} to {high}"
        raise InputError(f"no region has {which}. Add one, or widen a region's `value`.")
    return regions


def _in_single(values: Array) -> Array:
    """Round a map's numbers to single precision, so that they compare equal to a GIS tool's.

    Such tools store 0.1 as 0.100000001.
    """
    if values.itemsize <= 4:
        return values
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) < WHOLE_IN_SINGLE, values.astype(np.float32), values)


def factors_of(values: Array) -> Array:
    """Turn a map's grid of numbers into multipliers of light or spores, with 1 for no data.

    A number that is negative or too large is refused.
    """
    values = np.where(np.isnan(values), np.float32(1), values)
    if len(wrong := values[(values < 0) | (values > MAX_FACTOR)]):
        raise InputError(
            f"it holds {wrong[0]:g}. Give factors from 0 to {MAX_FACTOR:,}, or export it with "
            "that number as its no-data value."
        )
    return values
