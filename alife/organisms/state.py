"""The arrays that the organism kernels work on."""

from typing import Any, NamedTuple, cast

import numpy as np

from alife.automaton.geometry import Grid
from alife.terms import DIETS, MAX_BODY, N_FEATURES, Array
from alife.traits.listed import TRAITS

# What occupies a cell: an organism's slot (0 or more) or one of these. A wild cell is WILD in the
# step of its birth and one lower for each step it survives.
ROCK, EMPTY, WILD = -1, -2, -3

N_RECENT = 8  # the experiences that an organism keeps, to prime a new learner with

RECENT_SHAPE = (N_RECENT, N_FEATURES + 1)  # the features of the direction taken, then the reward
WILLINGNESS, DIVIDE_ENERGY = range(2)  # the first genes; the learners' settings follow


def record_type(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


def rows_at(records: Array, indices: Array) -> Array:
    """NumPy's own `take` would copy them field by field."""
    return records.view(f"V{records.itemsize}").take(indices).view(records.dtype)


# Keep its size away from a power of two, at which rows would crowd each other out of the cache.
ORGANISM = record_type(
    # What other organisms read comes first.
    ("level", "i4"),
    ("learner", "i4"),
    ("lineage", "i8"),  # the id of its first ancestor, through first parents
    ("scent", "i8"),  # with tissues: a bit for each rule of its genome
    ("tooth", "u1"),  # with tissues: the role and kind of the cell that bites best
    ("spares_kin", "?"),
    ("n_developed", "i2"),  # with tissues: its size when its cells last got their roles
    ("speed", "i4"),
    ("id", "i8"),
    ("born", "i8"),
    ("vision", "i4"),
    ("full_size", "i4"),
    *((trait.name, trait.dtype) for trait in TRAITS),
    ("species", "i4"),  # where there are species
    ("light_share", "f8"),
    # Its life so far.
    ("energy", "f8"),
    ("total_reward", "f8"),
    ("diet", "f4", len(DIETS)),  # with tissues: the energy that it has had from each
    ("cause", "i4"),  # of death, or ALIVE
    ("slot", "i4"),  # its row in this table, which shifts as older ones die
    ("row", "i4"),  # the mean row of its cells, rounded, when the step began
    ("band", "i4"),
    ("account", "i4"),  # its page in the books: that of its band and its first cell's patch
    ("clearance", "i4"),  # the steps that all its cells could then take without passing an edge
    ("n_cells", "i4"),
    ("turn_row", "i4"),  # among those of its learner that act in this step
    ("n_recent", "i8"),  # the moves that have gone into its ring of recent ones
    # Good for one step.
    ("energy_before", "f8"),
    ("reward", "f8"),
    ("owed", "f8"),  # what it was charged beyond its energy, until the living phase collects it
    ("nearest", "i4"),  # the slot of the nearest organism in sight with the same learner
    ("direction", "i4"),
    ("distance", "i4"),
    ("travelled", "i4"),
    ("eaten", "i4"),
    ("wound", "i4"),  # what last took a cell from it, or ALIVE
    ("in_pieces", "?"),  # only a suspicion, until the living phase checks it
    ("memory_row", "i4"),  # in its learner's memory
    ("recent_row", "i4"),  # where its ring of recent moves is. It is large, so it lies apart.
    # Seldom read.
    ("parent", "i8"),
    ("other_parent", "i8"),
    ("parent_slots", "i4", 2),  # good for the step of its birth
    ("origin", "i4"),
    ("birth_band", "i4"),
    ("offspring", "i4"),
    ("variety", "i4"),  # where there are species
    ("thrust", "f8"),  # with tissues: the share of its level's speed that it reaches
    # Its body: the first `n_cells` entries. It comes last, so that the rest need not be copied.
    ("cells", "i4", MAX_BODY),
    (
        "mirrored",
        "u1",
        MAX_BODY,
    ),  # for one step: whether it lies across a pole from the first
)

BEFORE_CELLS = cast(Any, ORGANISM.fields)["cells"][1]  # bytes

COUNTS = record_type(("n", "i8"), ("next_id", "i8"))


TERRAIN = record_type(
    ("light", "f8"),
    ("spores", "f8"),
    ("effort", "f4"),  # what the cost of moving is multiplied by
    ("first_account", "i4"),  # its patch has one for each band
)


class Field(NamedTuple):
    grid: Grid
    occupant: Array  # int32[cell]
    band: Array  # int32[row]
    light: Array  # float64[row]
    spores: Array  # float64[row]
    terrain: Array = np.zeros(0, TERRAIN)  # [cell], with a geography. It overrules the rows.


class Nursery(NamedTuple):
    """What a kernel needs to give birth."""

    organisms: Array  # ORGANISM[capacity]
    counts: Array  # COUNTS[1]
    books: Array
    step: int


class Menu(NamedTuple):
    """The food of one step. With only one kind, all is red and `is_blue` is empty."""

    is_blue: Array  # bool[cell]
    red: float  # energy for each cell
    blue: float
    cue: bool


class Constants(NamedTuple):
    """`organisms.energy` describes the first ones."""

    bite: float
    bite_share: float
    new_cell: float
    keep_cell: float
    cell_upkeep: float
    level_upkeep: float
    move: float
    store: float
    mind_upkeep: float
    compact_light: float
    prey_gap: int
    armour: int  # the own neighbours that keep a cell from being bitten
    join_neighbours: int
    maturity: int
    max_level: int
    within_species: bool  # whether only members of one species merge
