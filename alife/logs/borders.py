"""Count the organisms that change band, from within a world's compiled loop, for `crossings`."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit.compiled import inlined, kernel, u32, u64
from alife.jit.draws import Clock
from alife.jit.structs import Struct, array, constant, counter, enlarged, link, record_type
from alife.organisms.population import Population
from alife.store.archive import fill
from alife.terms import Array, Arrays

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

ROWS_AT_ONCE = 16_000
_COLUMNS = ("step", "from_band", "to_band", "organisms")
CROSSINGS = record_type(*((name, "i8") for name in _COLUMNS))


class Borders(Struct):
    """Borders count the organisms that end a step in another band than they ended the last in."""

    clock: Clock = link()
    population: Population = link()
    every: int = constant(int)
    last_step: int = counter()  # the last step that has been counted
    first_unseen: int = counter()  # the lowest id that had not been given out by then
    band: Array = array(np.int32)  # [slot]: where its organism was then
    counts: Array = array(np.int64, 2)  # [from band, to band], since the last logged step
    n_rows: int = counter()
    rows: Array = array(CROSSINGS)

    def __init__(self, world: "Simulation") -> None:
        population, n_bands = world.population, len(world.climate.names)
        self.clock, self.population, self.every = world.clock, population, world.scenario.log.every
        self.last_step, self.first_unseen = world.step, population.next_id
        self.band = population.table["band"].copy()
        self.counts = np.zeros((n_bands, n_bands), np.int64)
        self.rows = np.empty(ROWS_AT_ONCE + self.counts.size, CROSSINGS)

    def take(self) -> Arrays | None:
        """Return the rows of `crossings` noted since the last call, and make room for more."""
        if len(self.band) < len(self.population.table):
            self.band = enlarged(self.band, len(self.population.table))
        rows, self.n_rows = self.rows[: self.n_rows], 0
        return {name: rows[name].copy() for name in _COLUMNS} if len(rows) else None

    def tail(self) -> Arrays | None:
        """Return the rows of `crossings` for the steps between the last logged one and now."""
        pairs = np.nonzero(self.counts)
        columns = np.full(len(pairs[0]), self.clock.step), *pairs, self.counts[pairs]
        return dict(zip(_COLUMNS, columns, strict=True)) if self.counts.any() else None

    def arrays(self) -> Arrays:
        """Return the crossings since the last logged step, for a checkpoint."""
        return {"log/crossings": self.counts}

    def restore(self, arrays: Arrays) -> None:
        """Go on counting from the crossings that a checkpoint holds."""
        fill(self.arrays(), arrays)


@inlined
def _write_rows(borders: Borders) -> None:
    """Write a row for each pair of bands with any crossings, and start the counts again from 0."""
    for source in range(len(borders.counts)):
        for target in range(len(borders.counts)):
            if borders.counts[source, target]:
                row = borders.rows[borders.n_rows]
                row.step, row.from_band, row.to_band = borders.clock.step, source, target
                row.organisms, borders.counts[source, target] = borders.counts[source, target], 0
                borders.n_rows += 1


@kernel
def count_crossings(borders: Borders) -> bool:
    """Count the organisms that have changed band in the world's last step, unless that is done.

    At a logged step the counts become rows. If there is no room for those, or for every organism's
    band, do nothing and return True, which asks for room.
    """
    step, table, order = borders.clock.step, borders.population.table, borders.population.order
    if step == borders.last_step:
        return False
    if borders.band.size < table.size or borders.n_rows + borders.counts.size > borders.rows.size:
        return True
    n_seen = borders.population.n
    # The newborn come last, and what their slots remember is of the dead.
    while n_seen and table[order[n_seen - 1]].id >= borders.first_unseen:
        n_seen -= 1
        borders.band[order[n_seen]] = table[order[n_seen]].band
    for index in range(n_seen):
        slot = u32(order[u64(index)])
        if table[slot].band != borders.band[slot]:
            borders.counts[borders.band[slot], table[slot].band] += 1
            borders.band[slot] = table[slot].band
    if step % borders.every == 0:
        _write_rows(borders)
    borders.last_step, borders.first_unseen = step, borders.population.next_id
    return False
