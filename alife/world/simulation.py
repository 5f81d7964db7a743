"""Define the Simulation, which holds the parts of a running world and steps them, without Mesa.

`kernel_state` builds what the kernels take, and `scheduling` lists the calls of a step.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from alife.automaton.engine import Automaton
from alife.automaton.geometry import make_grid
from alife.errors import AlifeError, LearnerError, MechanismError
from alife.extensions.additions import Additions
from alife.extensions.calling import add_step_to_message
from alife.jit.draws import Clock
from alife.jit.schedule import Schedule, Stage
from alife.laws.constants import LIFELESS, PLAIN_TISSUES, Laws
from alife.laws.develop import reassess
from alife.laws.meals import Meals
from alife.laws.opening import set_food_values
from alife.laws.state import WorldState
from alife.laws.substances import Substances
from alife.learners.engine.learners import Learners
from alife.mechanisms.bite_log import BiteLog
from alife.mechanisms.engine import RunningMechanism, measures_of
from alife.mechanisms.finding import additions_of
from alife.organisms import birth_and_death
from alife.organisms.birth_and_death import add_bodies
from alife.organisms.body.cells import keep_largest_piece
from alife.organisms.body.roles import Roles
from alife.organisms.field import EMPTY, CellField
from alife.organisms.heredity import Heredity
from alife.organisms.ledger import Ledger
from alife.organisms.population import Population
from alife.organisms.species import Species
from alife.organisms.traits.genes import MARKER, body_genes
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.invaders import invaders_of
from alife.scenario.keys.organisms import Organisms, Rival, completed_rival
from alife.scenario.keys.scenario import Scenario
from alife.scenario.maps.atlas import Atlas
from alife.scenario.timeline.timeline import Timeline
from alife.terms import MIN_BODY, NOBODY, REMOVED, Array, Arrays
from alife.world import events, kernel_state, scheduling
from alife.world.geography.cell_grid import CellGrid, HabitableCellGrid
from alife.world.geography.climate import Climate
from alife.world.geography.food import FoodKinds, FoodValues
from alife.world.geography.region_grid import RegionGrid
from alife.world.pictures.scene import Scene, grid_and_regions

# Keys of `organisms`: those that the learners follow, and those that each organism's row holds.
_KEYS_OF_LEARNERS = ("learning", "inherit", "learners")
_KEYS_IN_THE_TABLE = ("speed", "vision", "full_size", *(trait.key for trait in TRAITS))


class Stateful(Protocol):
    """This is any part of a world that a checkpoint saves and restores, as named arrays."""

    def arrays(self) -> Arrays: ...
    def restore(self, arrays: Arrays) -> None: ...


class Observer(Protocol):
    """An observer looks at a world from within its compiled loop, as a log does."""

    def stages(self) -> list[Stage]:
        """Return the calls with which this observer records each step, before the next begins."""

    def note_conditions(self) -> None:
        """Record the climate and the rocks of a world's latest steps, before they can change."""

    def make_way(self) -> None:
        """Prepare this observer's records for a learner that is about to be added to the world."""


class Turnover(NamedTuple):
    """A turnover lists the organisms that were born and that died in one or more steps."""

    born: range  # ids, of which some may be among the dead
    dead: Array  # DEATH rows
    dead_genes: Array


class Simulation:
    """A simulation holds a running world's cells, organisms, learners, mechanisms and clock.

    A new one has no organisms. `start.begin` and `checkpoint.restore` make one and fill it.
    """

    def __init__(
        self, timeline: Timeline, seed: int, cells: Array, rocks: Array, atlas: Atlas | None = None
    ) -> None:
        """Build the parts of a world that has these live cells and rocks, and no organisms yet.

        `cells` and `rocks` are bool[row, column], and `rocks` leaves out regions that are all rock.
        A scenario with a geography needs `atlas`, the map of its regions.
        """
        scenario = timeline.begun
        self.timeline = timeline._replace(current=scenario)  # as it began, until it is followed
        self.clock, self.biology = Clock(), scenario.organisms or LIFELESS
        self.seed: int = seed
        self.clock.seed, self._n_levels = seed, self.biology.max_level
        self.event_records: list[events.EventRecord] = []  # in the steps that were last taken
        self.is_broken = self.is_paused = False
        self._observer: Observer | None = None
        self._listeners: tuple[Callable[[Turnover], None], ...] = ()
        self._first_untold = 0  # the id of the first organism that listeners have not heard of
        self._has_dead = False  # whether any organism has been killed and not yet buried

        self._make_geography(cells, rocks, atlas)
        self._make_life()
        self.laws: Laws = Laws()
        self.laws.follow(self.biology)
        self.state: WorldState = kernel_state.make_state(self)
        self.substances: Substances | None = None  # until `follow`, which reads it, has laid rocks
        self._fit_to_learners()
        for invader in invaders_of(scenario):
            self.learners.expect(completed_rival(self.biology, invader))
        for invader in scenario.start.learners if scenario.organisms else ():
            self.admit(invader)
        self.follow(timeline)
        self.substances = kernel_state.make_substances(self)

    def _make_geography(self, cells: Array, rocks: Array, atlas: Atlas | None) -> None:
        scenario, shape = self.scenario, self.scenario.world
        grid = make_grid(shape.height, shape.width, shape.topology)
        self.climate: Climate = Climate(self.timeline)
        automaton = Automaton(
            grid, shape.neighbourhood, self.climate.zones, shape.noise, self.clock
        )
        self.cell_grid: CellGrid = (HabitableCellGrid if scenario.organisms else CellGrid)(
            automaton, cells, rocks
        )
        self.food_kinds: FoodKinds = FoodKinds(grid, self.biology.food, self.seed)
        self.region_grid: RegionGrid | None = (
            RegionGrid(scenario, atlas, rocks, automaton) if atlas else None
        )
        self.field: CellField = kernel_state.make_field(self)
        self.roles: Roles = Roles(self.field, (self.biology.tissues or PLAIN_TISSUES).role_table)

    def _make_life(self) -> None:
        scenario, population = self.scenario, Population()
        self.population: Population = population
        self.additions: Additions = additions_of(scenario.mechanisms)
        population.add_genes(body_genes(self.biology.genes))
        self.learners: Learners = Learners(
            self.biology, population, self.clock, self.additions, scenario.files
        )
        population.add_genes([MARKER])
        self.bites: BiteLog = BiteLog(is_kept=bool(scenario.mechanisms))
        self.mechanisms = [RunningMechanism(entry, self) for entry in scenario.mechanisms]
        self.heredity: Heredity = Heredity(population, self.clock)
        self.heredity.follow(self.biology, self._n_levels)
        keys = scenario.species
        self.species = Species(keys, population, self.heredity, self.seed) if keys else None
        self.meals: Meals = Meals(population, bool(self.biology.tissues), scenario.log.every)
        n_patches = len(self.region_grid.patches.area) if self.region_grid else 1
        self.ledger: Ledger = Ledger(
            len(self.climate.names), len(self.learners.groups), n_patches, 1
        )

    # Reading the world.

    @property
    def step(self) -> int:
        """Return the number of the last step that is complete."""
        return self.clock.step

    @property
    def atlas(self) -> Atlas | None:
        """Return the map of the world's regions, or None without a geography."""
        return self.region_grid.atlas if self.region_grid else None

    @property
    def scenario(self) -> Scenario:
        """Return the scenario as it was when the world began."""
        return self.timeline.begun

    @property
    def current(self) -> Scenario:
        """Return the world's scenario, with every change that events and users have made so far."""
        return self.timeline.current

    @property
    def parts(self) -> tuple[Stateful, ...]:
        """Return the world's parts that a checkpoint saves, in the order of restoring them."""
        living: list[Stateful] = [self.population, self.heredity, self.learners, self.ledger]
        living += [self.roles, self.meals] if self.biology.tissues else []
        living += [self.substances] if self.substances else []
        living += [self.species] if self.species else []
        lifeless: list[Stateful] = [self.cell_grid, self.food_kinds]
        lifeless += [self.region_grid] if self.region_grid else []
        return (*lifeless, *(living if self.scenario.organisms else ()), *self.mechanisms)

    def food_values(self) -> FoodValues:
        """Return the energy in red and in blue food, and the cue that says if the two are swapped.

        The values are those of the step that is under way or, between steps, of the next one.
        """
        set_food_values(self.state)
        return FoodValues(*self.state.food_values.tolist())

    def per_cell(self, column: str, elsewhere: int) -> Array:
        """Return a grid in which each body cell has one value from its organism's row.

        `column` names the value. The grid is two-dimensional, and has `elsewhere` outside bodies.
        """
        return self.cell_grid.of_owners(self.population.table[column], elsewhere)

    def painted(self, values: Array, elsewhere: int) -> Array:
        """Return a grid in which each body cell has its organism's entry in `values`.

        The grid is [row, column], and has `elsewhere` outside bodies. `values` has one entry for
        each organism, in order of id.
        """
        return self.cell_grid.of_owners(self.population.by_slot(values), elsewhere)

    def scene(self) -> Scene:
        """Return a snapshot of all that is needed to draw the world."""
        species = names = None
        if self.species:
            alive, indices = np.unique(self.population.column("species"), return_inverse=True)
            species = self.painted(indices.astype(np.int32), -1)
            names = self.species.names(alive).astype(str)
        return Scene(
            cells=self.cell_grid.cells,
            rocks=self.cell_grid.rocks,
            owners=self.per_cell("id", NOBODY),
            levels=self.per_cell("level", 0).astype(np.int8),
            band_of_row=self.climate.band_of_row,
            climate_of_row=self.climate.climate_of_row,
            roles=self.roles.by_cell() if self.biology.tissues else None,
            species=species,
            species_names=names,
            **grid_and_regions(self.timeline, self.atlas),
        )

    def measures(self) -> Arrays:
        """Return the present value of each quantity that the world's mechanisms measure, by name.

        Each value is one number, or an array with a number for each organism.
        """
        self.check_between_steps()
        self.bury_dead()
        return measures_of(self, self.mechanisms)

    # Stepping.

    def advance(self, pause_after: str | None = None) -> None:
        """Advance the world by one step, or finish a step that was paused.

        If `pause_after` names a phase of the step, pause when that phase is done.
        """
        self._take_steps(1, pause_after)

    def advance_some(self, n_most: int) -> None:
        """Advance the world by up to `n_most` steps, in one call of the compiled loop.

        It always takes at least one step.
        """
        self._take_steps(min(n_most, scheduling.count_steps_at_once(self)), None)

    def advance_to(self, step: int) -> None:
        """Take steps until the world has completed step number `step`."""
        while self.step < step:
            self.advance_some(step - self.step)

    def _take_steps(self, n: int, pause_after: str | None) -> None:
        self.check_whole()
        self.is_broken = True  # until shown otherwise: an interruption can come at any line
        try:
            if not self.is_paused:
                self.bury_dead()
                self.event_records = []
                if self.species:
                    self.species.opened_step = self.step + 1
                n = events.open_steps(self, n)
            self.heredity.genomes.take_pool()
            if self.substances or self.laws.is_shady:
                self.state.tiles.follow(self.cell_grid.rocks)
            end = self.schedule.end_of(pause_after) if pause_after else 0
            self.schedule.run(n, scheduling.count_threads(self), end)
        except (LearnerError, MechanismError) as error:
            add_step_to_message(error, self.step + 1)
            raise
        self.is_paused = bool(pause_after)
        if not self.is_paused:
            self._has_dead = False
            self._tell_listeners()
            self.close_step()
        self.is_broken = False

    def close_step(self) -> None:
        """Apply the events that are due at the end of the step just taken, before it is logged."""
        if self.scenario.events:
            if self._observer:
                self._observer.note_conditions()
            events.close_step(self)

    def check_whole(self) -> None:
        """Raise an AlifeError if a step was interrupted, which leaves the state unsound."""
        if self.is_broken:
            raise AlifeError(
                "this world was interrupted in the middle of a step, so its state cannot be "
                "trusted. Make a new one, or load a checkpoint."
            )

    def check_between_steps(self) -> None:
        """Raise an AlifeError if the world is in the middle of a step, paused or interrupted."""
        self.check_whole()
        if self.is_paused:
            raise AlifeError("this world is paused in the middle of a step. Finish the step first.")

    def set_observer(self, observer: Observer) -> None:
        """Attach an observer, such as a run's log, whose calls then run before each step."""
        self._observer = observer
        self._forget_schedules()

    @cached_property
    def schedule(self) -> Schedule:
        """Return the calls that make up one step of this world, in order."""
        return scheduling.step_schedule(self, self._observer.stages() if self._observer else [])

    @cached_property
    def _turnover(self) -> Schedule:
        return Schedule(scheduling.turnover_stages(self))

    def _forget_schedules(self) -> None:
        """Discard the cached lists of a step's kernel calls, so that they are built again.

        They hold the addresses of arrays, so they go stale when an array is replaced.
        """
        for name in ("schedule", "_turnover"):
            vars(self).pop(name, None)

    # Following changes to the scenario.

    def follow(self, timeline: Timeline) -> None:
        """Give the world a new timeline, and apply its present settings to every part of the world.

        To save time, the settings of organisms and of mechanisms are skipped if they are the same
        objects as before.
        """
        before, current, self.timeline = self.current, timeline.current, timeline
        self.turn_seasons(self.step)
        self.cell_grid.automaton.noise = current.world.noise
        self.cell_grid.automaton.regrowth = current.world.regrowth
        if current.mechanisms is not before.mechanisms:
            for mechanism, entry in zip(self.mechanisms, current.mechanisms, strict=True):
                mechanism.follow(entry)
        if current.organisms and current.organisms is not before.organisms:
            self._follow_biology(current.organisms)
        if self.region_grid and self.region_grid.rocks is not self.cell_grid.rocks:
            self.cut(np.flatnonzero(self.region_grid.rocks))
            self.cell_grid.lay_rocks(self.region_grid.rocks)

    def _follow_biology(self, biology: Organisms) -> None:
        before, self.biology = self.biology, biology
        changed = {key for key, value in vars(biology).items() if value is not vars(before)[key]}
        was_shady = self.laws.is_shady
        self.laws.follow(biology)
        self.heredity.follow(biology, self._n_levels)
        if self.substances and biology.tissues and "tissues" in changed:
            self.substances.follow(biology.tissues)
        if self.laws.is_shady != was_shady:
            self._forget_schedules()
        has_new_strips = kernel_state.strips_needed(self) != self.state.n_strips
        if has_new_strips or changed.intersection(_KEYS_OF_LEARNERS):
            self.learners.follow(biology.model_copy(update={"max_level": self._n_levels}))
            self._fit_to_learners()
        for mechanism in self.mechanisms:
            mechanism.set_inheritance(float(biology.inherit))
        has_new_light = biology.energy.light_falloff != before.energy.light_falloff
        if has_new_light or changed.intersection(_KEYS_IN_THE_TABLE):
            self.reassess()

    def reassess(self) -> None:
        """Recompute what each organism's level and body decide, such as its vision and speed."""
        if self.population.n:  # or merely making a world would compile
            reassess(self.state)

    def turn_seasons(self, step: int) -> None:
        """Update the climate of each row, and the conditions in each region, for this step."""
        if self.climate.follow(self.timeline, step):
            self.cell_grid.automaton.set_zones(self.climate.zones)
        if self.region_grid and self.current.geography:
            self.region_grid.follow(self.current.geography, self.climate)

    def admit(self, invader: Rival) -> None:
        """Add a learner that the world did not begin with, and resize the kernels' arrays."""
        self.bury_dead()
        if self._observer:
            self._observer.make_way()
        self.learners.admit(invader, self.biology)
        self._fit_to_learners()

    def _fit_to_learners(self) -> None:
        kernel_state.fit_to_learners(self)
        self._forget_schedules()

    # Births and deaths from outside a step.

    def add_bodies(self, bodies: Array, energy: float, origin: int) -> Array:
        """Add an organism for each row of `bodies`, which lists its cells, and return their slots.

        The caller must give each a level and a learner, and then call `turn_over`, which gives them
        their traits and memory.
        """
        population, books = self.population, self.ledger.books
        population.make_room(len(bodies))
        add_bodies(
            self.field, population, self.step, bodies.astype(np.int32), float(energy), origin, books
        )
        return population.order[population.n - len(bodies) : population.n].copy()

    def kill(self, slots: Array, cause: int) -> None:
        """End the lives of the organisms in these slots.

        Their rows are cleared from the table later, so that killing many one by one costs no more
        than all at once.
        """
        if len(slots):
            birth_and_death.kill(
                self.field, self.population.table, slots.astype(np.int64), cause, self.ledger.books
            )
            self._has_dead = True

    def cut(self, cells: Array) -> None:
        """Take these cells from the bodies that have them.

        A cut body keeps its largest piece and its energy, and the other pieces go wild. If the
        largest is too small to live, the organism is removed, and the ledger counts its energy
        under `died`.
        """
        self.bury_dead()
        owners = self.per_cell("slot", NOBODY).take(cells)
        if owners.max(initial=NOBODY) == NOBODY:
            return
        self.field.occupant[cells[owners != NOBODY]] = EMPTY
        for slot in self.population.slots[np.isin(self.population.slots, owners)].tolist():
            organism = self.population.table[slot]
            keep_largest_piece(self.field, organism)
            if organism["n_cells"] < MIN_BODY:
                self.kill(np.array([slot]), REMOVED)
        self.turn_over()

    def bury_dead(self) -> None:
        """Remove the rows of any killed organisms that are still in the organisms' table."""
        if self._has_dead:
            self.turn_over()

    def turn_over(self, give_roles: Callable[[], None] | None = None) -> None:
        """Give new organisms their traits and memory, and remove the dead, as a step would.

        `give_roles`, if given, is called to set the roles of the new bodies' cells, before a new
        species records its first member's body as its typical one.
        """
        self.heredity.genomes.take_pool()
        self._turnover.run()
        if give_roles:
            give_roles()
        if self.species and self.species.has_new_root:
            self.species.draw_roots(self.roles)
        self._has_dead = False
        self._tell_listeners()

    def listen(self, listener: Callable[[Turnover], None]) -> None:
        """Call `listener` between steps with every birth and death from now on."""
        self.bury_dead()
        self._listeners += (listener,)
        self.population.keeps_dead, self._first_untold = True, self.population.next_id

    def _tell_listeners(self) -> None:
        population = self.population
        if self._listeners and (population.n_dead or population.next_id > self._first_untold):
            turnover = Turnover(
                range(self._first_untold, population.next_id), *population.take_dead()
            )
            self._first_untold = population.next_id
            for listener in self._listeners:
                listener(turnover)
