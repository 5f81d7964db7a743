"""Show a mechanism what has happened since it last acted: the births, the deaths and the bites."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from alife.mechanisms.cell_roles import types_with
from alife.organisms.roles.table import RoleTable
from alife.terms import CAUSES, ORIGINS, Array

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def array_property(read: Callable[[Any], Array], doc: str) -> Any:
    """Return a property through which a mechanism reads, but cannot write, an array of the world.

    It is not cached, so it shows the changes that the mechanism itself has just made.
    """
    return property(lambda self: read_only(read(self)), doc=doc)


def species_names(world: "Simulation", numbers: Array) -> Array:
    """Return the names of the species with these numbers, or refuse a world that has no species."""
    if world.species:
        return world.species.names(numbers).astype(np.str_)
    if not world.scenario.organisms:
        return np.zeros(0, np.str_)
    raise ValueError("this world has no species. Add `species: true` to its scenario.")


def _column(name: str, doc: str) -> Any:
    return array_property(lambda self: self._entries[name].astype(np.int64), doc)


class _Organisms:
    """Lists some organisms that were born or that died. Each array has an item for each of them."""

    id = _column("id", "Each one's `unique_id`, in rising order.")
    parent = _column("parent", "The id of each one's first parent, or -1.")
    other_parent = _column("other_parent", "The id of each one's second parent, or -1.")
    lineage = _column("lineage", "The id of each one's first ancestor.")
    level = _column("level", "Each one's level, from 1.")
    species = array_property(
        lambda self: species_names(self._world, self._entries["species"]),
        "The name of each one's species.",
    )

    def __init__(self, world: "Simulation", entries: Array) -> None:
        self._world, self._entries = world, entries

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def cell(self) -> tuple[Array, Array]:
        """Return the rows and the columns of the bodies' oldest cells, which index a field."""
        return np.divmod(self._entries["cell"].astype(np.int64), self._world.field.grid.width)


class Births(_Organisms):
    """Lists the organisms that were born since a mechanism's `apply` was last called."""

    origin = array_property(
        lambda self: np.array(ORIGINS)[self._entries["how"]],
        "How each one arose, such as `divided`.",
    )


class Deaths(_Organisms):
    """Lists the organisms that died since a mechanism's `apply` was last called.

    `memory[name]` has what the mechanism's memory held for each, less any store that it passed on.
    """

    cause = array_property(
        lambda self: np.array(CAUSES)[self._entries["how"]],
        "What each one died of, such as `starved`.",
    )

    def __init__(self, world: "Simulation", entries: Array, memory: Array) -> None:
        super().__init__(world, entries)
        self.memory = read_only(memory)


class Bites:
    """Lists the bites of the latest phase `move`. Each array has an item for each cell bitten off.

    The methods give rows of `now`'s arrays. In each of them, `by` keeps only the bites that a cell
    of that role made, and `on` only those that took a cell of that role.
    """

    biter_id = _column("biter", "The id of the organism that bit.")
    victim_id = _column("victim", "The id of the organism that was bitten.")
    role = array_property(lambda self: self._roles("tooth"), "The role of the cell that bit.")
    kind = array_property(lambda self: self._kinds("tooth"), "The kind of that cell, from 1.")
    bitten_role = array_property(
        lambda self: self._roles("flesh"), "The role of the cell that was bitten off."
    )
    bitten_kind = array_property(lambda self: self._kinds("flesh"), "Its kind, from 1.")

    def __init__(self, table: RoleTable, entries: Array, ids: Array) -> None:
        """Show these bites to a mechanism whose rows are the organisms with these sorted ids."""
        self._table, self._entries, self._ids = table, entries, ids

    def __len__(self) -> int:
        return len(self._entries)

    def made(self, by: str | None = None, on: str | None = None) -> Array:
        """Return how many bites each organism made, even on victims that are now gone."""
        return self._count(self._chosen(by, on)["biter"])

    def suffered(self, by: str | None = None, on: str | None = None) -> Array:
        """Return how many bites each organism suffered, even from biters that are now gone."""
        return self._count(self._chosen(by, on)["victim"])

    def pairs(self, by: str | None = None, on: str | None = None) -> Array:
        """Return the biter and the victim of each bite, as two arrays of row numbers.

        A bite is left out if either of the two no longer has a row.
        """
        chosen = self._chosen(by, on)
        rows, is_there = self._find(np.array([chosen["biter"], chosen["victim"]]))
        return rows[:, is_there.all(axis=0)]

    def _chosen(self, by: str | None, on: str | None) -> Array:
        chosen = self._entries
        for column, name in (("tooth", by), ("flesh", on)):
            if name is not None:
                chosen = chosen[types_with(self._table, name)[chosen[column]]]
        return chosen

    def _find(self, ids: Array) -> tuple[Array, Array]:
        """Return the row of the organism with each of these ids, and whether it really has one."""
        rows = np.searchsorted(self._ids, ids)
        return rows, np.searchsorted(self._ids, ids, side="right") > rows

    def _count(self, ids: Array) -> Array:
        rows, is_there = self._find(ids)
        return np.bincount(rows[is_there], minlength=len(self._ids))

    def _roles(self, column: str) -> Array:
        return np.array([name for name, _ in self._table.cell_types])[self._entries[column]]

    def _kinds(self, column: str) -> Array:
        return np.array([kind + 1 for _, kind in self._table.cell_types])[self._entries[column]]
