"""Crediting a move with what it leads to, for learners that pool enough moves to afford it.

A move is learned from one step late, when the next one shows where it led (SARSA). It is described
by how it differs from its *surroundings*, the mean over all six directions, and by those. Without
them a learner blames a direction for what would have happened whichever way it went.
"""

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, u64
from alife.jit.vectors import store, store_at, store_row, vector, vector_at, zeros
from alife.learners.builtin.habit import HABIT_SPAN, contrast, contrasts, mean_view, scales
from alife.learners.engine.built_in import across
from alife.learners.engine.turns import MAX_WIDTH
from alife.terms import N_LANES, Array, Record

MAX_TERMS = 2 * MAX_WIDTH + N_LANES  # two for each feature, and room for a few of a learner's own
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
def survey(state: Record, around: Array, n: int) -> None:
    """Note how the view in all directions differs from the usual."""
    state.n_surveys = min(state.n_surveys + f32(1), f32(HABIT_SPAN))
    usual = vector(state.usual_surroundings)
    mean = mean_view(around, n, usual)
    usual = mean if state.n_surveys == 1 else usual
    if state.n_moves == 0:
        store(state.usual_view, mean)
    store(state.surroundings, (mean - usual) * scales(mean))
    store(state.usual_surroundings, usual + (mean - usual) / state.n_surveys)


@inlined
def describe(state: Record, observed: Array, n: int, terms: Array) -> None:
    """Write a move's terms: one for each of `n` features of the move, then of its surroundings."""
    surroundings = vector(state.surroundings)
    store(terms, zeros(MAX_TERMS))
    store(terms, contrast(state, observed) - surroundings)
    store_at(terms, n, surroundings)


@inlined
def describe_all(state: Record, around: Array, n: int, rows: Array) -> None:
    """Write the same terms for all the directions, with a row for each term."""
    contrasts(state.usual_view, around, n, rows)
    for feature in range(n):
        surroundings = zeros(N_LANES) + state.surroundings[u64(feature)]
        store_row(rows, feature, across(rows, feature) - surroundings)
        store_row(rows, n + feature, surroundings)


@inlined
def hold_over(state: Record, terms: Array, gain: float) -> None:
    """Keep a move until the next lesson."""
    store(state.last_move, vector_at(terms, 0, vector(state.last_move)))
    state.last_gain, state.has_last = gain, 1
