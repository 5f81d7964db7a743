"""Making a table's columns out of a world's arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from alife.terms import Array, Arrays


def named(names: Sequence[str], indices: Any = slice(-1)) -> Array:
    """The names at these indices, with None for -1. By default, all of them."""
    return np.array([*names, None], object)[indices]


def texts(names: Sequence[str | None], indices: Array) -> Array:
    """The same for a long column, which Arrow would be slow to take from Python's strings."""
    return pa.array([*names, None], pa.string()).take(indices % (len(names) + 1))


def grid(axes: Mapping[str, Any], columns: Arrays) -> Arrays:
    """A row for each combination of the axes. `columns` have a dimension for each."""
    rows, n_before, n_after = {}, 1, next(iter(columns.values())).size
    for name, values in axes.items():
        values = np.atleast_1d(values)
        n_after //= len(values)
        rows[name] = values[None].repeat(n_after, axis=1).repeat(n_before, axis=0).ravel()
        n_before *= len(values)
    return rows | {name: values.ravel() for name, values in columns.items()}
