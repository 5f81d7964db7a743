"""Present an organism as a Mesa agent, which is a thin view of its row in the world's arrays."""

import math
import numbers
from itertools import compress
from operator import methodcaller
from typing import Any

import mesa
import numpy as np

from alife.errors import InputError
from alife.learners.engine.group import LearnerGroup
from alife.organisms.ledger import set_energy
from alife.organisms.trait import OrganismRows
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.geography import ELSEWHERE
from alife.terms import REMOVED, Record
from alife.world.mesa.roster import Roster
from alife.world.specimens.specimen import Specimen
from alife.world.specimens.taking import specimen_of


def _field(name: str, doc: str) -> Any:
    """Return a read-only property that reads one column of an organism's row in its table."""
    return property(lambda self: self._roster.read(name, self.unique_id), doc=doc)


class Organism(mesa.Agent):
    """An Organism is the Mesa agent that a World makes for one of its living organisms.

    You get one from `world.agents` or `world.place`. Its attributes are read from the world as it
    is now. Only `energy` can be set, and the lists and dicts are copies.

    Once an organism is dead, only `unique_id`, `alive` and `pos` can be read. Anything else raises
    an AlifeError, so check `alive` on any organism that you keep.
    """

    unique_id: int
    """The organism's id. Ids count up from 1, in order of birth."""

    level = _field("level", "The organism's level, from 1 to 10.")
    speed = _field("speed", "The most cells that the organism can move in a step.")
    vision = _field("vision", "How far the organism can see, in cells.")
    size = _field("n_cells", "The number of cells in the organism's body.")
    lineage = _field("lineage", "The `unique_id` of the organism's first ancestor.")

    def __init__(self, model: mesa.Model, roster: Roster, unique_id: int) -> None:
        self._roster = roster
        roster.living[unique_id] = self
        model.agent_id_counter = unique_id  # from 3.4 on, Mesa announces it under this id
        super().__init__(model)
        self.unique_id = unique_id

    @property
    def alive(self) -> bool:
        """Return whether the organism is still living in its world."""
        return self.unique_id in self._roster.living

    @property
    def energy(self) -> float:
        """Return the organism's energy.

        You can set it to any value above 0, and the world's ledger records the difference.
        """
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
        """Return the number of steps since the organism was born."""
        return self._roster.simulation.step - self._roster.read("born", self.unique_id)

    @property
    def cells(self) -> list[tuple[int, int]]:
        """Return the `(row, column)` of each of the organism's cells, as a list."""
        width = self._roster.simulation.scenario.world.width
        return [divmod(cell, width) for cell in self._record["cells"][: self.size].tolist()]

    @property
    def pos(self) -> Any:
        """Return the `(row, column)` of the organism's most central cell, or None once it is dead.

        So `world.owners[organism.pos]` is its id. If you put the organism in a Mesa space, that
        space sets a position of its own here, which moves no cell.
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
        """Return the name of the climate band that holds the mean row of the organism's cells."""
        return self._roster.simulation.scenario.climate[self._record["band"]].name

    @property
    def region(self) -> str:
        """Return the name of the region that holds the organism's first cell, or `elsewhere`."""
        region_grid = self._roster.simulation.region_grid
        return region_grid.names[region_grid.region_of(self._record)] if region_grid else ELSEWHERE

    @property
    def learner(self) -> str:
        """Return the label of the organism's learner, which by default is the learner's name."""
        return self._group.label

    @property
    def roles(self) -> list[str]:
        """Return the role of each of the organism's cells, as a list in the order of `cells`.

        In a world without tissues, every role is `plain`.
        """
        cells = self._record["cells"][: self.size]
        return [role for role, _ in self._roster.simulation.roles.of(cells)]

    @property
    def conversions(self) -> list[str]:
        """Return the names of the conversions that are at work in the body, such as `gland 3`.

        docs/model/substances.md says what a conversion is.
        """
        if (substances := self._roster.simulation.substances) is None:
            return []
        (is_at_work,) = substances.at_work(np.array([self._slot]))
        return [*compress(substances.conversion_names, is_at_work)]

    @property
    def substances(self) -> dict[str, float]:
        """Return the amount of each substance that the body holds, as a dict by name."""
        if (substances := self._roster.simulation.substances) is None:
            return {}
        return dict(zip(substances.names, substances.held[self._slot].tolist(), strict=True))

    @property
    def species(self) -> str | None:
        """Return the name of the organism's species, or None in a world without species."""
        number, species = int(self._record["species"]), self._roster.simulation.species
        return species.name_of(number) if species else None

    @property
    def genes(self) -> dict[str, float]:
        """Return the genes of the organism's body and of its learner, as a dict by name."""
        return self._trait("genes")

    def explain(self) -> str:
        """Return text that says what the organism has learned, in words or as a small table."""
        return self._group.explain(self._record["memory_row"], self.lineage)

    def specimen(self) -> Specimen:
        """Return a Specimen of the organism, which you can save or place in another world.

        It has the organism's body, traits, learner and memory.
        """
        self._roster.simulation.check_between_steps()
        return specimen_of(self._roster.simulation, self._slot)

    def remove(self) -> None:
        """Kill the organism. Its cells stay live, as wild cells."""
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
            OrganismRows(world.population.table, world.population.genes), self._slot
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
