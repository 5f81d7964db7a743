"""Read and set the role of each cell of a body, and the kind of each mouth and shell."""

import numpy as np

from alife.organisms.field import CellField
from alife.terms import KIND_SHIFT, N_KINDS, ROLE_BITS, ROLES, Array, Arrays


class Roles:
    """This class gives Python access to the roles that the field holds, a byte for each cell."""

    def __init__(self, field: CellField) -> None:
        self._field = field

    def of(self, cells: Array) -> Array:
        """Return the role of each of these cells, as an index into ROLES."""
        return self._field.roles[cells] & ROLE_BITS

    def kinds_of(self, cells: Array) -> Array:
        """Return the kind of each of these cells, from 0. It is 0 for all but mouths and shells."""
        return self._field.roles[cells] >> KIND_SHIFT

    def by_cell(self, with_kinds: bool = False) -> Array:
        """Return int8[row, column]: each cell's role, as in ROLES, or -1 outside bodies."""
        field = self._field
        roles = field.roles if with_kinds else field.roles & ROLE_BITS
        in_bodies = np.where(field.occupant >= 0, roles.view(np.int8), np.int8(-1))
        return in_bodies.reshape(field.grid[:2])

    def give(self, cells: Array, roles: Array, kinds: Array) -> None:
        """Set these cells' roles and kinds, overruling the genome until the body next changes."""
        self._field.roles[cells] = roles | kinds << KIND_SHIFT

    def arrays(self) -> Arrays:
        return {"roles": self.by_cell(with_kinds=True)}

    def restore(self, arrays: Arrays) -> None:
        roles = np.maximum(arrays["roles"], 0).reshape(self._field.roles.shape)
        if np.any((roles & ROLE_BITS >= len(ROLES)) | (roles >> KIND_SHIFT >= N_KINDS)):
            raise ValueError("roles")
        self._field.roles[:] = roles
