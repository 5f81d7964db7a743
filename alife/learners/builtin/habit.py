"""Judging a move against what is usual for the organism.

Most of a reward comes from an organism's level and latitude, not from its choice. Taking away the
usual reward and the usual view leaves the part that a choice can change.
"""

from dataclasses import replace

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, scratch, u64
from alife.jit.vectors import Vector, store, store_row, total, vector, vector_at, zeros
from alife.learners.engine.built_in import across
from alife.learners.engine.turns import MAX_WIDTH
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

# The unit that each feature is measured in. It says nothing of whether more is better.
_UNITS = (2, 1, 4, 1, 8, 1.5, 0.5, 1, 2, 1, 1.5, 4, 3, 1.5, 1.5, 0.5)
SPREAD = np.array([*_UNITS, *[1] * (MAX_WIDTH - len(_UNITS))], np.float32)
SCALE = 1 / SPREAD
MAX_LANES = MAX_WIDTH * N_LANES  # room for every feature of every direction

HABIT_SPAN = 12  # steps


def habit(n_features: int) -> dict[str, State]:
    return {"usual_view": State(n_features), "usual_reward": State(), "n_moves": State()}


def indivisible(states: dict[str, State]) -> dict[str, State]:
    """Make states pass on whole or not at all, since half a rule or half a case means nothing."""
    return {name: replace(state, blend=False) for name, state in states.items()}


@inlined
def scales(like: Vector) -> Vector:
    return vector_at(SCALE, 0, like)


@inlined
def contrast(state: Record, observed: Array) -> Vector:
    """Return how one direction's features differ from the usual."""
    usual = vector(state.usual_view)
    return (vector_at(observed, 0, usual) - usual) * scales(usual)


@inlined
def contrasts(usual: Array, around: Array, n: int, rows: Array) -> None:
    """Write how all the directions differ from the usual, with a row for each of `n` features."""
    for feature in range(n):
        unusual = across(around, feature) - usual[u64(feature)]
        store_row(rows, feature, unusual * SCALE[u64(feature)])


@inlined
def mean_view(around: Array, n: int, like: Vector) -> Vector:
    """Return the mean of each of `n` features over the directions."""
    means = scratch(MAX_WIDTH, np.float32)
    store(means, zeros(like))
    for feature in range(n):
        means[u64(feature)] = total(across(around, feature))
    return vector_at(means, 0, like) * (1 / N_DIRECTIONS)


@inlined
def appraise(state: Record, move: Record) -> float:
    """Return how far the reward was above the usual, and update what is usual."""
    gain, usual = f32(move.reward - state.usual_reward), vector(state.usual_view)
    state.n_moves += f32(1)
    rate = f32(1) / min(state.n_moves, f32(HABIT_SPAN))
    state.usual_reward += rate * gain
    store(state.usual_view, usual + rate * (vector_at(move.observed, 0, usual) - usual))
    return gain


@inlined
def digest(state: Record, move: Record) -> tuple[Vector, float]:
    """Return a move's contrast and its gain. A first move has nothing to be compared with."""
    counts = f32(state.n_moves > 0)
    unusual = contrast(state, move.observed) * counts
    return unusual, appraise(state, move) * counts
