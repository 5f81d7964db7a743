"""Define the model's constants and types, which the kernels, scenarios and logs all share."""

from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = dict[str, Array]
Record: TypeAlias = Any  # one row of a structured array; kernels read its fields as attributes

Topology: TypeAlias = Literal["sphere", "torus", "cylinder", "plane"]
Projection: TypeAlias = Literal["equirectangular", "equal-area"]
Neighbourhood: TypeAlias = Literal["triangular", "moore", "von-neumann"]

# The phases of a step, in order. A mechanism can follow any of them.
PHASES = (
    *("sense", "decide", "move", "grow", "live", "learn"),
    *("merge", "divide", "replace", "arise", "inherit"),
)

N_LEVELS = 10
N_DIRECTIONS = 6
N_LANES = 8  # the directions, padded to the length of a vector
MIN_BODY = 3
MAX_BODY = 64
MAX_VISION = 60  # a ray must fit in the bits of a word
OLD_AGE = 200  # rewards are tallied by age up to this one, which takes in all above it

# A body's rule has the bit `n` for the digit Bn, and the bit `S0 + n` for Sn. There is no B0.
S0 = N_DIRECTIONS + 1
N_RULE_BITS = 2 * S0
NO_RULE = -1  # every bit is set, so such a body pays for any cell

# What an organism observes of each direction; docs/model/learners.md defines them.
FEATURES = (
    *("food", "prey", "room", "blocked"),
    *("food_beyond", "prey_beyond", "predator", "crowd"),
    *("flank_prey", "flank_predator", "flank_crowd"),
    *("equatorward", "spores"),
)
N_FEATURES = len(FEATURES)
# What a learner can see besides those, without any mechanism.
SENSES = ("red", "blue", "cue", "worth", "light", "effort")
SIGNS = SENSES[:3]  # what the built-in learners see of these, where food has kinds
OPTIONAL_SENSES = SENSES[4:]  # what `organisms.senses` can add for them
MAX_SENSES = 5  # that can be added: a rule keeps three tests of each feature in one word
FOOD, PREY, ROOM, BLOCKED = range(4)
FOOD_BEYOND, PREY_BEYOND, PREDATOR, CROWD = range(4, 8)
FLANK_PREY, FLANK_PREDATOR, FLANK_CROWD = range(8, 11)
EQUATORWARD, SPORES = range(11, N_FEATURES)

UNDEVELOPED = 0  # the cell type that every body cell is born with
MAX_CELL_TYPES = 128  # more than any table of roles has
NO_CELL_LETTER = "."  # in a body that is drawn as text
N_KINDS = 4  # the most kinds of a role, other than a chain's gland
DIETS = ("light", "grazing", "biting")
# A meal's source is BY_LIGHT, BY_GRAZING, or BY_BITING plus the number of a species. Below those is
# BY_CONVERTING less the number of the species whose waste was converted, which is 0 for none.
BY_LIGHT, BY_GRAZING, BY_BITING = range(len(DIETS))
BY_CONVERTING = -1
# Energy from conversions: of what others leaked to the ground, which is `waste`, and of all else.
CONVERTED_DIETS = ("converting", "waste")

ORIGINS = ("founded", "arose", "divided", "fragmented", "merged", "placed", "replaced")
FOUNDED, AROSE, DIVIDED, FRAGMENTED, BORN_OF_MERGER, PLACED, REPLACED = range(len(ORIGINS))

CAUSES = ("starved", "eroded", "eaten", "merged", "removed", "killed", "aged")
STARVED, ERODED, EATEN, MERGED, REMOVED, KILLED, AGED = range(len(CAUSES))
ALIVE = -1
NOBODY = -1  # in place of an organism's id, slot or row

# Energy books: the stock changes by the sum of the inflows less the sum of the outflows.
INFLOWS = ("born", "light", "grazed", "bites", "received", "fed", "converted")
OUTFLOWS = (
    "upkeep",
    "moving",
    "growing",
    "keeping",
    "bitten",
    "paid",
    "spilled",
    "died",
    "charged",
)
# A substance's books. The first four change its stock, and the others only move it.
SUBSTANCE_FLOWS = ("flowed_in", "made", "used", "decayed", "leaked", "taken_up")
