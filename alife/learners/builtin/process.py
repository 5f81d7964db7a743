"""Level 6. Bayes over time: a hidden Markov model of the situation that an organism is in.

The label shares a Bayesian linear model of what moves pay in each of N_SITUATIONS situations. Which
of them holds is hidden and may change at any step. Each organism filters its own belief about that
from its rewards, and weighs the models by it.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import helper, inlined, kernel, scratch, vectorised
from alife.learners.builtin.habit import MAX_FEATURES, SCALE, appraise, habit, width
from alife.learners.builtin.hindsight import (
    MAX_TERMS,
    YOUTH,
    describe,
    hindsight,
    hold_over,
    survey,
)
from alife.learners.engine.compiled_learner import CompiledLearner, best, dot, table
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_SITUATIONS = 2
PRIOR = 0.25  # the variance of a weight before any evidence
NOISE_SPAN = 500  # lessons


@inlined
def _expected_weights(state: Record, shared: Record, weights: Array) -> None:
    weights[:] = 0
    for situation in range(N_SITUATIONS):
        for term in range(weights.size):
            weights[term] += state.belief[situation] * shared.weights[situation, term]


@kernel
@vectorised
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    weights = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        state = memory[row]
        survey(state, seen[row])
        _expected_weights(state, shared, weights)
        for feature in range(width(state)):
            weights[feature] *= SCALE[feature]
        for direction in range(N_DIRECTIONS):
            scores[direction] = dot(weights, seen[row, direction])
        directions[row] = best(scores, selves[row].key)


@inlined
def _filter(state: Record, shared: Record, move: Array, target: float) -> None:
    """Allow that the situation may have changed, then weigh each by how well it foretold this."""
    total = 0.0
    for situation in range(N_SITUATIONS):
        prior = state.belief[situation] + state.change * (
            1 / N_SITUATIONS - state.belief[situation]
        )
        variance = shared.noise[situation]
        error = target - dot(shared.weights[situation], move)
        spread = 1 + error * error / (5 * variance)  # Student's t, since feasts are outliers
        state.belief[situation] = prior / (spread**3 * math.sqrt(variance))
        total += state.belief[situation]
    for situation in range(N_SITUATIONS):
        state.belief[situation] /= total


@inlined
def _refit(shared: Record, situation: int, move: Array, target: float, belief: float) -> None:
    """A Kalman update of one situation's weights, by a move that may have been made in it."""
    weights, doubt = shared.weights[situation], shared.doubt[situation]
    lever = scratch(MAX_TERMS, np.float64)[: weights.size]
    lever[:] = 0
    for term in range(weights.size):
        for column in range(weights.size):
            lever[column] += doubt[term, column] * move[term]
    variance = shared.noise[situation] / belief
    for term in range(weights.size):
        variance += lever[term] * move[term]
    error, trust = target - dot(weights, move), 1 / variance
    for term in range(weights.size):
        weights[term] += lever[term] * error * trust
        for column in range(weights.size):
            doubt[term, column] -= lever[term] * lever[column] * trust
        doubt[term, term] += shared.drift * (PRIOR - doubt[term, term])
    shared.noise[situation] += belief * (error**2 + 0.01 - shared.noise[situation]) / NOISE_SPAN


@helper
def _learn(state: Record, shared: Record, move: Array, target: float) -> None:
    if shared.hidden_state:
        _filter(state, shared, move, target)
    else:
        state.belief[0], state.belief[1] = 1, 0
    for situation in range(N_SITUATIONS):
        if state.belief[situation] > shared.unlikely:
            _refit(shared, situation, move, target, state.belief[situation])


@kernel
@vectorised
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_TERMS, np.float32)[: 2 * width(memory[0])]
    weights = scratch(MAX_TERMS, np.float32)[: move.size]
    for lesson in lessons:
        state = memory[lesson.row]
        describe(state, lesson.observed, move)
        gain = appraise(state, lesson)
        shared.n_lessons += 1
        if shared.n_lessons < YOUTH:
            _learn(state, shared, move, gain)
            continue
        if state.has_last:
            _expected_weights(state, shared, weights)
            target = state.last_gain + state.foresight * dot(weights, move)
            _learn(state, shared, state.last_move, target)
        hold_over(state, move, gain)


class Process(CompiledLearner):
    settings = LEARNER_SETTINGS["process"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        belief = State(N_SITUATIONS, start=1 / N_SITUATIONS, average=True)
        return {"belief": belief, **habit(n_features), **hindsight(n_features, 2 * n_features)}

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
        pays = table(self.names, columns)
        return f"Its belief in each situation, and what one unit more pays there:\n{pays}"
