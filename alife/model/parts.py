"""A world's parts, built from its scenario and kept in line with its timeline."""

from typing import TYPE_CHECKING, Protocol

import numpy as np

from alife.automaton.engine import Automaton
from alife.automaton.geometry import make_grid
from alife.extensions.additions import Additions
from alife.learners.engine.learners import Learners
from alife.maps.atlas import Atlas
from alife.maps.scenery import scenery_of
from alife.mechanisms.engine import RunningMechanism
from alife.mechanisms.finding import additions_of
from alife.model.constants import LIFELESS, constants_of
from alife.model.geography.climate import Climate
from alife.model.geography.ground import Ground, HabitableGround
from alife.model.geography.land import Land
from alife.model.geography.soil import Soil
from alife.organisms.genes import MARKER, body_genes
from alife.organisms.heredity import Heredity
from alife.organisms.ledger import Ledger
from alife.organisms.population import Population
from alife.organisms.species import Species
from alife.organisms.state import Field, Menu
from alife.render.scene import Scene
from alife.scenario.schema.invaders import invaders_of
from alife.scenario.schema.organisms import Organisms, Rival, completed
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.timeline import Timeline
from alife.senses.added import added_sense
from alife.senses.listed import SENSES
from alife.terms import NOBODY, PLAIN, Array, Arrays
from alife.traits.listed import TRAITS

if TYPE_CHECKING:
    from alife.model.laws.tissues.tissues import Tissues
    from alife.model.step import LawSet

_OF_LEARNERS = ("learning", "inherit", "learners")  # the keys that they follow
_EXPRESSED = ("speed", "vision", "full_size", *(trait.key for trait in TRAITS))  # in the table


class Part(Protocol):
    """One that has state. It names its own arrays in a checkpoint."""

    def arrays(self) -> Arrays: ...
    def restore(self, arrays: Arrays) -> None: ...


class Parts:
    tissues: "Tissues"  # only under their laws

    def __init__(
        self,
        timeline: Timeline,
        law_set: "LawSet",
        seed: int,
        cells: Array,
        rocks: Array,
        atlas: Atlas | None = None,
    ) -> None:
        scenario, shape = timeline.begun, timeline.begun.world
        self.timeline = timeline._replace(current=scenario)  # as it began, until it is followed
        self.law_set = law_set
        self.seed: int = seed
        self.step: int = 0  # the last that is complete
        self.biology = scenario.organisms or LIFELESS
        self._n_levels = self.biology.max_level

        grid = make_grid(shape.height, shape.width, shape.topology)
        self.climate: Climate = Climate(self.timeline)
        climate = self.climate
        automaton = Automaton(grid, shape.neighbourhood, climate.zones, shape.noise, seed)
        self.soil: Soil = Soil(grid, self.biology.food, seed)
        kind = HabitableGround if scenario.organisms else Ground
        self.ground: Ground = kind(automaton, cells, rocks)
        occupant = self.ground.occupant
        self.field: Field = Field(
            grid, occupant, climate.band_of_row, climate.light, climate.spores
        )
        self.land: Land | None = Land(scenario, atlas, rocks, automaton) if atlas else None
        if self.land:
            self.field = self.field._replace(terrain=self.land.terrain)

        self.additions: Additions = additions_of(scenario.mechanisms)
        added = {name: added_sense(name, *each) for name, each in self.additions.senses.items()}
        self.senses = SENSES | added
        self.population: Population = Population()
        self.population.add_genes(body_genes(self.biology.genes))
        self.learners: Learners = Learners(
            self.biology, self.population, seed, self.additions, scenario.files
        )
        self.population.add_genes([MARKER])
        self.mechanisms = [RunningMechanism(entry, self) for entry in scenario.mechanisms]
        self.heredity = Heredity(self.population)
        n_patches = len(self.land.patches.area) if self.land else 1
        self.ledger = Ledger.blank(len(climate.names), len(self.learners.groups), n_patches)
        if law_set.tissues:
            self.tissues = law_set.tissues(self)
        self._derive_laws()
        keys = scenario.species
        self.species = Species(keys, self.population, self.heredity, seed) if keys else None
        for invader in invaders_of(scenario):
            self.learners.expect(completed(self.biology, invader))
        for invader in scenario.start.learners if scenario.organisms else ():
            self.admit(invader)

    @property
    def atlas(self) -> Atlas | None:
        return self.land.atlas if self.land else None

    @property
    def scenario(self) -> Scenario:
        """As it began."""
        return self.timeline.begun

    @property
    def current(self) -> Scenario:
        """The scenario as it stands."""
        return self.timeline.current

    @property
    def parts(self) -> tuple[Part, ...]:
        living: list[Part] = [self.learners, self.population, self.heredity, self.ledger]
        living += [self.tissues] if self.biology.tissues else []
        living += [self.species] if self.species else []
        return (
            self.ground,
            self.soil,
            *filter(None, [self.land]),
            *self.mechanisms,
            *(living if self.scenario.organisms else ()),
        )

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
        if changed.intersection(_OF_LEARNERS):
            self.learners.follow(biology.model_copy(update={"max_level": self._n_levels}))
        for mechanism in self.mechanisms if "inherit" in changed else ():
            mechanism.set_inheritance(float(biology.inherit))
        self._derive_laws()
        has_new_light = biology.energy.light_falloff != before.energy.light_falloff
        if has_new_light or changed.intersection(_EXPRESSED):
            self.heredity.express(self.population.organisms)

    def turn_seasons(self, step: int) -> None:
        if self.climate.follow(self.timeline, step):
            self.ground.automaton.set_zones(self.climate.zones)
        if self.land and self.current.geography:
            self.land.follow(self.current.geography, self.climate)

    def admit(self, invader: Rival) -> None:
        """Make room for a learner that the world did not begin with."""
        self.learners.admit(invader, self.biology)
        self.ledger = self.ledger.with_new_learner()
        self._derive_laws()

    def _derive_laws(self) -> None:
        self.constants = constants_of(self.biology)
        spares_kin = [group.learner.spares_kin for group in self.learners.groups]
        rivals, n_residents = self.learners.first_of_label, self.learners.n_residents
        self.heredity.follow(self.biology, self._n_levels, spares_kin, rivals, n_residents)
        if self.biology.tissues:
            self.tissues.follow(self.biology)

    def menu(self) -> Menu:
        """The food of the step that is under way, or of the next."""
        return self.soil.menu(self.biology, self.step + 1)

    def per_cell(self, column: str, elsewhere: int) -> Array:
        """[row, column]: a fact about each cell's owner."""
        return self.ground.of_owners(self.population.organisms[column], elsewhere)

    def roles_of(self, slot: int) -> list[int]:
        """In the order of its cells. Without tissues, all are plain."""
        if self.biology.tissues:
            return self.tissues.roles_of(slot).tolist()
        return [PLAIN] * self.population.organisms["n_cells"][slot]

    def scene(self) -> Scene:
        species = names = None
        if self.species:
            alive, indices = np.unique(self.population.organisms["species"], return_inverse=True)
            species = self.ground.of_owners(indices.astype(np.int32), -1)
            names = self.species.names(alive).astype(str)
        return Scene(
            cells=self.ground.cells,
            rocks=self.ground.rocks,
            owners=self.per_cell("id", NOBODY),
            levels=self.per_cell("level", 0).astype(np.int8),
            band_of_row=self.climate.band_of_row,
            climate_of_row=self.climate.climate_of_row,
            roles=self.tissues.roles() if self.biology.tissues else None,
            species=species,
            species_names=names,
            **scenery_of(self.timeline, self.atlas),
        )
