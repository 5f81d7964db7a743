"""Level 10. One network for the whole label, whose reward also counts the food left standing.

The stock counts by its logarithm, so the last few cells in sight weigh far more than a few among
plenty. Beside the six moves the network weighs a seventh, resting, which is how restraint shows.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, kernel, scratch
from alife.jit.draws import below, uniform
from alife.jit.vectors import (
    Vector,
    lane_numbers,
    larger,
    store,
    store_row,
    total,
    vector,
    where,
    zeros,
)
from alife.learners.builtin.gradient import (
    backpropagate,
    describe_network,
    network,
    predict,
    predict_all,
)
from alife.learners.builtin.habit import (
    MAX_LANES,
    appraise,
    habit,
)
from alife.learners.builtin.hindsight import (
    MAX_TERMS,
    YOUTH,
    describe,
    describe_all,
    hindsight,
    hold_over,
    survey,
)
from alife.learners.engine.built_in import (
    EXPLORE,
    WHIM,
    BuiltIn,
    across,
    best,
)
from alife.learners.engine.turns import Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import (
    FOOD,
    FOOD_BEYOND,
    N_DIRECTIONS,
    N_LANES,
    PREY,
    ROOM,
    Array,
    Record,
)

N_OWN_INPUTS = 3  # the scarcity of food, the share of it that a move takes, and whether it rests
REST = N_DIRECTIONS
N_OPTIONS = N_DIRECTIONS + 1
SETTLING = 5000  # lessons, after which the rate of learning has begun to fall
ROOM_FOR_ROWS = MAX_TERMS * N_LANES


@inlined
def _view_of_rest(state: Record) -> Vector:
    """Return the features of a rest, which is like any usual move but reaches nothing."""
    usual = vector(state.usual_view)
    lanes = lane_numbers(usual)
    return where(larger(lanes == FOOD, larger(lanes == PREY, lanes == ROOM)), 0, usual)


@inlined
def _describe_options(state: Record, around: Array, n: int, rows: Array) -> None:
    """Write a row for each input, with the six moves and then the rest."""
    options, at_rest = scratch(MAX_LANES, np.float32), _view_of_rest(state)
    is_rest = lane_numbers(zeros(N_LANES)) == REST
    for feature in range(n):
        store_row(options, feature, where(is_rest, at_rest[feature], across(around, feature)))
    describe_all(state, options, n, rows)
    store_row(rows, 2 * n, zeros(N_LANES) + 4 / (1 + state.stock))
    store_row(rows, 2 * n + 1, 2 * across(options, FOOD) / (1 + state.stock))
    store_row(rows, 2 * n + 2, is_rest)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, shared, rows = cohort.turns, cohort.shared[0], scratch(ROOM_FOR_ROWS, np.float32)
    for place in places(cohort, part):
        move, around, n = move_at(cohort, place), turns.seen[place], turns.n_features
        state = cohort.memory[move.row]
        survey(state, around, n)
        state.stock = total(across(around, FOOD) + across(around, FOOD_BEYOND))
        _describe_options(state, around, n, rows)
        choice = best(
            predict_all(shared, rows, 2 * n + N_OWN_INPUTS, N_OPTIONS), move.key, N_OPTIONS
        )
        if uniform(move.key, EXPLORE) * (1 + shared.n_lessons / SETTLING) < state.curiosity:
            choice = below(move.key, WHIM, N_OPTIONS)
        move.direction, state.rested = choice % N_DIRECTIONS, choice == REST
        move.distance *= choice != REST


@inlined
def _lost_plenty(cohort: Cohort) -> float:
    """Return the most food that the label saw before its famine, or 0 if it has had none."""
    shared, stock = cohort.shared[0], 0.0
    if not shared.had_famine:
        for place in all_places(cohort):
            stock += cohort.memory[move_at(cohort, place).row].stock
        stock /= len(all_places(cohort))
        shared.plenty = max(shared.plenty, stock)
        shared.had_famine = stock < shared.famine * shared.plenty
    return shared.plenty * shared.had_famine


@inlined
def _appraise_with_care(state: Record, move: Record, has_famines: bool, plenty: float) -> float:
    """Return a move's gain, less the worth to it of the food that the move took."""
    if has_famines:
        move.reward -= state.care * plenty / (1 + state.stock) * move.eaten
        return appraise(state, move)
    depletion = math.log((1 + state.stock) / (1 + max(state.stock - move.eaten, 0)))
    return f32(appraise(state, move) - state.care * depletion)


@kernel
def _study(cohort: Cohort) -> None:
    shared, n, terms = cohort.shared[0], cohort.turns.n_features, scratch(MAX_TERMS, np.float32)
    has_famines, n_inputs = shared.famine > 0 and not cohort.is_priming, 2 * n + N_OWN_INPUTS
    plenty = _lost_plenty(cohort) if has_famines else 0.0
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state, observed = cohort.memory[move.row], move.observed
        if cohort.is_priming:  # the stock was not counted, so it is guessed from one direction
            state.stock = N_DIRECTIONS * (observed[FOOD] + observed[FOOD_BEYOND])
        if state.rested:
            store(observed, _view_of_rest(state))
        describe(state, observed, n, terms)
        terms[2 * n], terms[2 * n + 2] = 4 / (1 + state.stock), state.rested
        terms[2 * n + 1] = 2 * observed[FOOD] / (1 + state.stock)
        gain = _appraise_with_care(state, move, has_famines, plenty)
        shared.n_lessons += 1
        rate = state.rate / min(1 + shared.n_lessons / SETTLING, 10)
        if shared.n_lessons < YOUTH:
            backpropagate(shared, terms, n_inputs, gain, rate, shared)
            continue
        if state.has_last:
            target = state.last_gain + state.foresight * predict(shared, terms, n_inputs)
            backpropagate(shared, state.last_move, n_inputs, target, rate, shared)
        hold_over(state, terms, gain)


class Ecology(BuiltIn):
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
        return shared | watch

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        slopes = describe_network(shared, self.names)
        return (
            f"The shared network has studied {shared['n_lessons']:,} moves. What it expects from "
            f"one unit more, counting the food left:\n{slopes}"
        )
