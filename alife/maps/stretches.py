"""From cells by number to the stretches that a scenario lists, and back."""

import numpy as np

from alife.scenario.schema.cells import Stretches
from alife.terms import Array


def cells_in(stretches: Stretches, width: int) -> Array:
    """Each once, in rising order."""
    listed = [row * width + np.arange(first, last + 1) for row, first, last in stretches]
    return np.unique(np.concatenate([np.zeros(0, np.int64), *listed]))


def stretches_of(cells: Array, width: int) -> list[list[int]]:
    """`cells` are in rising order."""
    rows, columns = np.divmod(cells, width)
    is_first = (np.diff(cells, prepend=-2) > 1) | (columns == 0)
    return np.c_[rows[is_first], columns[is_first], columns[np.roll(is_first, -1)]].tolist()
