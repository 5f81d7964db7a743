"""Draw a body as hexagons, in the colours of its cells' roles."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from matplotlib.transforms import ScaledTranslation

from alife.organisms.roles.table import GLAND, RoleTable
from alife.results.evolution.role_colours import role_colours
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import NO_CELL_LETTER, Array
from alife.world.pictures import palette
from alife.world.pictures.hexagons import CORNERS, hexagon_centres, span_of

NUMBERED_FROM = 0.13  # inches to a cell
LETTER_INCHES, KEY_INCHES = 0.08, 0.65  # in a legend: for a letter, and for a patch and its gaps


def role_patches(request: Request, entries: Sequence[StoredVariant]) -> dict[str, Artist]:
    """Return a legend's patch for each role that some variants have, by the role's name."""
    return {role: Patch(color=c) for role, c in role_colours(request.reader, entries).items()}


def n_across(labels: Sequence[str], inches: float) -> int:
    """Return how many columns a legend of these labels can have, if it must fit this width."""
    for n in range(len(labels), 1, -1):
        widest = (max(map(len, column)) for column in np.array_split(np.array(labels), n))
        if LETTER_INCHES * sum(widest) + KEY_INCHES * n <= inches:
            return n
    return 1


def _cells(body: str) -> tuple[Array, list[str]]:
    """Return the centres of a body's hexagons, as complex numbers, and the mark of each.

    A mark is the letter of the cell's role, and then its kind if the text gives that.
    """
    cells = {
        (row, column): mark
        for row, line in enumerate(body.split("\n"))
        for column, mark in enumerate(re.findall(r"\S\d*", line))
        if mark != NO_CELL_LETTER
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
    replaces the colours of the roles. If the text gives glands' kinds, large cells show them.
    """
    points, marks = _cells(body)
    if not marks:
        return
    of_letter = {role.letter: role for role in table.rows}
    corners = cell * (points.conj()[:, None] + CORNERS)  # a figure's y runs up
    hexagons = PolyCollection(
        list(np.stack([corners.real, corners.imag], axis=2)),
        facecolors=colour or [of_letter[mark[0]].colour for mark in marks],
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
    here = axes.figure.dpi_scale_trans + ScaledTranslation(*at, axes.transData)  # type: ignore[call-arg, arg-type]
    for point, mark in zip(cell * points, marks, strict=True):
        if (role := of_letter[mark[0]]).name == GLAND and mark[1:] and cell >= NUMBERED_FROM:
            text = axes.text(point.real, -point.imag, mark[1:], transform=here, in_layout=False)
            text.set(ha="center", va="center_baseline", size=min(48 * cell, 10), zorder=6)
            text.set(color=palette.legible_on(role.colour))
