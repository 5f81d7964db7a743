"""A baseline that learns nothing, and heads for the most food and prey."""

from collections.abc import Mapping

import numpy as np

from alife.jit.compiled import kernel, scratch
from alife.learners.engine.compiled_learner import CompiledLearner, best
from alife.settings import LEARNER_SETTINGS
from alife.terms import (
    FOOD,
    FOOD_BEYOND,
    N_DIRECTIONS,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    ROOM,
    Array,
    Record,
)


@kernel
def _grab(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        taste = memory[row]
        for direction in range(N_DIRECTIONS):
            way = seen[row, direction]
            within_reach = way[FOOD] + taste.prey * way[PREY]
            beyond = way[FOOD_BEYOND] + taste.prey * way[PREY_BEYOND]
            score = within_reach + taste.beyond * beyond - taste.fear * way[PREDATOR]
            scores[direction] = score if way[ROOM] > 0 or way[PREY] > 0 else -np.inf
        directions[row] = best(scores, selves[row].key)


class Greedy(CompiledLearner):
    settings = LEARNER_SETTINGS["greedy"]
    choose = _grab

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It heads for the most food and prey, and away from predators."
