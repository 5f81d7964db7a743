"""Hold the state that a step's kernels work on, and divide their work into parts and strips.

Work that only reads the field is shared among threads in parts. Work that writes in it goes by
strips of rows. Two strips that are not adjacent are too far apart for their bodies to touch one
cell or one victim, so they may go in any order, or at once, with the same result.
"""

import numpy as np

from alife.automaton.engine import Automaton
from alife.jit.compiled import inlined, view
from alife.jit.draws import Clock
from alife.jit.structs import Struct, aligned_zeros, array, constant, counter, link, record_type
from alife.laws.constants import Laws
from alife.laws.meals import Meals
from alife.laws.planes import BitPlanes
from alife.laws.tiles import Tiles
from alife.learners.engine.turns import Turns
from alife.mechanisms.bite_log import BiteLog
from alife.organisms.field import CellField
from alife.organisms.heredity import Heredity
from alife.organisms.ledger import Ledger
from alife.organisms.population import Population
from alife.terms import MAX_BODY, Array

RED, BLUE, CUE = range(3)  # the places in `WorldState.food_values`

# All that a ray can tell of a body. Unlike the organisms' table, one of these fits in the cache.
LOOKS = record_type(
    ("scent", "i8"),
    ("lineage", "i8"),
    ("learner", "i4"),
    ("place", "i4"),  # in `turns`, or NOBODY
    ("row", "i4"),
    *((name, "u1") for name in ("level", "speed", "tooth")),
    ("spares_kin", "?"),
)
ROWS_IN_A_BELT = 4  # organisms look around belt by belt, to keep what they see in the cache


class WorldState(Struct):
    """This Struct holds all of a world that a step's kernels read and write, behind one address."""

    clock: Clock = link()
    laws: Laws = link()
    automaton: Automaton = link()
    field: CellField = link()
    population: Population = link()
    heredity: Heredity = link()
    ledger: Ledger = link()
    meals: Meals = link()
    bites: BiteLog = link()
    turns: Turns = link()
    lessons: Turns = link()  # the moves that newborns are primed with
    planes: BitPlanes = link()
    tiles: Tiles = link()

    n_parts: int = constant(int)  # into which work that only reads the field is divided
    n_strips: int = constant(int)  # into which work that writes in the field is divided
    senses: Array = array(np.int64)  # the feature that each of SENSES is, or NOBODY
    least_speed: Array = array(np.int64)  # [learner]: slower organisms take no turn
    n_primed: Array = array(np.int64)  # [learner]: the moves that it primes a newborn with
    can_prime: bool = constant(bool)

    # The rest is valid for one step.
    food_values: Array = array(np.float64)  # the worth of each kind of wild cell, and the cue
    n_turns: int = counter()
    is_review_due: int = counter()
    is_closing: int = counter()  # whether what happens counts in the step that is complete
    by_strip: Array = array(np.int32)  # slots, by strip and then by id
    strip_ends: Array = array(np.int64)  # in `by_strip`, after a 0
    movers: Array = array(np.int32)  # for each strip, slots in the order of their moves
    n_movers: Array = array(np.int64)  # [strip]
    looks: Array = array(LOOKS)  # [slot]
    by_belt: Array = array(np.int32)  # the slots of those who take a turn, from north to south
    belt_ends: Array = array(np.int64)
    # Threads find these for the phases that give birth, which then only have to carry them out.
    plans: Array = array(np.uint64)  # [place in order of id]: 0 for one that will do nothing
    sprouts: Array = array(np.uint64, 2)  # [row, word]: the first cell of each cluster that arises
    rewards: Array = array(np.float64)  # [slot]

    def lay_out_strips(self, n: int) -> None:
        """Divide the field into `n` strips of rows, for threads to share.

        This allocates the step's working arrays whose sizes depend on the strips or on the field's
        height.
        """
        self.n_strips, self.n_movers = n, np.zeros(n, np.int64)
        self.strip_ends = np.zeros(n + 1, np.int64)
        self.belt_ends = np.zeros(self.field.grid.height // ROWS_IN_A_BELT + 1, np.int64)
        self.sprouts = np.zeros(
            (self.field.grid.height, -(-self.field.grid.width // 64)), np.uint64
        )

    def make_room(self) -> None:
        """Reallocate a step's working arrays to fit the population, losing their contents."""
        n_slots = len(self.population.table)
        self.by_strip, self.movers, self.by_belt = np.zeros((3, n_slots), np.int32)
        self.looks, self.rewards = aligned_zeros(n_slots, LOOKS), np.zeros(n_slots)
        self.plans = np.zeros(n_slots, np.uint64)
        self.turns.make_room(self.n_turns)


@inlined
def share_of(world: WorldState, n: int, part: int) -> range:
    """Return the indices in one thread's share of `n` items of work.

    `range(n)` is cut into `world.n_parts` nearly equal ranges, and `part` says which to return.
    """
    return range(n * part // world.n_parts, n * (part + 1) // world.n_parts)


@view
def slots_in(world: WorldState, strip: int) -> Array:
    """Return the slots of the organisms in one strip of the field's rows, in order of id."""
    return world.by_strip[world.strip_ends[strip] : world.strip_ends[strip + 1]]


@view
def adults(world: WorldState) -> Array:
    """Return the slots of the organisms that were alive when the step began, in order of id."""
    return world.population.order[: world.population.n - world.population.n_born]


def count_strips(height: int, top_speed: int) -> int:
    """Return how many strips of rows to cut a field into, so that threads can share the work.

    A strip must be so high that hunters from the strips on either side cannot bite one victim. It
    must therefore span the longest body and, for each side, half such a body with its move and its
    bite.
    """
    n_pairs = height // (MAX_BODY + 2 * (MAX_BODY // 2 + top_speed + 2)) // 2
    return 2 * n_pairs if n_pairs > 1 else 1


def most_bites(n_strips: int, n_cells: int) -> int:
    """Return the most bites that the bodies of one strip can make in a step.

    Each bite takes a cell that is at most a strip away.
    """
    return min(3 * n_cells // n_strips, n_cells)


@inlined
def strip_in_turn(world: WorldState, turn: int) -> int:
    """Return which strip of the field's rows is worked on at place `turn` in this step's order.

    The even strips go first in one step, and the odd ones in the next.
    """
    n_early = (world.n_strips + 1) // 2
    return (2 * (turn % n_early) + turn // n_early + world.clock.step % 2) % world.n_strips
