"""Define what a learner is handed in each step: a Turn before the moves, and an Outcome after."""

from collections.abc import Collection, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from alife.errors import suggest
from alife.extensions.calling import numbers
from alife.extensions.data import data_named
from alife.jit.draws import uniforms
from alife.jit.structs import record_type, rows_at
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
    """Return a property of a Turn or an Outcome that gives one value for each organism.

    The property copies the field `name` of the object's records, and widens int8 to int32.
    """

    def read(self: Any) -> Array:
        values = self._rows[name]
        return values.astype(np.int32 if values.dtype == np.int8 else values.dtype)

    return property(read, doc=doc)


class TurnConstants(NamedTuple):
    """Holds what a user's learner is handed unchanged in every step, such as its files' data."""

    features: Sequence[str]
    constants: Mapping[str, float]  # the settings that do not evolve
    data: Mapping[str, Any]
    senses: Collection[str]  # that its world offers
    actions: Collection[str]


class Turn:
    """A Turn holds what all of a learner's organisms see and remember in one step.

    A learner's methods are given one as `turn`. Its arrays have a row for each of the learner's
    organisms, in order of id, even for those with speed 0. `len(turn)` is their number.
    """

    observations: Array
    """What each organism sees, as `float32[organism, direction, feature]`.

    The directions are E, SE, S, W, NW and N. The features are those of `alife.FEATURES`, and then
    those of the learner's `also_sees`.
    """

    memory: Array
    """The organisms' own arrays. Change `memory[name]`, which is `[organism, *shape]`, in place."""

    shared: Record
    """The arrays of the whole label, each as `shared[name]`. They are read-only in `act`."""

    id = _column("id", "Each organism's `unique_id`.")
    lineage = _column("lineage", "The id of each organism's first ancestor.")
    age = _column("age", "The number of steps that each organism has lived.")
    energy = _column("energy", "Each organism's energy before it moves.")
    level = _column("level", "Each organism's level, from 1.")
    speed = _column("speed", "The furthest that each organism can move in a step, in cells.")
    vision = _column("vision", "The furthest that each organism can see, in cells.")
    size = _column("n_cells", "The number of cells in each organism's body.")
    neighbour = _column(
        "neighbour",
        "The row of the nearest organism in sight with the same learner and label, or -1. "
        "Of two that are equally near, it is the older.",
    )

    def __init__(
        self,
        observations: Array,
        selves: Array,
        memory: Array,
        shared: Record,
        key: int,
        fixed: TurnConstants,
    ) -> None:
        self.observations = observations
        self.memory = memory
        self.shared = shared
        self._rows = selves
        self._key, self._fixed = key, fixed
        self._amounts: Arrays | None = {}  # by action, until they have been collected
        self._n_draws = 0

    def __len__(self) -> int:
        return len(self._rows)

    def feature(self, name: str) -> Array:
        """Return the observed feature called `name`, as `float32[organism, direction]`."""
        if name in self._fixed.features:
            return self.observations[:, :, self._fixed.features.index(name)]
        if name in self._fixed.senses:
            raise KeyError(f'to see "{name}", give the learner `also_sees = ["{name}"]`.')
        raise KeyError(f'there is no feature "{name}". {suggest(name, self._fixed.features)}')

    def setting(self, name: str) -> Array:
        """Return each organism's own value of the setting called `name`, as `float32[organism]`."""
        if name in self._fixed.constants:
            return np.full(len(self), self._fixed.constants[name], np.float32)
        return self.memory[name].copy()

    def file(self, name: str) -> Any:
        """Return the data of the File that the learner declares as `files[name]`."""
        return data_named(name, self._fixed.data)

    def do(self, action: str, amounts: ArrayLike) -> None:
        """Choose how much of a mechanism's action each organism does, in place of its reflex.

        `action` is the action's name. `amounts` has a number from 0 to 1 for each organism, or is
        one number for all. Call this only in `act`.
        """
        if self._amounts is None:
            raise TypeError("it is too late for this step's actions. Choose them in `act`.")
        if action not in (actions := self._fixed.actions):
            hint = suggest(action, actions) if actions else "Add the mechanism that declares it."
            raise KeyError(f'this world has no action "{action}". {hint}')
        chosen = numbers("the amounts", amounts, len(self)).astype(np.float64)
        if not ((chosen >= 0) & (chosen <= 1)).all():
            raise ValueError(f'the amounts of "{action}" must be from 0 to 1.')
        self._amounts[action] = chosen

    def random(self, *shape: int) -> Array:
        """Return fresh random numbers, from 0 up to but not including 1, as `[organism, *shape]`.

        So `turn.random()` gives one for each organism, and `turn.random(6)` gives six. They depend
        on the seed, the step and the organism's id, so a run can be repeated.
        """
        draws = uniforms(self._key, self._rows["id"], prod(shape), self._n_draws)
        self._n_draws += prod(shape)
        return draws.reshape(len(self), *shape)

    def best(self, scores: ArrayLike) -> Array:
        """Return the direction with the highest score for each organism, as `int[organism]`.

        `scores` is an array of `[organism, direction]`. Ties are broken at random.
        """
        scores = np.asarray(scores)
        if np.isnan(scores).any():
            raise ValueError("the scores hold NaN")
        top = scores == scores.max(axis=1, keepdims=True)
        return np.where(top, self.random(N_DIRECTIONS), -1).argmax(axis=1)


class Outcome:
    """An Outcome holds the results of the moves that a learner chose in a Turn.

    `Learner.learn` is given one as `outcome`. Its arrays have a row for each organism, in the same
    order as the turn's.
    """

    direction = _column("direction", "The direction that each organism chose, from 0 to 5.")
    distance = _column("distance", "The distance that each organism chose, in cells.")
    travelled = _column("travelled", "The distance that each organism really moved, in cells.")
    eaten = _column("eaten", "The number of wild cells that each organism ate.")
    reward = _column(
        "reward",
        "The change in each organism's energy, from before it moved to after it paid its upkeep.",
    )
    energy = _column("energy", "Each organism's energy now, after its move and its upkeep.")
    died = _column("died", "Whether each organism has died in this step.")

    def __init__(self, moves: Array, observations: Array) -> None:
        self._rows, self._observations = rows_at(moves, np.arange(len(moves))), observations

    @property
    def observed(self) -> Array:
        """Return the features of the chosen directions, as `float32[organism, feature]`."""
        return self._observations[np.arange(len(self._rows)), self._rows["direction"]]
