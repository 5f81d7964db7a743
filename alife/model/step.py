"""A step: its phases, the law set that lists them, and where mechanisms go among them."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from alife.errors import InputError, suggest
from alife.jit import draws
from alife.mechanisms.engine import RunningMechanism
from alife.mechanisms.protocol import Mechanism
from alife.terms import Array

if TYPE_CHECKING:
    from alife.model.simulation import Simulation

# What a mechanism can follow, under any laws. A law set may leave some out, and add others.
PLACES = (
    *("sense", "decide", "move", "grow", "live", "learn"),
    *("merge", "divide", "replace", "arise", "inherit"),
)


class Phase(NamedTuple):
    name: str
    run: Callable[["Simulation", "Step"], None]
    is_needed: Callable[["Simulation"], bool] = lambda world: True


class Marks(NamedTuple):
    """Cells for the rays to count."""

    columns: Array  # int64[layer]: the feature that each adds to
    cells: Array  # bool[layer, cell]


class LawSet(NamedTuple):
    phases: Sequence[Phase]
    look: Callable[["Simulation", Array, Marks | None, Array], Array]  # fills in what slots see
    close_step: Callable[["Simulation"], None]  # what is left to do once the clock has moved on
    tissues: Callable[[Any], Any] | None = None  # makes the part with the state that it needs


class Step:
    """The step that is under way, with what one phase leaves for another."""

    observations: Array  # float32[organism, direction, feature], in the order of `learners.acting`

    def __init__(self, number: int, seed: int, phases: Sequence[Phase]) -> None:
        self.number, self._seed = number, seed
        self.phases_left = deque(phases)

    def key(self, purpose: int) -> int:
        return draws.key_for(self._seed, self.number, purpose)


class Happening(NamedTuple):
    """What an event did: a row of the `events` table."""

    step: int
    action: str
    detail: str
    name: str | None = None
    over: int = 0
    organisms: int = 0
    energy: float = 0.0


def schedule_of(world: "Simulation") -> list[Phase]:
    """Its phases, with each mechanism after the one that it names, even if that is left out."""
    placed, place = [], -1
    for phase in world.law_set.phases:
        place = PLACES.index(phase.name) if phase.name in PLACES else place
        placed += [(place, phase)] if phase.is_needed(world) else []
    for each in world.mechanisms:
        if type(each.mechanism).apply is not Mechanism.apply:
            place = place_of_mechanism(each.label, each.mechanism.after)
            run = partial(_apply, each, light_is_to_come=place < PLACES.index("live"))
            placed.append((place, Phase(f"mechanism {each.label}", run)))
    return [phase for _, phase in sorted(placed, key=lambda pair: pair[0])]


def place_of_mechanism(mechanism: str, after: object) -> int:
    if after not in PLACES:
        raise InputError(
            f'mechanism "{mechanism}": `after` must name a phase, and there is none named '
            f'"{after}". {suggest(str(after), PLACES)}'
        )
    return PLACES.index(str(after))


def _apply(
    mechanism: RunningMechanism, world: "Simulation", step: Step, light_is_to_come: bool
) -> None:
    mechanism.apply(world, step.number, light_is_to_come)
