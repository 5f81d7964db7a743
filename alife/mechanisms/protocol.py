"""Define `Mechanism`, the base class of every mechanism, whether built in or a user's own."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from numpy.typing import ArrayLike

from alife.extensions.declarations import Action, Field, File, State
from alife.settings import Setting

if TYPE_CHECKING:
    from alife.mechanisms.now import Now


class Mechanism:
    """Adds a law or a measurement to the step. Subclass it, and write `apply`, `measure` or both.

    Keep whatever changes in `memory`, `shared` and `fields`, never on the instance: only those are
    inherited and checkpointed.
    """

    memory: ClassVar[Mapping[str, State]] = {}  # for each organism
    shared: ClassVar[Mapping[str, State]] = {}  # one for the world
    settings: ClassVar[Mapping[str, Setting]] = {}  # constants, which a scenario can set
    genes: ClassVar[Mapping[str, Setting]] = {}  # inherited, crossed and mutated
    fields: ClassVar[Mapping[str, Field]] = {}  # a number for each cell
    senses: ClassVar[Sequence[str]] = ()  # the fields and memories that organisms can sense
    actions: ClassVar[Mapping[str, Action]] = {}  # what organisms can do
    files: ClassVar[Mapping[str, File]] = {}  # of data
    caches: ClassVar[Sequence[str]] = ()  # attributes that may change, since they change no result
    after: ClassVar[str] = "grow"  # the phase that `apply` follows

    def apply(self, now: "Now") -> None:
        """Let the mechanism act on the world, which it reads and changes through `now`.

        This is called once a step, following the phase that the class attribute `after` names.
        """

    def measure(self, now: "Now") -> Mapping[str, ArrayLike | None]:
        """Return the values to log, by name. It is called at logged steps, and can change nothing.

        A value is an array with a number for each organism, one number for the world, or None if
        there is no value now.
        """
        return {}
