"""Predict what a move pays with a small neural network, trained by backpropagation (level 5)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, inlined, kernel, scratch, u64
from alife.jit.vectors import Vector
from alife.learners.builtin import habit
from alife.learners.builtin.habit import MAX_LANES, SCALE
from alife.learners.engine.built_in import (
    BuiltIn,
    across,
    epsilon_greedy,
    format_table,
    weighted_sums,
)
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, N_LANES, Array, Record

N_HIDDEN = 8
SOFT = f32(2)  # the input at which a hidden unit is half saturated
MAX_ERROR = f32(10)  # larger errors are clipped, so that one feast does not wreck the hidden layer
PRIOR_EVIDENCE = 30  # the evidence that a direct weight starts with, in squared units of its input


def network(n_inputs: int) -> dict[str, State]:
    """Declare the arrays that hold the weights of a learner's neural network.

    It has one hidden layer, and also direct weights from the inputs to the output. A new network
    outputs 0 for every input.
    """
    return {
        "inner": State((n_inputs, N_HIDDEN), spread=0.3),
        "bias": State(N_HIDDEN, spread=0.5),
        "outer": State(N_HIDDEN),
        "direct": State(n_inputs),
        "evidence": State(n_inputs, start=PRIOR_EVIDENCE),
    }


@inlined
def _hidden_layer(net: Record, terms: Array, first: int, stride: int, n: int) -> Vector:
    """Return the outputs of a neural network's hidden units for one move.

    The move's input `i` is `terms[first + i * stride]`.
    """
    sums = vec.vector(net.bias)
    for term in range(n):
        sums = sums + terms[u64(first + term * stride)] * vec.row_of(net.inner, term)
    return SOFT * sums / (SOFT + vec.magnitudes(sums))


@inlined
def _output(net: Record, terms: Array, hidden: Vector) -> float:
    direct = vec.vector(net.direct)
    of_direct = vec.total(direct * vec.vector_at(terms, 0, direct))
    return of_direct + vec.total(vec.vector(net.outer) * hidden)


@inlined
def predict(net: Record, terms: Array, n: int) -> float:
    """Return a neural network's prediction of what a move pays, from the `n` inputs in `terms`."""
    return _output(net, terms, _hidden_layer(net, terms, 0, 1, n))


@inlined
def predict_all(net: Record, rows: Array, n: int, n_options: int) -> Vector:
    """Return a neural network's prediction of what each move open to an organism would pay.

    `rows[input, option]` holds the `n` inputs that describe each move.
    """
    of_hidden = scratch(N_LANES, np.float32)
    vec.store(of_hidden, vec.zeros(N_LANES))
    for option in range(n_options):
        hidden = _hidden_layer(net, rows, option, N_LANES, n)
        of_hidden[option] = vec.total(vec.vector(net.outer) * hidden)
    return weighted_sums(vec.vector(net.direct), rows, n) + across(of_hidden, 0)


@inlined
def backpropagate(
    net: Record, terms: Array, n: int, target: float, rate: float, shared: Record
) -> None:
    """Train a learner's neural network on one move, by a step of gradient descent.

    The loss is the squared gap between `target` and the network's output for the inputs `terms`.
    The step of a direct input-to-output weight is divided by the sum of its input's squares so far,
    so a rare feature is learned as soon as a common one.
    """
    hidden, evidence = _hidden_layer(net, terms, 0, 1, n), vec.vector(net.evidence)
    error, inputs = f32(target - _output(net, terms, hidden)), vec.vector_at(terms, 0, evidence)
    levers = inputs / evidence
    leverage = 1 + vec.total(inputs * levers)  # which keeps one outlandish move from overshooting
    vec.store(net.direct, vec.vector(net.direct) + error / leverage * levers)
    vec.store(net.evidence, vec.smaller(evidence + inputs * inputs, shared.span))
    step = f32(rate) * min(max(error, -MAX_ERROR), MAX_ERROR)
    slopes = 1 - vec.magnitudes(hidden) / SOFT
    blame = step * f32(shared.inner_rate) * vec.vector(net.outer) * slopes * slopes
    vec.store(net.outer, vec.vector(net.outer) + step * hidden)
    vec.store(net.bias, vec.vector(net.bias) + blame)
    for term in range(n):
        vec.store_row(net.inner, term, vec.row_of(net.inner, term) + terms[u64(term)] * blame)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, rows = cohort.turns, scratch(MAX_LANES, np.float32)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        habit.contrasts(state.usual_view, turns.seen[place], turns.n_features, rows)
        scores = predict_all(state, rows, turns.n_features, N_DIRECTIONS)
        move.direction = epsilon_greedy(scores, move.key, state.curiosity, state.n_moves)


@kernel
def _study(cohort: Cohort, part: int) -> None:
    shared, terms = cohort.shared[0], scratch(MAX_WIDTH, np.float32)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = habit.compare(state, move)
        vec.store(terms, unusual)
        rate = shared.hidden_layer * state.rate / math.sqrt(1 + state.n_moves / shared.settling)
        backpropagate(state, terms, cohort.turns.n_features, gain, rate, shared)


def describe_network(net: Mapping[str, Array], names: Sequence[str]) -> str:
    """Return a text table of how much each feature raises a neural network's predicted reward.

    The slopes are taken at a move whose features all equal their recent means.
    """
    slopes = net["direct"] + net["inner"] @ (net["outer"] / (1 + abs(net["bias"]) / SOFT) ** 2)
    return format_table(names, [("slope", slopes[: len(names)] * SCALE[: len(names)])])


class Gradient(BuiltIn):
    """The learner `gradient` trains a small neural network in each organism.

    The network predicts a move's reward from its features, and the organism takes the direction
    with the best prediction. There is a hidden layer of eight units, and also a direct connection
    from each feature to the prediction. After each move, backpropagation shifts the weights so as
    to shrink the error.
    """

    settings = LEARNER_SETTINGS["gradient"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        return network(n_features) | habit.declare(n_features)

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        slopes = describe_network(memory, self.names)
        return f"Energy its network expects from one unit more:\n{slopes}"
