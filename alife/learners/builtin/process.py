"""Track the situation that an organism is in with a hidden Markov model (level 6).

The label shares a Bayesian linear model of what moves pay in each of N_SITUATIONS situations. Which
situation holds is hidden, and may change at any step. Each organism infers the chance of each from
its own rewards, and weighs the models by those chances.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import helper, inlined, kernel, scratch, u64
from alife.jit.vectors import Vector
from alife.learners.builtin import habit, hindsight
from alife.learners.builtin.habit import SCALE
from alife.learners.builtin.hindsight import MAX_TERMS, WARM_UP
from alife.learners.engine.built_in import BuiltIn, across, best, format_table
from alife.learners.engine.turns import Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

N_SITUATIONS = 2
PRIOR = 0.25  # the variance of a weight before any evidence
NOISE_SPAN = 500  # lessons


@inlined
def _expected_weights(state: Record, shared: Record) -> Vector:
    """Return the feature weights by which a `process` organism predicts a move's reward.

    Each hidden situation has its own weights. They are averaged by how likely the organism thinks
    each situation is.
    """
    weights = vec.zeros(vec.row_of(shared.weights, 0))
    for situation in range(N_SITUATIONS):
        weights = weights + state.belief[situation] * vec.row_of(shared.weights, situation)
    return weights


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns = cohort.turns
    for place in places(cohort, part):
        move, around = move_at(cohort, place), turns.seen[place]
        state, scores = cohort.memory[move.row], vec.zeros(N_LANES)
        hindsight.survey(state, around, turns.n_features)
        weights = _expected_weights(state, cohort.shared[0])
        for feature in range(turns.n_features):
            scores = scores + weights[feature] * SCALE[u64(feature)] * across(around, feature)
        move.direction = best(scores, move.key, N_DIRECTIONS)


@inlined
def _error(shared: Record, situation: int, terms: Array, target: float) -> float:
    weights = vec.row_of(shared.weights, situation)
    return target - vec.total(weights * vec.vector_at(terms, 0, weights))


@inlined
def _filter(state: Record, shared: Record, terms: Array, target: float) -> None:
    """Update a `process` organism's belief about which hidden situation it is in.

    A situation becomes likelier the better its model predicts `target`, the reward of a move. The
    beliefs first move toward equal chances, since the situation may have changed.
    """
    all_beliefs = 0.0
    for situation in range(N_SITUATIONS):
        belief, variance = state.belief[situation], shared.noise[situation]
        prior = belief + state.change * (1 / N_SITUATIONS - belief)
        error = _error(shared, situation, terms, target)
        spread = 1 + error * error / (5 * variance)  # Student's t, since feasts are outliers
        state.belief[situation] = prior / (spread * spread * spread * math.sqrt(variance))
        all_beliefs += state.belief[situation]
    for situation in range(N_SITUATIONS):
        state.belief[situation] /= all_beliefs


@inlined
def _refit(
    shared: Record, situation: int, terms: Array, n: int, target: float, belief: float
) -> None:
    """Update `process`'s model of reward in one hidden situation, by a Kalman filter's step.

    `terms` holds a move's inputs, and `target` is the reward to predict. The move counts in
    proportion to `belief`, the chance that it was made in that situation.
    """
    weights, first = vec.row_of(shared.weights, situation), situation * shared.doubt.shape[1]
    inputs = vec.as_float64(vec.vector_at(terms, 0, weights))
    lever = vec.zeros(inputs)
    for term in range(n):
        lever = lever + terms[u64(term)] * vec.row_of(shared.doubt, first + term)
    trust = 1 / (shared.noise[situation] / belief + vec.total(lever * inputs))
    error, levers = _error(shared, situation, terms, target), scratch(MAX_TERMS, np.float64)
    vec.store_row(shared.weights, situation, weights + vec.as_float32(lever * (error * trust)))
    lever = lever * math.sqrt(trust)  # so that the doubt stays exactly symmetric
    vec.store(levers, lever)
    for term in range(n):
        row = vec.row_of(shared.doubt, first + term)
        vec.store_row(shared.doubt, first + term, row - levers[u64(term)] * lever)
    for term in range(n):
        doubt = shared.doubt[u64(situation), u64(term), u64(term)]
        shared.doubt[u64(situation), u64(term), u64(term)] += shared.drift * (PRIOR - doubt)
    shared.noise[situation] += belief * (error**2 + 0.01 - shared.noise[situation]) / NOISE_SPAN


@helper
def _learn(state: Record, shared: Record, terms: Array, n: int, target: float) -> None:
    """Learn from one move which hidden situation a `process` organism is in, and what pays there.

    The shared model of reward is updated for every situation that is not too unlikely.
    """
    if shared.hidden_state:
        _filter(state, shared, terms, target)
    else:
        state.belief[0], state.belief[1] = 1, 0
    for situation in range(N_SITUATIONS):
        if state.belief[situation] > shared.unlikely:
            _refit(shared, situation, terms, n, target, state.belief[situation])


@kernel
def _study(cohort: Cohort) -> None:
    shared, n = cohort.shared[0], cohort.turns.n_features
    terms = scratch(MAX_TERMS, np.float32)
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        hindsight.describe(state, move.observed, n, terms)
        gain = habit.appraise(state, move)
        shared.n_lessons += 1
        if shared.n_lessons < WARM_UP:
            _learn(state, shared, terms, 2 * n, gain)
            continue
        if state.has_last:
            weights = _expected_weights(state, shared)
            expected = vec.total(weights * vec.vector_at(terms, 0, weights))
            target = state.last_gain + state.foresight * expected
            _learn(state, shared, state.last_move[:], 2 * n, target)
        hindsight.hold_over(state, terms, gain)


class Process(BuiltIn):
    """The learner `process` infers which hidden situation an organism is in from its rewards.

    It assumes that the world is always in one of two situations, such as red food being good or
    being poison. All the organisms with its label share a model of what moves pay in each. Each
    organism keeps its own belief about which situation holds, and shifts it toward the model that
    better predicts its rewards. This is known as a hidden Markov model.
    """

    settings = LEARNER_SETTINGS["process"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        belief = State(N_SITUATIONS, start=1 / N_SITUATIONS, average=True)
        return {
            "belief": belief,
            **habit.declare(n_features),
            **hindsight.declare(n_features, 2 * n_features),
        }

    def shared_state(self, n_features: int) -> dict[str, State]:
        n = 2 * n_features
        return {
            "weights": State((N_SITUATIONS, n)),
            "doubt": State((N_SITUATIONS, n, n), start=PRIOR * np.eye(n), dtype="float64"),
            "noise": State(N_SITUATIONS, start=(6, 24), dtype="float64"),  # unequal, so they part
            "n_lessons": State(dtype="int64"),
        }

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        pairs = zip(memory["belief"], shared["weights"], strict=True)
        n = len(memory["usual_view"])
        columns = [(f"{belief:.0%}", weights[:n] * SCALE[:n]) for belief, weights in pairs]
        pays = format_table(self.names, columns)
        return f"Its belief in each situation, and what one unit more pays there:\n{pays}"
