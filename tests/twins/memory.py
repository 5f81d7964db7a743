"""What the engine keeps for a learner or mechanism, and tells it: by name, and not word by word."""

import numpy as np
from twins import chance


def start_row(states, first_words, key):
    """Return the memory of an organism with no parent.

    A number's noise is keyed by its place in the row, so `first_words` has each state's.
    """
    row = {}
    for name, state in states.items():
        row[name] = np.full(state.shape, state.start, state.dtype)
        if state.spread:
            for n in range(row[name].size):
                noise = float(np.float32(state.spread)) * chance.bell(key, first_words[name] + n)
                row[name].flat[n] = float(row[name].flat[n]) + noise
    return row


def newborn_row(states, first_words, key, parents, fraction, is_lucky):
    """Return a newborn's memory. `parents` are the rows of those with its learner.

    If it is lucky, it gets what cannot be split.
    """
    row = start_row(states, first_words, key)
    for name, state in states.items():
        if not parents or not state.inherit:
            continue
        givers = parents if state.average else parents[:1]
        theirs = givers[0][name] if len(givers) == 1 else sum(p[name] for p in givers) / 2
        if state.blend and row[name].dtype.kind == "f":
            row[name] = row[name] + fraction * (theirs - row[name])
        elif is_lucky:
            row[name] = theirs
    return {name: np.array(each) for name, each in row.items()}


def introduce(organism, step, neighbour, fellows):
    """Return what a user's learner is told of an organism. `fellows` are the ids in its turn."""
    told = ("id", "lineage", "energy", "level", "speed", "vision")
    return {name: getattr(organism, name) for name in told} | {
        "size": organism.n_cells,
        "age": step - organism.born,
        "neighbour": -1 if neighbour is None else fellows.index(neighbour),
    }


def is_possible(direction, distance, speed):
    return direction in range(6) and distance in range(speed + 1)
