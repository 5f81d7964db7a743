"""Lay out an organism's row in the table of organisms, and the record kept of a dead one."""

from alife.jit.compiled import inlined, prefetch, u64
from alife.jit.structs import CACHE_LINE, record_type
from alife.organisms.traits.listed import TRAITS
from alife.terms import DIETS, MAX_BODY, Array

HOT_BYTES = 4 * CACHE_LINE  # of an ORGANISM: up to the end of a usual body
TURNS_AHEAD, FAR_AHEAD = 4, 12  # the second is for a loop that does little in each turn

N_RECENT = 8  # the moves that an organism keeps, to prime a new learner with
RECENT_WIDTH = 16  # the usual features of the direction taken, the reward, and padding
N_SIGNS = 4  # that tell species apart: the level, the mind level, the body rule and the scent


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
    ("tooth", "u1"),  # the type of the cell that bites best
    ("spares_kin", "?"),
    ("in_pieces", "?"),  # only a suspicion, until the phase `live` checks it
    ("has_moved", "?"),
    # The next two have the rest of what every step reads.
    ("born", "i8"),
    ("energy_before", "f8"),  # its energy before it moved in this step
    ("total_reward", "f8"),
    ("owed", "f8"),  # what it was charged beyond its energy, until the phase `live` collects it
    ("light_share", "f8"),
    ("diet", "f8", len(DIETS)),  # the energy that it has had from each
    ("mirrored", "u8"),  # a bit for each cell that lies across a pole from the first
    ("n_recent", "i8"),  # the moves that have gone into its ring of recent ones
    *((side, "i4") for side in ("top", "bottom", "left", "right")),  # of a box that holds it
    ("band", "i4"),
    ("account", "i4"),  # in the ledger: that of its band and its first cell's patch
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
    ("parent_slots", "i4", 2),  # valid in the step of its birth
    ("origin", "i4"),
    ("birth_band", "i4"),
    ("offspring", "i4"),
    ("variety", "i4"),
    ("type", "i8", N_SIGNS),  # the signs of its variety's type
    ("diet_logged", "f8", 2),  # its light and grazing as they stood at the last logged step
    # At its birth: its share of what its parent still has, once the elder newborns have had theirs.
    ("portion", "f8"),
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


@inlined
def prefetch_organism(table: Array, slot: int) -> None:
    """Start loading into the processor's cache the part of an organism that every step reads."""
    for byte in range(0, HOT_BYTES, CACHE_LINE):
        prefetch(table, slot, byte)


@inlined
def prefetch_ahead(table: Array, slots: Array, turn: int) -> None:
    """Load into the processor's cache an organism that a loop over `slots` will soon reach.

    `turn` is the loop's present index. This changes only the speed of a run. Organisms are visited
    by age or at random, so in a large world each one would be a long wait for memory.
    """
    prefetch_organism(table, slots[u64(min(turn + TURNS_AHEAD, slots.size - 1))])
