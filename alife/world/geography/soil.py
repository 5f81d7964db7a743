"""Where each of the two kinds of wild cell grows."""

import numpy as np

from alife.automaton.board import unpack
from alife.automaton.engine import random_board
from alife.automaton.geometry import Grid
from alife.jit import draws
from alife.scenario.schema.organisms import Food
from alife.terms import Array, Arrays


class Soil:
    """A wild cell has the colour of the ground that it grows on."""

    def __init__(self, grid: Grid, food: Food | None, seed: int) -> None:
        self._n_cells, self._has_kinds = grid.height * grid.width, bool(food)
        self.blue = np.zeros(self._n_cells // 64 + 1, np.uint64)  # a bit for each cell
        if food:
            key = draws.key_for(seed, 0, draws.named("soil"))
            self.restore({"soil": unpack(grid, random_board(grid, food.blue_share, key)).ravel()})

    @property
    def is_blue(self) -> Array:
        """bool[cell]. A copy."""
        return np.unpackbits(self.blue.view(np.uint8), count=self._n_cells, bitorder="little").view(
            np.bool_
        )

    def arrays(self) -> Arrays:
        """Return its part of a checkpoint, since a fork with another seed must keep its ground."""
        return {"soil": self.is_blue} if self._has_kinds else {}

    def restore(self, arrays: Arrays) -> None:
        if self._has_kinds:
            packed = np.packbits(arrays["soil"].reshape(self._n_cells), bitorder="little")
            self.blue.view(np.uint8)[: len(packed)] = packed
