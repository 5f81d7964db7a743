"""Learn what a move pays by Bayesian linear regression, and act by Thompson sampling (level 1).

The posterior over the weights is normal, with covariance `root @ root.T`. Keeping that square root
(Potter's form of the update) makes a sample one matrix product.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, kernel, scratch, u64
from alife.jit.draws import bell
from alife.jit.vectors import Vector
from alife.learners.builtin import habit
from alife.learners.builtin.habit import SCALE
from alife.learners.engine.built_in import FIRST_DRAW, BuiltIn, across, best, format_table
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record


@inlined
def _sampled_scores(state: Record, around: Array, n: int, key: int) -> Vector:
    """Score each direction, using feature weights drawn from an organism's Bayesian posterior."""
    draws = scratch(MAX_WIDTH, np.float32)
    vec.store(draws, vec.zeros(MAX_WIDTH))
    for feature in range(n):
        draws[u64(feature)] = bell(key, FIRST_DRAW + feature)
    daring = vec.vector_at(draws, 0, vec.vector(state.centre)) * state.daring
    scores = vec.zeros(N_LANES)
    for feature in range(n):
        weight = state.centre[u64(feature)] + vec.total(vec.row_of(state.root, feature) * daring)
        scores = scores + weight * SCALE[u64(feature)] * across(around, feature)
    return scores


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns = cohort.turns
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        scores = _sampled_scores(state, turns.seen[place], turns.n_features, move.key)
        move.direction = best(scores, move.key, N_DIRECTIONS)


@inlined
def _update_posterior(state: Record, unusual: Vector, gain: float, n: int) -> None:
    """Update an organism's Bayesian regression of reward on features with the data of one move.

    `unusual` is the move's features and `gain` is its reward, each less its recent mean.
    """
    doubt = vec.zeros(unusual)
    for feature in range(n):
        doubt = doubt + unusual[feature] * vec.row_of(state.root, feature)
    variance = vec.total(doubt * doubt) + state.noise * state.noise
    surprise = (gain - vec.total(vec.vector(state.centre) * unusual)) / variance
    shrunk = doubt * (f32(1) / (variance + state.noise * f32(math.sqrt(variance))))
    for feature in range(n):
        row = vec.row_of(state.root, feature)
        lever = vec.total(row * doubt)
        state.centre[u64(feature)] += lever * surprise
        vec.store_row(state.root, feature, row - lever * shrunk)


@inlined
def _forget(state: Record, drift: float, n: int) -> None:
    """Move an organism's uncertainty about its regression weights part way back to the prior's.

    This lets it learn again if the world changes.
    """
    for feature in range(n):
        row = vec.row_of(state.root, feature)
        vec.store_row(state.root, feature, row + drift * ((vec.lane_numbers(row) == feature) - row))


@kernel
def _study(cohort: Cohort, part: int) -> None:
    n, drift = cohort.turns.n_features, f32(cohort.shared[0].drift)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = habit.compare(state, move)
        _update_posterior(state, unusual, gain, n)
        if drift:
            _forget(state, drift, n)


class Bayes(BuiltIn):
    """The learner `bayes` acts on a sample from its beliefs about what each feature pays.

    It takes a move's reward to be a weighted sum of the move's features. For each weight it keeps a
    best estimate and an uncertainty, and corrects both after every move by Bayesian linear
    regression. To choose, it draws a set of weights from those beliefs and takes the direction that
    they score highest. So it explores while it is unsure, and less as it learns.
    """

    settings = LEARNER_SETTINGS["bayes"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        root = State((n_features, n_features), start=np.eye(n_features))
        return {"centre": State(n_features), "root": root, **habit.declare(n_features)}

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        doubt, scale = np.linalg.norm(memory["root"], axis=1), SCALE[: len(memory["centre"])]
        columns = [("mean", memory["centre"] * scale), ("+/-", doubt * scale)]
        beliefs = format_table(self.names, columns)
        return f"Energy it expects from one unit more of each feature:\n{beliefs}"
