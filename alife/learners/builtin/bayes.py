"""Level 1. Bayesian linear regression on what a move pays, acted on by Thompson sampling.

The posterior over the weights is normal, with covariance `root @ root.T`. Keeping that square root
(Potter's form of the update) makes a sample one matrix product.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, kernel, scratch
from alife.jit.draws import bell
from alife.learners.builtin.habit import MAX_FEATURES, SCALE, digest, habit, width
from alife.learners.engine.compiled_learner import FIRST_DRAW, CompiledLearner, best, dot, table
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record


@inlined
def _sample_weights(state: Record, key: int, weights: Array) -> None:
    """Weights for the features as they are seen, not yet scaled."""
    draws = scratch(MAX_FEATURES, np.float32)[: width(state)]
    for feature in range(width(state)):
        draws[feature] = state.daring * bell(key, FIRST_DRAW + feature)
    for feature in range(width(state)):
        sample = state.centre[feature] + dot(state.root[feature], draws)
        weights[feature] = sample * SCALE[feature]


@kernel
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    weights = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        _sample_weights(memory[row], selves[row].key, weights)
        for direction in range(N_DIRECTIONS):
            scores[direction] = dot(weights, seen[row, direction])
        directions[row] = best(scores, selves[row].key)


@inlined
def _condition(state: Record, move: Array, gain: float) -> None:
    doubt = scratch(MAX_FEATURES, np.float32)[: width(state)]  # root.T @ move
    doubt[:] = 0
    for feature in range(width(state)):
        for column in range(width(state)):
            doubt[column] += state.root[feature, column] * move[feature]
    variance = dot(doubt, doubt) + state.noise * state.noise
    surprise = (gain - dot(state.centre, move)) / variance
    shrink = f32(1 / (variance + state.noise * math.sqrt(variance)))
    for feature in range(width(state)):
        lever = dot(state.root[feature], doubt)
        state.centre[feature] += lever * surprise
        for column in range(width(state)):
            state.root[feature, column] -= shrink * lever * doubt[column]


@inlined
def _loosen(state: Record, drift: float) -> None:
    """Take its doubt part of the way back to the prior's, in case the world has changed."""
    for feature in range(width(state)):
        for column in range(width(state)):
            state.root[feature, column] += drift * (
                (feature == column) - state.root[feature, column]
            )


@kernel
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for lesson in lessons:
        state = memory[lesson.row]
        _condition(state, move, digest(state, lesson, move))
        if shared.drift:
            _loosen(state, shared.drift)


class Bayes(CompiledLearner):
    settings = LEARNER_SETTINGS["bayes"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        root = State((n_features, n_features), start=np.eye(n_features))
        return {"centre": State(n_features), "root": root, **habit(n_features)}

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        doubt, scale = np.linalg.norm(memory["root"], axis=1), SCALE[: len(memory["centre"])]
        columns = [("mean", memory["centre"] * scale), ("+/-", doubt * scale)]
        return (
            f"Energy it expects from one unit more of each feature:\n{table(self.names, columns)}"
        )
