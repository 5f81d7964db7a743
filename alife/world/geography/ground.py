"""What is in each cell. Cells are given by number, and whole fields are [row, column]."""

import numpy as np

from alife.automaton.engine import Automaton
from alife.files.archive import fill
from alife.organisms.state import EMPTY, ROCK, WILD
from alife.terms import Array, Arrays

MARGIN = 128  # cells


class Ground:
    """A field where nothing can live. It is only the automaton's bits, so it can be vast."""

    def __init__(self, automaton: Automaton, cells: Array, rocks: Array) -> None:
        self.automaton, self.rocks = automaton, rocks
        automaton.lay_rocks(rocks)
        automaton.cells = cells
        self.occupant = np.empty(0, np.int32)  # int32[cell], where there can be bodies

    @property
    def cells(self) -> Array:
        """Which are live, wild or owned. A copy."""
        return self.automaton.cells

    def of_owners(self, values: Array, elsewhere: int) -> Array:
        """For each cell, `values[slot]` of the organism that owns it."""
        return np.full(self.rocks.shape, elsewhere, values.dtype)

    def set_wild(self, cells: Array, live: bool) -> None:
        """Make empty cells wild, or wild ones empty. Rocks and bodies stay as they are."""
        field = self.cells
        field.put(cells, live)
        self.automaton.cells = field

    def lay_rocks(self, rocks: Array) -> None:
        """In place of those that it has. No body may stand where one comes."""
        self.rocks = rocks
        self.automaton.lay_rocks(rocks)

    def arrays(self) -> Arrays:
        """`cells` and `rocks` are restored by making the ground from them."""
        return {"cells": self.cells, "rocks": self.rocks}

    def restore(self, arrays: Arrays) -> None:
        pass


class HabitableGround(Ground):
    """A field that knows each cell's owner, and each wild cell's age."""

    def __init__(self, automaton: Automaton, cells: Array, rocks: Array) -> None:
        super().__init__(automaton, cells, rocks)
        # Kernels read whole words of cells, and so a little beyond either end.
        self.occupant = np.full(cells.size + 2 * MARGIN, EMPTY, np.int32)[MARGIN:-MARGIN]
        self._occupant_2d = self.occupant.reshape(cells.shape)
        self._occupant_2d[cells] = WILD
        self._occupant_2d[rocks] = ROCK

    @property
    def cells(self) -> Array:
        # Read without their sign, EMPTY and ROCK are the two highest numbers.
        return self._occupant_2d.view(np.uint32) < EMPTY % 2**32

    def of_owners(self, values: Array, elsewhere: int) -> Array:
        values = np.append(values, values.dtype.type(elsewhere))
        return values.take(np.maximum(self._occupant_2d, -1))

    def set_wild(self, cells: Array, live: bool) -> None:
        before = self.occupant[cells]
        self.occupant[cells[before == EMPTY if live else before <= WILD]] = WILD if live else EMPTY

    def lay_rocks(self, rocks: Array) -> None:
        self._occupant_2d[self.rocks] = EMPTY
        self._occupant_2d[rocks] = ROCK
        super().lay_rocks(rocks)

    def arrays(self) -> Arrays:
        """Return its part of a checkpoint, in which the caller must number the owners anew."""
        return super().arrays() | {"occupant": self._occupant_2d}

    def restore(self, arrays: Arrays) -> None:
        fill({"occupant": self._occupant_2d}, arrays)
