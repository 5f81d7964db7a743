"""Define the table of roles, with a row that says what a cell of each role does."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from alife.errors import suggest
from alife.terms import N_KINDS

GLAND = "gland"  # the role that `tissues.chain` adds
MAX_ROLES = 13  # a rule has three bits for each, in one word
MAX_CHAIN = 48

Bites = bool | Literal["weakly"]


class Role(NamedTuple):
    """A Role is one row of the table of roles. docs/reference/keys.md explains its columns."""

    name: str
    letter: str
    colour: str
    kinds: int = 1
    light: float = 0.0
    grazing: float = 0.0
    thrust: float = 0.0
    upkeep: float = 0.0
    bites: Bites = False
    hard: bool = False
    exposed: bool = False
    takes: str | None = None
    gives: str | None = None
    rate: float = 1.0
    energy: float = 1.0


@dataclass(frozen=True)
class RoleTable:
    """A RoleTable lists the roles of one world: the usual five, and then the others by name.

    A *cell type* is a role together with one of its kinds. Each body cell holds the number of its
    type, and a cell is born with type 0.
    """

    rows: tuple[Role, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(role.name for role in self.rows)

    @cached_property
    def colours(self) -> dict[str, str]:
        return {role.name: role.colour for role in self.rows}

    @cached_property
    def cell_types(self) -> list[tuple[str, int]]:
        """Return the role's name and the kind, from 0, of each type of body cell, by its number."""
        return [(role.name, kind) for role in self.rows for kind in range(role.kinds)]

    @cached_property
    def role_of_type(self) -> list[int]:
        """Return the row in the table of roles of each type of body cell, by the type's number."""
        return [self.index(name) for name, _ in self.cell_types]

    @cached_property
    def _hash(self) -> int:
        return hash(self.rows)

    def __hash__(self) -> int:  # since every rule's text is looked up by its table
        return self._hash

    def __getitem__(self, name: str) -> Role:
        return self.rows[self.index(name)]

    def index(self, name: str) -> int:
        """Return a role's row in the table of roles, or raise a ValueError if it has none."""
        if name not in self.names:
            advice = "Add organisms.tissues.chain." if name == GLAND else suggest(name, self.names)
            raise ValueError(f'there is no role "{name}". {advice}')
        return self.names.index(name)

    def check_kind(self, name: str, kind: int) -> None:
        """Raise a ValueError unless the role with this name has this kind, counted from 0."""
        if (n_kinds := self[name].kinds) == 1 and kind:
            others = ", ".join(role.name for role in self.rows if role.kinds > 1)
            raise ValueError(f"{name} has no kinds. These roles have: {others}.")
        if not 0 <= kind < n_kinds:
            raise ValueError(f"the kinds of {name} go from 1 to {n_kinds}.")


USUAL_ROLES = RoleTable(
    (
        Role("plain", "o", "#9CCDF0", light=1.0, grazing=1.0, thrust=0.4, bites="weakly"),
        Role("leaf", "L", "#2E9E6B", light=4.0, exposed=True),
        Role("mouth", "M", "#E2461A", N_KINDS, grazing=2.0, bites=True),
        Role("muscle", "U", "#F7BC2F", thrust=2.2),
        Role("shell", "S", "#3B4FB0", N_KINDS, hard=True),
    )
)
PLAIN = USUAL_ROLES.names[0]
# The numbers of the usual roles that have keys of their own in `organisms.tissues`.
OWN_KEYS = {
    ("plain", "thrust"): "plain_thrust",
    ("leaf", "light"): "leaf_light",
    ("mouth", "grazing"): "mouth_grazing",
    ("muscle", "thrust"): "muscle_thrust",
}
GLAND_ROW = Role(GLAND, "G", "#A03BB8")
# For roles that name no colour. Each stands apart from the usual five, the gland and wild cells.
SPARE_COLOURS = (
    *("#F88CD4", "#20BCC8", "#74382C", "#B5D93B"),
    *("#23272E", "#8C1450", "#F88C5C", "#147480"),
)


def in_table_order(names: Iterable[str]) -> tuple[str, ...]:
    """Sort the names of roles as a table of roles does: the usual five, and then the others."""
    given = set(names)
    usual = [name for name in USUAL_ROLES.names if name in given]
    return (*usual, *sorted(given.difference(usual)))
