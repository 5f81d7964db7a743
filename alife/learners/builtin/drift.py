"""A baseline that learns nothing, and wanders, leaning toward the equator."""

from collections.abc import Mapping

from alife.jit.compiled import kernel
from alife.jit.draws import uniform
from alife.learners.builtin.random import first_free
from alife.learners.engine.compiled_learner import WHIM, CompiledLearner
from alife.settings import LEARNER_SETTINGS
from alife.terms import (
    EQUATORWARD,
    N_DIRECTIONS,
    Array,
    Record,
)


@kernel
def _drift(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    for row in range(selves.size):
        # The weights add up to six, since as many directions lead away from the equator as to it.
        left = uniform(selves[row].key, WHIM) * N_DIRECTIONS
        for drawn in range(N_DIRECTIONS):
            left -= 1 + memory[row].pull * seen[row, drawn, EQUATORWARD]
            if left < 0:
                break
        directions[row] = first_free(seen[row], drawn)


class Drift(CompiledLearner):
    settings = LEARNER_SETTINGS["drift"]
    choose = _drift

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return f"It learns nothing. It wanders with a pull of {memory['pull']:.2f} to the equator."
