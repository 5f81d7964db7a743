"""Where the marks over the picture go, in its pixels. The window and the page draw them."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np

from alife.render import palette
from alife.render.camera import Camera
from alife.render.picture import Lens
from alife.render.projection import NO_CELL
from alife.terms import Array

Spot = tuple[float, float]


class BandLabel(NamedTuple):
    band: int
    edge: int  # where the world begins, on the left
    y: int


class Rays(NamedTuple):
    lines: list[tuple[Spot, Spot]]
    tips: list[Spot]


class Look(NamedTuple):
    """Of the marks on the one that is followed."""

    colour: str
    dot: float  # the radius of that on each of its cells, in cell widths
    tip: float  # and of that at the end of a ray


BOLD = Look(palette.ACCENT, 0.3, 1 / 6)
AMONG_ROLES = Look(
    palette.TEXT, 0.1, 0.08
)  # which must show round the dots, and of which one is red


def band_labels(lens: Lens, band_of_row: Array) -> Iterator[BandLabel]:
    """Where each band that is in sight meets the left edge of the picture."""
    lefts = (lens.shown != NO_CELL).argmax(axis=1)
    cells = lens.shown[np.arange(len(lefts)), lefts]
    bands = np.where(cells == NO_CELL, -1, band_of_row[cells // lens.camera.lattice.width])
    lefts[cells == NO_CELL] = lens.shown.shape[1]  # above and below the globe
    for band in np.unique(bands[bands >= 0]).tolist():
        lines = np.flatnonzero(bands == band)
        y = int(lines[len(lines) // 2]) if np.ptp(band_of_row) else int(lines[0]) + 18
        yield BandLabel(band, int(lefts[max(y - 10, 0) : y + 10].min()), y)


def rays(camera: Camera, cells_of_rays: list[list[int]]) -> Rays:
    seen = [spots(camera, np.array(ray)) for ray in cells_of_rays]
    # A longer stretch has gone over an edge.
    lines = [pair for ray in seen for pair in pairwise(ray) if dist(*pair) < 3 * camera.scale]
    return Rays(lines, [ray[-1] for ray in seen if ray])


def spots(camera: Camera, cells: Array) -> list[Spot]:
    """The centres of those that face the eye."""
    x, y, in_sight = camera.pixels_of(cells)
    return list(zip(x[in_sight].tolist(), y[in_sight].tolist(), strict=True))
