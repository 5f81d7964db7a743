"""Convert between cell numbers and the stretches in which a scenario lists cells.

A *stretch* is a run of adjacent cells in one row.
"""

from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from alife.terms import Array
from alife.values import Count, KeyPath, ScenarioError


def _stretch(given: Any) -> Any:
    """Parse one entry of a scenario's list of cells as `(row, first column, last column)`.

    The entry has those three numbers, or is one cell's `[row, column]`.
    """
    if not isinstance(given, list | tuple) or len(given) not in (2, 3):
        raise ValueError(
            "write cells as [row, column] or [row, first column, last column], in a list: "
            "[[4, 1], [5, 1, 3]]."
        )
    return given[0], given[1], given[-1]


Stretches = tuple[Annotated[tuple[Count, Count, Count], BeforeValidator(_stretch)], ...]


def check_stretches(stretches: Stretches, height: int, width: int, path: KeyPath) -> None:
    for index, (row, first, last) in enumerate(stretches):
        if last < first:
            raise ScenarioError(
                (*path, index), f"put the lower column first: {[row, last, first]}."
            )
        if row >= height or last >= width:
            raise ScenarioError(
                (*path, index),
                f"this is off the field, whose rows go from 0 to {height - 1} and "
                f"columns from 0 to {width - 1}.",
            )


def cells_in(stretches: Stretches, width: int) -> Array:
    """Convert a scenario's list of `(row, first column, last column)` to the numbers of the cells.

    A cell's number is `row * width + column`. The result is sorted, and has no repeats.
    """
    listed = [row * width + np.arange(first, last + 1) for row, first, last in stretches]
    cells = np.sort(np.concatenate([np.zeros(0, np.int64), *listed]), kind="stable")
    return cells[np.diff(cells, prepend=-1) > 0]  # many times quicker than `unique`


def stretches_of(cells: Array, width: int) -> list[list[int]]:
    """Convert sorted cell numbers to the `[row, first column, last column]` that a scenario lists.

    Adjacent cells in one row become one entry.
    """
    rows, columns = np.divmod(cells, width)
    is_first = (np.diff(cells, prepend=-2) > 1) | (columns == 0)
    return np.c_[rows[is_first], columns[is_first], columns[np.roll(is_first, -1)]].tolist()
