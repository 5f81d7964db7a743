"""What the built-in learners have in common: kernels that work on whole vectors.

A learner sees each feature as a vector over the six directions, and keeps each set of weights as a
vector over the features. Both are padded with zeros, so a sum over one of the two is a loop of
`y = y + a * row`, with a vector of the other as `y`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import count_bits, i64, inlined, lowest_bit, u64
from alife.jit.draws import below, uniform
from alife.jit.vectors import Vector, highest, lane_bits, lane_numbers, vector_at, where, zeros
from alife.learners.protocol import Learner
from alife.terms import FEATURES, N_DIRECTIONS, N_LANES, Array

# The numbers of an organism's draws when it decides. A learner's own begin at FIRST_DRAW.
TIE, EXPLORE, WHIM, FIRST_DRAW = range(4)

Kernel = Callable[..., Any]


class BuiltIn(Learner):
    """A learner made of kernels, each of which takes a Cohort and perhaps a part of it.

    `choose` gives each move its direction, and may shorten its distance. `study` learns from the
    moves in order, of which one row may have several. `bargain` gives them their payments. A
    kernel that writes in `shared` takes no part, so that only one thread runs it.
    """

    choose: ClassVar[Kernel]
    study: ClassVar[Kernel | None] = None
    bargain: ClassVar[Kernel | None] = None
    can_be_primed: ClassVar[bool] = True  # whether `study` can do with a move and its reward
    bookmarks: ClassVar[tuple[str, ...]] = ()  # in its memory: places that no specimen takes along

    def __init__(self, signs: Sequence[str], constants: Mapping[str, float]) -> None:
        """`signs` are what it sees beyond the usual, and `constants` its fixed settings."""
        self.names, self.constants = (*FEATURES, *signs), constants

    def kernels(self) -> "type[BuiltIn]":
        """Return the class whose kernels it runs."""
        return type(self)

    def own_state(self, n_features: int) -> dict[str, State]:
        return {}

    def shared_state(self, n_features: int) -> dict[str, State]:
        return {}

    def pool_state(self, n_features: int) -> dict[str, State]:
        """Return the arrays that it keeps for each lineage."""
        return {}

    def indices(self, n_features: int) -> dict[str, range]:
        """Return the arrays that kernels index with, and their limits, to check a specimen by."""
        return {}


@inlined
def across(rows: Array, row: int) -> Vector:
    """Return one feature or term of all the directions."""
    return vector_at(rows, N_LANES * row, N_LANES)


@inlined
def weighed(weights: Vector, rows: Array, n: int) -> Vector:
    """Return, for each direction, the weighted sum of its first `n` features or terms."""
    scores = zeros(N_LANES)
    for row in range(n):
        scores = scores + weights[row] * across(rows, row)
    return scores


@inlined
def best(scores: Vector, key: int, n: int) -> int:
    """Return the lane with the top score among the first `n`, with ties broken at random."""
    scores = where(lane_numbers(scores) < n, scores, -np.inf)
    tied = lane_bits(scores == highest(scores)) & (1 << n) - 1
    if tied & tied - 1:
        for _ in range(below(key, TIE, i64(count_bits(u64(tied))))):
            tied &= tied - 1
    return lowest_bit(u64(tied | (tied == 0)))  # none is the top if they hold NaN


@inlined
def best_or_whim(scores: Vector, key: int, curiosity: float, experience: float) -> int:
    """Return the best direction or, ever less often as experience grows, any at all."""
    if uniform(key, EXPLORE) * (1 + experience) < curiosity:
        return below(key, WHIM, N_DIRECTIONS)
    return best(scores, key, N_DIRECTIONS)


def table(names: Sequence[str], columns: Iterable[tuple[str, Array]]) -> str:
    """Return named columns of numbers as aligned text, with a row for each feature."""
    headings, values = zip(*columns, strict=True)
    lines = [" " * 14 + "".join(f"{heading:>10}" for heading in headings)]
    for name, *numbers in zip(names, *values, strict=False):
        lines.append(f"{name:<14}" + "".join(f"{number:>10.2f}" for number in numbers))
    return "\n".join(lines)
