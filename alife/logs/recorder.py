"""Watching a world and taking each table's notes, until they are taken away as tables."""

import numpy as np
import pyarrow as pa

from alife.files.archive import by_field, fill
from alife.logs.sample import Sample
from alife.logs.tables import LOG_TABLES
from alife.model.simulation import Simulation
from alife.model.turnover import Turnover
from alife.terms import Array, Arrays

ARRAY_BYTES = 128  # what an array takes before it holds anything


class _Notes:
    def __init__(self) -> None:
        self.by_table: dict[str, list[Arrays]] = {}
        self.n_bytes = 0

    def add(self, table: str, note: Arrays | None) -> None:
        if note is not None:
            self.by_table.setdefault(table, []).append(note)
            self.n_bytes += sum([ARRAY_BYTES + array.nbytes for array in note.values()])

    def joined(self, world: Simulation) -> dict[str, pa.Table]:
        return {
            name: LOG_TABLES[name].to_arrow(LOG_TABLES[name].join(notes, world))
            for name, notes in self.by_table.items()
        }


class Recorder:
    def __init__(self, world: Simulation) -> None:
        self._world, self._notes = world, _Notes()
        lives_here = world.scenario.organisms is not None
        wanted = (each for each in LOG_TABLES.values() if lives_here or not each.needs_organisms)
        self._tables = [each for each in wanted if each.name != "lives" or world.scenario.log.lives]
        # The ledger as it stood at the last regular row. A row's events are the change since.
        self._books = np.zeros_like(world.ledger.books)
        self._rewards = np.zeros_like(world.ledger.by_band)
        if any(table.at_deaths for table in self._tables):
            world.listeners.append(self._note_deaths)
        if world.scenario.start.from_:
            self._open_the_books()

    @property
    def n_bytes(self) -> int:
        return self._notes.n_bytes

    def observe(self) -> None:
        """Call this at the first step and after every other."""
        for table in self._tables:
            if table.at_every_step:
                self._notes.add(table.name, table.at_every_step(self._world))
        if self._is_due():
            self._note_step(self._notes)
            ledger = self._world.ledger
            self._books, self._rewards = ledger.books.copy(), ledger.by_band.copy()

    def take_tables(self) -> dict[str, pa.Table]:
        """Everything recorded since the last call."""
        notes, self._notes = self._notes, _Notes()
        return notes.joined(self._world)

    def tail(self) -> dict[str, pa.Table]:
        """The rows that only hold if the run ends here. Making them changes nothing."""
        notes = _Notes()
        if not self._is_due():
            self._note_step(notes)
        for table in self._tables:
            if table.at_end:
                notes.add(table.name, table.at_end(self._world))
        return notes.joined(self._world)

    def arrays(self) -> Arrays:
        return by_field("log/books", self._books) | by_field("log/by_band", self._all_rewards())

    def restore(self, arrays: Arrays) -> None:
        fill(self.arrays(), arrays)

    def _open_the_books(self) -> None:
        """A branch's first row counts no events, and has the energy that it starts with as born."""
        ledger, organisms = self._world.ledger, self._world.population.organisms
        self._books, self._rewards = ledger.books.copy(), ledger.by_band.copy()
        held = np.bincount(organisms["account"], organisms["energy"], len(self._books))
        self._books["born"] -= held

    def _all_rewards(self) -> Array:
        """With zeros for any learner that has come since the last row."""
        if self._rewards.shape != self._world.ledger.by_band.shape:
            earlier, self._rewards = self._rewards, np.zeros_like(self._world.ledger.by_band)
            self._rewards[:, : earlier.shape[1]] = earlier
        return self._rewards

    def _is_due(self) -> bool:
        step, scenario = self._world.step, self._world.scenario
        return step % scenario.log.every == 0 or step == scenario.start.step

    def _note_step(self, notes: _Notes) -> None:
        sample = Sample(self._world, self._books, self._all_rewards())
        for table in self._tables:
            if table.at_logged_step:
                notes.add(table.name, table.at_logged_step(sample))

    def _note_deaths(self, turnover: Turnover) -> None:
        for table in self._tables:
            if table.at_deaths and len(turnover.dead):
                self._notes.add(table.name, table.at_deaths(turnover, self._world))
