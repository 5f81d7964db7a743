"""What a learner is handed each step: a Turn before the moves, and their Outcome after."""

from collections.abc import Collection, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from alife.errors import suggest
from alife.extensions.calling import numbers
from alife.extensions.data import data_named
from alife.jit.draws import uniforms
from alife.organisms.state import record_type, rows_at
from alife.terms import N_DIRECTIONS, Array, Arrays, Record

SELF = record_type(
    ("id", "i8"),
    ("lineage", "i8"),
    ("age", "i8"),
    ("energy", "f8"),
    ("level", "i4"),
    ("speed", "i4"),
    ("vision", "i4"),
    ("n_cells", "i4"),
    ("neighbour", "i4"),
)


def _column(name: str, doc: str) -> Any:
    def read(self: Any) -> Array:
        values = self._rows[name]
        return values.astype(np.int32 if values.dtype == np.int8 else values.dtype)

    return property(read, doc=doc)


class Equipment(NamedTuple):
    """What is the same in all of a learner's turns."""

    features: Sequence[str]
    constants: Mapping[str, float]  # the settings that do not evolve
    data: Mapping[str, Any]
    senses: Collection[str]  # that its world offers
    actions: Collection[str]


class Turn:
    """One step for all of a learner's organisms. Every array has a row for each, in order of id."""

    id = _column("id", "Each organism's `unique_id`.")
    lineage = _column("lineage", "The id of its first ancestor.")
    age = _column("age", "The steps it has lived.")
    energy = _column("energy", "Its energy before moving.")
    level = _column("level", "Its level, from 1.")
    speed = _column("speed", "The furthest it can move.")
    vision = _column("vision", "The length of its rays.")
    size = _column("n_cells", "The number of its cells.")
    neighbour = _column("neighbour", "The row of the nearest fellow in sight, or -1.")

    def __init__(
        self,
        observations: Array,
        selves: Array,
        memory: Array,
        shared: Record,
        key: int,
        equipment: Equipment,
    ) -> None:
        self.observations = observations  # float32[organism, direction, feature]
        self.memory = memory  # by name: [organism, ...]
        self.shared = shared  # by name
        self._rows = selves
        self._key, self._own = key, equipment
        self._amounts: Arrays | None = {}  # by action, until they have been collected
        self._n_draws = 0

    def __len__(self) -> int:
        return len(self._rows)

    def feature(self, name: str) -> Array:
        """One feature of the observations: float32[organism, direction]."""
        if name in self._own.features:
            return self.observations[:, :, self._own.features.index(name)]
        if name in self._own.senses:
            raise KeyError(f'to see "{name}", give the learner `also_sees = ["{name}"]`.')
        raise KeyError(f'there is no feature "{name}". {suggest(name, self._own.features)}')

    def setting(self, name: str) -> Array:
        """Each organism's own value of one of the learner's settings."""
        if name in self._own.constants:
            return np.full(len(self), self._own.constants[name], np.float32)
        return self.memory[name].copy()

    def file(self, name: str) -> Any:
        """What was read from one of the learner's files."""
        return data_named(name, self._own.data)

    def do(self, action: str, amounts: ArrayLike) -> None:
        """Choose each organism's amount of a mechanism's action, in place of its reflex."""
        if self._amounts is None:
            raise TypeError("it is too late for this step's actions. Choose them in `act`.")
        if action not in (actions := self._own.actions):
            hint = suggest(action, actions) if actions else "Add the mechanism that declares it."
            raise KeyError(f'this world has no action "{action}". {hint}')
        chosen = numbers("the amounts", amounts, len(self)).astype(np.float64)
        if not ((chosen >= 0) & (chosen <= 1)).all():
            raise ValueError(f'the amounts of "{action}" must be from 0 to 1.')
        self._amounts[action] = chosen

    def random(self, *shape: int) -> Array:
        """Fresh draws from [0, 1), shaped (organisms, *shape) and keyed by organism."""
        draws = uniforms(self._key, self._rows["id"], prod(shape), self._n_draws)
        self._n_draws += prod(shape)
        return draws.reshape(len(self), *shape)

    def best(self, scores: ArrayLike) -> Array:
        """The top direction of `scores[organism, direction]`, with ties broken at random."""
        scores = np.asarray(scores)
        if np.isnan(scores).any():
            raise ValueError("the scores hold NaN")
        top = scores == scores.max(axis=1, keepdims=True)
        return np.where(top, self.random(N_DIRECTIONS), -1).argmax(axis=1)


class Outcome:
    """What came of a Turn, row for row."""

    direction = _column("direction", "The direction that it chose.")
    distance = _column("distance", "The distance that it chose.")
    travelled = _column("travelled", "How far it got.")
    eaten = _column("eaten", "The wild cells that it ate.")
    reward = _column("reward", "The change in its energy over the step.")
    energy = _column("energy", "Its energy now.")
    died = _column("died", "Whether it has just died.")

    def __init__(self, moves: Array, observations: Array) -> None:
        self._rows, self._observations = rows_at(moves, np.arange(len(moves))), observations

    @property
    def observed(self) -> Array:
        """The features of the direction that it chose: [organism, feature]."""
        return self._observations[np.arange(len(self._rows)), self._rows["direction"]]
