"""From cells by number to the stretches that a scenario lists, and back."""

import numpy as np

from alife.scenario.schema.cells import Stretches
from alife.terms import Array


def cells_in(stretches: Stretches, width: int) -> Array:
    """Return each cell of these stretches once, in rising order."""
    listed = [row * width + np.arange(first, last + 1) for row, first, last in stretches]
    cells = np.sort(np.concatenate([np.zeros(0, np.int64), *listed]), kind="stable")
    return cells[np.diff(cells, prepend=-1) > 0]  # many times quicker than `unique`


def stretches_of(cells: Array, width: int) -> list[list[int]]:
    """`cells` are in rising order."""
    rows, columns = np.divmod(cells, width)
    is_first = (np.diff(cells, prepend=-2) > 1) | (columns == 0)
    return np.c_[rows[is_first], columns[is_first], columns[np.roll(is_first, -1)]].tolist()
