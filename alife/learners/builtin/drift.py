"""A baseline that learns nothing, and wanders, leaning toward the equator."""

from collections.abc import Mapping

from alife.jit.compiled import kernel
from alife.jit.draws import uniform
from alife.learners.builtin.random import first_free
from alife.learners.engine.built_in import WHIM, BuiltIn
from alife.learners.engine.turns import Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import EQUATORWARD, N_DIRECTIONS, Array


@kernel
def _drift(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        move, around = move_at(cohort, place), cohort.turns.seen[place]
        # The weights add up to six, since as many directions lead away from the equator as to it.
        left = uniform(move.key, WHIM) * N_DIRECTIONS
        for drawn in range(N_DIRECTIONS):
            left -= 1 + cohort.memory[move.row].pull * around[EQUATORWARD, drawn]
            if left < 0:
                break
        move.direction = first_free(around, drawn)


class Drift(BuiltIn):
    settings = LEARNER_SETTINGS["drift"]
    choose = _drift

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return f"It learns nothing. It wanders with a pull of {memory['pull']:.2f} to the equator."
