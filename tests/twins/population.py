"""Entering organisms in the table, ending their lives, closing the gaps, and surveying them."""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations
from statistics import mean

from twins.lattice import neighbours
from twins.rows import ALIVE, NOBODY, WILD, body


@dataclass
class Field:
    shape: tuple
    topology: str
    band_of_row: list
    occupant: list

    def mean_row(self, cells):
        height, rows = self.shape[0], [cell // self.shape[1] for cell in cells]
        if self.topology == "torus":  # each row counts where it is nearest to the first
            rows = [min(r, r - height, r + height, key=lambda r: abs(r - rows[0])) for r in rows]
        return mean(rows)

    def place(self, cells):
        height, width = self.shape
        spots = [divmod(cell, width) for cell in cells]
        row = round(self.mean_row(cells)) % height
        clearance = min(min(r, c, height - 1 - r, width - 1 - c) for r, c in spots)
        band = self.band_of_row[row]
        return {"row": row, "band": band, "account": band, "clearance": clearance}

    def fill(self, cells, occupant):
        for cell in cells:
            self.occupant[cell] = occupant


def add_body(field, books, cells, slot, new_id, step, energy, origin):
    """Returns all that is known of it before it is endowed."""
    place = field.place(cells)
    field.fill(cells, slot)
    books[place["band"]].births[origin] += 1
    books[place["band"]].born += energy
    return (
        place
        | {"slot": slot, "id": new_id, "lineage": new_id, "born": step, "origin": origin}
        | {"birth_band": place["band"], "n_cells": len(cells), "energy": energy, "cause": ALIVE}
        | {"parent": NOBODY, "other_parent": NOBODY, "parent_slots": [NOBODY, NOBODY]}
        | dict.fromkeys(("offspring", "n_recent", "total_reward", "owed"), 0)
    )


def kill(field, books, organism, cause):
    if organism.cause == ALIVE:
        field.fill(body(organism), WILD)
        books[organism.band].deaths[cause] += 1
        books[organism.band].died += organism.energy
        organism.cause, organism.energy, organism.n_cells = cause, 0, 0


def close_gaps(field, organisms, genes):
    living = [each for each in organisms if each.cause == ALIVE]
    genes = [genes[each.slot] for each in living]
    for slot, organism in enumerate(living):
        vars(organism).update(field.place(body(organism)), slot=slot)
        field.fill(body(organism), slot)
    return living, genes


def contacts(field, organisms):
    """The places in `organisms` of each two that touch, both ways round."""
    bodies = [{divmod(cell, field.shape[1]) for cell in body(each)} for each in organisms]
    rims = [
        {n for cell in cells for n in neighbours(field.shape, field.topology, "triangular", cell)}
        for cells in bodies
    ]
    return [[a, b] for a, b in permutations(range(len(organisms)), 2) if rims[a] & bodies[b]]


def own_neighbours(field, organism):
    cells = [divmod(cell, field.shape[1]) for cell in body(organism)]
    around = [neighbours(field.shape, field.topology, "triangular", cell) for cell in cells]
    return sum(other in cells for each in around for other in each)


def census(field, organisms):
    """By table, place in it, and column."""
    counts = Counter()

    def count(organism, row, column, amount):
        band = field.band_of_row[row]
        counts["by_row", (row,), column] += amount
        counts["by_level", (band, organism.level - 1), column] += amount
        counts["by_learner", (band, organism.learner), column] += amount

    for organism in organisms:
        lean = 0.001 if organism.id % 2 else -0.001
        row = round(field.mean_row(body(organism)) + lean) % field.shape[0]
        row = row if field.band_of_row[row] == organism.band else organism.row
        count(organism, row, "organisms", 1)
        count(organism, row, "energy", organism.energy)
        for cell in body(organism):
            count(organism, cell // field.shape[1], "body_cells", 1)
    return counts
