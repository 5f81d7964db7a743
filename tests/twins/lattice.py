"""The lattice and the automaton, a cell at a time."""

import math
from functools import cache

import numpy as np

RING = {"E": (0, 1), "SE": (1, 1), "S": (1, 0), "W": (0, -1), "NW": (-1, -1), "N": (-1, 0)}
HEADINGS = list(RING)
STEPS = {
    "triangular": list(RING.values()),
    "von-neumann": [(0, 1), (1, 0), (0, -1), (-1, 0)],
    "moore": [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if (r, c) != (0, 0)],
}
OVER_THE_POLE = {
    "N": (math.ceil, "SE"),
    "NW": (math.floor, "S"),
    "S": (math.floor, "NW"),
    "SE": (math.ceil, "N"),
}
MIRRORED = {"E": "E", "W": "W", **{old: new for old, (_, new) in OVER_THE_POLE.items()}}


def shift(shape, topology, cell, step):
    """Return where a step lands, or None beyond an open edge.

    It does not handle the poles of the triangular sphere.
    """
    height, width = shape
    row, column = cell[0] + step[0], cell[1] + step[1]
    if not 0 <= row < height:
        if topology == "sphere":
            return cell[0], (column + width // 2) % width
        if topology != "torus":
            return None
    if topology == "plane" and not 0 <= column < width:
        return None
    return row % height, column % width


@cache
def walk(shape, topology, cell, heading):
    """Return the next cell on the triangular lattice, and whether the way crosses a pole."""
    if topology == "sphere" and not 0 <= cell[0] + RING[heading][0] < shape[0]:
        rounded, _ = OVER_THE_POLE[heading]
        return (cell[0], (cell[1] + rounded(shape[1] / 2)) % shape[1]), True
    return shift(shape, topology, cell, RING[heading]), False


def neighbours(shape, topology, neighbourhood, cell):
    if neighbourhood == "triangular":
        found = [walk(shape, topology, cell, heading)[0] for heading in HEADINGS]
    else:
        found = [shift(shape, topology, cell, step) for step in STEPS[neighbourhood]]
    return [each for each in found if each is not None]


class Automaton:
    """An automaton whose `rules` hold the birth counts and the survival counts of each row."""

    def __init__(self, shape, topology, neighbourhood, rules):
        self.links = np.array(
            [
                (*cell, *other)
                for cell in np.ndindex(shape)
                for other in neighbours(shape, topology, neighbourhood, cell)
            ]
        ).T
        self.rules = rules

    def step(self, cells):
        row, column, other_row, other_column = self.links
        counts = np.zeros(cells.shape, int)
        np.add.at(counts, (row, column), cells[other_row, other_column])
        return np.array(
            [
                np.where(live, np.isin(count, survival), np.isin(count, birth))
                for live, count, (birth, survival) in zip(cells, counts, self.rules, strict=True)
            ]
        )


def rules_by_row(climate, height):
    """Return each row's rule, from bands with a share and a rule written like B3/S23."""
    rules = []
    for band in bands_by_row(climate, height):
        birth, survival = band.rule[1:].split("/S")
        rules.append(([int(n) for n in birth], [int(n) for n in survival]))
    return rules


def bands_by_row(climate, height):
    ends = np.cumsum([band.share for band in climate])
    return [climate[np.searchsorted(ends, (row + 0.5) / height + 1e-9)] for row in range(height)]
