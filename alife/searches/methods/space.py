"""Convert between settings and the unit cube, in which every axis runs from 0 to 1.

A *place* is a setting's position in that cube. Methods think in places, and ask for points.
"""

from collections.abc import Sequence
from math import floor, isnan, log10

import numpy as np
import scipy

from alife.searches.methods.protocol import Axis, Estimate, Point
from alife.terms import Array

DIGITS = 4
EDGE = 0.02  # a place this near to 0 or 1 is at the edge of its range


def _ends(axis: Axis) -> Array:
    # The first and last whole numbers get as much room as the others.
    ends = np.array([axis.low - axis.whole / 2, axis.high + axis.whole / 2], float)
    return np.log(ends) if axis.log else ends


def value_at(axis: Axis, place: float) -> float:
    """Return the value at a place on an axis, without rounding it."""
    if not 0 < place < 1:
        return axis.low if place <= 0 else axis.high
    low, high = _ends(axis)
    value = low + place * (high - low)
    return float(np.clip(np.exp(value) if axis.log else value, axis.low, axis.high))


def place_of(axis: Axis, value: float) -> float:
    """Return the place of a value on an axis."""
    low, high = _ends(axis)
    return float(((np.log(value) if axis.log else value) - low) / (high - low or 1))


def rounded(axis: Axis, value: float) -> float:
    """Round a value so that its name is short. A narrow range far from zero keeps more digits."""
    if axis.whole:
        return round(value)
    if value in (axis.low, axis.high):
        return float(value)
    extra = floor(log10(max(abs(value) / (axis.high - axis.low), 1)))
    return float(min(max(float(f"{value:.{DIGITS + extra}g}"), axis.low), axis.high))


def point_at(axes: Sequence[Axis], place: Array) -> Point:
    """Return the rounded setting at a place."""
    return tuple(rounded(a, value_at(a, u)) for a, u in zip(axes, place, strict=True))


def place_of_point(axes: Sequence[Axis], point: Point) -> Array:
    """Return the place of a setting."""
    return np.array([place_of(a, value) for a, value in zip(axes, point, strict=True)])


def inside(axes: Sequence[Axis], point: Point | None) -> bool:
    """Tell whether a setting is known, and lies within the ranges."""
    return point is not None and all(
        a.low <= value <= a.high for a, value in zip(axes, point, strict=True)
    )


def snapped(axes: Sequence[Axis], places: Array) -> Array:
    """Move each of float[n, axis] places into the cube, and onto whole numbers where needed."""
    places = np.clip(places, 0, 1)
    for i, axis in enumerate(axes):
        if axis.whole:
            low, high = _ends(axis)
            values = low + places[:, i] * (high - low)
            values = np.clip(np.round(np.exp(values) if axis.log else values), axis.low, axis.high)
            places[:, i] = ((np.log(values) if axis.log else values) - low) / (high - low)
    return places


def spread(n: int, n_axes: int, rng: np.random.Generator) -> Array:
    """Return `n` places that cover the cube evenly."""
    power = int(np.ceil(np.log2(n)))
    return scipy.stats.qmc.Sobol(n_axes, rng=rng).random_base2(power)[:n]


def key_rows(axes: Sequence[Axis], chosen: Point, plausible: Array) -> dict[str, Estimate]:
    """Return each key's chosen value, with an interval over float[n, axis] plausible answers."""
    # These tails are thinner than 2.5%, because a fitted surface is surer than it should be.
    lows, highs = np.quantile(plausible, (0.01, 0.99), axis=0)
    rows = {}
    for axis, value, low, high in zip(axes, chosen, lows, highs, strict=True):
        low, high = value_at(axis, low * (low > EDGE)), value_at(axis, max(high, high > 1 - EDGE))
        rows[axis.name] = Estimate(
            value, min(rounded(axis, low), value), max(rounded(axis, high), value)
        )
    return rows


def edge_notes(axes: Sequence[Axis], chosen: Point, skipped: Sequence[str]) -> list[str]:
    """Return a note for each key whose chosen value is at an end of its range."""
    notes = []
    for axis, value in zip(axes, chosen, strict=True):
        for side, end in (("lower", axis.low), ("upper", axis.high)):
            if axis.name not in skipped and abs(place_of(axis, value) - place_of(axis, end)) < EDGE:
                told = f"edge of its range ({end:g}), so a wider range may hold a better one"
                if end in axis.limits:
                    told = f"limit of the values that it can take ({end:g})"
                notes.append(f"The answer for {axis.name} lies at the {side} {told}.")
    return notes


def with_interval(found: Estimate) -> str:
    """Write an estimate for a sentence, like `2.5 (95% interval 1 to 4)`."""
    if isnan(found.value):
        return "unknown"
    interval = "" if isnan(found.low) else f" (95% interval {found.low:.4g} to {found.high:.4g})"
    return f"{found.value:.4g}{interval}"


def listed(names: Sequence[str]) -> str:
    """Join names as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
