"""Define the five baselines, which learn nothing: still, random, drift, greedy and oracle."""

from collections.abc import Mapping

import numpy as np

from alife.jit import vectors as vec
from alife.jit.compiled import inlined, kernel, lowest_bit, u64
from alife.jit.draws import below, uniform
from alife.learners.engine.built_in import RANDOM_MOVE, BuiltIn, across, best
from alife.learners.engine.turns import Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import (
    EQUATORWARD,
    FOOD,
    FOOD_BEYOND,
    N_DIRECTIONS,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    ROOM,
    Array,
)


@kernel
def _stay(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        cohort.turns.moves[place].distance = 0


class Still(BuiltIn):
    """The baseline `still` never moves."""

    choose = _stay

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing, and never moves."


@inlined
def _first_free(around: Array, drawn: int) -> int:
    """Return the direction `drawn` if an organism has room to move there, or the next that has."""
    free = vec.lane_bits(across(around, ROOM))
    onward = (free | free << N_DIRECTIONS) >> drawn
    return (drawn + lowest_bit(u64(onward | 1 << N_DIRECTIONS))) % N_DIRECTIONS


@kernel
def _wander(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        move = cohort.turns.moves[place]
        drawn = below(move.key, RANDOM_MOVE, N_DIRECTIONS)
        move.direction = _first_free(cohort.turns.seen[place], drawn)


class Random(BuiltIn):
    """The baseline `random` draws a direction and goes at full speed.

    If there is no room in that direction, it takes the next one that has room.
    """

    choose = _wander

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It draws a direction, or the next free one, and goes full speed."


@kernel
def _drift(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        move, around = move_at(cohort, place), cohort.turns.seen[place]
        # The weights add up to six, since as many directions lead away from the equator as to it.
        left = uniform(move.key, RANDOM_MOVE) * N_DIRECTIONS
        for drawn in range(N_DIRECTIONS):
            left -= 1 + cohort.memory[move.row].pull * around[EQUATORWARD, drawn]
            if left < 0:
                break
        move.direction = _first_free(around, drawn)


class Drift(BuiltIn):
    """The baseline `drift` wanders with a lean toward the equator.

    It draws a direction as `random` does, but is likelier to draw one that leads toward the
    equator.
    """

    settings = LEARNER_SETTINGS["drift"]
    choose = _drift

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return f"It learns nothing. It wanders with a pull of {memory['pull']:.2f} to the equator."


@kernel
def _grab(cohort: Cohort, part: int) -> None:
    for place in places(cohort, part):
        move, around = move_at(cohort, place), cohort.turns.seen[place]
        taste = cohort.memory[move.row]
        within_reach = across(around, FOOD) + taste.prey * across(around, PREY)
        beyond = across(around, FOOD_BEYOND) + taste.prey * across(around, PREY_BEYOND)
        scores = within_reach + taste.beyond * beyond - taste.fear * across(around, PREDATOR)
        is_open = across(around, ROOM) + across(around, PREY) > 0
        move.direction = best(vec.where(is_open, scores, -np.inf), move.key, N_DIRECTIONS)


class Greedy(BuiltIn):
    """The baseline `greedy` heads for the most food and prey, and away from predators.

    It scores each direction that is not blocked by a fixed formula, and takes the best. It cannot
    tell red food from blue.
    """

    settings = LEARNER_SETTINGS["greedy"]
    choose = _grab

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It heads for the most food and prey, and away from predators."


@kernel
def _take_the_best(cohort: Cohort, part: int) -> None:
    shared = cohort.shared[0]
    for place in places(cohort, part):
        move, around = cohort.turns.moves[place], cohort.turns.seen[place]
        scores = across(around, cohort.extra) + shared.beyond * across(around, FOOD_BEYOND)
        move.direction = best(
            vec.where(across(around, ROOM), scores, -np.inf), move.key, N_DIRECTIONS
        )
        in_sight = vec.total(across(around, FOOD) + across(around, FOOD_BEYOND))
        move.distance *= in_sight >= shared.leave


class Oracle(BuiltIn):
    """The baseline `oracle` is told what food is worth. Trials compare learners with it.

    It takes the direction in which the wild cells within reach would give it the most energy. It
    does not plan ahead, so a learner can beat it.
    """

    also_sees = ("worth",)
    settings = LEARNER_SETTINGS["oracle"]
    choose = _take_the_best

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It is told what each move would give, and takes the best."
