"""Work out the labels and marks that the page draws over its map, in the map's pixels."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist

import numpy as np

from alife.automaton.projection import NO_CELL
from alife.terms import Array
from alife.web.portraits import Spot, dots
from alife.web.protocol import Payload
from alife.web.snapshot import Snapshot
from alife.world.pictures import palette
from alife.world.pictures.camera import Camera
from alife.world.pictures.picture import Renderer

# How the one that is followed is marked: the radius, in cell widths, of the dot on each of its
# cells and of that at each ray's tip. Roles must show round the dots, and one of them is red.
BOLD = {"colour": palette.ACCENT, "dot": 0.3, "tip": 1 / 6}
AMONG_ROLES = {"colour": palette.TEXT, "dot": 0.1, "tip": 0.08}


def overlay(lens: Renderer, snapshot: Snapshot, stamped: Array) -> Payload:
    """Return the marks that the page draws over its map.

    They are the bands' labels, the body and lines of sight of the organism that is followed, and
    the cells where a pattern is about to be stamped.
    """
    camera = lens.camera
    rays = [_spots(camera, np.array(ray)) for ray in snapshot.rays]
    # A longer line has gone over an edge.
    lines = [pair for ray in rays for pair in pairwise(ray) if dist(*pair) < 3 * camera.scale]
    return (AMONG_ROLES if "role" in snapshot.view["colourings"] else BOLD) | {
        "labels": list(_labels(lens, snapshot)),
        "rays": "".join(f"M{a:.1f} {b:.1f}L{c:.1f} {d:.1f}" for (a, b), (c, d) in lines),
        "tips": dots(ray[-1] for ray in rays if ray),
        "body": "" if snapshot.cells is None else dots(_spots(camera, snapshot.cells)),
        "stamp": dots(_spots(camera, stamped)),
        "scale": round(camera.scale, 2),
    }


def _labels(lens: Renderer, snapshot: Snapshot) -> Iterator[Payload]:
    """Yield a label for each band, at the left edge of the page's map, unless it would overlap."""
    band_of_row, (height, width) = snapshot.band_of_row, lens.shown.shape
    lefts = (lens.shown != NO_CELL).argmax(axis=1)
    cells = lens.shown[np.arange(height), lefts]
    bands = np.where(cells == NO_CELL, -1, band_of_row[cells // lens.camera.lattice.width])
    lefts[cells == NO_CELL], free_from = width, 0  # above and below the globe
    for band in np.unique(bands[bands >= 0]).tolist():
        lines = np.flatnonzero(bands == band)
        y = int(lines[len(lines) // 2]) if np.ptp(band_of_row) else int(lines[0]) + 18
        edge, y = int(lefts[max(y - 10, 0) : y + 10].min()), min(max(y, 11), height - 11)
        if y >= free_from:
            (name, rule), free_from = snapshot.labels[band], y + 20
            yield {
                "edge": edge,
                "y": y,
                "name": name,
                "rule": rule,
                "colour": palette.distinct(band),
            }


def _spots(camera: Camera, cells: Array) -> list[Spot]:
    """Return the pixel of each cell's centre on the page's map, except cells behind the globe."""
    x, y, in_sight = camera.pixels_of(cells)
    return list(zip(x[in_sight].tolist(), y[in_sight].tolist(), strict=True))
