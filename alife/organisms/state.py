"""The records that kernels keep of each organism, and the field that organisms live on."""

from typing import Any

import numpy as np

from alife.automaton.geometry import Grid
from alife.jit.structs import CACHE_LINE, Struct, array, constant
from alife.terms import DIETS, MAX_BODY, Array
from alife.traits.listed import TRAITS

# What occupies a cell: an organism's slot (0 or more) or one of these. A wild cell is WILD in the
# step of its birth and one lower for each step it survives.
ROCK, EMPTY, WILD = -1, -2, -3

N_RECENT = 8  # the moves that an organism keeps, to prime a new learner with
RECENT_WIDTH = 16  # the usual features of the direction taken, the reward, and padding
WILLINGNESS, DIVIDE_ENERGY = range(2)  # the first genes; the learners' settings follow
CHANGED, BLANK = 0, -1  # in place of `n_developed`. A blank body's cells have no roles yet.
N_SIGNS = 4  # that tell species apart: the level, the mind level, the body rule and the scent


def record_type(*fields: tuple[Any, ...], multiple_of: int = 1) -> np.dtype[Any]:
    """Return the type of a record that kernels can read, whose size is padded to a multiple."""
    plain: Any = np.dtype(list(fields), align=True)
    formats, offsets = zip(*plain.fields.values(), strict=True)
    size = -(-plain.itemsize // multiple_of) * multiple_of
    layout = {"names": plain.names, "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((np.record, np.dtype(layout, align=True)))  # type: ignore[call-overload]


def rows_at(records: Array, indices: Array) -> Array:
    """Return a copy of some records. NumPy's own `take` would copy them field by field."""
    return records.view(f"V{records.itemsize}").take(indices).view(records.dtype)


def put_rows(records: Array, indices: Array, rows: Array) -> None:
    """Write whole records at some indices."""
    whole = f"V{records.itemsize}"
    records.view(whole).put(indices, rows.view(whole))


ORGANISM = record_type(
    # The first cache line has all that other organisms read.
    ("scent", "i8"),  # a bit for each rule of its genome
    ("lineage", "i8"),  # the id of its first ancestor, through first parents
    ("id", "i8"),
    ("energy", "f8"),
    ("level", "i4"),
    ("learner", "i4"),
    ("speed", "i4"),
    ("n_cells", "i4"),
    ("slot", "i4"),  # its row in the table, which it keeps for life
    ("row", "i4"),  # the mean row of its cells, rounded, when the step began
    ("cause", "i1"),  # of death, or ALIVE
    ("wound", "i1"),  # what last took a cell from it in this step, or ALIVE
    ("n_developed", "i1"),  # its size when its cells last got their roles
    ("tooth", "u1"),  # the role and kind of the cell that bites best
    ("spares_kin", "?"),
    ("in_pieces", "?"),  # only a suspicion, until the phase `live` checks it
    ("has_moved", "?"),
    # The next two have the rest of what every step reads.
    ("born", "i8"),
    ("energy_before", "f8"),  # it moved, in this step
    ("total_reward", "f8"),
    ("owed", "f8"),  # what it was charged beyond its energy, until the phase `live` collects it
    ("light_share", "f8"),
    ("diet", "f8", len(DIETS)),  # the energy that it has had from each
    ("mirrored", "u8"),  # a bit for each cell that lies across a pole from the first
    ("n_recent", "i8"),  # the moves that have gone into its ring of recent ones
    *((side, "i4") for side in ("top", "bottom", "left", "right")),  # of a box that holds it
    ("band", "i4"),
    ("account", "i4"),  # its page in the books: that of its band and its first cell's patch
    ("vision", "i4"),
    ("full_size", "i4"),
    ("memory_row", "i4"),  # in its learner's memory, which it also keeps for life
    ("species", "i4"),
    *((trait.name, trait.dtype) for trait in TRAITS),
    # Its body is the first `n_cells` of these, so a usual one takes one more line.
    ("cells", "i4", MAX_BODY),
    # These are seldom read.
    ("parent", "i8"),
    ("other_parent", "i8"),
    ("parent_slots", "i4", 2),  # good for the step of its birth
    ("origin", "i4"),
    ("birth_band", "i4"),
    ("offspring", "i4"),
    ("variety", "i4"),
    ("type", "i8", N_SIGNS),  # the signs of its variety's
    ("diet_logged", "f8", 2),  # its light and grazing as they stood at the last logged step
    multiple_of=CACHE_LINE,
)

# What is kept of an organism once its slot is free.
DEATH = record_type(
    *((name, "i8") for name in ("id", "parent", "other_parent", "lineage", "born", "died")),
    ("total_reward", "f8"),
    *((name, "i4") for name in ("origin", "cause", "birth_band", "band", "level", "learner")),
    *((name, "i4") for name in ("offspring", "species", "variety")),
    *((trait.name, trait.dtype) for trait in TRAITS),
)

TERRAIN = record_type(
    ("light", "f8"),
    ("spores", "f8"),
    ("effort", "f4"),  # what the cost of moving is multiplied by
    ("first_account", "i4"),  # its patch has one for each band
)


class Field(Struct):
    """What is in each cell, and what the ground is like there."""

    grid: Grid = constant(Grid)
    occupant: Array = array(np.int32)  # [cell]
    roles: Array = array(np.uint8)  # [cell]: the role and kind, where a body has the cell
    band: Array = array(np.int32)  # [row]
    light: Array = array(np.float64)  # [row]
    spores: Array = array(np.float64)  # [row]
    terrain: Array = array(TERRAIN)  # [cell], with a geography. It overrules the rows.
    blue: Array = array(np.uint64)  # a bit for each cell, set where the food that grows is blue
