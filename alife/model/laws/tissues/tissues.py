"""The part of a world that has tissues: each cell's role, the food web, and the laws' constants."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from alife.files.archive import by_field, fill_fields
from alife.jit import threads
from alife.model.laws.tissues import meals
from alife.model.laws.tissues.breed import Mutation, breed
from alife.model.laws.tissues.develop import develop
from alife.model.laws.tissues.state import KIND_SHIFT, ROLE_BITS, WORK, Anatomy, Biting
from alife.rules.genome import genome_rules
from alife.terms import (
    LEAF,
    MOUTH,
    MUSCLE,
    N_KINDS,
    N_LEVELS,
    PLAIN,
    ROLES,
    Array,
    Arrays,
)
from alife.traits.genome import Genome

if TYPE_CHECKING:
    from alife.model.parts import Parts

_LASTING = ("diet", "thrust", "scent")  # the fields of the table that a checkpoint must hold


class Tissues:
    def __init__(self, world: "Parts") -> None:
        self._world, self._genome = world, cast(Genome, world.heredity.traits["genome"])
        self._genome.breed = self._breed
        self._roles = np.zeros(world.field.occupant.size, np.uint8)
        self.forget_meals()

    def follow(self, biology: Any) -> None:
        keys = biology.tissues
        self.keys, self._work = keys, _work_of(biology)
        self._start = np.array(genome_rules(keys.genome), np.int32)
        self._mutation = Mutation(
            keys.mutation, keys.insertion, keys.copying, keys.deletion, keys.kinds
        )
        self.biting = Biting(biology.prey_gap, *(getattr(keys, key) for key in Biting._fields[1:]))
        self.level_upkeep = biology.energy.level_upkeep * np.array(
            [n**keys.level_power for n in range(N_LEVELS)]
        )
        self.take_stock()

    @property
    def anatomy(self) -> Anatomy:
        return Anatomy(self._roles, self._work, self._genome.pool.rules, self._genome.pool.firsts)

    def roles(self, with_kinds: bool = False) -> Array:
        """int8[row, column]: the index of each cell's role in ROLES, or -1 outside bodies."""
        field, roles = self._world.field, self._roles if with_kinds else self._roles & ROLE_BITS
        return np.where(field.occupant >= 0, roles.view(np.int8), np.int8(-1)).reshape(
            field.grid[:2]
        )

    def roles_of(self, slot: int) -> Array:
        """In the order of its cells."""
        organism = self._world.population.organisms[slot]
        return self._roles[organism["cells"][: organism["n_cells"]]] & ROLE_BITS

    def give_roles(self, cells: Array, roles: Array, kinds: Array) -> None:
        """In place of those that their genomes gave. They last until a body next changes."""
        self._roles[cells] = roles | kinds << KIND_SHIFT
        self.take_stock()

    def kinds_of(self, cells: Array) -> Array:
        return self._roles[cells] >> KIND_SHIFT

    def develop(self) -> None:
        self._develop(self.keys.rounds)

    def forget_meals(self) -> None:
        self.meals, self._n_pairs = np.zeros(1, meals.MEAL), 0

    def listed_meals(self) -> Array:
        return meals.listed(self.meals)

    def begin_meals(self) -> None:
        """Call this as a step begins. The meals are those since the last step that is logged."""
        if self._world.step % self._world.scenario.log.every == 0:
            self.meals, self._n_pairs = np.zeros_like(self.meals), 0

    def add_meals(self, lists: list[Array]) -> None:
        for more in lists:
            if 2 * (self._n_pairs + len(more)) >= len(self.meals):
                self.meals = meals.table_of(meals.listed(self.meals), 2 * len(more))
            self._n_pairs += meals.add_all(self.meals, more)

    def arrays(self) -> Arrays:
        arrays = by_field("organisms", self._world.population.organisms, _LASTING)
        return (
            arrays | by_field("meals", self.listed_meals()) | {"roles": self.roles(with_kinds=True)}
        )

    def restore(self, arrays: Arrays) -> None:
        roles = np.maximum(arrays["roles"], 0).reshape(self._roles.shape)
        if np.any((roles & ROLE_BITS >= len(ROLES)) | (roles >> KIND_SHIFT >= N_KINDS)):
            raise ValueError("roles")
        self._roles[:] = roles
        fill_fields("organisms", self._world.population.organisms, arrays, _LASTING)
        listed = fill_fields("meals", np.zeros(len(arrays["meals/eater"]), meals.MEAL), arrays)
        self.meals, self._n_pairs = meals.table_of(listed, 0), len(listed)

    def take_stock(self) -> None:
        """Work out again what each body's roles give it."""
        if self._world.population.n:  # or merely making a world would compile
            self._develop(n_rounds=0)

    def _develop(self, n_rounds: int) -> None:
        world, organisms = self._world, self._world.population.organisms
        body, levels = (world.field, self.anatomy), world.heredity.ladder.levels
        threads.in_spans(lambda at: develop(*body, organisms[at], levels, n_rounds), len(organisms))

    def _breed(self, organisms: Array, first_newborn: int, key: int) -> None:
        breed(organisms, first_newborn, self._genome.pool, self._start, self._mutation, key)


def _work_of(biology: Any) -> Array:
    """WORK[role with its kind]. A bite gives at most what the cell cost and grazing would give."""
    keys, energy = biology.tissues, biology.energy
    work, numbers = np.zeros(N_KINDS << KIND_SHIFT, WORK), np.arange(N_KINDS << KIND_SHIFT)
    work["role"], work["kind"] = (
        PLAIN if keys.neutral else numbers & ROLE_BITS,
        numbers >> KIND_SHIFT,
    )
    by_role = {
        "light": {PLAIN: 1, LEAF: keys.leaf_light},
        "grazing": {PLAIN: 1, MOUTH: keys.mouth_grazing},
        "thrust": {PLAIN: keys.plain_thrust, MUSCLE: keys.muscle_thrust},
        "bite": {PLAIN: keys.plain_bite, MOUTH: 1},
    }
    for name, values in by_role.items():
        work[name] = [values.get(role, 0) for role in work["role"].tolist()]
    work["bite"] *= energy.new_cell + work["grazing"] * energy.food
    return work
