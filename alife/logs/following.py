"""Follow some organisms at every step, from within a world's compiled loop, for `tracks`."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import locate
from alife.jit.compiled import inlined, kernel
from alife.jit.draws import Clock, below, key_at, named
from alife.jit.structs import Struct, array, counter, link, record_type
from alife.organisms.body.cells import cells_of
from alife.organisms.field import CellField
from alife.organisms.population import Population
from alife.store.archive import fill
from alife.terms import ALIVE, Array, Arrays, Record

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

FOLLOWING = named("following")
ROWS_AT_ONCE = 16_000
# One organism at one step.
SIGHTING = record_type(
    ("energy", "f8"),
    *((name, "i8") for name in ("step", "id")),
    *((name, "i4") for name in ("row", "column", "level", "n_cells")),
    *((name, "i4") for name in ("band", "account", "learner", "species")),
)


class Follower(Struct):
    """A follower keeps `log.follow` organisms under watch, and notes them after each step.

    It follows each one until it dies, and then draws another from those that are alive.
    """

    clock: Clock = link()
    field: CellField = link()
    population: Population = link()
    last_step: int = counter()  # the last step that has been noted
    n: int = counter()  # how many are followed. The next two arrays list them in order of id.
    ids: Array = array(np.int64)
    slots: Array = array(np.int32)
    n_rows: int = counter()
    rows: Array = array(SIGHTING)

    def __init__(self, world: "Simulation") -> None:
        self.clock, self.field, self.population = world.clock, world.field, world.population
        self.last_step, n_wanted = world.step - 1, world.scenario.log.follow
        self.ids, self.slots = np.zeros(n_wanted, np.int64), np.zeros(n_wanted, np.int32)
        self.rows = np.empty(max(ROWS_AT_ONCE, n_wanted), SIGHTING)

    def take(self) -> Arrays | None:
        """Return the rows of `tracks` that have been noted since the last call, if any have."""
        rows, self.n_rows = self.rows[: self.n_rows], 0
        self.rows = np.empty_like(self.rows)  # which saves copying the old ones
        return {name: rows[name] for name in SIGHTING.names or ()} if len(rows) else None

    def tail(self) -> None:
        """Add nothing to `tracks` at a run's end, since every step has its rows already."""

    def arrays(self) -> Arrays:
        """Return the ids of the followed organisms for a checkpoint, padded with zeros."""
        return {"log/followed": np.where(np.arange(len(self.ids)) < self.n, self.ids, 0)}

    def restore(self, arrays: Arrays) -> None:
        """Go on following the organisms that a checkpoint names."""
        fill({"log/followed": self.ids}, arrays)
        is_followed = np.isin(ids := self.population.column("id"), self.ids)
        self.n, self.last_step = int(is_followed.sum()), self.clock.step
        self.ids[: self.n] = ids[is_followed]
        self.slots[: self.n] = self.population.slots[is_followed]


@inlined
def _drop_the_dead(follower: Follower) -> None:
    """Stop following each organism that has died, even if a newborn now has its slot."""
    n_kept = 0
    for place in range(follower.n):
        organism = follower.population.table[follower.slots[place]]
        if organism.id == follower.ids[place] and organism.cause == ALIVE:
            follower.ids[n_kept], follower.slots[n_kept] = organism.id, organism.slot
            n_kept += 1
    follower.n = n_kept


@inlined
def _follow_another(follower: Follower, rank: int) -> None:
    """Begin to follow the organism with this rank, by id, among those that are not yet followed."""
    table, order, place = follower.population.table, follower.population.order, 0
    while place < follower.n and follower.ids[place] <= table[order[rank + place]].id:
        place += 1
    for later in range(follower.n, place, -1):
        follower.ids[later] = follower.ids[later - 1]
        follower.slots[later] = follower.slots[later - 1]
    follower.slots[place] = order[rank + place]
    follower.ids[place] = table[order[rank + place]].id
    follower.n += 1


@inlined
def _describe(field: CellField, organism: Record, sighting: Record) -> None:
    """Copy what the table `tracks` shows of an organism into its record for one step."""
    sighting.id, sighting.energy, sighting.level = organism.id, organism.energy, organism.level
    sighting.row, sighting.band, sighting.account = organism.row, organism.band, organism.account
    sighting.learner, sighting.species = organism.learner, organism.species
    sighting.n_cells, nearest = organism.n_cells, field.grid.height
    for cell in cells_of(organism):
        row, column = locate(field.grid, cell)
        if abs(row - organism.row) < nearest:
            nearest, sighting.column = abs(row - organism.row), column


@kernel
def follow(follower: Follower) -> bool:
    """Replace the followed organisms that have died, and note them all, unless this step has been.

    Each living organism that is not followed is as likely to be drawn as any other. If there is no
    room for the step's rows, do nothing and return True, which asks for them to be taken away.
    """
    step, population = follower.clock.step, follower.population
    if step == follower.last_step:
        return False
    if follower.n_rows + follower.ids.size > follower.rows.size:
        return True
    _drop_the_dead(follower)
    key = key_at(follower.clock, step, FOLLOWING)
    for n in range(follower.n, min(follower.ids.size, population.n)):
        _follow_another(follower, below(key, n, population.n - n))
    for slot in follower.slots[: follower.n]:
        follower.rows[follower.n_rows].step = step
        _describe(follower.field, population.table[slot], follower.rows[follower.n_rows])
        follower.n_rows += 1
    follower.last_step = step
    return False
