"""A running world: its parts, its clock, and the guard against a step that was broken off."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from alife.automaton.engine import Automaton
from alife.automaton.geometry import make_grid
from alife.errors import AlifeError, LearnerError, MechanismError
from alife.extensions.calling import name_the_step
from alife.jit import draws
from alife.learners.engine.learners import Learners
from alife.mechanisms.engine import RunningMechanism, measures_of
from alife.model import constants
from alife.model.geography.climate import Climate
from alife.model.geography.ground import Ground, HabitableGround
from alife.model.geography.soil import Soil
from alife.organisms import death, heredity
from alife.organisms.genes import MARKER
from alife.organisms.ledger import Ledger
from alife.organisms.population import Population
from alife.organisms.state import Field, Menu
from alife.render.scene import Scene
from alife.scenario.schema.invaders import invaders_of
from alife.scenario.schema.organisms import Organisms, Rival, completed
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.timeline import Timeline
from alife.terms import ALIVE, NOBODY, Array, Arrays

_OF_LEARNERS = ("learning", "inherit", "learners")  # the keys that they follow


class Phase(NamedTuple):
    name: str
    run: Callable[["Simulation", "Step"], None]


class Step:
    """The step that is under way, with what one phase leaves for another."""

    observations: Array  # float32[organism, direction, feature], in the order of `learners.slots`

    def __init__(self, number: int, seed: int, phases: Sequence[Phase]) -> None:
        self.number, self._seed = number, seed
        self.phases_left = deque(phases)

    def key(self, purpose: int) -> int:
        return draws.key_for(self._seed, self.number, purpose)


class Part(Protocol):
    """A part of a world that has state. It names its own arrays in a checkpoint."""

    def arrays(self) -> Arrays: ...
    def restore(self, arrays: Arrays) -> None: ...


class Turnover(NamedTuple):
    """Who came and went."""

    step: int  # the one that it counts in
    born: Array  # ids
    dead: Array  # ORGANISM rows
    dead_genes: Array


class Happening(NamedTuple):
    """What an event did: a row of the `events` table."""

    step: int
    action: str
    detail: str
    name: str | None = None
    over: int = 0
    organisms: int = 0
    energy: float = 0.0


Schedule = Callable[["Simulation"], Sequence[Phase]]


class Simulation:
    """This makes a world with nobody in it. `start.begin` and `checkpoint.restore` fill one."""

    def __init__(
        self, timeline: Timeline, seed: int, cells: Array, rocks: Array, schedule: Schedule
    ) -> None:
        scenario, self.seed, self._schedule = timeline.begun, seed, schedule
        self.timeline = timeline._replace(current=scenario)  # as it began, until all is built
        self.happenings: list[Happening] = []  # in the last step
        self.biology = scenario.organisms or constants.LIFELESS
        self._n_levels = self.biology.max_level
        self.step = 0  # the last that is complete
        self.under_way: Step | None = None
        self.is_broken = False
        self.listeners: list[Callable[[Turnover], None]] = []
        self._has_dead = False  # whose rows are yet to be dropped

        shape = scenario.world
        grid = make_grid(shape.height, shape.width, shape.topology)
        self.climate = climate = Climate(self.timeline)
        automaton = Automaton(grid, shape.neighbourhood, climate.zones, shape.noise, seed)
        automaton.regrowth = shape.regrowth
        self.soil = Soil(grid, self.biology.food, seed)
        self.ground = (HabitableGround if scenario.organisms else Ground)(automaton, cells, rocks)
        occupant = self.ground.occupant
        self.field = Field(grid, occupant, climate.band_of_row, climate.light, climate.spores)

        self.population = Population()
        self.population.add_genes(constants.body_genes(self.biology))
        self.learners = Learners(self.biology, self.population, seed)
        self.population.add_genes([MARKER])
        self.mechanisms = [
            RunningMechanism(entry, self.population, seed) for entry in scenario.mechanisms
        ]
        self.ledger = Ledger.blank(len(climate.names), len(self.learners.groups))
        self._derive_laws()
        self._phases = schedule(self)
        for invader in invaders_of(scenario):
            self.learners.expect(completed(self.biology, invader))
        for invader in scenario.start.learners if scenario.organisms else ():
            self.admit(invader)
        self.follow(timeline)

    @property
    def scenario(self) -> Scenario:
        """As it began."""
        return self.timeline.begun

    @property
    def current(self) -> Scenario:
        """The scenario as it stands."""
        return self.timeline.current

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
        self._phases = self._schedule(self)

    def _follow_biology(self, biology: Organisms) -> None:
        before, self.biology, levels = self.biology, biology, self.heredity.levels
        if any(getattr(before, key) != getattr(biology, key) for key in _OF_LEARNERS):
            self.learners.follow(biology.model_copy(update={"max_level": self._n_levels}))
        self._derive_laws()
        if self.heredity.levels.tolist() != levels.tolist():
            heredity.express_levels(self.population.organisms, self.heredity)

    def turn_seasons(self, step: int) -> None:
        if self.climate.follow(self.timeline, step):
            self.ground.automaton.set_zones(self.climate.zones)

    def admit(self, invader: Rival) -> None:
        """Make room for a learner that the world did not begin with."""
        self.learners.admit(invader, self.biology)
        self.ledger = self.ledger.with_new_learner()
        self._derive_laws()

    def _derive_laws(self) -> None:
        self.laws = constants.laws_of(self.biology, self.learners)
        genome = self.population.genome
        self.heredity = constants.heredity_of(self.biology, self._n_levels, genome, self.learners)

    @property
    def parts(self) -> tuple[Part, ...]:
        living = (self.learners, self.population, self.ledger) if self.scenario.organisms else ()
        return (self.ground, self.soil, *self.mechanisms, *living)

    def advance(self, pause_after: str | None = None) -> None:
        """Take a step, or the rest of a paused one. `pause_after` is the name of a phase."""
        self.check_whole()
        self.is_broken = True  # until shown otherwise: an interruption can come at any line
        if self.under_way is None:
            self.drop_dead()
            self.under_way = Step(self.step + 1, self.seed, self._phases)
            self.happenings = []
        if self._run_phases(self.under_way, pause_after):
            self.drop_dead()
            self.step, self.under_way = self.under_way.number, None
        self.is_broken = False

    @property
    def is_only_automaton(self) -> bool:
        """Whether a step is one of the automaton and nothing else."""
        return not self.scenario.organisms and len(self._phases) == 1 and not self.under_way

    def advance_automaton(self, n_steps: int) -> None:
        """Take many steps at once, in a world that `is_only_automaton`."""
        self.check_whole()
        self.is_broken = True
        self.ground.automaton.advance_many(range(self.step + 1, self.step + 1 + n_steps))
        self.step, self.happenings = self.step + n_steps, []
        self.is_broken = False

    def _run_phases(self, step: Step, pause_after: str | None) -> bool:
        """Returns whether the step is complete."""
        try:
            while step.phases_left:
                phase = step.phases_left.popleft()
                phase.run(self, step)
                if phase.name == pause_after:
                    return False
        except (LearnerError, MechanismError) as error:
            name_the_step(error, step.number)
            raise
        return True

    def check_whole(self) -> None:
        if self.is_broken:
            raise AlifeError(
                "this world was interrupted in the middle of a step, so its state cannot be "
                "trusted. Make a new one, or load a checkpoint."
            )

    def check_between_steps(self) -> None:
        self.check_whole()
        if self.under_way:
            raise AlifeError("this world is paused in the middle of a step. Finish the step first.")

    def give_birth(self, births: Callable[..., int], step: int, *arguments: Any) -> None:
        """Run a kernel that adds organisms. They are complete after the next `turn_over`."""
        self.population.give_birth(births, self.field, self.ledger.books, step, *arguments)

    def kill(self, slots: Array, cause: int) -> None:
        """Their rows stay for now, so that killing many one by one costs no more than at once."""
        if len(slots):
            death.kill(self.field, self.population.organisms, slots, cause, self.ledger.books)
            self._has_dead = True

    def drop_dead(self) -> None:
        if self._has_dead:
            self.turn_over(self.step)

    def turn_over(self, step: int) -> None:
        """Complete those born in this step and drop the dead, in the table and in all memories."""
        population, first_newborn = self.population, len(self.learners.slots)
        organisms, genes = population.organisms, population.genes
        key = draws.key_for(self.seed, step, draws.HEREDITY)
        heredity.endow(organisms, genes, first_newborn, self.heredity, key)
        turnover = self._turnover(first_newborn) if self.listeners else None
        self.learners.turn_over(step)
        for mechanism in self.mechanisms:
            mechanism.turn_over(step)
        population.close_gaps(self.field)
        self.learners.regroup()
        self._has_dead = False
        if turnover:
            for listener in self.listeners:
                listener(turnover)

    def _turnover(self, first_newborn: int) -> Turnover:
        organisms, genes = self.population.organisms, self.population.genes
        dead = np.flatnonzero(organisms["cause"] != ALIVE)
        born = organisms["id"][first_newborn:].copy()
        return Turnover(self.step + 1, born, organisms.take(dead), genes.take(dead, axis=0))

    def menu(self) -> Menu:
        """The food of the step that is under way, or of the next."""
        return self.soil.menu(self.biology, self.step + 1)

    def set_wild(self, cells: Array, live: bool) -> None:
        self.ground.set_wild(cells, live)

    def measures(self) -> Arrays:
        """What the mechanisms measure now: for each name, a number or one for each organism."""
        self.check_between_steps()
        self.drop_dead()
        return measures_of(self, self.mechanisms)

    @property
    def band_names(self) -> list[str]:
        return self.climate.names

    @property
    def learner_labels(self) -> list[str]:
        return self.learners.labels

    @property
    def cells(self) -> Array:
        return self.ground.cells

    def per_cell(self, column: str, elsewhere: int) -> Array:
        """[row, column]: a fact about each cell's owner."""
        return self.ground.of_owners(self.population.organisms[column], elsewhere)

    def scene(self) -> Scene:
        return Scene(
            cells=self.cells,
            rocks=self.ground.rocks,
            owners=self.per_cell("id", NOBODY),
            levels=self.per_cell("level", 0).astype(np.int8),
            band_of_row=self.climate.band_of_row,
            topology=self.scenario.world.topology,
            neighbourhood=self.scenario.world.neighbourhood,
            climate_of_row=self.climate.climate_of_row,
        )
