"""Turn a scenario's `organisms` section into the constants and tables that kernels read."""

from functools import lru_cache

import numpy as np

from alife.jit.structs import Struct, array, constant, counter, record_type
from alife.organisms.genome.tissues import Tissues
from alife.scenario.keys.organisms import Organisms
from alife.terms import (
    KIND_SHIFT,
    LEAF,
    MAX_BODY,
    MOUTH,
    MUSCLE,
    N_DIRECTIONS,
    N_KINDS,
    N_LEVELS,
    PLAIN,
    ROLE_BITS,
    SHELL,
    Array,
)

# What stands for `organisms: false`: a world with no learners, and so nobody in it.
LIFELESS = Organisms().model_copy(update={"learners": ()})
# What stands for `tissues: false`: every cell stays plain, and plain cells do everything well.
PLAIN_TISSUES = Tissues(plain_thrust=1, wear=0, level_power=1)

# What a cell does. `bite` is what it gets from a bitten cell, besides that cell's energy.
WORK = record_type(
    *((name, "f8") for name in ("light", "grazing", "thrust", "bite")), ("role", "i8")
)
N_CELL_TYPES, N_GAPS = N_KINDS << KIND_SHIFT, 2 * N_LEVELS - 1
_CELL_TYPES = np.arange(N_CELL_TYPES)  # each role, with each kind
NO_GAP = N_LEVELS - 1  # the place of two equal levels, in the table of bites


class Laws(Struct):
    """This Struct holds the constants and tables that kernels need to apply a world's laws.

    They are derived from the scenario's `organisms` section.
    """

    bite_share: float = constant(float)
    new_cell: float = constant(float)
    keep_cell: float = constant(float)
    cell_upkeep: float = constant(float)
    level_upkeep: Array = array(np.float64)  # [level - 1]
    mind_upkeep: float = constant(float)
    rule_upkeep: float = constant(float)
    move: float = constant(float)
    store: float = constant(float)
    compact_light: float = constant(float)

    has_tissues: bool = constant(bool)  # without them no role need be carried along
    work: Array = array(WORK)  # [role with its kind]
    bites: Array = array(np.float32)  # [tooth, flesh, whether the victim can move, gap], laid flat
    kin: int = constant(int)
    armour: int = constant(int)  # the own neighbours that keep a cell from being bitten
    wear: Array = array(np.float64)  # [n]: the chance that any of so many condemned cells wears out
    rounds: int = constant(int)
    join_neighbours: int = constant(int)

    worths: Array = array(np.float64)  # of a red and a blue wild cell, until they change places
    reversal: int = constant(int)
    cue: int = constant(int)

    merging: int = counter()  # these three are 0 where their phase is left out
    lifespan: int = counter()
    arising: int = counter()
    maturity: int = constant(int)
    max_level: int = constant(int)
    within_species: bool = constant(bool)  # whether only members of one species merge
    min_cells: int = constant(int)  # these four are of a cluster that arises
    max_cells: int = constant(int)
    settled_after: int = constant(int)
    cell_energy: float = constant(float)

    def follow(self, biology: Organisms) -> None:
        """Set the constants that kernels read from a scenario's `organisms` section.

        This is called at the start, and whenever that section changes.
        """
        energy, tissues = biology.energy, biology.tissues or PLAIN_TISSUES
        for key in ("bite_share", "new_cell", "keep_cell", "cell_upkeep", "move", "store"):
            setattr(self, key, getattr(energy, key))
        for key in ("rule_upkeep", "kin", "rounds"):
            setattr(self, key, getattr(tissues, key))
        for key in ("join_neighbours", "maturity", "max_level"):
            setattr(self, key, getattr(biology, key))
        self.level_upkeep = _upkeep_of(energy.level_upkeep, tissues.level_power)
        self.wear = _wear_of(tissues.wear)
        self.mind_upkeep = biology.mind.upkeep if biology.mind else 0.0
        self.compact_light = biology.compact_light or 0.0
        self.armour = biology.armour or N_DIRECTIONS + 1
        self.has_tissues, self.work = bool(biology.tissues), _work_of(biology, tissues)
        keys = ("neutral", "prey_below", "prey_above", "fitting", "cracking")
        self.bites = _bites_of(biology.prey_gap, *(getattr(tissues, key) for key in keys))
        self._follow_food(biology)
        self._follow_births(biology)

    def _follow_food(self, biology: Organisms) -> None:
        food = biology.food
        self.worths = biology.energy.food * np.array(
            [food.red, food.blue] if food else [1, 1], float
        )
        self.reversal, self.cue = (food.reversal, food.cue) if food else (0, 0)

    def _follow_births(self, biology: Organisms) -> None:
        self.merging, self.within_species = bool(biology.merging), biology.merging == "species"
        self.lifespan, self.arising = biology.lifespan or 0, bool(biology.arising)
        if arising := biology.arising:
            self.min_cells, self.max_cells = arising.min_cells, arising.max_cells
            self.settled_after, self.cell_energy = arising.after, arising.energy


@lru_cache(8)
def _upkeep_of(unit: float, power: float) -> Array:
    """Return an array of the energy that an organism pays in each step for its level, by level."""
    return unit * np.arange(N_LEVELS) ** float(power)


@lru_cache(8)
def _wear_of(chance: float) -> Array:
    """Return an array whose item `n` is the chance that any of `n` condemned cells wears out.

    A body's cell is condemned if the automaton's rule would have it die.
    """
    return 1 - np.cumprod([1.0, *[1 - chance] * MAX_BODY])


def _roles(is_neutral: bool) -> Array:
    """Return an array of the role that each type of body cell acts in.

    A type is a role with a kind. If `is_neutral` is true, every type acts as a plain cell.
    """
    return np.full(len(_CELL_TYPES), PLAIN) if is_neutral else _CELL_TYPES & ROLE_BITS


@lru_cache(8)
def _work_by_role(tissues: Tissues) -> Array:
    """Tabulate how well each type of body cell takes light, grazes, pushes and bites.

    A type is a role with a kind, and its record also holds the role that it acts in. The field
    `bite` is the share of a bitten cell's worth that the biter gets.
    """
    work = np.zeros(len(_CELL_TYPES), WORK)
    work["role"] = _roles(tissues.neutral)
    by_role = {
        "light": {PLAIN: 1, LEAF: tissues.leaf_light},
        "grazing": {PLAIN: 1, MOUTH: tissues.mouth_grazing},
        "thrust": {PLAIN: tissues.plain_thrust, MUSCLE: tissues.muscle_thrust},
        "bite": {PLAIN: tissues.plain_bite, MOUTH: 1},
    }
    for name, values in by_role.items():
        work[name] = np.take([values.get(role, 0) for role in range(ROLE_BITS + 1)], work["role"])
    return work


def _work_of(biology: Organisms, tissues: Tissues) -> Array:
    """Tabulate what each type of body cell does, including the energy that it gains by a bite.

    A type is a role with a kind. If the scenario has `tissues`, a bite gives at most the cost of a
    new cell plus what grazing one would give.
    """
    work, energy = _work_by_role(tissues).copy(), biology.energy
    worth = energy.new_cell + work["grazing"] * energy.food
    work["bite"] = work["bite"] * worth if biology.tissues else energy.bite
    return work


@lru_cache(8)
def _bites_of(
    prey_gap: int, is_neutral: bool, below: int, above: int, fitting: float, cracking: float
) -> Array:
    """Tabulate the chance that one body's cell bites another's, for every case, as a flat array.

    Its axes are the biting cell's type, the bitten cell's type, whether the victim can move, and
    the hunter's level less the victim's. NO_GAP is added to the last, so that it is never negative.
    """
    teeth, fleshes, can_move, gap = np.ogrid[:N_CELL_TYPES, :N_CELL_TYPES, :2, :N_GAPS]
    tooth, flesh, gap = _roles(is_neutral)[teeth], _roles(is_neutral)[fleshes], gap - NO_GAP
    is_rooted = (flesh == LEAF) | (flesh == SHELL) & (can_move == 0)
    by_mouth = (tooth == MOUTH) & (is_rooted | (-above <= gap) & (gap <= below))
    is_tried = by_mouth | (tooth == PLAIN) & (gap >= 1) & (gap <= prey_gap)
    cracks = np.where(teeth >> KIND_SHIFT == fleshes >> KIND_SHIFT, fitting, cracking)
    chances = np.where(flesh == SHELL, cracks * (tooth == MOUTH), 1.0)
    return np.ascontiguousarray(chances * is_tried * (prey_gap > 0), np.float32).ravel()
