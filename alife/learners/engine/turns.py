"""Hold what each organism sees in one step, the move that it chooses, and the outcome.

An organism's index in these arrays is its *place*. Places are sorted by learner and then by id, so
each learner's are consecutive.
"""

import numpy as np

from alife.jit.compiled import inlined, prefetch, u64
from alife.jit.structs import CACHE_LINE, Struct, aligned_zeros, array, constant, link, record_type
from alife.terms import N_LANES, Array, Record

MOST_PREFETCHED = 1024  # bytes
MAX_WIDTH = 24  # the most features that a built-in learner can see, padded to whole vectors

MOVE = record_type(
    ("key", "i8"),  # the key of the organism's random draws
    ("lineage", "i8"),
    ("reward", "f8"),
    ("energy", "f8"),  # after the step
    ("slot", "i4"),
    ("row", "i4"),  # in its learner's memory
    ("neighbour", "i4"),  # the place of the nearest in sight with the same learner, or NOBODY
    ("eaten", "i4"),
    ("direction", "i1"),
    ("distance", "i1"),  # which is its speed until its learner says otherwise
    ("travelled", "i1"),
    ("died", "?"),
    ("payment", "f8"),  # to its neighbour
    ("observed", "f4", MAX_WIDTH),  # the features of the direction that it took
    multiple_of=CACHE_LINE // 2,
)


class Turns(Struct):
    """Holds the moves and observations of all the organisms that take a turn in one step."""

    moves: Array = array(MOVE)  # [place]
    seen: Array = array(np.float32, 3)  # [place, feature, direction], with zeros in the padding
    n_features: int = constant(int)  # the built-in learners see only the first so many
    first: Array = array(np.int64)  # [learner]: its first place
    count: Array = array(np.int64)  # [learner]

    def __init__(self, n_learners: int, n_features: int, n_all_features: int) -> None:
        self.n_features, (self.first, self.count) = n_features, np.zeros((2, n_learners), np.int64)
        self.moves, self.seen = (
            np.zeros(0, MOVE),
            np.zeros((0, n_all_features, N_LANES), np.float32),
        )

    def make_room(self, n: int) -> None:
        """Make room for the moves and observations of `n` organisms. Growing clears the arrays."""
        if n > len(self.moves):
            self.moves = aligned_zeros(n + n // 2, MOVE)
            self.seen = aligned_zeros((len(self.moves), *self.seen.shape[1:]), np.float32)

    def places_of(self, learner: int) -> slice:
        """Return the slice of a step's moves and observations that belongs to one learner."""
        first = self.first.item(learner)
        return slice(first, first + self.count.item(learner))


class Cohort(Struct):
    """A cohort is what a built-in learner's kernels take: its organisms' moves and memory."""

    turns: Turns = link()
    learner: int = constant(int)
    n_parts: int = constant(int)  # how many parts its places are split into, for threads
    is_priming: bool = constant(bool)  # whether these are moves that were made by parents
    extra: int = constant(int)  # the feature that it alone sees, if there is one
    memory: Array = array()  # [row]
    shared: Array = array()  # one row, which also holds the settings that do not evolve
    pools: Array = array()  # a row for each lineage, if the learner keeps pools


@inlined
def all_places(cohort: Cohort) -> range:
    """Return the indices, among all of a step's moves, of those of one learner's organisms."""
    first = cohort.turns.first[cohort.learner]
    return range(first, first + cohort.turns.count[cohort.learner])


@inlined
def places(cohort: Cohort, part: int) -> range:
    """Return the indices, among a step's moves, of one thread's share of a learner's organisms."""
    first, n = cohort.turns.first[cohort.learner], cohort.turns.count[cohort.learner]
    return range(first + n * part // cohort.n_parts, first + n * (part + 1) // cohort.n_parts)


@inlined
def move_at(cohort: Cohort, place: int) -> Record:
    """Return the record of one organism's move, given its index among the step's moves.

    For speed, this also starts loading the next organism's memory into the processor's cache.
    """
    moves, memory = cohort.turns.moves, cohort.memory
    row = moves[u64(min(place + 1, moves.size - 1))].row
    for byte in range(0, min(memory.itemsize, MOST_PREFETCHED), CACHE_LINE):
        prefetch(memory, row, byte)
    return moves[u64(place)]
