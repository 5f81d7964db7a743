"""Two kinds of wild cell: where each grows, and what it is worth in a step."""

import numpy as np

from alife.automaton.board import unpack
from alife.automaton.engine import random_board
from alife.automaton.geometry import Grid
from alife.files.archive import fill
from alife.jit import draws
from alife.organisms.state import Menu
from alife.scenario.schema.organisms import Food, Organisms
from alife.terms import Arrays


class Soil:
    """A wild cell has the colour of the ground that it grows on."""

    def __init__(self, grid: Grid, food: Food | None, seed: int) -> None:
        self._seed, self.is_blue = seed, np.empty(0, np.bool_)
        if food:
            key = draws.key_for(seed, 0, draws.named("soil"))
            self.is_blue = unpack(grid, random_board(grid, food.blue_share, key)).ravel()

    def menu(self, biology: Organisms, step: int) -> Menu:
        food, unit = biology.food, biology.energy.food
        if food is None:
            return Menu(self.is_blue, unit, unit, False)
        is_reversed = food.reversal > 0 and (step - 1) // food.reversal % 2 == 1
        cue = food.cue > 0 and self._coin((step - 1) // food.cue)
        red, blue = (food.blue, food.red) if is_reversed != cue else (food.red, food.blue)
        return Menu(self.is_blue, unit * red, unit * blue, cue)

    def arrays(self) -> Arrays:
        """Stored, since a fork with another seed must keep its ground."""
        return {"soil": self.is_blue} if self.is_blue.size else {}

    def restore(self, arrays: Arrays) -> None:
        fill(self.arrays(), arrays)

    def _coin(self, toss: int) -> bool:
        return bool(draws.key_for(self._seed, toss, draws.named("cue")) % 2)
