"""Pick out the types of cell that have a role, and count each body's cells of those types."""

from numbers import Integral

import numpy as np

from alife.jit.compiled import kernel, u64
from alife.organisms.body.cells import cells_of
from alife.organisms.roles.table import RoleTable
from alife.terms import Array


def types_with(table: RoleTable, name: str, kind: int | None = None) -> Array:
    """Return whether each type of cell has this role and, if one is given, this kind from 1.

    Raise a ValueError if the world has no such role or kind.
    """
    if not isinstance(name, str):
        raise ValueError(f'give the name of one role, such as "mouth", and not {name!r:.60}.')
    has_role = np.array(table.role_of_type) == table.index(name)
    if kind is None:
        return has_role
    if not isinstance(kind, Integral) or isinstance(kind, bool):
        raise ValueError(f"a kind is one whole number from 1, and not {kind!r:.60}.")
    table.check_kind(name, int(kind) - 1)
    return has_role & (np.cumsum(has_role) == kind)


@kernel
def count_cells(
    cell_types: Array, is_wanted: Array, organisms: Array, slots: Array, counts: Array
) -> None:
    """Count each body's cells whose type is marked in `is_wanted`, and write that in `counts`."""
    for place in range(slots.size):
        n = 0
        for cell in cells_of(organisms[slots[place]]):
            n += is_wanted[cell_types[u64(cell)]]
        counts[place] = n
