"""All that the kernels of a step work on, behind one address."""

import numpy as np

from alife.automaton.engine import Automaton
from alife.jit.compiled import inlined, view
from alife.jit.draws import Clock
from alife.jit.structs import Struct, aligned_zeros, array, constant, counter, link
from alife.laws.constants import Laws
from alife.laws.meals import Meals
from alife.laws.scenery import Scenery
from alife.learners.engine.turns import Turns
from alife.organisms.heredity import Heredity
from alife.organisms.ledger import Ledger
from alife.organisms.population import Population
from alife.organisms.state import Field, record_type
from alife.terms import Array

RED, BLUE, CUE = range(3)  # in the menu

# All that a ray can tell of a body. A table of these stays in the cache, as the organisms' cannot.
LOOKS = record_type(
    ("scent", "i8"),
    ("lineage", "i8"),
    ("learner", "i4"),
    ("place", "i4"),  # in `turns`, or NOBODY
    ("row", "i4"),
    *((name, "u1") for name in ("level", "speed", "tooth")),
    ("spares_kin", "?"),
)
ROWS_IN_A_BELT = 4


class WorldState(Struct):
    clock: Clock = link()
    laws: Laws = link()
    automaton: Automaton = link()
    field: Field = link()
    population: Population = link()
    heredity: Heredity = link()
    ledger: Ledger = link()
    meals: Meals = link()
    turns: Turns = link()
    lessons: Turns = link()  # the moves that newborns are primed with
    scenery: Scenery = link()

    n_parts: int = constant(int)  # that work which only reads the field is shared out in
    n_strips: int = constant(int)  # that work which writes in it is shared out in
    senses: Array = array(np.int64)  # the feature that each of SENSES is, or NOBODY
    least_speed: Array = array(np.int64)  # [learner]: slower organisms take no turn
    n_primed: Array = array(np.int64)  # [learner]: the moves that it primes a newborn with
    can_prime: bool = constant(bool)

    # The rest is good for one step.
    menu: Array = array(np.float64)  # the worth of each kind of wild cell, and the cue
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
        self.n_strips, self.n_movers = n, np.zeros(n, np.int64)
        self.strip_ends = np.zeros(n + 1, np.int64)
        self.belt_ends = np.zeros(self.field.grid.height // ROWS_IN_A_BELT + 1, np.int64)
        self.sprouts = np.zeros(
            (self.field.grid.height, -(-self.field.grid.width // 64)), np.uint64
        )

    def make_room(self) -> None:
        """Fit the arrays of a step to the population. What they held is lost."""
        n_slots = len(self.population.table)
        self.by_strip, self.movers, self.by_belt = np.zeros((3, n_slots), np.int32)
        self.looks, self.rewards = aligned_zeros(n_slots, LOOKS), np.zeros(n_slots)
        self.plans = np.zeros(n_slots, np.uint64)
        self.turns.make_room(self.n_turns)


@inlined
def share_of(world: WorldState, n: int, part: int) -> range:
    """Return one part of so many things."""
    return range(n * part // world.n_parts, n * (part + 1) // world.n_parts)


@view
def slots_in(world: WorldState, strip: int) -> Array:
    return world.by_strip[world.strip_ends[strip] : world.strip_ends[strip + 1]]


@view
def adults(world: WorldState) -> Array:
    """Return the slots of all who were there when the step began, in order of id."""
    return world.population.order[: world.population.n - world.population.n_born]
