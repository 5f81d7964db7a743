"""Train one network for the whole label, on a reward that also counts uneaten food (level 10).

The *stock* is the food in an organism's sight. It counts by its logarithm, so the last few cells
weigh far more than a few among plenty. Beside the six moves the network scores a seventh option,
resting, by which an organism can leave food alone.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, kernel, scratch
from alife.jit.draws import below, uniform
from alife.jit.vectors import Vector
from alife.learners.builtin import gradient, habit, hindsight
from alife.learners.builtin.habit import MAX_LANES
from alife.learners.builtin.hindsight import MAX_TERMS, WARM_UP
from alife.learners.engine.built_in import EXPLORE, RANDOM_MOVE, BuiltIn, across, best
from alife.learners.engine.turns import Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import FOOD, FOOD_BEYOND, N_DIRECTIONS, N_LANES, PREY, ROOM, Array, Record

N_OWN_INPUTS = 3  # the scarcity of food, the share of it that a move takes, and whether it rests
REST = N_DIRECTIONS
N_OPTIONS = N_DIRECTIONS + 1
SETTLING = 5000  # lessons, after which the rate of learning has begun to fall
ROWS_SIZE = MAX_TERMS * N_LANES


@inlined
def _view_of_rest(state: Record) -> Vector:
    """Return the features by which `ecology` describes the option of staying still.

    They are the organism's recent mean features, with food, prey and room set to 0.
    """
    usual = vec.vector(state.usual_view)
    lanes = vec.lane_numbers(usual)
    return vec.where(vec.larger(lanes == FOOD, vec.larger(lanes == PREY, lanes == ROOM)), 0, usual)


@inlined
def _describe_options(state: Record, around: Array, n: int, rows: Array) -> None:
    """Write the inputs from which `ecology`'s network scores each of an organism's options.

    The options are the six moves and staying still. The inputs go in `rows[input, option]`.
    """
    options, at_rest = scratch(MAX_LANES, np.float32), _view_of_rest(state)
    is_rest = vec.lane_numbers(vec.zeros(N_LANES)) == REST
    for feature in range(n):
        row = vec.where(is_rest, at_rest[feature], across(around, feature))
        vec.store_row(options, feature, row)
    hindsight.describe_all(state, options, n, rows)
    vec.store_row(rows, 2 * n, vec.zeros(N_LANES) + 4 / (1 + state.stock))
    vec.store_row(rows, 2 * n + 1, 2 * across(options, FOOD) / (1 + state.stock))
    vec.store_row(rows, 2 * n + 2, is_rest)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, shared, rows = cohort.turns, cohort.shared[0], scratch(ROWS_SIZE, np.float32)
    for place in places(cohort, part):
        move, around, n = move_at(cohort, place), turns.seen[place], turns.n_features
        state = cohort.memory[move.row]
        hindsight.survey(state, around, n)
        state.stock = vec.total(across(around, FOOD) + across(around, FOOD_BEYOND))
        _describe_options(state, around, n, rows)
        choice = best(
            gradient.predict_all(shared, rows, 2 * n + N_OWN_INPUTS, N_OPTIONS), move.key, N_OPTIONS
        )
        if uniform(move.key, EXPLORE) * (1 + shared.n_lessons / SETTLING) < state.curiosity:
            choice = below(move.key, RANDOM_MOVE, N_OPTIONS)
        move.direction, state.rested = choice % N_DIRECTIONS, choice == REST
        move.distance *= choice != REST


@inlined
def _lost_plenty(cohort: Cohort) -> float:
    """Return how much food `ecology` organisms saw at best before a famine, or 0 if none came.

    Each call updates the peak of the mean food in their sight. A famine has come once that mean
    falls below the peak times the setting `famine`.
    """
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
    """Return a move's reward as `ecology` judges it, with a penalty for the food that was eaten.

    The penalty grows with the gene `care`, and with the scarcity of the food in sight. The result
    is relative to the organism's recent mean reward, which is then updated.
    """
    if has_famines:
        move.reward -= state.care * plenty / (1 + state.stock) * move.eaten
        return habit.appraise(state, move)
    depletion = math.log((1 + state.stock) / (1 + max(state.stock - move.eaten, 0)))
    return f32(habit.appraise(state, move) - state.care * depletion)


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
            vec.store(observed, _view_of_rest(state))
        hindsight.describe(state, observed, n, terms)
        terms[2 * n], terms[2 * n + 2] = 4 / (1 + state.stock), state.rested
        terms[2 * n + 1] = 2 * observed[FOOD] / (1 + state.stock)
        gain = _appraise_with_care(state, move, has_famines, plenty)
        shared.n_lessons += 1
        rate = state.rate / min(1 + shared.n_lessons / SETTLING, 10)
        if shared.n_lessons < WARM_UP:
            gradient.backpropagate(shared, terms, n_inputs, gain, rate, shared)
            continue
        if state.has_last:
            target = state.last_gain + state.foresight * gradient.predict(shared, terms, n_inputs)
            gradient.backpropagate(shared, state.last_move, n_inputs, target, rate, shared)
        hindsight.hold_over(state, terms, gain)


class Ecology(BuiltIn):
    """The learner `ecology` shares one network, which also values the food that is left uneaten.

    All the organisms with its label train one neural network, like that of `gradient`. The reward
    that it learns from is reduced for eating, and the more so when little food is in sight. Besides
    the six directions it can choose to rest, and so leave food to grow back.
    """

    settings = LEARNER_SETTINGS["ecology"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        return {
            "stock": State(inherit=False),  # the wild cells in sight before its move
            "rested": State(inherit=False),
            **habit.declare(n_features),
            **hindsight.declare(n_features, 2 * n_features + N_OWN_INPUTS),
        }

    def shared_state(self, n_features: int) -> dict[str, State]:
        shared = {
            **gradient.network(2 * n_features + N_OWN_INPUTS),
            "n_lessons": State(dtype="int64"),
        }
        watch = dict.fromkeys(("plenty", "had_famine"), State())
        return shared | watch

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        slopes = gradient.describe_network(shared, self.names)
        return (
            f"The shared network has studied {shared['n_lessons']:,} moves. What it expects from "
            f"one unit more, counting the food left:\n{slopes}"
        )
