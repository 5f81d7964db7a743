"""A world's parts, built from its scenario and kept in line with its timeline."""

from typing import NamedTuple, Protocol

import numpy as np

from alife.automaton.engine import Automaton
from alife.automaton.geometry import make_grid
from alife.extensions.additions import Additions
from alife.jit.draws import Clock
from alife.laws.constants import LIFELESS, Laws
from alife.laws.develop import reassess
from alife.laws.meals import Meals
from alife.laws.opening import set_menu
from alife.laws.scenery import Scenery
from alife.laws.state import WorldState
from alife.laws.strips import count_strips
from alife.learners.engine.learners import Learners
from alife.maps.atlas import Atlas
from alife.maps.scenery import scenery_of
from alife.mechanisms.engine import RunningMechanism
from alife.mechanisms.finding import additions_of
from alife.organisms.genes import MARKER, body_genes
from alife.organisms.heredity import Heredity
from alife.organisms.ledger import Ledger
from alife.organisms.population import Population
from alife.organisms.roles import Roles
from alife.organisms.species import Species
from alife.organisms.state import N_RECENT, TERRAIN, Field
from alife.render.scene import Scene
from alife.scenario.schema.invaders import invaders_of
from alife.scenario.schema.organisms import Organisms, Rival, completed
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.timeline import Timeline
from alife.terms import NOBODY, SENSES, Array, Arrays
from alife.traits.listed import TRAITS
from alife.world.geography.climate import Climate
from alife.world.geography.ground import Ground, HabitableGround
from alife.world.geography.land import Land
from alife.world.geography.soil import Soil

CELLS_IN_A_PART, MAX_PARTS = 60_000, 32
_OF_LEARNERS = ("learning", "inherit", "learners")  # the keys that they follow
_EXPRESSED = ("speed", "vision", "full_size", *(trait.key for trait in TRAITS))  # in the table


class Part(Protocol):
    """One that has state. It names its own arrays in a checkpoint."""

    def arrays(self) -> Arrays: ...
    def restore(self, arrays: Arrays) -> None: ...


class Menu(NamedTuple):
    """What a wild cell of each kind is worth, and whether the cue is on."""

    red: float
    blue: float
    cue: float


class Parts:
    def __init__(
        self, timeline: Timeline, seed: int, cells: Array, rocks: Array, atlas: Atlas | None = None
    ) -> None:
        """`rocks` are those that are no region's. A scenario with a geography needs its `atlas`."""
        scenario = timeline.begun
        self.timeline = timeline._replace(current=scenario)  # as it began, until it is followed
        self.clock, self.biology = Clock(), scenario.organisms or LIFELESS
        self.seed: int = seed
        self.clock.seed, self._n_levels = seed, self.biology.max_level
        self._make_ground(cells, rocks, atlas)
        self._make_life()
        self._make_state()
        for invader in invaders_of(scenario):
            self.learners.expect(completed(self.biology, invader))
        for invader in scenario.start.learners if scenario.organisms else ():
            self.admit(invader)

    def _make_ground(self, cells: Array, rocks: Array, atlas: Atlas | None) -> None:
        scenario, shape = self.scenario, self.scenario.world
        grid = make_grid(shape.height, shape.width, shape.topology)
        self.climate: Climate = Climate(self.timeline)
        automaton = Automaton(
            grid, shape.neighbourhood, self.climate.zones, shape.noise, self.clock
        )
        self.ground: Ground = (HabitableGround if scenario.organisms else Ground)(
            automaton, cells, rocks
        )
        self.soil: Soil = Soil(grid, self.biology.food, self.seed)
        self.land: Land | None = Land(scenario, atlas, rocks, automaton) if atlas else None
        self.field: Field = Field()
        field, climate = self.field, self.climate
        field.grid, field.occupant, field.blue = grid, self.ground.occupant, self.soil.blue
        field.band = climate.band_of_row.astype(np.int32)
        field.light = climate.light
        field.spores = climate.spores
        field.terrain = self.land.terrain if self.land else np.zeros(0, TERRAIN)
        field.roles = np.zeros(field.occupant.size, np.uint8)
        self.roles: Roles = Roles(field)

    def _make_life(self) -> None:
        scenario, population = self.scenario, Population()
        self.population: Population = population
        self.additions: Additions = additions_of(scenario.mechanisms)
        population.add_genes(body_genes(self.biology.genes))
        self.learners: Learners = Learners(
            self.biology, population, self.clock, self.additions, scenario.files
        )
        population.add_genes([MARKER])
        self.mechanisms = [RunningMechanism(entry, self) for entry in scenario.mechanisms]
        self.heredity: Heredity = Heredity(population, self.clock)
        self.heredity.follow(self.biology, self._n_levels)
        keys = scenario.species
        self.species = Species(keys, population, self.heredity, self.seed) if keys else None
        self.meals: Meals = Meals(population, bool(self.biology.tissues), scenario.log.every)
        n_patches = len(self.land.patches.area) if self.land else 1
        self.ledger: Ledger = Ledger(
            len(self.climate.names), len(self.learners.groups), n_patches, 1
        )

    def _make_state(self) -> None:
        self.state: WorldState = WorldState()
        self.laws: Laws = Laws()
        state = self.state
        for name in ("clock", "laws", "field", "population", "heredity", "ledger", "meals"):
            setattr(state, name, getattr(self, name))
        state.automaton = self.ground.automaton
        state.scenery = Scenery(self.field)
        state.menu = np.zeros(3)
        state.n_parts = min(max(self.field.occupant.size // CELLS_IN_A_PART, 1), MAX_PARTS)
        self.laws.follow(self.biology)
        self._seat_learners()

    def _seat_learners(self) -> None:
        """Lay out all that has a place for each learner or each strip."""
        state, learners, groups = self.state, self.learners, self.learners.groups
        learners.seat(state.n_parts)
        state.turns, state.lessons, features = learners.turns, learners.lessons, learners.features
        state.senses = np.array([features.index(n) if n in features else NOBODY for n in SENSES])
        state.least_speed = np.array([group.needs_speed for group in groups], np.int64)
        state.lay_out_strips(self._count_strips())
        state.make_room()
        self.ledger.resize(len(groups), state.n_strips)
        self.meals.lay_out_strips(state.n_strips, self.field.occupant.size)
        spares_kin, mode = [group.learner.spares_kin for group in groups], self.biology.learners
        self.heredity.follow_learners(
            mode, spares_kin, learners.first_of_label, learners.n_residents
        )
        primed = [round(g.inherit * N_RECENT) * (g.learning and g.can_be_primed) for g in groups]
        can_swap = np.bincount(self.heredity.mates)[self.heredity.mates] > 1
        state.n_primed = np.array(primed, np.int64) * can_swap
        state.can_prime = bool(state.n_primed.any())
        self._forget_schedules()

    def _count_strips(self) -> int:
        return (
            count_strips(self.field.grid.height, max(self.biology.speed))
            if self.scenario.organisms
            else 1
        )

    def _forget_schedules(self) -> None:
        """Drop any list of calls, which holds the addresses of arrays that have been replaced."""

    @property
    def step(self) -> int:
        """The last that is complete."""
        return self.clock.step

    @property
    def atlas(self) -> Atlas | None:
        return self.land.atlas if self.land else None

    @property
    def scenario(self) -> Scenario:
        """The scenario as it was when the world began."""
        return self.timeline.begun

    @property
    def current(self) -> Scenario:
        """The scenario as it stands."""
        return self.timeline.current

    @property
    def parts(self) -> tuple[Part, ...]:
        """In the order in which they are restored."""
        living: list[Part] = [self.population, self.heredity, self.learners, self.ledger]
        living += [self.roles, self.meals] if self.biology.tissues else []
        living += [self.species] if self.species else []
        lifeless: list[Part] = [self.ground, self.soil]
        lifeless += [self.land] if self.land else []
        return (*lifeless, *(living if self.scenario.organisms else ()), *self.mechanisms)

    def follow(self, timeline: Timeline) -> None:
        """Take up a later state of the timeline. What it shares with the last is left alone."""
        before, current, self.timeline = self.current, timeline.current, timeline
        self.turn_seasons(self.step)
        self.ground.automaton.noise = current.world.noise
        self.ground.automaton.regrowth = current.world.regrowth
        if current.mechanisms is not before.mechanisms:
            for mechanism, entry in zip(self.mechanisms, current.mechanisms, strict=True):
                mechanism.follow(entry)
        if current.organisms and current.organisms is not before.organisms:
            self._follow_biology(current.organisms)

    def _follow_biology(self, biology: Organisms) -> None:
        before, self.biology = self.biology, biology
        changed = {key for key, value in vars(biology).items() if value is not vars(before)[key]}
        self.laws.follow(biology)
        self.heredity.follow(biology, self._n_levels)
        if changed.intersection(_OF_LEARNERS) or self._count_strips() != self.state.n_strips:
            self.learners.follow(biology.model_copy(update={"max_level": self._n_levels}))
            self._seat_learners()
        for mechanism in self.mechanisms:
            mechanism.set_inheritance(float(biology.inherit))
        has_new_light = biology.energy.light_falloff != before.energy.light_falloff
        if has_new_light or changed.intersection(_EXPRESSED):
            self.reassess()

    def reassess(self) -> None:
        """Work out again what follows from each organism's levels, cells and roles."""
        if self.population.n:  # or merely making a world would compile
            reassess(self.state)

    def turn_seasons(self, step: int) -> None:
        if self.climate.follow(self.timeline, step):
            self.ground.automaton.set_zones(self.climate.zones)
        if self.land and self.current.geography:
            self.land.follow(self.current.geography, self.climate)

    def admit(self, invader: Rival) -> None:
        """Make room for a learner that the world did not begin with."""
        self.learners.admit(invader, self.biology)
        self._seat_learners()

    def menu(self) -> Menu:
        """Return the food of the step that is under way, or of the next."""
        set_menu(self.state)
        return Menu(*self.state.menu.tolist())

    def per_cell(self, column: str, elsewhere: int) -> Array:
        """Return a fact about each cell's owner: [row, column]."""
        return self.ground.of_owners(self.population.table[column], elsewhere)

    def painted(self, values: Array, elsewhere: int) -> Array:
        """Return, for each cell, its owner's value. The values are in order of id."""
        return self.ground.of_owners(self.population.by_slot(values), elsewhere)

    def roles_of(self, slot: int) -> list[int]:
        """Return the role of each of an organism's cells. Without tissues, all are plain."""
        organism = self.population.table[slot]
        return self.roles.of(organism["cells"][: organism["n_cells"]]).tolist()

    def scene(self) -> Scene:
        species = names = None
        if self.species:
            alive, indices = np.unique(self.population.column("species"), return_inverse=True)
            species = self.painted(indices.astype(np.int32), -1)
            names = self.species.names(alive).astype(str)
        return Scene(
            cells=self.ground.cells,
            rocks=self.ground.rocks,
            owners=self.per_cell("id", NOBODY),
            levels=self.per_cell("level", 0).astype(np.int8),
            band_of_row=self.climate.band_of_row,
            climate_of_row=self.climate.climate_of_row,
            roles=self.roles.by_cell() if self.biology.tissues else None,
            species=species,
            species_names=names,
            **scenery_of(self.timeline, self.atlas),
        )
