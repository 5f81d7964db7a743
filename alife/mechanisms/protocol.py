"""Define `Mechanism`, the base class of every mechanism, whether built in or a user's own."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from numpy.typing import ArrayLike

from alife.extensions.declarations import Action, Field, File, State
from alife.settings import Setting

if TYPE_CHECKING:
    from alife.mechanisms.now import Now


class Mechanism:
    """A Mechanism adds a law or a measurement of your own to each step, such as a disease.

    To write one, subclass this and define `apply`, `measure` or both. Declare what it needs in
    class attributes, such as `memory` and `settings`. Both methods are called even when nobody is
    alive, with arrays that have no rows. docs/guides/mechanisms.md has an example.

    Keep whatever changes in `memory`, `shared` and `fields`, never on `self`: only those are saved
    in checkpoints. Take all random numbers from `now.random` and `now.world_random`, or the run
    cannot be repeated.
    """

    memory: ClassVar[Mapping[str, State]] = {}
    """The arrays that each organism keeps, as `{name: State}`.

    The key `organisms.inherit` says how much of them an offspring gets, unless the State has
    `split=True`.
    """

    shared: ClassVar[Mapping[str, State]] = {}
    """The arrays that are kept once for the whole world, as `{name: State}`."""

    settings: ClassVar[Mapping[str, Setting]] = {}
    """The constants that a scenario can set or sweep, as `{name: Setting}`."""

    genes: ClassVar[Mapping[str, Setting]] = {}
    """The numbers that each organism inherits, as `{name: Setting}`.

    They are crossed when two organisms merge. Mutation multiplies them, so start them above 0. The
    mechanism's `settings` in a scenario can give their starting values. In the table `lives` they
    are the columns `gene_LABEL_NAME`.
    """

    fields: ClassVar[Mapping[str, Field]] = {}
    """The quantities that have a number for each cell, such as a scent, as `{name: Field}`."""

    senses: ClassVar[Sequence[str]] = ()
    """A list of the fields and memories that organisms can sense, in each direction.

    For a field, they sense its mean under their body if that moved as far as there is room, and at
    least one cell. For a memory, they sense that of the nearest body in sight straight ahead, or 0.
    See docs/guides/senses.md.
    """

    actions: ClassVar[Mapping[str, Action]] = {}
    """The things that organisms can choose to do, as `{name: Action}`."""

    files: ClassVar[Mapping[str, File]] = {}
    """The files of data that the mechanism reads with `now.file(name)`, as `{name: File}`."""

    caches: ClassVar[Sequence[str]] = ()
    """A list of the attributes of `self` that may change, as for a Learner."""

    after: ClassVar[str] = "grow"
    """The phase of the step that `apply` follows. docs/model/world.md#the-step lists them.

    The default is `"grow"`, which is just before `live`, so that a cost shows in the learner's
    reward. Mechanisms that follow one phase run in the order of the scenario's list.
    """

    def apply(self, now: "Now") -> None:
        """Act on the world, once a step, following the phase that `after` names.

        `now` is a Now, through which you read the world and change it. Change `now.memory` and
        `now.shared` in place, and return nothing.
        """

    def measure(self, now: "Now") -> Mapping[str, ArrayLike | None]:
        """Return the values to log in the table `measures`, as a dict by name.

        This is called at each logged step. `now` is a Now, through which you can read the world but
        change nothing. A value is an array with a number for each organism, one number for the
        world, or None if there is no value now. Each name is also a measure that `alife compare`
        and `alife plot` take.
        """
        return {}
