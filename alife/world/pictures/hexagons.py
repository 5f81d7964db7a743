"""Lay a body's cells out as hexagons, for every picture that shows a body by itself.

Points are complex numbers, in cell widths: x runs to the right, and the imaginary y runs down.
"""

import numpy as np
from numpy.typing import ArrayLike

from alife.terms import Array

CORNERS = np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6)) / np.sqrt(3)  # about a cell's centre


def hexagon_centres(places: ArrayLike) -> Array:
    """Return where to draw each of a body's cells, given each one's (row, column).

    Each point is a hexagon's centre, as a complex number in cell widths from the body's middle.
    """
    rows, columns = np.transpose(places)
    x, y = columns - rows / 2, rows * np.sqrt(3) / 2
    return x - (x.min() + x.max()) / 2 + 1j * (y - (y.min() + y.max()) / 2)


def span_of(centres: Array) -> float:
    """Return the side, in cell widths, of a square that holds a body drawn as hexagons."""
    return float(max(np.ptp(centres.real), np.ptp(centres.imag))) + 1.2
