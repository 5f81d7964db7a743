"""A baseline that learns nothing, and never moves."""

from collections.abc import Mapping

from alife.jit.compiled import kernel
from alife.learners.engine.built_in import BuiltIn
from alife.learners.engine.turns import Cohort, places
from alife.terms import Array


@kernel
def _stay(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        cohort.turns.moves[place].distance = 0


class Still(BuiltIn):
    choose = _stay

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing, and never moves."
