"""Read and set the role and the kind of each cell of a body."""

from collections.abc import Sequence

import numpy as np

from alife.organisms.body.cells import laid_flat
from alife.organisms.body.shape import Cell
from alife.organisms.field import CellField
from alife.organisms.roles.table import RoleTable
from alife.terms import Array, Arrays, Record


class Roles:
    """This class gives Python access to the cell types that the field holds, a byte for each cell.

    `table` is the table of roles as the world began. Events can change only its numbers.
    """

    def __init__(self, field: CellField, table: RoleTable) -> None:
        self._field, self.table = field, table
        self._role_of_type = np.array([*table.role_of_type, -1], np.int8)

    def of(self, cells: Array) -> list[tuple[str, int]]:
        """Return the role's name and the kind, from 0, of each of these cells of a body."""
        return [self.table.cell_types[n] for n in self._field.cell_types[cells].tolist()]

    def shape_of(self, organism: Record) -> list[Cell]:
        """Return an organism's cells, oldest first, as they would lie in a field with no edges."""
        cells = organism["cells"][: organism["n_cells"]]
        places = laid_flat(self._field.grid, cells.tolist())
        roles = zip(cells.tolist(), self.of(cells), strict=True)
        return [Cell(*places[cell], *role) for cell, role in roles]

    def by_cell(self) -> Array:
        """Return each cell's row in the table of roles as int8[row, column], -1 outside bodies."""
        return self._role_of_type[self._types_by_cell()]

    def give(self, cells: Array, roles: Sequence[tuple[str, int]]) -> None:
        """Set the role and the kind of each of some cells of a body, or of several like bodies.

        This overrules the genome until the body next changes.
        """
        self._field.cell_types[cells] = [self.table.cell_types.index(each) for each in roles]

    def arrays(self) -> Arrays:
        return {"cell_types": self._types_by_cell()}

    def restore(self, arrays: Arrays) -> None:
        types = np.maximum(arrays["cell_types"], 0).reshape(self._field.cell_types.shape)
        if types.max() >= len(self.table.cell_types):
            raise ValueError("cell_types")
        self._field.cell_types[:] = types

    def _types_by_cell(self) -> Array:
        field = self._field
        in_bodies = np.where(field.occupant >= 0, field.cell_types.view(np.int8), np.int8(-1))
        return in_bodies.reshape(field.grid[:2])
