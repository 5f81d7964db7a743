"""Bodies as hexagons, in the colours of their cells' roles."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from alife.render import palette
from alife.terms import NO_CELL_LETTER, ROLE_LETTERS, ROLES, Array

CORNERS = np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6)) / np.sqrt(3)


def role_patches() -> dict[str, Artist]:
    return {role: Patch(color=colour) for role, colour in zip(ROLES, palette.ROLES, strict=True)}


def _cells(body: str) -> tuple[Array, list[str]]:
    """Their centres as complex numbers about the middle, and their letters."""
    cells = [
        (complex(column - row / 2, -row * np.sqrt(3) / 2), letter)
        for row, line in enumerate(body.split("\n"))
        for column, letter in enumerate(line)
        if letter != NO_CELL_LETTER
    ]
    points = np.array([point for point, _ in cells] or [0j])
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    return points - (low + high) / 2, [letter for _, letter in cells]


def span(body: str) -> float:
    """The side of the square that holds it, in cells."""
    points, _ = _cells(body)
    return float(max(np.ptp(points.real), np.ptp(points.imag))) + 1.2


def draw_body(
    axes: Axes, body: str, at: Sequence[float], cell: float, colour: str | None = None
) -> None:
    """`body` is as in the table `types`, and `cell` in inches. A `colour` replaces the roles'."""
    points, letters = _cells(body)
    if not letters:
        return
    corners = cell * (points[:, None] + CORNERS)
    hexagons = PolyCollection(
        list(np.stack([corners.real, corners.imag], axis=2)),
        facecolors=colour or [palette.ROLES[ROLE_LETTERS.index(each)] for each in letters],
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
