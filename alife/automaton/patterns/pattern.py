"""Define `Pattern`, a finite arrangement of live cells.

As in pattern files, x grows rightwards and y downwards.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alife.errors import InputError
from alife.terms import Array

MAX_SIDE = 100_000
MAX_AREA = 100_000_000


class TooLarge(InputError):
    """This error reports a Life pattern that spans too many cells."""


class Box(NamedTuple):
    """A box is a rectangle of cells. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int


def check_size(width: int, height: int, what: str = "the pattern") -> None:
    """Refuse a Life pattern, or another rectangle of cells, that is too wide, high or large.

    `what` names it in the message.
    """
    if max(width, height) > MAX_SIDE or width * height > MAX_AREA:
        raise TooLarge(
            f"{what} spans {width:,} x {height:,} cells, over the limit of {MAX_SIDE:,} a side "
            f"and {MAX_AREA:,} in all."
        )


def crop(cells: Array) -> tuple[Array, int, int]:
    """Crop an array of cells to its live ones. Return that view, and the x and y of its corner."""
    rows = np.flatnonzero(cells.any(axis=1))
    if not rows.size:
        return cells[:0, :0], 0, 0
    cells = cells[rows[0] : rows[-1] + 1]
    columns = np.flatnonzero(cells.any(axis=0))
    return cells[:, columns[0] : columns[-1] + 1], int(columns[0]), int(rows[0])


@dataclass(frozen=True, eq=False)
class Pattern:
    """A pattern is a finite arrangement of live cells, with a rule and a place on the plane.

    - `cells`: bool[row, column], or 0s and 1s. A read-only copy is kept, cropped to the live cells.
    - `rule`: text such as `B36/S23`, or `B3/S23:T40,30` on a bounded grid. None means Life.
    - `corner`: the x and y of `cells[0, 0]`, or None if the pattern has not been placed. x grows
      rightwards and y downwards.
    - `generation`: the number of steps that it has run.
    - `name`, `author`, `comments`: what its file says about it.

    Two patterns are equal if they have the same live cells in the same places.
    """

    cells: Array
    rule: str | None = None
    corner: tuple[int, int] | None = None
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        given = np.asarray(self.cells)
        if given.ndim != 2 or given.dtype.kind not in "biuf":
            raise InputError("a pattern's cells must be rows and columns of 0 and 1, or of bool.")
        if not isinstance(self.rule, str | None):
            raise InputError("a pattern's rule is text. format_rule(rule, 'short') makes that.")
        cells, x, y = crop(given.astype(np.bool_, copy=False))
        cells = cells.copy()
        cells.flags.writeable = False
        object.__setattr__(self, "cells", cells)
        object.__setattr__(self, "generation", int(self.generation))
        comments = [self.comments] if isinstance(self.comments, str) else self.comments
        object.__setattr__(self, "comments", tuple(map(str, comments)))
        if self.corner is not None:
            left, top = map(int, self.corner)
            object.__setattr__(self, "corner", (left + x, top + y))

    @property
    def width(self) -> int:
        """Return the number of columns that this pattern's live cells span."""
        return self.cells.shape[1]

    @property
    def height(self) -> int:
        """Return the number of rows that this pattern's live cells span."""
        return self.cells.shape[0]

    @property
    def population(self) -> int:
        """Return the number of live cells in this pattern."""
        return int(np.count_nonzero(self.cells))

    @property
    def box(self) -> Box:
        """Return the smallest rectangle that holds this pattern's live cells.

        If the pattern has not been placed, so that its `corner` is None, the rectangle starts at
        (0, 0).
        """
        x, y = self.corner or (0, 0)
        return Box(x, y, x + self.width, y + self.height)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        same_place = self.box == other.box or not self.cells.size
        return same_place and np.array_equal(self.cells, other.cells)

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self.population} cells in {self.width} x {self.height}>"
