"""Judging a move against what is usual for the organism.

Most of a reward comes from an organism's level and latitude, not from its choice. Taking away the
usual reward and the usual view leaves the part that a choice can change.
"""

from dataclasses import replace

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined
from alife.terms import MAX_SENSES, Array, Record

# The unit that each feature is measured in. It says nothing of whether more is better.
_OF_THE_USUAL = (2, 1, 4, 1, 8, 1.5, 0.5, 1, 2, 1, 1.5, 4, 3)
SPREAD = np.array([*_OF_THE_USUAL, 1.5, 1.5, 0.5, *[1] * MAX_SENSES], np.float32)
SCALE = 1 / SPREAD
MAX_FEATURES = len(SPREAD)

HABIT_SPAN = 12  # steps


def habit(n_features: int) -> dict[str, State]:
    return {"usual_view": State(n_features), "usual_reward": State(), "n_moves": State()}


def indivisible(states: dict[str, State]) -> dict[str, State]:
    """Half a rule or half a case means nothing, so these are inherited whole or not at all."""
    return {name: replace(state, blend=False) for name, state in states.items()}


@inlined
def width(state: Record) -> int:
    """The number of features that it sees. The compiler knows it from the type of the state."""
    return state.usual_view.size


@inlined
def contrast(state: Record, seen: Array, move: Array) -> None:
    """Write into `move` how a direction's features differ from the usual."""
    for feature in range(width(state)):
        move[feature] = (seen[feature] - state.usual_view[feature]) * SCALE[feature]


@inlined
def appraise(state: Record, lesson: Record) -> float:
    """Return how far the reward was above the usual, and update what is usual."""
    gain = f32(lesson.reward - state.usual_reward)
    state.n_moves += 1
    rate = f32(1 / min(state.n_moves, HABIT_SPAN))
    state.usual_reward += rate * gain
    for feature in range(width(state)):
        state.usual_view[feature] += rate * (lesson.observed[feature] - state.usual_view[feature])
    return gain


@inlined
def digest(state: Record, lesson: Record, move: Array) -> float:
    """Fill `move` and appraise it. A first move has nothing to be compared with."""
    is_first = state.n_moves == 0
    contrast(state, lesson.observed, move)
    gain = appraise(state, lesson)
    if is_first:
        move[:] = 0
    return f32(0) if is_first else gain
