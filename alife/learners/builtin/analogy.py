"""Level 3. A kernel machine: a move is worth the weighted sum of its likeness to kept cases.

The update is passive-aggressive. It is the least change of the weights that brings the prediction
within TOLERANCE of what happened, with a squared penalty for falling short.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, kernel, scratch, vectorised
from alife.learners.builtin.habit import (
    MAX_FEATURES,
    SPREAD,
    contrast,
    digest,
    habit,
    indivisible,
    width,
)
from alife.learners.engine.compiled_learner import CompiledLearner, best_or_whim, table
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_CASES = 16
TOLERANCE = 0.1
ENDLESS = f32(1e30)  # a reach at which distance counts for nothing


@inlined
def _liken(cases: Array, move: Array, shared: Record, likeness: Array) -> None:
    """Cases are alike if they lie near each other and depart from the usual in the same way."""
    reach = f32(shared.reach) if shared.kernel else ENDLESS
    for case in range(N_CASES):  # outermost, so that the compiler takes several at once
        distance = agreement = f32(0)
        for feature in range(len(cases)):
            # With two indices LLVM gathers the cases one by one, which on a Xeon is far slower.
            kept = cases.flat[feature * N_CASES + case]
            gap = kept - move[feature]
            distance += gap * gap
            agreement += kept * move[feature]
        likeness[case] = agreement * (reach / (reach + distance))


@inlined
def worth(cases: Array, weights: Array, move: Array, shared: Record) -> float:
    likeness = scratch(N_CASES, np.float32)
    _liken(cases, move, shared, likeness)
    total = f32(0)
    for case in range(N_CASES):
        total += weights[case] * likeness[case]
    return total


@inlined
def absorb(
    cases: Array, weights: Array, move: Array, shared: Record, target: float, softness: float
) -> None:
    """Learn from one move. It displaces the case that counts least, if it would count for more."""
    likeness = scratch(N_CASES, np.float32)
    error = target - worth(cases, weights, move, shared)
    excess = np.sign(error) * max(abs(error) - TOLERANCE, 0)
    weakest, own_likeness = 0, 0.0
    for case in range(N_CASES):
        weakest = case if abs(weights[case]) < abs(weights[weakest]) else weakest
    for feature in range(len(cases)):
        own_likeness += move[feature] * move[feature]
    if abs(excess) * own_likeness / (own_likeness**2 + softness) > 4 * abs(weights[weakest]):
        weights[weakest] = 0
        for feature in range(len(cases)):
            cases[feature, weakest] = move[feature]
    _liken(cases, move, shared, likeness)
    stiffness = softness
    for case in range(N_CASES):
        stiffness += likeness[case] * likeness[case]
    for case in range(N_CASES):
        weights[case] += excess / stiffness * likeness[case]


@inlined
def judge(
    state: Record, shared: Record, cases: Array, weights: Array, around: Array, scores: Array
) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(state)]
    for direction in range(N_DIRECTIONS):
        contrast(state, around[direction], move)
        scores[direction] = worth(cases, weights, move, shared)


@kernel
@vectorised
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        state = memory[row]
        judge(state, shared, state.cases, state.weights, seen[row], scores)
        directions[row] = best_or_whim(scores, selves[row].key, state.curiosity, state.n_moves)


@kernel
@vectorised
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for lesson in lessons:
        state = memory[lesson.row]
        gain = digest(state, lesson, move)
        softness = state.softness * min(state.n_moves, f32(shared.span))
        absorb(state.cases, state.weights, move, shared, gain, softness)


def describe_cases(names: Sequence[str], cases: Array, weights: Array) -> str:
    weightiest = [case for case in np.argsort(-abs(weights))[:4] if weights[case]]
    if not weightiest:
        return "none yet."
    columns = [
        (f"{weights[case]:+.3f}", cases[:, case] * SPREAD[: len(cases)]) for case in weightiest
    ]
    return f"their weights, and how each differed from the usual:\n{table(names, columns)}"


class Analogy(CompiledLearner):
    settings = LEARNER_SETTINGS["analogy"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        kept = {"cases": State((n_features, N_CASES)), "weights": State(N_CASES)}
        return indivisible(kept | habit(n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        cases = describe_cases(self.names, memory["cases"], memory["weights"])
        return f"Its weightiest cases: {cases}"
