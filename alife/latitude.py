"""Where a latitude lies on the field. A depth goes from 0 at the top edge to 1 at the bottom."""

import numpy as np
from numpy.typing import ArrayLike

from alife.terms import Array, Projection


def latitude_at(depth: ArrayLike, projection: Projection) -> Array:
    """In degrees north."""
    if projection == "equal-area":
        return np.degrees(np.arcsin(np.clip(1 - 2 * np.asarray(depth), -1, 1)))
    return 90 - 180 * np.asarray(depth)


def depth_at(latitude: ArrayLike, projection: Projection) -> Array:
    if projection == "equal-area":
        return (1 - np.sin(np.radians(latitude))) / 2
    return (90 - np.asarray(latitude)) / 180


def latitudes_of_rows(height: int, projection: Projection) -> Array:
    """Those of their middles."""
    middles = np.arange(height) + 0.5
    if projection == "equal-area":
        return latitude_at(middles / height, projection)
    return 90 - middles * 180 / height
