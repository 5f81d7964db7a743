"""Keep the births and deaths that a mechanism has not yet been shown."""

import numpy as np

from alife.extensions.memory import Memory
from alife.jit.compiled import copy_words, inlined, kernel
from alife.jit.schedule import Call
from alife.jit.structs import Struct, array, counter, enlarged, link, record_type, rows_at
from alife.store.archive import by_field, fill_fields
from alife.terms import CAUSES, ORIGINS, Array, Arrays, Record

# A birth or a death. `how` is the origin or the cause, and `cell` is the body's oldest.
ENTRY = record_type(
    *((name, "i8") for name in ("id", "parent", "other_parent", "lineage")),
    *((name, "i4") for name in ("level", "species", "how", "cell")),
)


class Journal(Struct):
    """A Journal lists the births and deaths since one mechanism's `apply` was last called.

    It also keeps the memory with which each organism died, since a newborn may soon have that row.
    """

    memory: Memory = link()
    births: Array = array(ENTRY)
    n_births: int = counter()
    deaths: Array = array(ENTRY)
    n_deaths: int = counter()
    remains: Array = array(np.float32, 2)  # [death, word]: its row of the mechanism's memory

    def __init__(self, memory: Memory) -> None:
        self.memory, self.births, self.deaths = memory, np.zeros(0, ENTRY), np.zeros(0, ENTRY)
        self._use(memory.rows[:0])

    def noting(self) -> Call:
        """Return the call that enters births and deaths, once the newborn have their memory."""
        changes = self.memory.population.view_of("n_changes")
        return Call(note_turnover, self, when=changes, make_room=self._make_room)

    def clear(self) -> None:
        self.n_births = self.n_deaths = 0

    def listed_births(self) -> Array:
        """Return a copy of the entries for the births, in order of id."""
        return self.births[: self.n_births].copy()

    def listed_deaths(self) -> tuple[Array, Array]:
        """Return copies of the entries for the deaths, and of their memory, in order of id."""
        order = self.deaths["id"][: self.n_deaths].argsort()
        return rows_at(self.deaths, order), rows_at(self._rows, order)

    def set_origin(self, ids: Array, origin: int) -> None:
        """Correct the origin in the entries for the births of these organisms."""
        births = self.births[: self.n_births]
        births["how"][np.isin(births["id"], ids)] = origin

    def arrays(self, prefix: str) -> Arrays:
        deaths, rows = self.listed_deaths()
        remains = {f"{prefix}/remains/{n}": v for n, v in self.memory.layout.views(rows).items()}
        births = by_field(f"{prefix}/births", self.listed_births())
        return births | by_field(f"{prefix}/deaths", deaths) | remains

    def restore(self, prefix: str, arrays: Arrays, n_cells: int) -> None:
        """Fill an empty journal from the checkpoint of a world that has `n_cells` cells.

        Up to format 3, a checkpoint has no journal. Raise a ValueError for an impossible entry.
        """
        if f"{prefix}/births/id" not in arrays:
            return
        self.births = _stored(f"{prefix}/births", arrays, len(ORIGINS), n_cells)
        self.deaths = _stored(f"{prefix}/deaths", arrays, len(CAUSES), n_cells)
        self.n_births, self.n_deaths = len(self.births), len(self.deaths)
        self._use(np.zeros(self.n_deaths, self._rows.dtype))
        self.memory.layout.fill(self._rows, f"{prefix}/remains", arrays)

    def _make_room(self) -> None:
        population = self.memory.population
        if (n := self.n_births + population.n_born) > len(self.births):
            self.births = enlarged(self.births, n)
        if (n := self.n_deaths + population.n_dying) > len(self.deaths):
            self.deaths = enlarged(self.deaths, n)
            self._use(enlarged(self._rows, n))

    def _use(self, rows: Array) -> None:
        self._rows = rows
        self.remains = rows.view(np.float32).reshape(len(rows), len(self.memory.start))


def _stored(prefix: str, arrays: Arrays, n_ways: int, n_cells: int) -> Array:
    """Return a checkpoint's births or deaths, of which there are `n_ways` origins or causes."""
    entries = fill_fields(prefix, np.zeros(len(arrays[f"{prefix}/id"]), ENTRY), arrays)
    for name, end in (("how", n_ways), ("cell", n_cells)):
        if not np.all((entries[name] >= 0) & (entries[name] < end)):
            raise ValueError(prefix)
    return entries


@inlined
def _enter(organism: Record, how: int, entry: Record) -> None:
    entry.id, entry.lineage = organism.id, organism.lineage
    entry.parent, entry.other_parent = organism.parent, organism.other_parent
    entry.level, entry.species = organism.level, organism.species
    entry.how, entry.cell = how, organism.cells[0]


@kernel
def note_turnover(journal: Journal) -> bool:
    """Enter the newborn and the dying in a mechanism's journal. Return true to ask for room."""
    memory, population = journal.memory, journal.memory.population
    if (
        journal.n_births + population.n_born > journal.births.size
        or journal.n_deaths + population.n_dying > journal.deaths.size
    ):
        return True
    for slot in population.order[population.n - population.n_born : population.n]:
        child = population.table[slot]
        _enter(child, child.origin, journal.births[journal.n_births])
        journal.n_births += 1
    for slot in population.dying[: population.n_dying]:
        dead = population.table[slot]
        _enter(dead, dead.cause, journal.deaths[journal.n_deaths])
        copy_words(journal.remains[journal.n_deaths], memory.words[slot], 0, memory.start.size)
        journal.n_deaths += 1
    return False
