"""The constants that the phases go by."""

from typing import NamedTuple

from alife.terms import Array


class Menu(NamedTuple):
    """The food of one step. With only one kind, all is red and `is_blue` is empty."""

    is_blue: Array  # bool[cell]
    red: float  # energy for each cell
    blue: float
    cue: bool


class Laws(NamedTuple):
    """`organisms.energy` describes the first ones."""

    bite: float
    bite_share: float
    new_cell: float
    keep_cell: float
    cell_upkeep: float
    level_upkeep: float
    move: float
    store: float
    mind_upkeep: float
    compact_light: float
    prey_gap: int
    armour: int  # the own neighbours that keep a cell from being bitten
    join_neighbours: int
    maturity: int
    max_level: int
    n_mixing: int  # the first learners, which merge with each other. The rest keep to their own.
