"""Turn a scenario's `organisms` section into the constants and tables that kernels read."""

from functools import lru_cache

import numpy as np

from alife.jit.structs import Struct, array, constant, counter, record_type
from alife.organisms.genome.tissues import Tissues
from alife.organisms.roles.table import Role, RoleTable
from alife.scenario.keys.organisms import Organisms
from alife.terms import MAX_BODY, N_DIRECTIONS, N_LEVELS, UNDEVELOPED, Array

# What stands for `organisms: false`: a world with no learners, and so nobody in it.
LIFELESS = Organisms().model_copy(update={"learners": ()})
# What stands for `tissues: false`: every cell stays plain, and plain cells do everything well.
PLAIN_TISSUES = Tissues(plain_thrust=1, wear=0, level_power=1)

# What a cell does. `bite` is what it gets from a bitten cell, besides that cell's energy.
WORK = record_type(
    *((name, "f8") for name in ("light", "grazing", "thrust", "upkeep", "bite")),
    *((name, "?") for name in ("bites", "bites_weakly", "hard", "exposed")),
)
N_GAPS = 2 * N_LEVELS - 1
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
    work: Array = array(WORK)  # [cell type]
    roles_cost: bool = constant(bool)  # whether any has an upkeep of its own
    bites: Array = array(np.float32)  # a 0, then [tooth, flesh, whether it can move, gap] laid flat
    shade: float = constant(float)  # 0 where bodies do not share the light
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

    @property
    def is_shady(self) -> bool:
        """Tell whether the bodies on a tile share its light. Kernels test `shade` instead."""
        return self.shade > 0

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
        self.has_tissues, table = bool(biology.tissues), tissues.role_table
        self.work = _work_of(biology, tissues, table)
        self.roles_cost = any(role.upkeep for role in table.rows)
        keys = ("neutral", "prey_below", "prey_above", "fitting", "cracking")
        self.bites = _bites_of(table, biology.prey_gap, *(getattr(tissues, key) for key in keys))
        self.shade = tissues.shade or 0.0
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
    # Python's power, since the last bit of NumPy's depends on the processor's vector instructions.
    return np.array([unit * n ** float(power) for n in range(N_LEVELS)])


@lru_cache(8)
def _wear_of(chance: float) -> Array:
    """Return an array whose item `n` is the chance that any of `n` condemned cells wears out.

    A body's cell is condemned if the automaton's rule would have it die.
    """
    return 1 - np.cumprod([1.0, *[1 - chance] * MAX_BODY])


def _work_of_role(role: Role) -> tuple[float | bool, ...]:
    numbers = (role.light, role.grazing, role.thrust, role.upkeep, 0.0)
    return *numbers, role.bites is True, role.bites == "weakly", role.hard, role.exposed


@lru_cache(8)
def _work_by_type(table: RoleTable, is_neutral: bool) -> Array:
    """Tabulate what each type of body cell does, from the table of roles. `bite` is left at 0.

    If `is_neutral` is true, every type acts as a cell does before it has developed.
    """
    roles = [table.rows[UNDEVELOPED if is_neutral else row] for row in table.role_of_type]
    return np.array([*map(_work_of_role, roles)], WORK)


def _work_of(biology: Organisms, tissues: Tissues, table: RoleTable) -> Array:
    """Tabulate what each type of body cell does, including the energy that it gains by a bite.

    If the scenario has `tissues`, a bite gives at most the cost of a new cell plus what grazing one
    would give.
    """
    work, energy = _work_by_type(table, tissues.neutral).copy(), biology.energy
    share = np.where(work["bites_weakly"], tissues.plain_bite, work["bites"])
    worth = energy.new_cell + work["grazing"] * energy.food
    work["bite"] = share * worth if biology.tissues else energy.bite
    return work


@lru_cache(8)
def _bites_of(
    table: RoleTable,
    prey_gap: int,
    is_neutral: bool,
    below: int,
    above: int,
    fitting: float,
    cracking: float,
) -> Array:
    """Tabulate the chance that one body's cell bites another's, for every case, as a flat array.

    It begins with a 0, for spared kin. The axes of the rest are the biting cell's type, the bitten
    cell's type, whether the victim can move, and the hunter's level less the victim's plus NO_GAP.
    """
    work, kinds = _work_by_type(table, is_neutral), np.array([k for _, k in table.cell_types])
    teeth, fleshes, can_move, gap = np.ogrid[: len(work), : len(work), :2, :N_GAPS]
    tooth, flesh, gap = work[teeth], work[fleshes], gap - NO_GAP
    is_rooted = flesh["exposed"] | flesh["hard"] & (can_move == 0)
    is_tried = tooth["bites"] & (is_rooted | (-above <= gap) & (gap <= below))
    is_tried |= tooth["bites_weakly"] & (gap >= 1) & (gap <= prey_gap)
    cracks = np.where(kinds[teeth] == kinds[fleshes], fitting, cracking)
    chances = np.where(flesh["hard"], cracks * tooth["bites"], 1.0)
    return np.append(0, chances * is_tried * (prey_gap > 0)).astype(np.float32)
