"""An organism as a Mesa agent: a thin view of its row in the world's arrays."""

import math
import numbers
from operator import methodcaller
from typing import Any

import mesa
import numpy as np

from alife.adapters.copies import handed_out
from alife.adapters.mesa.roster import Roster
from alife.errors import InputError
from alife.learners.engine.group import LearnerGroup
from alife.organisms.ledger import set_energy
from alife.scenario.schema.geography import ELSEWHERE
from alife.specimens.choosing import specimen_of
from alife.specimens.specimen import Specimen
from alife.terms import REMOVED, ROLES, Record
from alife.traits.listed import TRAITS
from alife.traits.trait import Rows


def _field(name: str, doc: str) -> Any:
    return property(lambda self: self._roster.read(name, self.unique_id), doc=doc)


class Organism(mesa.Agent):
    """Made by its World. Once it is dead, only `unique_id`, `alive` and `pos` can be read."""

    level = _field("level", "From 1 to 10.")
    speed = _field("speed", "The most cells that it can move in a step.")
    vision = _field("vision", "The length of its rays.")
    size = _field("n_cells", "The number of its cells.")
    lineage = _field("lineage", "The `unique_id` of its first ancestor.")

    def __init__(self, model: mesa.Model, roster: Roster, unique_id: int) -> None:
        self._roster = roster
        roster.living[unique_id] = self
        model.agent_id_counter = unique_id  # from 3.4 on, Mesa announces it under this id
        super().__init__(model)
        self.unique_id = unique_id

    @property
    def alive(self) -> bool:
        return self.unique_id in self._roster.living

    @property
    def energy(self) -> float:
        """Its energy. What is added or taken here is in the books."""
        return self._roster.read("energy", self.unique_id)

    @energy.setter
    def energy(self, energy: float) -> None:
        self._roster.simulation.check_between_steps()
        if not isinstance(energy, numbers.Real) or not 0 < energy < math.inf:
            raise InputError(
                f"an organism's energy must be a finite number above 0, not {energy!r}. "
                "To kill it, call `remove`."
            )
        set_energy(self._record, float(energy), self._roster.simulation.ledger.books)

    @property
    def age(self) -> int:
        """The steps since its birth."""
        return self._roster.simulation.step - self._roster.read("born", self.unique_id)

    @property
    def cells(self) -> list[tuple[int, int]]:
        """The (row, column) of each cell. A copy."""
        width = self._roster.simulation.scenario.world.width
        cells = [divmod(cell, width) for cell in self._record["cells"][: self.size].tolist()]
        return handed_out(cells, "organism.cells", "Use `world.erase` or `world.place`.")

    @property
    def pos(self) -> Any:
        """The (row, column) of its most central cell, or None once it is dead.

        A Mesa space that it is put in sets a position of its own here, which moves no cell.
        """
        if self._pos_in_space is not None or not self.alive:
            return self._pos_in_space
        cells, shape = self.cells, self._roster.simulation.scenario.world
        span = np.array([shape.height, shape.width])
        offsets = np.subtract(cells, cells[0])
        wraps = [shape.topology == "torus", shape.topology != "plane"]
        offsets = np.where(wraps, (offsets + span // 2) % span - span // 2, offsets)
        return cells[np.square(offsets - offsets.mean(axis=0)).sum(axis=1).argmin()]

    @pos.setter
    def pos(self, pos: Any) -> None:
        self._pos_in_space = pos

    @property
    def band(self) -> str:
        """The climate band that holds the mean row of its cells."""
        return self._roster.simulation.scenario.climate[self._record["band"]].name

    @property
    def region(self) -> str:
        """The region that holds its first cell, or `elsewhere`."""
        land = self._roster.simulation.land
        return land.names[land.region_of(self._record)] if land else ELSEWHERE

    @property
    def learner(self) -> str:
        """Its learner's name, or its label in an arena."""
        return self._group.label

    @property
    def roles(self) -> list[str]:
        """That of each of its `cells`. Without tissues, all are `plain`. A copy."""
        roles = [ROLES[role] for role in self._roster.simulation.roles_of(self._slot)]
        return handed_out(roles, "organism.roles", "Only its genome gives a cell a role.")

    @property
    def species(self) -> str | None:
        """Its name. None in a world without species."""
        number, species = int(self._record["species"]), self._roster.simulation.species
        return species.name_of(number) if species else None

    @property
    def genes(self) -> dict[str, float]:
        """Its body's genes and its learner's settings. A copy."""
        advice = "Genes begin as the scenario says, as in `organisms.genes`, and then only mutate."
        return handed_out(self._trait("genes"), "organism.genes", advice)

    def explain(self) -> str:
        """What it has learned, in words or as a small table."""
        return self._group.explain(self._record["memory_row"], self.lineage)

    def specimen(self) -> Specimen:
        """Its body, traits, learner and memory, to save or to place in any world."""
        self._roster.simulation.check_between_steps()
        return specimen_of(self._roster.simulation, self._slot)

    def remove(self) -> None:
        """Kill it. Its cells go wild."""
        if self.alive:
            self._roster.simulation.kill(np.array([self._slot]), REMOVED)
            del self._roster.living[self.unique_id]
        super().remove()

    def __repr__(self) -> str:
        state = f"level {self.level}, {self.learner}, {self.size} cells" if self.alive else "dead"
        return f"<Organism {self.unique_id}: {state}>"

    def _trait(self, name: str) -> Any:
        world = self._roster.simulation
        return world.heredity.traits[name].of(
            Rows(world.population.table, world.population.genes), self._slot
        )

    @property
    def _slot(self) -> int:
        return self._roster.slot_of(self.unique_id)

    @property
    def _record(self) -> Record:
        return self._roster.simulation.population.table[self._slot]

    @property
    def _group(self) -> LearnerGroup:
        return self._roster.simulation.learners.groups[self._record["learner"]]


for _kind in TRAITS:
    setattr(Organism, _kind.name, property(methodcaller("_trait", _kind.name), doc=_kind.__doc__))
