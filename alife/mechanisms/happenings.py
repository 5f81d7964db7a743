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

    id = _column("id", "Each organism's `unique_id`, in rising order.")
    parent = _column("parent", "The id of each organism's first parent, or -1.")
    other_parent = _column("other_parent", "The id of each organism's second parent, or -1.")
    lineage = _column("lineage", "The id of each organism's first ancestor.")
    level = _column("level", "Each organism's level, from 1.")
    species = array_property(
        lambda self: species_names(self._world, self._entries["species"]),
        "The name of each organism's species, in a world that has species.",
    )

    def __init__(self, world: "Simulation", entries: Array) -> None:
        self._world, self._entries = world, entries

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def cell(self) -> tuple[Array, Array]:
        """Return the row and the column of each body's oldest cell, as two arrays.

        For a body that had no cells left, it is the last one that it lost. Two bodies can have the
        same cell, so add to a field there with `np.add.at`.
        """
        return np.divmod(self._entries["cell"].astype(np.int64), self._world.field.grid.width)


class Births(_Organisms):
    """A Births object lists the organisms born since a mechanism's `apply` was last called.

    It is the value of `now.births`. Its arrays have an item for each birth, and not for each row of
    `now`. `len(now.births)` is their number.

    `apply` sees each birth exactly once, including those of founders and of organisms that are
    placed. A step's births are entered in its phase `inherit`. So a mechanism with
    `after = "inherit"` sees them in that step, and any other sees them in the next. A newborn that
    has already died again has no row in `now`, and is in `now.deaths` too.
    """

    origin = array_property(
        lambda self: np.array(ORIGINS)[self._entries["how"]],
        "How each organism arose, as in the table `lives`: `divided`, for example.",
    )


class Deaths(_Organisms):
    """A Deaths object lists the organisms that died since a mechanism's `apply` was last called.

    It is the value of `now.deaths`. Its arrays have an item for each death, and not for each row of
    `now`. `len(now.deaths)` is their number.

    `apply` sees each death exactly once, whatever caused it, and in the same step as it would see a
    birth. Organisms that a mechanism kills after the phase `inherit` are always seen in the next
    step.
    """

    cause = array_property(
        lambda self: np.array(CAUSES)[self._entries["how"]],
        "What each organism died of, as in the table `lives`: `starved`, for example. The parents "
        "of a merger die as `merged`, and an organism that is replaced dies as `aged`.",
    )
    memory: Array
    """What each organism had in `memory[name]` at the end, less any store that it passed on."""

    def __init__(self, world: "Simulation", entries: Array, memory: Array) -> None:
        super().__init__(world, entries)
        self.memory = read_only(memory)


class Bites:
    """A Bites object lists the bites of the latest phase `move`.

    It is the value of `now.bites`. Its arrays have an item for each cell that was bitten off, and
    none for a try that failed. `len(now.bites)` is their number.

    `apply` sees each bite exactly once. A mechanism that follows the phase `sense` or `decide` runs
    before bodies move, so it sees the bites of the step before. `measure` sees only those of the
    step that is being logged.
    """

    biter_id = _column("biter", "The id of the organism that bit.")
    victim_id = _column("victim", "The id of the organism that was bitten.")
    role = array_property(lambda self: self._roles("tooth"), "The role of the cell that bit.")
    kind = array_property(
        lambda self: self._kinds("tooth"), "The kind of the cell that bit, from 1."
    )
    bitten_role = array_property(
        lambda self: self._roles("flesh"), "The role of the cell that was bitten off."
    )
    bitten_kind = array_property(
        lambda self: self._kinds("flesh"), "The kind of the cell that was bitten off, from 1."
    )

    def __init__(self, table: RoleTable, entries: Array, ids: Array) -> None:
        """Show these bites to a mechanism whose rows are the organisms with these sorted ids."""
        self._table, self._entries, self._ids = table, entries, ids

    def __len__(self) -> int:
        return len(self._entries)

    def made(self, by: str | None = None, on: str | None = None) -> Array:
        """Return the number of bites that each organism made, in the order of the rows of `now`.

        `by` counts only the bites that a cell of that role made, and `on` only those that took a
        cell of that role. So `now.feed(0.5 * now.bites.made(on="leaf"))` makes leaves more
        nourishing. A bite counts even if its victim is now gone.
        """
        return self._count(self._chosen(by, on)["biter"])

    def suffered(self, by: str | None = None, on: str | None = None) -> Array:
        """Return the number of cells bitten off each organism, in the order of the rows of `now`.

        `by` and `on` are as in `made`. A bite counts even if the biter is now gone.
        """
        return self._count(self._chosen(by, on)["victim"])

    def pairs(self, by: str | None = None, on: str | None = None) -> Array:
        """Return the biter and the victim of each bite, as two arrays of row numbers of `now`.

        `by` and `on` are as in `made`. An organism that has since died, merged or lost all its
        cells has no row, so its bites are left out here. `biter_id` and `victim_id` still list
        them.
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
