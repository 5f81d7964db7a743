"""Draw a body as hexagons, in the colours of its cells' roles."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from alife.organisms.roles.table import RoleTable
from alife.results.reading.variants import StoredVariant, all_roles
from alife.terms import NO_CELL_LETTER, Array
from alife.world.pictures import palette
from alife.world.pictures.hexagons import CORNERS, hexagon_centres, span_of


def role_patches(entries: Sequence[StoredVariant]) -> dict[str, Artist]:
    """Return a legend's patch for each role that some variants have, by the role's name."""
    return {role: Patch(color=colour) for role, colour in all_roles(entries).items()}


def _cells(body: str) -> tuple[Array, list[str]]:
    """Return the centres of a body's hexagons, as complex numbers, and their roles' letters."""
    cells = {
        (row, column): letter
        for row, line in enumerate(body.split("\n"))
        for column, letter in enumerate(line)
        if letter != NO_CELL_LETTER
    }
    return hexagon_centres(list(cells) or [(0, 0)]), list(cells.values())


def span(body: str) -> float:
    """Return the side of the square that a body's drawing needs, in widths of a cell.

    The body is given as text.
    """
    return span_of(_cells(body)[0])


def draw_body(
    axes: Axes,
    body: str,
    table: RoleTable,
    at: Sequence[float],
    cell: float,
    colour: str | None = None,
) -> None:
    """Draw a body with its middle `at` a point in the axes' data coordinates.

    `body` is text, as in the table `types`, and `cell` is a cell's width in inches. A `colour`
    replaces the colours of the roles.
    """
    points, letters = _cells(body)
    if not letters:
        return
    of_letter = {role.letter: role.colour for role in table.rows}
    corners = cell * (points.conj()[:, None] + CORNERS)  # a figure's y runs up
    hexagons = PolyCollection(
        list(np.stack([corners.real, corners.imag], axis=2)),
        facecolors=colour or [of_letter[each] for each in letters],
        edgecolors=palette.TEXT,
        linewidths=min(4 * cell, 0.8),
        offsets=[at],
        offset_transform=axes.transData,
        transform=axes.figure.dpi_scale_trans,
        zorder=5,
        clip_on=False,
        in_layout=False,
    )
    axes.add_collection(hexagons, autolim=False)
