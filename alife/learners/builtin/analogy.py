"""Level 3. A kernel machine: a move is worth the weighted sum of its likeness to kept cases.

The update is passive-aggressive. It is the least change of the weights that brings the prediction
within TOLERANCE of what happened, with a squared penalty for falling short.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, kernel, lowest_bit, scratch, u64
from alife.jit.vectors import (
    Vector,
    highest,
    lane_bits,
    lane_numbers,
    larger,
    magnitudes,
    row_of,
    store,
    total,
    vector,
    where,
    zeros,
)
from alife.learners.builtin.habit import MAX_LANES, SPREAD, contrasts, digest, habit, indivisible
from alife.learners.engine.built_in import BuiltIn, Kernel, across, best_or_whim, table
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

N_CASES = 16
TOLERANCE = 0.1
ENDLESS = f32(1e30)  # a reach at which distance counts for nothing


@inlined
def reach_of(shared: Record) -> float:
    return f32(shared.reach) if shared.kernel else ENDLESS


@inlined
def _squares(kept: Record, n: int) -> Vector:
    """Return the squared length of each case."""
    squares = zeros(N_CASES)
    for feature in range(n):
        row = row_of(kept.cases, feature)
        squares = squares + row * row
    return squares


@inlined
def _agreements(kept: Record, terms: Array, first: int, stride: int, n: int) -> Vector:
    """Return each case's dot product with a move, whose terms lie `stride` apart from `first`."""
    agreements = zeros(N_CASES)
    for feature in range(n):
        agreements = agreements + terms[u64(first + feature * stride)] * row_of(kept.cases, feature)
    return agreements


@inlined
def _likeness(agreements: Vector, squares: Vector, square: float, reach: float) -> Vector:
    """Return how like a move each case is: near it, and unusual in the same way."""
    distances = larger(squares + square - 2 * agreements, 0)
    return agreements * (reach / (reach + distances))


@inlined
def judge(state: Record, kept: Record, around: Array, n: int, reach: float) -> Vector:
    """Return the worth of each direction, by the cases and weights in `kept`."""
    rows, scores = scratch(MAX_LANES, np.float32), scratch(N_LANES, np.float32)
    contrasts(state.usual_view, around, n, rows)
    own_squares, squares = zeros(N_LANES), _squares(kept, n)
    for feature in range(n):
        own_squares = own_squares + across(rows, feature) * across(rows, feature)
    store(scores, zeros(N_LANES))
    for direction in range(N_DIRECTIONS):
        agreements = _agreements(kept, rows, direction, N_LANES, n)
        likeness = _likeness(agreements, squares, own_squares[direction], reach)
        scores[direction] = total(vector(kept.weights) * likeness)
    return across(scores, 0)


@inlined
def absorb(
    kept: Record, unusual: Vector, target: float, softness: float, n: int, reach: float
) -> None:
    """Learn from one move. It displaces the case that counts least, if it would count for more."""
    terms, square, weights = (
        scratch(MAX_WIDTH, np.float32),
        total(unusual * unusual),
        vector(kept.weights),
    )
    store(terms, unusual)
    likeness = _likeness(_agreements(kept, terms, 0, 1, n), _squares(kept, n), square, reach)
    error = target - total(weights * likeness)
    excess = error - min(max(error, f32(-TOLERANCE)), f32(TOLERANCE))
    weakness = 0 - magnitudes(weights)
    if abs(excess) * square / (square * square + softness) > -4 * highest(weakness):
        weakest = lowest_bit(u64(lane_bits(weakness == highest(weakness))))
        for feature in range(n):
            kept.cases[u64(feature), u64(weakest)] = terms[u64(feature)]
        is_new = lane_numbers(weights) == weakest
        weights, likeness = where(is_new, 0, weights), where(is_new, square, likeness)
    store(kept.weights, weights + excess / (softness + total(likeness * likeness)) * likeness)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, reach = cohort.turns, reach_of(cohort.shared[0])
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        scores = judge(state, state, turns.seen[place], turns.n_features, reach)
        move.direction = best_or_whim(scores, move.key, state.curiosity, state.n_moves)


@kernel
def _study(cohort: Cohort, part: int) -> None:
    shared, n = cohort.shared[0], cohort.turns.n_features
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = digest(state, move)
        softness = state.softness * min(state.n_moves, f32(shared.span))
        absorb(state, unusual, gain, softness, n, reach_of(shared))


def describe_cases(names: Sequence[str], cases: Array, weights: Array) -> str:
    weightiest = [case for case in np.argsort(-abs(weights))[:4] if weights[case]]
    if not weightiest:
        return "none yet."
    columns = [
        (f"{weights[case]:+.3f}", cases[:, case] * SPREAD[: len(cases)]) for case in weightiest
    ]
    return f"their weights, and how each differed from the usual:\n{table(names, columns)}"


class Analogy(BuiltIn):
    settings = LEARNER_SETTINGS["analogy"]
    choose: ClassVar[Kernel] = _choose
    study: ClassVar[Kernel] = _study

    def own_state(self, n_features: int) -> dict[str, State]:
        kept = {"cases": State((n_features, N_CASES)), "weights": State(N_CASES)}
        return indivisible(kept | habit(n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        cases = describe_cases(self.names, memory["cases"], memory["weights"])
        return f"Its weightiest cases: {cases}"
