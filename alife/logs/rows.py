"""Making a table's columns out of a world's arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from alife.terms import Array, Arrays


def named(names: Sequence[str], indices: Any = slice(-1)) -> Array:
    """The names at these indices, with None for -1. By default, all of them."""
    return np.array([*names, None], object)[indices]


def grid(axes: Mapping[str, Any], columns: Arrays) -> Arrays:
    """A row for each combination of the axes. `columns` have a dimension for each array."""
    rows, n_before, n_after = {}, 1, next(iter(columns.values())).size
    for name, values in axes.items():
        values = np.atleast_1d(values)
        n_after //= len(values)
        rows[name] = values[None].repeat(n_after, axis=1).repeat(n_before, axis=0).ravel()
        n_before *= len(values)
    return rows | {name: values.ravel() for name, values in columns.items()}
