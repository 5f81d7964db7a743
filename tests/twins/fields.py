"""Fields, the senses that mechanisms add, and reflexes. A body is a list of (cell, is_mirrored)."""

import numpy as np
from twins.lattice import MIRRORED, neighbours, walk


def spread_and_fade(values, rocks, topology, spread, decay):
    new = np.where(rocks, 0.0, values)
    for cell in zip(*np.nonzero(~rocks), strict=True):
        for other in neighbours(values.shape, topology, "triangular", cell):
            if not rocks[other]:
                new[cell] -= spread / 6 * values[cell]
                new[other] += spread / 6 * values[cell]
    return new * (1 - decay)


def deposit(values, cells, amount):
    for cell in cells:
        values[cell] += amount / len(cells)


def take(values, cells, amount):
    stocked = [cell for cell in cells if values[cell] > 0]
    there = sum(values[cell] for cell in stocked)
    for cell in stocked:
        values[cell] -= min(amount, there) * values[cell] / there
    return min(amount, there)


def under(values, cells):
    return sum(values[cell] for cell in cells) / len(cells)


def path(shape, topology, cell, is_mirrored, heading, length):
    """List the cells ahead, as far as an open edge."""
    heading, cells = MIRRORED[heading] if is_mirrored else heading, []
    while len(cells) < length:
        cell, crossed = walk(shape, topology, cell, heading)
        if cell is None:
            break
        heading = MIRRORED[heading] if crossed else heading
        cells.append(cell)
    return cells


def smell(values, topology, body, heading, room):
    distance = max(room, 1)
    paths = [path(values.shape, topology, *each, heading, distance) for each in body]
    return sum(values[each[-1]] for each in paths if len(each) == distance) / len(body)


def meet(owners, rocks, topology, body, heading, vision):
    """Return the id of the nearest other body, or None."""
    found = []
    for index, (cell, is_mirrored) in enumerate(body):
        ahead = path(owners.shape, topology, cell, is_mirrored, heading, vision)
        stops = [n for n, each in enumerate(ahead) if rocks[each] or owners[each] >= 0]
        if stops and owners[ahead[stops[0]]] not in (-1, owners[cell]):
            found.append((stops[0], index, owners[ahead[stops[0]]]))
    return min(found)[2] if found else None


def reflex(odds, weights, features):
    """Return the amount that a reflex chooses. `features` has six values for each weight."""
    for weight, values in zip(weights, features, strict=True):
        mean = sum(values) / 6
        odds *= weight ** (mean / (1 + abs(mean)))
    return odds / (1 + odds)
