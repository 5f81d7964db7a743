"""A baseline that learns nothing, and wanders."""

from collections.abc import Mapping

from alife.jit.compiled import inlined, kernel, lowest_bit, u64
from alife.jit.draws import below
from alife.jit.vectors import lane_bits
from alife.learners.engine.built_in import WHIM, BuiltIn, across
from alife.learners.engine.turns import Cohort, places
from alife.terms import N_DIRECTIONS, ROOM, Array


@inlined
def first_free(around: Array, drawn: int) -> int:
    """Return the first direction, from this one on round the ring, in which there is room."""
    free = lane_bits(across(around, ROOM))
    onward = (free | free << N_DIRECTIONS) >> drawn
    return (drawn + lowest_bit(u64(onward | 1 << N_DIRECTIONS))) % N_DIRECTIONS


@kernel
def _wander(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        move = cohort.turns.moves[place]
        move.direction = first_free(cohort.turns.seen[place], below(move.key, WHIM, N_DIRECTIONS))


class Random(BuiltIn):
    choose = _wander

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It draws a direction, or the next free one, and goes full speed."
