"""Provide the base class of the built-in learners, and the vector operations that they share.

A learner sees each feature as a vector over the six directions, and keeps each set of weights as a
vector over the features. Both are padded with zeros, so a sum over one of the two is a loop of
`y = y + a * row`, with a vector of the other as `y`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import count_bits, i64, inlined, lowest_bit, u64
from alife.jit.draws import below, uniform
from alife.jit.vectors import Vector
from alife.learners.protocol import Learner
from alife.terms import FEATURES, N_DIRECTIONS, N_LANES, Array

# The numbers of an organism's draws when it decides. A learner's own begin at FIRST_DRAW.
TIE, EXPLORE, RANDOM_MOVE, FIRST_DRAW = range(4)

Kernel = Callable[..., Any]


class BuiltIn(Learner):
    """A built-in learner is made of kernels, each of which takes a Cohort of organisms.

    `choose` gives each move its direction, and may shorten its distance. `study` learns from the
    moves in order, and one organism may have several. `bargain` sets what each organism pays to its
    neighbour. A kernel that also takes a `part` number is split among threads. One that writes in
    `shared` must not take it, so that only one thread runs it.
    """

    choose: ClassVar[Kernel]
    study: ClassVar[Kernel | None] = None
    bargain: ClassVar[Kernel | None] = None
    can_be_primed: ClassVar[bool] = True  # whether `study` can do with a move and its reward
    bookmarks: ClassVar[
        tuple[str, ...]
    ] = ()  # arrays that index the pools, so no specimen keeps them

    def __init__(self, signs: Sequence[str], constants: Mapping[str, float]) -> None:
        """Store a built-in learner's feature names, and its settings that do not evolve.

        `signs` names the features that it sees besides those in `alife.FEATURES`.
        """
        self.names, self.constants = (*FEATURES, *signs), constants

    def kernels(self) -> "type[BuiltIn]":
        """Return the class whose kernels this learner runs.

        That is its own class, unless a setting makes it behave as another learner.
        """
        return type(self)

    def own_state(self, n_features: int) -> dict[str, State]:
        """Declare the arrays of memory that each of this learner's organisms keeps."""
        return {}

    def shared_state(self, n_features: int) -> dict[str, State]:
        """Declare the arrays that are shared by all the organisms with this learner's label."""
        return {}

    def pool_state(self, n_features: int) -> dict[str, State]:
        """Declare the arrays of this learner's memory that the members of each lineage share."""
        return {}

    def indices(self, n_features: int) -> dict[str, range]:
        """Return, by name, the valid range of each array of a learner's memory that holds indices.

        Memory that is loaded from a file is checked against these ranges, since kernels trust them.
        """
        return {}


@inlined
def across(rows: Array, row: int) -> Vector:
    """Return one row of an array `rows[feature, direction]`, as a vector over the directions."""
    return vec.vector_at(rows, N_LANES * row, N_LANES)


@inlined
def weighted_sums(weights: Vector, rows: Array, n: int) -> Vector:
    """Score each direction by a weighted sum of the first `n` rows of `rows[input, direction]`."""
    scores = vec.zeros(N_LANES)
    for row in range(n):
        scores = scores + weights[row] * across(rows, row)
    return scores


@inlined
def best(scores: Vector, key: int, n: int) -> int:
    """Return the index of the best of an organism's `n` options, given a score for each.

    Ties are broken at random.
    """
    scores = vec.where(vec.lane_numbers(scores) < n, scores, -np.inf)
    tied = vec.lane_bits(scores == vec.highest(scores)) & (1 << n) - 1
    if tied & tied - 1:
        for _ in range(below(key, TIE, i64(count_bits(u64(tied))))):
            tied &= tied - 1
    return lowest_bit(u64(tied | (tied == 0)))  # none is the top if they hold NaN


@inlined
def epsilon_greedy(scores: Vector, key: int, curiosity: float, experience: float) -> int:
    """Return the direction with the highest score, or sometimes a random one, to explore.

    The chance of exploring is `curiosity / (1 + experience)`.
    """
    if uniform(key, EXPLORE) * (1 + experience) < curiosity:
        return below(key, RANDOM_MOVE, N_DIRECTIONS)
    return best(scores, key, N_DIRECTIONS)


def format_table(names: Sequence[str], columns: Iterable[tuple[str, Array]]) -> str:
    """Format (heading, numbers) columns as a text table, with a row for each feature in `names`."""
    headings, values = zip(*columns, strict=True)
    lines = [" " * 14 + "".join(f"{heading:>10}" for heading in headings)]
    for name, *numbers in zip(names, *values, strict=False):
        lines.append(f"{name:<14}" + "".join(f"{number:>10.2f}" for number in numbers))
    return "\n".join(lines)
