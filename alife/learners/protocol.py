"""What a learner is, built-in or a user's own."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from numpy.typing import ArrayLike

from alife.extensions.declarations import File, State
from alife.settings import Setting
from alife.terms import Array

if TYPE_CHECKING:
    from alife.learners.turn import Outcome, Turn


class Learner:
    """Subclass this, declare any state, and write `act` and `learn`.

    One instance serves every organism with its label. Keep whatever changes in `memory` and
    `shared`, never on the instance: only those are inherited and checkpointed.
    """

    memory: ClassVar[Mapping[str, State]] = {}  # for each organism
    shared: ClassVar[Mapping[str, State]] = {}  # one for the label; read-only in `act`
    settings: ClassVar[Mapping[str, Setting]] = {}
    files: ClassVar[Mapping[str, File]] = {}  # of data
    caches: ClassVar[Sequence[str]] = ()  # attributes that may change, since they change no result
    also_sees: ClassVar[Sequence[str]] = ()  # features beyond FEATURES, which follow those
    spares_kin: ClassVar[bool] = False  # whether its organisms never bite their own lineage

    def act(self, turn: "Turn") -> tuple[ArrayLike, ArrayLike]:
        """Return each organism's direction (0 to 5) and distance (0 to its speed)."""
        raise NotImplementedError("a learner needs an `act` method")

    def learn(self, turn: "Turn", outcome: "Outcome") -> None:
        """Update the state in place. Not called while the learner is frozen."""

    def trade(self, turn: "Turn", outcome: "Outcome") -> ArrayLike | None:
        """After `learn`, optionally return the energy that each pays to its `turn.neighbour`."""
        return None

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        """What one organism has learned, for people. By default, its arrays."""
        lines = [f"{name}: {values.round(3)}" for name, values in {**memory, **shared}.items()]
        return "\n".join(lines) or "It keeps no memory."
