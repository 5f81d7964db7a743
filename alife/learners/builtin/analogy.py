"""Predict a move's gain as a weighted sum of its likeness to remembered moves (level 3).

This is a kernel machine, and each remembered move is a *case*. The update is passive-aggressive. It
is the least change of the weights that brings the prediction within TOLERANCE of what happened,
with a squared penalty for falling short.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, kernel, lowest_bit, scratch, u64
from alife.jit.vectors import Vector
from alife.learners.builtin import habit
from alife.learners.builtin.habit import MAX_LANES, SPREAD
from alife.learners.engine.built_in import BuiltIn, Kernel, across, epsilon_greedy, format_table
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

N_CASES = 16
TOLERANCE = 0.1
ENDLESS = f32(1e30)  # a reach at which distance counts for nothing


@inlined
def reach_of(shared: Record) -> float:
    """Return the squared distance at which `analogy` halves the likeness of two moves."""
    return f32(shared.reach) if shared.kernel else ENDLESS


@inlined
def _squares(kept: Record, n: int) -> Vector:
    """Return the sum of the squared features of each move that `analogy` remembers."""
    squares = vec.zeros(N_CASES)
    for feature in range(n):
        row = vec.row_of(kept.cases, feature)
        squares = squares + row * row
    return squares


@inlined
def _agreements(kept: Record, terms: Array, first: int, stride: int, n: int) -> Vector:
    """Return the dot product of a move's features with those of each remembered move.

    The move's feature `i` is `terms[first + i * stride]`.
    """
    agreements = vec.zeros(N_CASES)
    for feature in range(n):
        term = terms[u64(first + feature * stride)]
        agreements = agreements + term * vec.row_of(kept.cases, feature)
    return agreements


@inlined
def _likeness(agreements: Vector, squares: Vector, square: float, reach: float) -> Vector:
    """Return how alike a new move is to each of the moves that `analogy` remembers.

    The likeness of two moves is the dot product of their features, scaled down by the distance
    between them. `agreements` holds the dot products. `squares` holds the squared length of each
    remembered move, and `square` that of the new one.
    """
    distances = vec.larger(squares + square - 2 * agreements, 0)
    return agreements * (reach / (reach + distances))


@inlined
def score_directions(state: Record, kept: Record, around: Array, n: int, reach: float) -> Vector:
    """Predict the reward of a move in each direction, from its likeness to remembered moves.

    `kept` holds the remembered moves and their weights. The predictions are relative to the
    organism's recent mean reward.
    """
    rows, scores = scratch(MAX_LANES, np.float32), scratch(N_LANES, np.float32)
    habit.contrasts(state.usual_view, around, n, rows)
    own_squares, squares = vec.zeros(N_LANES), _squares(kept, n)
    for feature in range(n):
        own_squares = own_squares + across(rows, feature) * across(rows, feature)
    vec.store(scores, vec.zeros(N_LANES))
    for direction in range(N_DIRECTIONS):
        agreements = _agreements(kept, rows, direction, N_LANES, n)
        likeness = _likeness(agreements, squares, own_squares[direction], reach)
        scores[direction] = vec.total(vec.vector(kept.weights) * likeness)
    return across(scores, 0)


@inlined
def learn_case(
    kept: Record, unusual: Vector, target: float, softness: float, n: int, reach: float
) -> None:
    """Reweight the moves that `analogy` remembers, so as to predict a new move's reward better.

    `target` is the reward to predict, and `unusual` is the new move's features less their recent
    means. The new move replaces the remembered one with the smallest weight, if its own weight
    would be more than four times as large.
    """
    terms, weights = scratch(MAX_WIDTH, np.float32), vec.vector(kept.weights)
    square = vec.total(unusual * unusual)
    vec.store(terms, unusual)
    likeness = _likeness(_agreements(kept, terms, 0, 1, n), _squares(kept, n), square, reach)
    error = target - vec.total(weights * likeness)
    excess = error - min(max(error, f32(-TOLERANCE)), f32(TOLERANCE))
    weakness = 0 - vec.magnitudes(weights)
    if abs(excess) * square / (square * square + softness) > -4 * vec.highest(weakness):
        weakest = lowest_bit(u64(vec.lane_bits(weakness == vec.highest(weakness))))
        for feature in range(n):
            kept.cases[u64(feature), u64(weakest)] = terms[u64(feature)]
        is_new = vec.lane_numbers(weights) == weakest
        weights, likeness = vec.where(is_new, 0, weights), vec.where(is_new, square, likeness)
    step = excess / (softness + vec.total(likeness * likeness))
    vec.store(kept.weights, weights + step * likeness)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, reach = cohort.turns, reach_of(cohort.shared[0])
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        scores = score_directions(state, state, turns.seen[place], turns.n_features, reach)
        move.direction = epsilon_greedy(scores, move.key, state.curiosity, state.n_moves)


@kernel
def _study(cohort: Cohort, part: int) -> None:
    shared, n = cohort.shared[0], cohort.turns.n_features
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = habit.compare(state, move)
        softness = state.softness * min(state.n_moves, f32(shared.span))
        learn_case(state, unusual, gain, softness, n, reach_of(shared))


def describe_cases(names: Sequence[str], cases: Array, weights: Array) -> str:
    """Return a text table of a learner's four most heavily weighted remembered moves."""
    weightiest = [case for case in np.argsort(-abs(weights))[:4] if weights[case]]
    if not weightiest:
        return "none yet."
    columns = [
        (f"{weights[case]:+.3f}", cases[:, case] * SPREAD[: len(cases)]) for case in weightiest
    ]
    return f"their weights, and how each differed from the usual:\n{format_table(names, columns)}"


class Analogy(BuiltIn):
    """The learner `analogy` judges a move by its likeness to moves that it remembers.

    It keeps 16 past moves, called *cases*, each with a weight. It scores a direction by adding up
    the weights, each multiplied by how alike the direction and that case are. After a move it
    adjusts the weights toward the reward that it got, and a surprising move replaces the weakest
    case. This is known as a kernel machine with passive-aggressive updates.
    """

    settings = LEARNER_SETTINGS["analogy"]
    choose: ClassVar[Kernel] = _choose
    study: ClassVar[Kernel] = _study

    def own_state(self, n_features: int) -> dict[str, State]:
        kept = {"cases": State((n_features, N_CASES)), "weights": State(N_CASES)}
        return habit.indivisible(kept | habit.declare(n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        cases = describe_cases(self.names, memory["cases"], memory["weights"])
        return f"Its weightiest cases: {cases}"
