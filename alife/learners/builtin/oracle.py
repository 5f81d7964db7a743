"""A baseline that is told what the food is worth. It is the reference in the trials."""

from collections.abc import Mapping

import numpy as np

from alife.jit.compiled import kernel
from alife.jit.vectors import total, where
from alife.learners.engine.built_in import BuiltIn, across, best
from alife.learners.engine.turns import Cohort, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import FOOD, FOOD_BEYOND, N_DIRECTIONS, ROOM, Array


@kernel
def _take_the_best(cohort: Cohort, part: int) -> None:
    shared = cohort.shared[0]
    for place in places(cohort, part):
        move, around = cohort.turns.moves[place], cohort.turns.seen[place]
        scores = across(around, cohort.extra) + shared.beyond * across(around, FOOD_BEYOND)
        move.direction = best(where(across(around, ROOM), scores, -np.inf), move.key, N_DIRECTIONS)
        move.distance *= total(across(around, FOOD) + across(around, FOOD_BEYOND)) >= shared.leave


class Oracle(BuiltIn):
    also_sees = ("worth",)
    settings = LEARNER_SETTINGS["oracle"]
    choose = _take_the_best

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It is told what each move would give, and takes the best."
