"""Counting a world for its logs, one cell and one organism at a time."""

from collections import Counter
from dataclasses import dataclass

from twins.lattice import neighbours


@dataclass
class Ground:
    shape: tuple
    topology: str
    band_of_row: list
    patch_of: dict  # by (row, column)

    def account(self, cell, band=0):
        """Return a cell's account. Its patch has one for each band, and it counts in the first."""
        return self.patch_of.get(cell, 0) * (max(self.band_of_row) + 1) + band


def is_due(step, every, last_counted):
    return step % every == 0 and step > last_counted


def count_live_cells(ground, live_cells):
    """Return counts by array, place in it and column. Only regions need cells by account."""
    counts = Counter()
    for cell in live_cells:
        counts["by_row", (cell[0],), "live_cells"] += 1
        if ground.patch_of:
            counts["by_account", (ground.account(cell),), "live_cells"] += 1
    return counts


def mean_row(ground, organism):
    """Return a body's mean row. A half goes north if the id is odd, and south if it is even."""
    height, rows = ground.shape[0], [row for row, _ in organism.cells]
    if ground.topology == "torus":  # where a body may lie over the edge
        rows = [row - height * round((row - rows[0]) / height) for row in rows]
    return round(sum(rows) / len(rows) + (-0.001 if organism.id % 2 else 0.001)) % height


def own_neighbours(ground, cells):
    around = [neighbours(ground.shape, ground.topology, "triangular", cell) for cell in cells]
    return sum(other in cells for each in around for other in each)


def count_organisms(ground, organisms):
    """Return counts as for live cells, and what is noted of each organism."""
    counts, members = Counter(), []

    def count(organism, row, column):
        band = ground.band_of_row[row]
        counts["by_row", (row,), column] += 1
        counts["by_level", (band, organism.level - 1), column] += 1
        counts["by_learner", (band, organism.learner), column] += 1

    for organism in organisms:
        row = mean_row(ground, organism)
        band = ground.band_of_row[row]
        account = ground.account(organism.cells[0], band)
        count(organism, row, "organisms")
        counts["by_account", (account,), "organisms"] += 1
        counts["energy", (account,), None] += organism.energy
        for cell, number in zip(organism.cells, organism.types, strict=True):
            count(organism, cell[0], "body_cells")
            counts["by_type", (ground.band_of_row[cell[0]], number), None] += 1
            if ground.patch_of:
                counts["by_account", (ground.account(cell),), "body_cells"] += 1
        copied = ("level", "mind_level", "body_rule", "learner", "species")
        members.append(
            {name: getattr(organism, name) for name in copied}
            | {"band": band, "account": account, "n_cells": len(organism.cells)}
            | {"own_neighbours": own_neighbours(ground, organism.cells)}
            | {"diet": [organism.diet[n] - was for n, was in enumerate(organism.diet_logged)]}
        )
    return counts, members
