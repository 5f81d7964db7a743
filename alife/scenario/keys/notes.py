"""Keep the facts about a scenario that can only be checked after it has been loaded.

Those checks run when its maps are read or its batch is planned.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from alife.scenario.keys.scenario import Scenario


class Overruled(NamedTuple):
    """Overruled names a scenario's key that has no effect, at least if regions cover every cell.

    It holds the message with which to refuse the key, and the variants whose maps decide that.
    """

    key: str
    message: str
    worlds: "tuple[Scenario, ...]"


@dataclass(frozen=True, eq=False)
class Notes:
    """Notes holds facts about how a scenario was written. They are neither stored nor compared.

    A scenario from a checkpoint or a run folder has no notes, so the checks that use them never
    stop it from opening.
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
