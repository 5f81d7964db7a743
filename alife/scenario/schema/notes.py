"""What loading a scenario leaves to be checked when its maps are read or a batch is planned."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from alife.scenario.schema.scenario import Scenario


class Overruled(NamedTuple):
    """A key that has no effect if, in each of these worlds, every cell lies in some region."""

    key: str
    message: str
    worlds: "tuple[Scenario, ...]"


@dataclass(frozen=True, eq=False)
class Notes:
    """Facts about how a scenario was written. They are neither stored nor compared.

    A scenario from a checkpoint or a run folder has none, so they never stop it from opening.
    """

    is_written: bool = False  # by a user, and not only stored by a run
    overruled: tuple[Overruled, ...] = ()
    always_swept: tuple[str, ...] = ()  # keys given after a sweep that sets them in every variant
    unchosen_steps: int | None = None  # `steps`, if events were given later than it was
    maps: Mapping[tuple[str, ...], str] = field(default_factory=dict)  # a branch's files, by key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Notes)

    def __hash__(self) -> int:
        return 0
