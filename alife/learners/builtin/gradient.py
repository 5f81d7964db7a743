"""Level 5. A small neural network that predicts what a move pays, trained by backpropagation."""

from collections.abc import Mapping, Sequence

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, helper, inlined, kernel, scratch, vectorised
from alife.learners.builtin.habit import (
    MAX_FEATURES,
    SCALE,
    contrast,
    digest,
    habit,
    width,
)
from alife.learners.engine.compiled_learner import CompiledLearner, best_or_whim, dot, table
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_HIDDEN = 8
SOFT = f32(2)  # the input at which a hidden unit is half saturated
MAX_ERROR = 10  # larger errors are clipped, so that one feast does not wreck the hidden layer
RELUCTANCE = 30  # the evidence that a direct weight starts with, in squared units of its input


def network(n_inputs: int) -> dict[str, State]:
    """One hidden layer, and direct connections beside it. A new network outputs 0 for anything."""
    return {
        "inner": State((n_inputs, N_HIDDEN), spread=0.3),
        "bias": State(N_HIDDEN, spread=0.5),
        "outer": State(N_HIDDEN),
        "direct": State(n_inputs),
        "evidence": State(n_inputs, start=RELUCTANCE),
    }


@inlined
def _activate(net: Record, move: Array, hidden: Array) -> float:
    """Fill `hidden`, and return the output."""
    for unit in range(N_HIDDEN):
        total = net.bias[unit]
        for term in range(net.direct.size):
            total += net.inner[term, unit] * move[term]
        hidden[unit] = SOFT * total / (SOFT + abs(total))
    return dot(net.direct, move) + dot(net.outer, hidden)


@inlined
def predict(net: Record, move: Array) -> float:
    return _activate(net, move, scratch(N_HIDDEN, np.float32))


@helper
def backpropagate(net: Record, move: Array, target: float, rate: float, shared: Record) -> None:
    """One step of gradient descent on the squared error.

    A direct weight's step shrinks with all that its input has shown so far, so a rare feature is
    learned as soon as a common one.
    """
    hidden, blame = scratch(N_HIDDEN, np.float32), scratch(N_HIDDEN, np.float32)
    error = f32(target - _activate(net, move, hidden))
    leverage = f32(1)  # dividing by it keeps one outlandish move from overshooting
    for term in range(net.direct.size):
        leverage += move[term] * move[term] / net.evidence[term]
    for term in range(net.direct.size):
        net.direct[term] += error * move[term] / (net.evidence[term] * leverage)
        net.evidence[term] = min(net.evidence[term] + move[term] * move[term], shared.span)
    step = f32(rate * min(max(error, -MAX_ERROR), MAX_ERROR))
    for unit in range(N_HIDDEN):
        slope = f32(1) - abs(hidden[unit]) / SOFT
        blame[unit] = step * net.outer[unit] * slope * slope * f32(shared.inner_rate)
        net.outer[unit] += step * hidden[unit]
        net.bias[unit] += blame[unit]
    for term in range(net.direct.size):
        for unit in range(N_HIDDEN):
            net.inner[term, unit] += blame[unit] * move[term]


@kernel
@vectorised
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        state = memory[row]
        for direction in range(N_DIRECTIONS):
            contrast(state, seen[row, direction], move)
            scores[direction] = predict(state, move)
        directions[row] = best_or_whim(scores, selves[row].key, state.curiosity, state.n_moves)


@kernel
@vectorised
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for lesson in lessons:
        state = memory[lesson.row]
        gain = digest(state, lesson, move)
        rate = shared.hidden_layer * state.rate / np.sqrt(1 + state.n_moves / shared.settling)
        backpropagate(state, move, gain, rate, shared)


def describe_network(net: Mapping[str, Array], names: Sequence[str]) -> str:
    """The slope of its prediction at a usual move."""
    slopes = net["direct"] + net["inner"] @ (net["outer"] / (1 + abs(net["bias"]) / SOFT) ** 2)
    return table(names, [("slope", slopes[: len(names)] * SCALE[: len(names)])])


class Gradient(CompiledLearner):
    settings = LEARNER_SETTINGS["gradient"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        return network(n_features) | habit(n_features)

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        slopes = describe_network(memory, self.names)
        return f"Energy its network expects from one unit more:\n{slopes}"
