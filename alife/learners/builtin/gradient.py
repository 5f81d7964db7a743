"""Level 5. A small neural network that predicts what a move pays, trained by backpropagation."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, inlined, kernel, scratch, u64
from alife.jit.vectors import (
    Vector,
    magnitudes,
    row_of,
    smaller,
    store,
    store_row,
    total,
    vector,
    vector_at,
    zeros,
)
from alife.learners.builtin.habit import (
    MAX_LANES,
    SCALE,
    contrasts,
    digest,
    habit,
)
from alife.learners.engine.built_in import (
    BuiltIn,
    across,
    best_or_whim,
    table,
    weighed,
)
from alife.learners.engine.turns import MAX_WIDTH, Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import (
    N_DIRECTIONS,
    N_LANES,
    Array,
    Record,
)

N_HIDDEN = 8
SOFT = f32(2)  # the input at which a hidden unit is half saturated
MAX_ERROR = f32(10)  # larger errors are clipped, so that one feast does not wreck the hidden layer
RELUCTANCE = 30  # the evidence that a direct weight starts with, in squared units of its input


def network(n_inputs: int) -> dict[str, State]:
    """Declare one hidden layer, and direct connections beside it. At first it outputs only 0."""
    return {
        "inner": State((n_inputs, N_HIDDEN), spread=0.3),
        "bias": State(N_HIDDEN, spread=0.5),
        "outer": State(N_HIDDEN),
        "direct": State(n_inputs),
        "evidence": State(n_inputs, start=RELUCTANCE),
    }


@inlined
def _hidden_layer(net: Record, terms: Array, first: int, stride: int, n: int) -> Vector:
    """Return the hidden units' outputs for a move whose terms lie `stride` apart from `first`."""
    sums = vector(net.bias)
    for term in range(n):
        sums = sums + terms[u64(first + term * stride)] * row_of(net.inner, term)
    return SOFT * sums / (SOFT + magnitudes(sums))


@inlined
def _output(net: Record, terms: Array, hidden: Vector) -> float:
    direct = vector(net.direct)
    return total(direct * vector_at(terms, 0, direct)) + total(vector(net.outer) * hidden)


@inlined
def predict(net: Record, terms: Array, n: int) -> float:
    return _output(net, terms, _hidden_layer(net, terms, 0, 1, n))


@inlined
def predict_all(net: Record, rows: Array, n: int, n_options: int) -> Vector:
    """Return the prediction for each option, given a row for each of `n` terms."""
    of_hidden = scratch(N_LANES, np.float32)
    store(of_hidden, zeros(N_LANES))
    for option in range(n_options):
        of_hidden[option] = total(vector(net.outer) * _hidden_layer(net, rows, option, N_LANES, n))
    return weighed(vector(net.direct), rows, n) + across(of_hidden, 0)


@inlined
def backpropagate(
    net: Record, terms: Array, n: int, target: float, rate: float, shared: Record
) -> None:
    """Take one step of gradient descent on the squared error.

    A direct weight's step shrinks with all that its input has shown so far, so a rare feature is
    learned as soon as a common one.
    """
    hidden, evidence = _hidden_layer(net, terms, 0, 1, n), vector(net.evidence)
    error, inputs = f32(target - _output(net, terms, hidden)), vector_at(terms, 0, evidence)
    levers = inputs / evidence
    leverage = 1 + total(inputs * levers)  # which keeps one outlandish move from overshooting
    store(net.direct, vector(net.direct) + error / leverage * levers)
    store(net.evidence, smaller(evidence + inputs * inputs, shared.span))
    step, slopes = f32(rate) * min(max(error, -MAX_ERROR), MAX_ERROR), 1 - magnitudes(hidden) / SOFT
    blame = step * f32(shared.inner_rate) * vector(net.outer) * slopes * slopes
    store(net.outer, vector(net.outer) + step * hidden)
    store(net.bias, vector(net.bias) + blame)
    for term in range(n):
        store_row(net.inner, term, row_of(net.inner, term) + terms[u64(term)] * blame)


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, rows = cohort.turns, scratch(MAX_LANES, np.float32)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        contrasts(state.usual_view, turns.seen[place], turns.n_features, rows)
        scores = predict_all(state, rows, turns.n_features, N_DIRECTIONS)
        move.direction = best_or_whim(scores, move.key, state.curiosity, state.n_moves)


@kernel
def _study(cohort: Cohort, part: int) -> None:
    shared, terms = cohort.shared[0], scratch(MAX_WIDTH, np.float32)
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        unusual, gain = digest(state, move)
        store(terms, unusual)
        rate = shared.hidden_layer * state.rate / math.sqrt(1 + state.n_moves / shared.settling)
        backpropagate(state, terms, cohort.turns.n_features, gain, rate, shared)


def describe_network(net: Mapping[str, Array], names: Sequence[str]) -> str:
    """Return a table of the slopes of its prediction at a usual move."""
    slopes = net["direct"] + net["inner"] @ (net["outer"] / (1 + abs(net["bias"]) / SOFT) ** 2)
    return table(names, [("slope", slopes[: len(names)] * SCALE[: len(names)])])


class Gradient(BuiltIn):
    settings = LEARNER_SETTINGS["gradient"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        return network(n_features) | habit(n_features)

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        slopes = describe_network(memory, self.names)
        return f"Energy its network expects from one unit more:\n{slopes}"
