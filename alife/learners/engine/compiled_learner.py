"""What the built-in learners have in common: compiled kernels behind the public protocol."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from alife.jit.compiled import f32, inlined
from alife.jit.draws import below, uniform
from alife.learners.engine.adaptable import Adaptable
from alife.learners.turn import Outcome, Turn
from alife.terms import N_DIRECTIONS, Array, Record

# The numbers of an organism's draws when it decides. A learner's own begin at FIRST_DRAW.
TIE, EXPLORE, WHIM, FIRST_DRAW = range(4)


class CompiledLearner(Adaptable):
    """A learner made of two kernels.

    choose(observations, selves, memory, shared, directions, distances) fills the last two; the
    distances come set to full speed. study(lessons, memory, shared) takes lessons in order, and
    one row may have several. `shared` also holds the settings that do not evolve.
    """

    choose: ClassVar[Callable[..., None]]
    study: ClassVar[Callable[..., None] | None] = None

    def kernels(self) -> "type[CompiledLearner]":
        """The class whose two it runs."""
        return type(self)

    def act(self, turn: Turn) -> tuple[ArrayLike, ArrayLike]:
        directions, distances = np.zeros(len(turn), np.int32), turn.speed
        choose = self.kernels().choose
        choose(turn.observations, turn._rows, turn.memory, turn.shared, directions, distances)
        return directions, distances

    def learn(self, turn: Turn, outcome: Outcome) -> None:
        if study := self.kernels().study:
            study(outcome._rows, turn.memory, turn.shared)

    def prime(self, memory: Array, shared: Record, lessons: Array) -> None:
        """Learn from moves made under another learner. Only `observed` and `reward` are known."""
        if study := self.kernels().study:
            study(lessons, memory, shared)


@inlined
def best(scores: Array, key: int) -> int:
    """The index of the top score, with ties broken at random."""
    top, n_tied = scores[0], 0
    for index in range(scores.size):
        top = max(top, scores[index])
    for index in range(scores.size):
        n_tied += scores[index] == top
    rank = below(key, TIE, n_tied)
    for index in range(scores.size):
        rank -= scores[index] == top
        if rank < 0:
            return index
    return 0


@inlined
def best_or_whim(scores: Array, key: int, curiosity: float, experience: float) -> int:
    """The best direction or, ever less often as experience grows, any at all."""
    if uniform(key, EXPLORE) * (1 + experience) < curiosity:
        return below(key, WHIM, N_DIRECTIONS)
    return best(scores, key)


@inlined
def dot(weights: Array, seen: Array) -> float:
    """Over the length of `weights`."""
    total = f32(0)
    for term in range(weights.size):
        total += weights[term] * seen[term]
    return total


def table(names: Sequence[str], columns: Iterable[tuple[str, Array]]) -> str:
    """Named columns of numbers as aligned text, with a row for each feature."""
    headings, values = zip(*columns, strict=True)
    lines = [" " * 14 + "".join(f"{heading:>10}" for heading in headings)]
    for name, *numbers in zip(names, *values, strict=False):
        lines.append(f"{name:<14}" + "".join(f"{number:>10.2f}" for number in numbers))
    return "\n".join(lines)
