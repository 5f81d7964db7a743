"""Define `Learner`, the base class of every learner, whether built in or a user's own."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from numpy.typing import ArrayLike

from alife.extensions.declarations import File, State
from alife.settings import Setting
from alife.terms import Array

if TYPE_CHECKING:
    from alife.learners.turn import Outcome, Turn


class Learner:
    """A learner chooses organisms' moves, and learns from their rewards.

    Subclass it, and write `act` and `learn`. Each is called once a step, for all of the learner's
    organisms at once. These class attributes declare what it needs:

    - `memory`: `{name: State}`, the arrays that each organism keeps.
    - `shared`: `{name: State}`, the arrays of the whole label. They are read-only in `act`.
    - `settings`: `{name: Setting}`, numbers that a scenario can set. Each is also a gene, unless it
      has `evolves=False`.
    - `files`: `{name: File}`, files of data, which `turn.file(name)` reads.
    - `caches`: the names of attributes that may change, because they change no result.
    - `also_sees`: the names of further features, which follow those in `alife.FEATURES`.
    - `spares_kin`: whether its organisms never bite their kin.

    One instance serves every organism with its label. Keep whatever changes in `memory` and
    `shared`, never on the instance: only those are inherited and checkpointed.
    """

    memory: ClassVar[Mapping[str, State]] = {}
    shared: ClassVar[Mapping[str, State]] = {}
    settings: ClassVar[Mapping[str, Setting]] = {}
    files: ClassVar[Mapping[str, File]] = {}
    caches: ClassVar[Sequence[str]] = ()
    also_sees: ClassVar[Sequence[str]] = ()
    spares_kin: ClassVar[bool] = False

    def act(self, turn: "Turn") -> tuple[ArrayLike, ArrayLike]:
        """Choose every organism's move, and return the directions and the distances.

        Each is an array of whole numbers, [organism], or one number for all. A direction is from 0
        to 5: E, SE, S, W, NW, N. A distance is in cells, from 0 to the organism's `turn.speed`.
        """
        raise NotImplementedError("a learner needs an `act` method")

    def learn(self, turn: "Turn", outcome: "Outcome") -> None:
        """Learn from the outcome of a turn, by changing `turn.memory` and `turn.shared` in place.

        `turn` is the one that `act` was given. This is not called while the learner is frozen.
        """

    def trade(self, turn: "Turn", outcome: "Outcome") -> ArrayLike | None:
        """Return the energy that each organism pays to its `turn.neighbour`: [organism], or None.

        This is optional, and is called after `learn`.
        """
        return None

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        """Return text that describes what one organism has learned. The default lists arrays.

        `memory` holds that organism's own arrays and settings, and `shared` its label's arrays, by
        name. Each has the shape that its State declares.
        """
        lines = [f"{name}: {values.round(3)}" for name, values in {**memory, **shared}.items()]
        return "\n".join(lines) or "It keeps no memory."
