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
    """A Learner chooses organisms' moves, and learns from their rewards.

    To write one, subclass this and define `act` and `learn`. Each is called once a step, for all of
    the learner's organisms at once. Declare what it needs in class attributes, such as `memory` and
    `settings`. docs/guides/own-learner.md has an example.

    A scenario gives each of its learners a *label*, which by default is the learner's name. One
    instance of your class serves every organism with that label. So keep whatever changes in
    `memory` and `shared`, never on `self`: only those are inherited and saved in checkpoints. Take
    all random numbers from `turn.random`, or the run cannot be repeated.
    """

    memory: ClassVar[Mapping[str, State]] = {}
    """The arrays that each organism keeps, as `{name: State}`."""

    shared: ClassVar[Mapping[str, State]] = {}
    """The arrays that all the organisms with one label share, as `{name: State}`.

    They are read-only in `act`. They never reach a rival, and they outlive the organisms.
    """

    settings: ClassVar[Mapping[str, Setting]] = {}
    """The numbers that a scenario can set, as `{name: Setting}`.

    Each is also a gene, which mutation multiplies, unless it has `evolves=False`.
    """

    files: ClassVar[Mapping[str, File]] = {}
    """The files of data that the learner reads with `turn.file(name)`, as `{name: File}`."""

    caches: ClassVar[Sequence[str]] = ()
    """A list of the attributes of `self` that may change, because they change no result.

    If any other attribute has changed since `__init__`, the next checkpoint or copy of the world is
    refused. A `functools.cached_property` need not be listed.
    """

    also_sees: ClassVar[Sequence[str]] = ()
    """A list of further features to observe, which follow those in `alife.FEATURES`.

    It may name the optional features in docs/model/learners.md#features, and mechanisms' senses.
    """

    spares_kin: ClassVar[bool] = False
    """Whether the learner's organisms never bite their kin. The default is false.

    docs/model/tissues.md#biting says who is kin. Where both genomes are empty, kin are those of one
    lineage.
    """

    def act(self, turn: "Turn") -> tuple[ArrayLike, ArrayLike]:
        """Choose every organism's move, and return the directions and the distances.

        `turn` is a Turn, which holds what the organisms see and remember. Each of the two results
        is an array with a whole number for each organism, or one number for all.

        - A direction is from 0 to 5, which stand for E, SE, S, W, NW and N.
        - A distance is in cells, from 0 to the organism's `turn.speed`.
        """
        raise NotImplementedError("a learner needs an `act` method")

    def learn(self, turn: "Turn", outcome: "Outcome") -> None:
        """Learn from the moves, by changing `turn.memory` and `turn.shared` in place.

        `turn` is the Turn that `act` was given, and `outcome` is an Outcome, which says how each
        move went. This is not called while the learner is *frozen*, that is, while its `learning`
        is off.
        """

    def trade(self, turn: "Turn", outcome: "Outcome") -> ArrayLike | None:
        """Return the energy that each organism pays to its `turn.neighbour`, or None if none pays.

        This method is optional. It is called after `learn`, with the same `turn` and `outcome`. A
        payment must be 0, or else be less than the payer's energy and go to a neighbour that is
        still alive.
        """
        return None

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        """Return the text of `organism.explain()`, which says what one organism has learned.

        This method is optional, and by default lists the arrays. `memory` holds that organism's own
        arrays and settings by name, and `shared` holds its label's arrays. Each array has the shape
        that its State declares.
        """
        lines = [f"{name}: {values.round(3)}" for name, values in {**memory, **shared}.items()]
        return "\n".join(lines) or "It keeps no memory."
