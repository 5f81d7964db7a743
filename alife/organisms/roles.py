"""The role of each cell of a body, and the kind of each mouth and shell."""

import numpy as np

from alife.organisms.state import Field
from alife.terms import KIND_SHIFT, N_KINDS, ROLE_BITS, ROLES, Array, Arrays


class Roles:
    def __init__(self, field: Field) -> None:
        self._field = field

    def of(self, cells: Array) -> Array:
        return self._field.roles[cells] & ROLE_BITS

    def kinds_of(self, cells: Array) -> Array:
        return self._field.roles[cells] >> KIND_SHIFT

    def by_cell(self, with_kinds: bool = False) -> Array:
        """Return int8[row, column]: each cell's role, as in ROLES, or -1 outside bodies."""
        field = self._field
        roles = field.roles if with_kinds else field.roles & ROLE_BITS
        in_bodies = np.where(field.occupant >= 0, roles.view(np.int8), np.int8(-1))
        return in_bodies.reshape(field.grid[:2])

    def give(self, cells: Array, roles: Array, kinds: Array) -> None:
        """Overrule the roles that genomes gave. The new ones last until a body next changes."""
        self._field.roles[cells] = roles | kinds << KIND_SHIFT

    def arrays(self) -> Arrays:
        return {"roles": self.by_cell(with_kinds=True)}

    def restore(self, arrays: Arrays) -> None:
        roles = np.maximum(arrays["roles"], 0).reshape(self._field.roles.shape)
        if np.any((roles & ROLE_BITS >= len(ROLES)) | (roles >> KIND_SHIFT >= N_KINDS)):
            raise ValueError("roles")
        self._field.roles[:] = roles
