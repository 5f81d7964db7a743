"""Lay a body's cells out as hexagons, for every picture that shows a body by itself.

Points are complex numbers, in cell widths: x runs to the right, and the imaginary y runs down.
"""

import numpy as np
from numpy.typing import ArrayLike

from alife.terms import Array

CORNERS = np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6)) / np.sqrt(3)  # about a cell's centre


def hexagon_centres(places: ArrayLike) -> Array:
    """Return the centre of the cell at each (row, column), measured from the body's middle."""
    rows, columns = np.transpose(places)
    x, y = columns - rows / 2, rows * np.sqrt(3) / 2
    return x - (x.min() + x.max()) / 2 + 1j * (y - (y.min() + y.max()) / 2)


def span_of(centres: Array) -> float:
    """Return the side of a square that holds the hexagons with these centres, in cell widths."""
    return float(max(np.ptp(centres.real), np.ptp(centres.imag))) + 1.2
