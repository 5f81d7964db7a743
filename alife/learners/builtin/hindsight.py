"""Crediting a move with what it leads to, for learners that pool enough moves to afford it.

A move is learned from one step late, when the next one shows where it led (SARSA). It is described
by how it differs from its *surroundings*, the mean over all six directions, and by those. Without
them a learner blames a direction for what would have happened whichever way it went.
"""

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined
from alife.learners.builtin.habit import HABIT_SPAN, MAX_FEATURES, SCALE, contrast, width
from alife.terms import N_DIRECTIONS, Array, Record

MAX_TERMS = 2 * MAX_FEATURES  # a term for each feature of the move, then of its surroundings
YOUTH = 1500  # lessons. Until then the next move's value is a guess, not worth waiting for.


def hindsight(n_features: int, n_terms: int) -> dict[str, State]:
    return {
        "usual_surroundings": State(n_features),
        "surroundings": State(n_features, inherit=False),  # less the usual
        "last_move": State(n_terms, inherit=False),
        "last_gain": State(inherit=False),
        "has_last": State(inherit=False),
        "n_surveys": State(),
    }


@inlined
def survey(state: Record, around: Array) -> None:
    """Note how the view in all directions differs from the usual."""
    state.n_surveys = min(state.n_surveys + 1, HABIT_SPAN)
    for feature in range(width(state)):
        mean = f32(0)
        for direction in range(N_DIRECTIONS):
            mean += around[direction, feature] / N_DIRECTIONS
        if state.n_surveys == 1:
            state.usual_surroundings[feature] = mean
        if state.n_moves == 0:
            state.usual_view[feature] = mean
        unusual = mean - state.usual_surroundings[feature]
        state.surroundings[feature] = unusual * SCALE[feature]
        state.usual_surroundings[feature] += unusual / state.n_surveys


@inlined
def describe(state: Record, seen: Array, move: Array) -> None:
    """Fill the first terms of `move`, two for each feature."""
    contrast(state, seen, move)
    for feature in range(width(state)):
        move[feature] -= state.surroundings[feature]
        move[width(state) + feature] = state.surroundings[feature]


@inlined
def hold_over(state: Record, move: Array, gain: float) -> None:
    """Keep a move until the next lesson."""
    for term in range(move.size):
        state.last_move[term] = move[term]
    state.last_gain, state.has_last = gain, 1
