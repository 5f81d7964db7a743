"""Regions over bands, a cell at a time. It is told which region each cell is in."""

from collections import namedtuple

import numpy as np
from twins import lattice

Ground = namedtuple("Ground", "rule spores light move")


def grounds_of(scenario, atlas):
    """Return the rule, spores, light and cost of moving of each cell."""
    shape, found = (scenario.world.height, scenario.world.width), {}
    bands = lattice.bands_by_row(scenario.climate, shape[0])
    regions = scenario.geography.regions if scenario.geography else ()
    for cell in np.ndindex(shape):
        keys = bands[cell[0]].model_dump(include={"rule", "spores", "light"}) | {"move": 1}
        if atlas:
            if atlas.regions[cell] < len(regions):
                keys |= regions[atlas.regions[cell]].model_dump(
                    include=set(Ground._fields), exclude_none=True
                )
            keys["light"] *= float(atlas.light[cell])
            keys["spores"] = min(keys["spores"] * float(atlas.spores[cell]), 1)
        found[cell] = Ground(**keys)
    return found


class Automaton:
    """An automaton in which each cell goes by its own rule."""

    def __init__(self, shape, topology, neighbourhood, grounds):
        self.around = {c: lattice.neighbours(shape, topology, neighbourhood, c) for c in grounds}
        self.digits = {cell: ground.rule[1:].split("/S") for cell, ground in grounds.items()}

    def step(self, cells):
        live, after = set(map(tuple, np.argwhere(cells).tolist())), np.zeros_like(cells)
        for cell, around in self.around.items():
            after[cell] = (
                str(sum(each in live for each in around)) in self.digits[cell][cell in live]
            )
        return after


def pieces(regions, topology, neighbourhood):
    """Return the sets of cells that are joined within one region."""
    joined_by = "triangular" if neighbourhood == "triangular" else "von-neumann"
    left, found = set(np.ndindex(regions.shape)), []
    while left:
        piece = [left.pop()]
        for cell in piece:
            beside = lattice.neighbours(regions.shape, topology, joined_by, cell)
            new = {each for each in beside if each in left and regions[each] == regions[cell]}
            piece.extend(new)
            left -= new
        found.append(frozenset(piece))
    return found
