"""Level 10. One network for the whole label, whose reward also counts the food left standing.

The stock counts by its logarithm, so the last few cells in sight weigh far more than a few among
plenty. Beside the six moves the network weighs a seventh, resting, which is how restraint shows.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import inlined, kernel, scratch, vectorised
from alife.jit.draws import below, uniform
from alife.learners.builtin.gradient import (
    backpropagate,
    describe_network,
    network,
    predict,
)
from alife.learners.builtin.habit import MAX_FEATURES, appraise, habit, width
from alife.learners.builtin.hindsight import (
    MAX_TERMS,
    YOUTH,
    describe,
    hindsight,
    hold_over,
    survey,
)
from alife.learners.engine.compiled_learner import EXPLORE, WHIM, CompiledLearner, best
from alife.learners.turn import Outcome, Turn
from alife.settings import LEARNER_SETTINGS
from alife.terms import FOOD, FOOD_BEYOND, N_DIRECTIONS, PREY, ROOM, Array, Record

N_OWN_INPUTS = 3
MAX_INPUTS = MAX_TERMS + N_OWN_INPUTS
SCARCITY, TAKEN, RESTING = range(-N_OWN_INPUTS, 0)  # TAKEN is the share of the stock in reach
REST = N_DIRECTIONS
N_OPTIONS = N_DIRECTIONS + 1
SETTLING = 5000  # lessons, after which the rate of learning has begun to fall


@inlined
def _view_of_rest(state: Record, view: Array) -> None:
    """A rest is like any usual move, except that it reaches nothing."""
    for feature in range(width(state)):
        view[feature] = state.usual_view[feature]
    view[FOOD] = view[PREY] = view[ROOM] = 0


@inlined
def _describe(state: Record, seen: Array, resting: bool, option: Array) -> None:
    describe(state, seen, option)
    option[SCARCITY], option[RESTING] = 4 / (1 + state.stock), resting
    option[TAKEN] = 2 * seen[FOOD] / (1 + state.stock)


@kernel
@vectorised
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    option = scratch(MAX_INPUTS, np.float32)[: shared.direct.size]
    scores = scratch(N_OPTIONS, np.float32)
    at_rest = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for row in range(selves.size):
        state, key = memory[row], selves[row].key
        survey(state, seen[row])
        state.stock = 0
        for direction in range(N_DIRECTIONS):
            state.stock += seen[row, direction, FOOD] + seen[row, direction, FOOD_BEYOND]
        _view_of_rest(state, at_rest)
        for choice in range(N_OPTIONS):
            _describe(
                state, at_rest if choice == REST else seen[row, choice], choice == REST, option
            )
            scores[choice] = predict(shared, option)
        choice = best(scores, key)
        if uniform(key, EXPLORE) * (1 + shared.n_lessons / SETTLING) < state.curiosity:
            choice = below(key, WHIM, N_OPTIONS)
        directions[row] = choice % N_DIRECTIONS
        state.rested = choice == REST
        if choice == REST:
            distances[row] = 0


@kernel
@vectorised
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    option = scratch(MAX_INPUTS, np.float32)[: shared.direct.size]
    for lesson in lessons:
        state = memory[lesson.row]
        left = max(state.stock - lesson.eaten, 0)
        depletion = math.log((1 + state.stock) / (1 + left))
        if state.rested:
            _view_of_rest(state, lesson.observed)
        _describe(state, lesson.observed, state.rested > 0, option)
        gain = appraise(state, lesson) - state.care * depletion
        shared.n_lessons += 1
        rate = state.rate / min(1 + shared.n_lessons / SETTLING, 10)
        if shared.n_lessons < YOUTH:
            backpropagate(shared, option, gain, rate, shared)
            continue
        if state.has_last:
            target = state.last_gain + state.foresight * predict(shared, option)
            backpropagate(shared, state.last_move, target, rate, shared)
        hold_over(state, option, gain)


def _lost_plenty(turn: Turn, famine: float) -> float:
    """The most food that the label had in sight before its famine, or 0 if it has had none."""
    shared, stock = turn.shared, turn.memory["stock"].mean()
    if not shared["had_famine"]:
        shared["plenty"] = max(shared["plenty"], stock)
        shared["had_famine"] = stock < famine * shared["plenty"]
    return shared["plenty"] * shared["had_famine"]


class Ecology(CompiledLearner):
    settings = LEARNER_SETTINGS["ecology"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        return {
            "stock": State(inherit=False),  # the wild cells in sight before its move
            "rested": State(inherit=False),
            **habit(n_features),
            **hindsight(n_features, 2 * n_features + N_OWN_INPUTS),
        }

    def shared_state(self, n_features: int) -> dict[str, State]:
        shared = {**network(2 * n_features + N_OWN_INPUTS), "n_lessons": State(dtype="int64")}
        watch = dict.fromkeys(("plenty", "had_famine"), State())
        return shared | watch if self.constants["famine"] else shared

    def learn(self, turn: Turn, outcome: Outcome) -> None:
        if famine := self.constants["famine"]:
            price = turn.setting("care") * _lost_plenty(turn, famine) / (1 + turn.memory["stock"])
            lessons = outcome._rows.copy()
            lessons["reward"] -= price * lessons["eaten"]
            lessons["eaten"] = 0  # they are paid for, so they must not count again
            outcome = Outcome(lessons)
        super().learn(turn, outcome)

    def prime(self, memory: Array, shared: Record, lessons: Array) -> None:
        # The stock was not counted then, so guess it from the one direction that was kept.
        in_sight = lessons["observed"][:, [FOOD, FOOD_BEYOND]].sum(axis=1)
        memory["stock"][lessons["row"]] = N_DIRECTIONS * in_sight
        super().prime(memory, shared, lessons)

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        slopes = describe_network(shared, self.names)
        return (
            f"The shared network has studied {shared['n_lessons']:,} moves. What it expects from "
            f"one unit more, counting the food left:\n{slopes}"
        )
