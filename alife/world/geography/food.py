"""Describe the two kinds of food, red and blue: where each grows, and what it is worth."""

from typing import NamedTuple

import numpy as np

from alife.automaton.board import unpack
from alife.automaton.engine import random_board
from alife.automaton.geometry import Grid
from alife.jit import draws
from alife.scenario.keys.subsections import Food
from alife.terms import Array, Arrays


class FoodValues(NamedTuple):
    """These values give the energy in a red and in a blue wild cell, and the state of the cue.

    The cue is a signal that learners can sense. While it is on, the two colours swap their worth.
    """

    red: float
    blue: float
    cue: float


class FoodKinds:
    """This fixed map marks the cells in which food is blue. In all the others it is red."""

    def __init__(self, grid: Grid, food: Food | None, seed: int) -> None:
        self._n_cells, self._has_kinds = grid.height * grid.width, bool(food)
        self.blue = np.zeros(self._n_cells // 64 + 1, np.uint64)  # a bit for each cell
        if food:
            key = draws.key_for(seed, 0, draws.named("soil"))
            self.restore({"soil": unpack(grid, random_board(grid, food.blue_share, key)).ravel()})

    @property
    def is_blue(self) -> Array:
        """Return whether the food that grows in each cell is blue, as a new bool[cell]."""
        return np.unpackbits(self.blue.view(np.uint8), count=self._n_cells, bitorder="little").view(
            np.bool_
        )

    def arrays(self) -> Arrays:
        """Return the map of where food is blue, for a checkpoint to store.

        The map is drawn from the seed, but a fork with another seed must keep it.
        """
        return {"soil": self.is_blue} if self._has_kinds else {}

    def restore(self, arrays: Arrays) -> None:
        if self._has_kinds:
            packed = np.packbits(arrays["soil"].reshape(self._n_cells), bitorder="little")
            self.blue.view(np.uint8)[: len(packed)] = packed
