"""Credit a move with the value of the next one, in learners that share enough data to afford it.

A move is learned from one step late, when the next one shows where it led (SARSA). The
*surroundings* are the mean features over all six directions. A move's terms are its features less
the surroundings, and then the surroundings themselves. Without the second part, a learner blames a
direction for what would have happened whichever way it went.
"""

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, u64
from alife.learners.builtin import habit
from alife.learners.builtin.habit import HABIT_SPAN
from alife.learners.engine.built_in import across
from alife.learners.engine.turns import MAX_WIDTH
from alife.terms import N_LANES, Array, Record

MAX_TERMS = 2 * MAX_WIDTH + N_LANES  # two for each feature, and room for a few of a learner's own
WARM_UP = 1500  # lessons. Until then the next move's value is a guess, not worth waiting for.


def declare(n_features: int, n_terms: int) -> dict[str, State]:
    """Declare the memory that an organism needs in order to learn from each move one step late.

    It holds the mean features around the organism, and the inputs and reward of its last move.
    """
    return {
        "usual_surroundings": State(n_features),
        "surroundings": State(n_features, inherit=False),  # less the usual ones
        "last_move": State(n_terms, inherit=False),
        "last_gain": State(inherit=False),
        "has_last": State(inherit=False),
        "n_surveys": State(),
    }


@inlined
def survey(state: Record, around: Array, n: int) -> None:
    """Note in an organism's memory how its surroundings differ from their running mean.

    The surroundings are the mean features over all six directions. The running mean is updated too.
    """
    state.n_surveys = min(state.n_surveys + f32(1), f32(HABIT_SPAN))
    usual = vec.vector(state.usual_surroundings)
    mean = habit.mean_view(around, n, usual)
    usual = mean if state.n_surveys == 1 else usual
    if state.n_moves == 0:
        vec.store(state.usual_view, mean)
    vec.store(state.surroundings, (mean - usual) * habit.scales(mean))
    vec.store(state.usual_surroundings, usual + (mean - usual) / state.n_surveys)


@inlined
def describe(state: Record, observed: Array, n: int, terms: Array) -> None:
    """Fill `terms` with the `2 * n` inputs from which a learner predicts one move's reward.

    The first `n` are the move's features less their means over all six directions, and the rest are
    those means. All are relative to what the organism has recently seen.
    """
    surroundings = vec.vector(state.surroundings)
    vec.store(terms, vec.zeros(MAX_TERMS))
    vec.store(terms, habit.contrast(state, observed) - surroundings)
    vec.store_at(terms, n, surroundings)


@inlined
def describe_all(state: Record, around: Array, n: int, rows: Array) -> None:
    """Work out the inputs from which a learner predicts the reward of a move in each direction.

    They go in `rows[input, direction]`, and there are two for each of the `n` features.
    """
    habit.contrasts(state.usual_view, around, n, rows)
    for feature in range(n):
        surroundings = vec.zeros(N_LANES) + state.surroundings[u64(feature)]
        vec.store_row(rows, feature, across(rows, feature) - surroundings)
        vec.store_row(rows, n + feature, surroundings)


@inlined
def hold_over(state: Record, terms: Array, gain: float) -> None:
    """Save a move's inputs and reward, so that an organism can learn from it one step later."""
    vec.store(state.last_move, vec.vector_at(terms, 0, vec.vector(state.last_move)))
    state.last_gain, state.has_last = gain, 1
