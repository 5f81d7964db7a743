"""The pieces of a set of cells, for edits by hand. `pieces` has the compiled kind."""

from alife.automaton.geometry import Grid, neighbour
from alife.terms import N_DIRECTIONS


def pieces_of(grid: Grid, cells: list[int]) -> list[list[int]]:
    unseen, pieces = set(cells), []
    while unseen:
        piece = [min(unseen)]
        unseen.remove(piece[0])
        for cell in piece:
            touching = unseen & {neighbour(grid, cell, way) for way in range(N_DIRECTIONS)}
            unseen -= touching
            piece += sorted(touching)
        pieces.append(piece)
    return pieces
