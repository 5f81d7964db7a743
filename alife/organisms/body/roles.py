"""Read and set the role of each cell of a body, and the kind of each mouth and shell."""

import numpy as np

from alife.organisms.field import CellField
from alife.terms import KIND_SHIFT, N_KINDS, ROLE_BITS, ROLES, Array, Arrays


class Roles:
    """This class gives Python access to the roles that the field holds, a byte for each cell."""

    def __init__(self, field: CellField) -> None:
        self._field = field

    def of(self, cells: Array) -> Array:
        """Return the role of each of these cells of a body, as an index into the list of roles."""
        return self._field.roles[cells] & ROLE_BITS

    def kinds_of(self, cells: Array) -> Array:
        """Return which kind of mouth or shell each of these cells is, from 0. Other cells get 0."""
        return self._field.roles[cells] >> KIND_SHIFT

    def by_cell(self, with_kinds: bool = False) -> Array:
        """Return the role of every cell of the field as int8[row, column], -1 outside bodies."""
        field = self._field
        roles = field.roles if with_kinds else field.roles & ROLE_BITS
        in_bodies = np.where(field.occupant >= 0, roles.view(np.int8), np.int8(-1))
        return in_bodies.reshape(field.grid[:2])

    def give(self, cells: Array, roles: Array, kinds: Array) -> None:
        """Set the roles of some cells of a body, and which kind of mouth or shell each one is.

        This overrules the genome until the body next changes.
        """
        self._field.roles[cells] = roles | kinds << KIND_SHIFT

    def arrays(self) -> Arrays:
        return {"roles": self.by_cell(with_kinds=True)}

    def restore(self, arrays: Arrays) -> None:
        roles = np.maximum(arrays["roles"], 0).reshape(self._field.roles.shape)
        if np.any((roles & ROLE_BITS >= len(ROLES)) | (roles >> KIND_SHIFT >= N_KINDS)):
            raise ValueError("roles")
        self._field.roles[:] = roles
