"""What happens in a step, in order."""

from collections.abc import Sequence
from functools import partial

from alife.errors import InputError, suggest
from alife.mechanisms.engine import RunningMechanism
from alife.mechanisms.protocol import Mechanism
from alife.model.editing import events
from alife.model.laws import arise, replace
from alife.model.laws.classic import divide, grow, live, merge, move, sense
from alife.model.phases import decide, inherit, learn, seasons
from alife.model.simulation import Phase, Simulation, Step

# These open the step, in a world that changes.
OPENING = (Phase("events", events.run), Phase("seasons", seasons.run))
STEP = (
    Phase("sense", sense.run),
    Phase("decide", decide.run),
    Phase("move", move.run),
    Phase("grow", grow.run),
    Phase("live", live.run),
    Phase("learn", learn.run),
    Phase("merge", merge.run),
    Phase("divide", divide.run),
    Phase("replace", replace.run),
    Phase("arise", arise.run),
    Phase("inherit", inherit.run),
)
BARE_STEP = (Phase("grow", grow.run_bare),)

_NAMES = [phase.name for phase in STEP]


def schedule_of(world: Simulation) -> Sequence[Phase]:
    """The phases, with each mechanism after the one that it names, even if that is left out."""
    phases = STEP if world.scenario.organisms else BARE_STEP
    placed = [(_NAMES.index(phase.name), phase) for phase in phases]
    for each in world.mechanisms:
        if type(each.mechanism).apply is not Mechanism.apply:
            place = place_of_mechanism(each.label, each.mechanism.after)
            run = partial(_apply, each, light_is_to_come=place < _NAMES.index("live"))
            placed.append((place, Phase(f"mechanism {each.label}", run)))
    is_changing = world.scenario.events or world.timeline.ramps or world.current.seasons
    in_order = [phase for _, phase in sorted(placed, key=lambda pair: pair[0])]
    return [*OPENING, *in_order] if is_changing else in_order


def place_of_mechanism(mechanism: str, after: object) -> int:
    if after not in _NAMES:
        raise InputError(
            f'mechanism "{mechanism}": `after` must name a phase, and there is none named '
            f'"{after}". {suggest(str(after), _NAMES)}'
        )
    return _NAMES.index(str(after))


def _apply(
    mechanism: RunningMechanism, world: Simulation, step: Step, light_is_to_come: bool
) -> None:
    mechanism.apply(world, step.number, light_is_to_come)
