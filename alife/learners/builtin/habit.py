"""Judge a move against the running means of the organism's rewards and features.

These means are the *usual* reward and the usual view. Most of a reward comes from an organism's
level and latitude, not from its choice. Subtracting the means leaves the part that a choice can
change.
"""

from dataclasses import replace

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, scratch, u64
from alife.jit.vectors import Vector
from alife.learners.engine.built_in import across
from alife.learners.engine.turns import MAX_WIDTH
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

# The unit that each feature is measured in. It says nothing of whether more is better.
_UNITS = (2, 1, 4, 1, 8, 1.5, 0.5, 1, 2, 1, 1.5, 4, 3, 1.5, 1.5, 0.5)
SPREAD = np.array([*_UNITS, *[1] * (MAX_WIDTH - len(_UNITS))], np.float32)
SCALE = 1 / SPREAD
MAX_LANES = MAX_WIDTH * N_LANES  # room for every feature of every direction

HABIT_SPAN = 12  # steps


def declare(n_features: int) -> dict[str, State]:
    """Declare an organism's running means of its features and reward, and its count of moves."""
    return {"usual_view": State(n_features), "usual_reward": State(), "n_moves": State()}


def indivisible(states: dict[str, State]) -> dict[str, State]:
    """Return copies of memory declarations, marked so that heirs get all of an array or none.

    Such memory is never blended, since half a rule or half a remembered move would mean nothing.
    """
    return {name: replace(state, blend=False) for name, state in states.items()}


@inlined
def scales(like: Vector) -> Vector:
    """Return the factors that bring all the features an organism sees to a similar size.

    The result is a vector of the same length as `like`.
    """
    return vec.vector_at(SCALE, 0, like)


@inlined
def contrast(state: Record, observed: Array) -> Vector:
    """Return how one move's features differ from an organism's running means of them.

    The differences are scaled so that all features have a similar size.
    """
    usual = vec.vector(state.usual_view)
    return (vec.vector_at(observed, 0, usual) - usual) * scales(usual)


@inlined
def contrasts(usual: Array, around: Array, n: int, rows: Array) -> None:
    """Work out how the features in each direction differ from an organism's running means.

    The differences go in `rows[feature, direction]`, scaled so that all features have a similar
    size.
    """
    for feature in range(n):
        unusual = across(around, feature) - usual[u64(feature)]
        vec.store_row(rows, feature, unusual * SCALE[u64(feature)])


@inlined
def mean_view(around: Array, n: int, like: Vector) -> Vector:
    """Return the mean, over the six directions, of each of the `n` features an organism sees."""
    means = scratch(MAX_WIDTH, np.float32)
    vec.store(means, vec.zeros(like))
    for feature in range(n):
        means[u64(feature)] = vec.total(across(around, feature))
    return vec.vector_at(means, 0, like) * (1 / N_DIRECTIONS)


@inlined
def appraise(state: Record, move: Record) -> float:
    """Return how far a move's reward exceeds the organism's running mean reward.

    The move is then added to the running means of both reward and features.
    """
    gain, usual = f32(move.reward - state.usual_reward), vec.vector(state.usual_view)
    state.n_moves += f32(1)
    rate = f32(1) / min(state.n_moves, f32(HABIT_SPAN))
    state.usual_reward += rate * gain
    vec.store(state.usual_view, usual + rate * (vec.vector_at(move.observed, 0, usual) - usual))
    return gain


@inlined
def compare(state: Record, move: Record) -> tuple[Vector, float]:
    """Return how a move's features and reward differ from the organism's running means of them.

    The move is then added to those means. Both results are 0 for a first move, which has nothing to
    be compared with.
    """
    counts = f32(state.n_moves > 0)
    unusual = contrast(state, move.observed) * counts
    return unusual, appraise(state, move) * counts
