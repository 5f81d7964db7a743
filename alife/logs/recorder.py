"""Watching a world and taking each table's notes, until they are taken away as tables."""

import numpy as np
import pyarrow as pa

from alife.files.archive import by_field, fill
from alife.jit.schedule import Call, Stage, in_parts
from alife.laws.grow import show_automaton
from alife.logs.census import Census, begin_sample, count_organisms, note_if_due
from alife.logs.samples import Samples, Setting
from alife.logs.tables import LOG_TABLES
from alife.organisms.species import Variety
from alife.terms import Array, Arrays
from alife.world.simulation import Simulation
from alife.world.turnover import Turnover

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
    """A logged step is counted as the next one opens, or by `observe` if that comes first."""

    def __init__(self, world: Simulation) -> None:
        self._world, self._notes, scenario = world, _Notes(), world.scenario
        wanted = (
            each for each in LOG_TABLES.values() if scenario.organisms or not each.needs_organisms
        )
        self._tables = [each for each in wanted if each.is_kept(scenario)]
        self._census = _census_of(world)
        self._settings: list[Setting] = []  # one for each sample
        self._habitable: tuple[Array, Array, Array] | None = None  # the rocks, and what they leave
        # The ledger as it stood at the last regular row. A row's events are the change since.
        self._books = np.zeros_like(world.ledger.books)
        self._rewards = np.zeros_like(world.ledger.by_band)
        world.be_observed(self)
        if any(table.at_deaths for table in self._tables):
            world.listen(self._note_deaths)
        if world.species:
            world.species.listeners.append(self._note_species)

    @property
    def n_bytes(self) -> int:
        return self._notes.n_bytes

    def begin(self) -> None:
        """Log a run's first step. A branch opens with the species that it has from its trunk."""
        if self._world.scenario.start.from_:
            self._open_the_books()
        for number, variety in self._world.species.counted() if self._world.species else ():
            self._note_species(number, variety)
        self._take_sample()
        self.observe()

    def observe(self) -> None:
        """Call this each time that the world has taken some steps."""
        for table in self._tables:
            if table.after_steps:
                self._notes.add(table.name, table.after_steps(self._world))
        if self._world.step % self._census.every == 0 and self._world.step > self._census.last_step:
            self._take_sample()
        self.note_setting()

    def take_tables(self) -> dict[str, pa.Table]:
        """Return everything recorded since the last call."""
        self._empty_census()
        notes, self._notes = self._notes, _Notes()
        return notes.joined(self._world)

    def tail(self) -> dict[str, pa.Table]:
        """Return the rows that only hold if the run ends here. Call `take_tables` first."""
        world, before = self._world, (self._books, self._rewards, self._census.last_step)
        if world.step % self._census.every and world.step != world.scenario.start.step:
            self._take_sample()
        for table in self._tables:
            if table.at_end:
                self._notes.add(table.name, table.at_end(world))
        tables = self.take_tables()
        self._books, self._rewards, self._census.last_step = before
        return tables

    def arrays(self) -> Arrays:
        """Return its part of a checkpoint."""
        self._empty_census()
        return by_field("log/books", self._books) | by_field("log/by_band", self._all_rewards())

    def restore(self, arrays: Arrays) -> None:
        fill(self.arrays(), arrays)

    def stages(self) -> list[Stage]:
        return [Stage("log", [Call(note_if_due, self._census), *self._counting()])]

    def note_setting(self) -> None:
        """Note the climate and the rocks for the samples that have come since the last call."""
        world, climate = self._world, self._world.climate
        if n_new := self._census.n - len(self._settings):
            if self._habitable is None or self._habitable[0] is not world.ground.rocks:
                self._habitable = world.ground.rocks, *_count_habitable(world)
            rules = [band.rule for band in world.current.climate]
            of_rows = climate.light.copy(), climate.spores.copy(), climate.climate_of_row
            self._settings += [Setting(*of_rows, rules, *self._habitable[1:])] * n_new

    def make_way(self) -> None:
        """Empty the census and leave it no room, so that it takes new arrays when next used."""
        self._empty_census()
        self._census.steps = self._census.steps[:0]

    def _counting(self) -> list[Call]:
        world, census, due = self._world, self._census, self._census.view_of("is_due")
        showing = in_parts(show_automaton, world.state, world.state.n_parts, when=due)
        has_life = bool(world.scenario.organisms)
        in_python = any(t.at_logged_step for t in self._tables)
        return [
            *showing * has_life,
            Call(begin_sample, census, when=due, make_room=self._empty_census),
            *[Call(count_organisms, census, when=due)] * has_life,
            *[Call(self._note_step, when=due)] * in_python,
        ]

    def _take_sample(self) -> None:
        self._census.is_due = True
        for call in self._counting():
            call.make()

    def _empty_census(self) -> None:
        census = self._census
        if census.n:
            self.note_setting()
            samples = Samples(
                self._world, census, self._settings, (self._books, self._all_rewards())
            )
            for table in self._tables:
                if table.of_samples:
                    self._notes.add(table.name, table.of_samples(samples))
            self._books = census.books[census.n - 1].copy()
            self._rewards = census.rewards[census.n - 1].copy()
        self._settings = []
        census.clear()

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

    def _note_step(self) -> None:
        for table in self._tables:
            if table.at_logged_step:
                self._notes.add(table.name, table.at_logged_step(self._world))

    def _note_species(self, number: int, variety: Variety) -> None:
        for table in self._tables:
            if table.at_speciation:
                self._notes.add(table.name, table.at_speciation(number, variety, self._world))

    def _note_deaths(self, turnover: Turnover) -> None:
        for table in self._tables:
            if table.at_deaths and len(turnover.dead):
                self._notes.add(table.name, table.at_deaths(turnover, self._world))


def _census_of(world: Simulation) -> Census:
    census = Census()
    census.automaton = world.ground.automaton
    census.field = world.field
    census.population = world.population
    census.ledger, census.meals = world.ledger, world.meals
    census.every, census.last_step = world.scenario.log.every, world.step
    census.clear()
    return census


def _count_habitable(world: Simulation) -> tuple[Array, Array]:
    """Return the cells that are not rock in each row, and in each patch."""
    is_habitable, by_patch = ~world.ground.rocks, np.zeros(0, np.int64)
    if world.land:
        patches = world.land.patches
        by_patch = np.bincount(patches.of_cell[is_habitable.ravel()], minlength=len(patches.area))
    return np.count_nonzero(is_habitable, axis=1), by_patch
