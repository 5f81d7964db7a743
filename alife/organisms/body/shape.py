"""Read and write a body as text: a letter for each cell's role, then its kind if that is not 1.

M2 M2 .
M2 U  M2
.  M2 o
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from alife.organisms.roles.table import GLAND, RoleTable
from alife.terms import MAX_BODY, MIN_BODY, NO_CELL_LETTER

_MARK = re.compile(r"(\S)(\d*)")
NEIGHBOURS = ((0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0))


class Cell(NamedTuple):
    """Holds one cell of a body drawn as text: its position, role and kind."""

    row: int
    column: int
    role: str
    kind: int  # from 0


def read_shape(text: str, table: RoleTable) -> list[Cell]:
    """Parse a body that is drawn as text, and return its cells row by row.

    Positions are counted from its top row and left column. Raise a ValueError if the text is not
    one connected body of an allowed size.
    """
    cells = []
    for row, line in enumerate(text.splitlines()):
        for column, (letter, kind) in enumerate(_MARK.findall(line)):
            if letter + kind != NO_CELL_LETTER:
                cells.append(Cell(row, column, *_role_and_kind(letter, kind, table)))
            if len(cells) > MAX_BODY:
                raise ValueError(f"a body has at most {MAX_BODY} cells. Draw fewer.")
    if len(cells) < MIN_BODY:
        raise ValueError(
            f"a body has at least {MIN_BODY} cells. Draw more, a row to a line below `body: |`."
        )
    _check_connected(cells)
    return _from_the_corner(cells)


def shape_text(cells: Sequence[Cell], table: RoleTable, with_kinds: bool = True) -> str:
    """Return a body as text, with a line for each row and a letter for each cell's role.

    `read_shape` reads it back. If `with_kinds` is false, it leaves out the spaces and the digits
    that give the kinds, as in the table `types`.
    """
    marks = {
        (row, column): table[role].letter
        + str(kind + 1) * (with_kinds and (kind > 0 or role == GLAND))
        for row, column, role, kind in _from_the_corner(cells)
    }
    height, width = (max(each) + 1 for each in zip(*marks, strict=True))
    room = max(map(len, marks.values())) + with_kinds
    lines = (
        "".join(marks.get((row, column), NO_CELL_LETTER).ljust(room) for column in range(width))
        for row in range(height)
    )
    return "\n".join(line.rstrip() for line in lines)


def _role_and_kind(letter: str, kind: str, table: RoleTable) -> tuple[str, int]:
    mark, names = (letter + kind)[:9], {role.letter.upper(): role.name for role in table.rows}
    if letter.upper() not in names or not mark.isascii():
        letters = ", ".join(f"{role.letter} for {role.name}" for role in table.rows)
        raise ValueError(f'"{mark}" is no cell. Write {letters}, or . for no cell.')
    found = names[letter.upper()], int(mark[1:] or 1) - 1
    try:
        table.check_kind(*found)
    except ValueError as error:
        raise ValueError(f'"{mark}": {error}') from None
    return found


def _from_the_corner(cells: Sequence[Cell]) -> list[Cell]:
    top, left = min(cell.row for cell in cells), min(cell.column for cell in cells)
    return sorted(cell._replace(row=cell.row - top, column=cell.column - left) for cell in cells)


def _check_connected(cells: Sequence[Cell]) -> None:
    found, *others = [cell[:2] for cell in cells]
    reached, apart = [found], set(others)
    for row, column in reached:
        touching = apart & {(row + down, column + right) for down, right in NEIGHBOURS}
        reached += touching
        apart -= touching
    if apart:
        row, column = min(apart)
        raise ValueError(
            f"cell {column + 1} of line {row + 1} does not hang together with the first. A cell "
            "touches those left, right, above, below, above left and below right. Begin a line "
            "with . for each cell that is not there, since spaces do not count."
        )
