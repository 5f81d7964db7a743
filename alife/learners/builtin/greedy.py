"""A baseline that learns nothing, and heads for the most food and prey."""

from collections.abc import Mapping

import numpy as np

from alife.jit.compiled import kernel
from alife.jit.vectors import where
from alife.learners.engine.built_in import BuiltIn, across, best
from alife.learners.engine.turns import Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import FOOD, FOOD_BEYOND, N_DIRECTIONS, PREDATOR, PREY, PREY_BEYOND, ROOM, Array


@kernel
def _grab(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        move, around = move_at(cohort, place), cohort.turns.seen[place]
        taste = cohort.memory[move.row]
        within_reach = across(around, FOOD) + taste.prey * across(around, PREY)
        beyond = across(around, FOOD_BEYOND) + taste.prey * across(around, PREY_BEYOND)
        scores = within_reach + taste.beyond * beyond - taste.fear * across(around, PREDATOR)
        is_open = across(around, ROOM) + across(around, PREY) > 0
        move.direction = best(where(is_open, scores, -np.inf), move.key, N_DIRECTIONS)


class Greedy(BuiltIn):
    settings = LEARNER_SETTINGS["greedy"]
    choose = _grab

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It heads for the most food and prey, and away from predators."
