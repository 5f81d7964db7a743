"""Record a running world for the log tables, until their rows are taken away to be stored."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from alife.jit.schedule import Call, Stage, in_parts
from alife.laws.grow import write_board
from alife.logs.borders import Borders, count_crossings
from alife.logs.census import Census, begin_sample, count_organisms, note_if_due
from alife.logs.following import Follower, follow
from alife.logs.samples import Conditions, Samples
from alife.logs.tables import LOG_TABLES
from alife.mechanisms.engine import measures_of
from alife.organisms.species import Variety
from alife.store.archive import by_field, fill
from alife.terms import Array, Arrays
from alife.world.simulation import Simulation, Turnover

ARRAY_BYTES = 128  # what an array takes before it holds anything
# A table that must see every step has a watcher: a struct, and the kernel that fills it.
_WATCHERS: dict[str, tuple[type[Follower | Borders], Callable[..., bool]]] = {
    "tracks": (Follower, follow),
    "crossings": (Borders, count_crossings),
}


class _Notes:
    """Holds the arrays that have been recorded for each log table, and counts their bytes."""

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
    """A recorder watches one world, and gathers the rows of each log table.

    A logged step is counted at the start of the next step, or by `observe` if that comes first.
    """

    def __init__(self, world: Simulation) -> None:
        self._world, self._notes, scenario = world, _Notes(), world.scenario
        wanted = (
            each for each in LOG_TABLES.values() if scenario.organisms or not each.needs_organisms
        )
        self._tables = [each for each in wanted if each.is_kept(scenario)]
        self._census = _census_of(world)
        self._watchers: dict[str, Follower | Borders] = {}  # by table
        self._watching: list[Call] = []
        for name, (kind, watch) in _WATCHERS.items():
            if LOG_TABLES[name] in self._tables:
                watcher = self._watchers[name] = kind(world)
                self._watching += [Call(watch, watcher, make_room=partial(self._empty, name))]
        self._conditions: list[Conditions] = []  # one for each sample
        # The rocks that were last seen, and the habitable cells by row and by patch.
        self._habitable: tuple[Array, Array, Array] | None = None
        # The ledger as it stood at the last regular row. A row's events are the change since.
        self._books = np.zeros_like(world.ledger.books)
        self._rewards = np.zeros_like(world.ledger.by_band)
        world.set_observer(self)
        if any(table.at_deaths for table in self._tables):
            world.listen(self._note_deaths)
        if world.species:
            world.species.listeners.append(self._note_species)

    @property
    def n_bytes(self) -> int:
        """Estimate the bytes of log data that have been recorded and not yet taken to be stored."""
        return self._notes.n_bytes

    def begin(self) -> None:
        """Log a run's first step.

        A run that branches from a stored world also logs the species that it has inherited.
        """
        if self._world.scenario.start.from_:
            self._start_branch_ledger()
        for number, variety in self._world.species.counted() if self._world.species else ():
            self._note_species(number, variety)
        self._take_sample()
        self.observe()

    def observe(self) -> None:
        """Record for a run's log the steps that its world has just taken.

        Call this each time that the world advances.
        """
        for table in self._tables:
            if table.after_steps:
                self._notes.add(table.name, table.after_steps(self._world))
        for call in self._watching:
            call.make()
        if self._world.step % self._census.every == 0 and self._world.step > self._census.last_step:
            self._take_sample()
        self.note_conditions()

    def take_tables(self) -> dict[str, pa.Table]:
        """Hand over the log rows recorded since the last call, as Arrow tables by table name."""
        self._empty_census()
        for name in self._watchers:
            self._empty(name)
        notes, self._notes = self._notes, _Notes()
        return notes.joined(self._world)

    def tail(self) -> dict[str, pa.Table]:
        """Return the log rows that are written only at a run's end, as Arrow tables by name.

        An example is the survivors' rows in the table `lives`. Call `take_tables` first, to take
        the ordinary rows away.
        """
        world, before = self._world, (self._books, self._rewards, self._census.last_step)
        if world.step % self._census.every and world.step != world.scenario.start.step:
            self._take_sample()
        for table in self._tables:
            if table.at_end:
                self._notes.add(table.name, table.at_end(world))
        for name, watcher in self._watchers.items():
            self._notes.add(name, watcher.tail())
        tables = self.take_tables()
        self._books, self._rewards, self._census.last_step = before
        return tables

    def arrays(self) -> Arrays:
        """Return what a checkpoint must hold for a run's log to go on from where it was.

        That is the running totals of births, deaths, energy and rewards at the last logged step,
        the organisms that are followed, and the crossings that are not yet in a row.
        """
        of_watchers = (each.arrays().items() for each in self._watchers.values())
        return self._totals() | {name: array for each in of_watchers for name, array in each}

    def restore(self, arrays: Arrays) -> None:
        """Restore from a checkpoint what a run's log needs to go on from where it was."""
        fill(self._totals(), arrays)
        for watcher in self._watchers.values():
            watcher.restore(arrays)

    def stages(self) -> list[Stage]:
        """Return the stage of a world's compiled loop that records the step before for the log."""
        return [Stage("log", [*self._watching, Call(note_if_due, self._census), *self._counting()])]

    def note_conditions(self) -> None:
        """Record a world's climate and rocks for each step logged since the last call."""
        world, climate = self._world, self._world.climate
        if n_new := self._census.n - len(self._conditions):
            if self._habitable is None or self._habitable[0] is not world.cell_grid.rocks:
                self._habitable = world.cell_grid.rocks, *_count_habitable(world)
            rules = [band.rule for band in world.current.climate]
            of_rows = climate.light.copy(), climate.spores.copy(), climate.climate_of_row
            self._conditions += [Conditions(*of_rows, rules, *self._habitable[1:])] * n_new

    def make_way(self) -> None:
        """Prepare a run's log for a new learner, which changes the shapes of the census's arrays.

        The counts that the census holds become log data, and it allocates new arrays when next
        used.
        """
        self._empty_census()
        self._census.steps = self._census.steps[:0]

    def _counting(self) -> list[Call]:
        """Return the calls with which the compiled loop counts a world at a logged step.

        They run only while `census.is_due` is set.
        """
        world, census, due = self._world, self._census, self._census.view_of("is_due")
        showing = in_parts(write_board, world.state, world.state.n_parts, when=due)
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
        """Turn the counts that the census holds into data for each log table, and clear it."""
        census = self._census
        if census.n:
            self.note_conditions()
            samples = Samples(
                self._world, census, self._conditions, (self._books, self._all_rewards())
            )
            for table in self._tables:
                if table.of_samples:
                    self._notes.add(table.name, table.of_samples(samples))
            self._books = census.books[census.n - 1].copy()
            self._rewards = census.rewards[census.n - 1].copy()
        self._conditions = []
        census.clear()

    def _empty(self, table: str) -> None:
        """Take from a log table's watcher the rows that it holds, which gives it room for more."""
        self._notes.add(table, self._watchers[table].take())

    def _totals(self) -> Arrays:
        """Return the totals of births, deaths, energy and rewards at the last logged step."""
        self._empty_census()
        return by_field("log/books", self._books) | by_field("log/by_band", self._all_rewards())

    def _start_branch_ledger(self) -> None:
        """Start the log's totals afresh for a run that branches from a stored world.

        Its first row then shows no births or deaths, and shows the energy that its organisms
        already hold in the column `in_born`.
        """
        ledger, organisms = self._world.ledger, self._world.population.organisms
        self._books, self._rewards = ledger.books.copy(), ledger.by_band.copy()
        held = np.bincount(organisms["account"], organisms["energy"], len(self._books))
        self._books["born"] -= held

    def _all_rewards(self) -> Array:
        """Return each band's and learner's total reward as of the last logged step.

        Learners that have joined the world since then get zeros.
        """
        if self._rewards.shape != self._world.ledger.by_band.shape:
            earlier, self._rewards = self._rewards, np.zeros_like(self._world.ledger.by_band)
            self._rewards[:, : earlier.shape[1]] = earlier
        return self._rewards

    def _note_step(self) -> None:
        measures = measures_of(self._world, self._world.mechanisms)
        for table in self._tables:
            if table.at_logged_step:
                self._notes.add(table.name, table.at_logged_step(self._world, measures))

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
    census.automaton = world.cell_grid.automaton
    census.field = world.field
    census.population = world.population
    census.ledger, census.meals = world.ledger, world.meals
    census.every, census.last_step = world.scenario.log.every, world.step
    census.n_cell_types = len(world.roles.table.cell_types)
    census.clear()
    return census


def _count_habitable(world: Simulation) -> tuple[Array, Array]:
    """Count the cells that are not rock, by row of the field and by connected piece of a region."""
    is_habitable, by_patch = ~world.cell_grid.rocks, np.zeros(0, np.int64)
    if world.region_grid:
        patches = world.region_grid.patches
        by_patch = np.bincount(patches.of_cell[is_habitable.ravel()], minlength=len(patches.area))
    return np.count_nonzero(is_habitable, axis=1), by_patch
