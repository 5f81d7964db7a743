"""Naming the way a pattern behaves."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

from alife.errors import InputError
from alife.lab.arguments import whole_number
from alife.lab.behaviour.cycles import Cycle, fingerprint
from alife.lab.behaviour.fate import Fate, find_fate
from alife.lab.field import placed, run
from alife.patterns.pattern import Pattern

Kind: TypeAlias = Literal[
    "still life", "oscillator", "spaceship", "gun", "dies", "settles", "unknown"
]


@dataclass(frozen=True)
class Classification:
    """A value that does not apply to the kind is None."""

    kind: Kind
    period: int | None = None
    dx: int | None = None  # cells moved rightwards in a period
    dy: int | None = None  # and downwards
    after: int | None = None  # steps by which it has died, settled or begun to fire
    ships: int | None = None  # that a gun fires in a period, or that a settling pattern sends off


def classify(pattern: Pattern, max_steps: int = 10_000) -> Classification:
    """Follow a pattern until its behaviour is certain. After `max_steps` it is unknown."""
    max_steps = whole_number(max_steps, "max_steps")
    if max_steps < 1:
        raise InputError(f"cannot classify in {max_steps} steps. Allow 1 or more.")
    pattern = placed(pattern)
    fate = find_fate(pattern, max_steps)
    if fate is None:
        return Classification("unknown")
    core, after = fate.core, fate.since - pattern.generation
    if fate.fired:
        return Classification("gun", core.period, 0, 0, after, len(fate.fired))
    if not fate.escaped and not any(phase.population for phase in _first_phases(core)):
        return Classification("dies", after=after)
    if whole := _as_one_cycle(pattern, fate):
        kind: Kind = "oscillator" if whole.period > 1 else "still life"
        return Classification(
            "spaceship" if whole.moves else kind, whole.period, whole.dx, whole.dy
        )
    if core.moves or (fate.escaped and not core.start.population):
        return _settles_into_ships(fate, after)
    return Classification("settles", core.period, 0, 0, after, len(fate.escaped))


def _first_phases(core: Cycle) -> tuple[Pattern, Pattern]:
    """Under B0 an empty bounded grid comes to life again."""
    return core.start, run(core.start, 1)


def _as_one_cycle(pattern: Pattern, fate: Fate) -> Cycle | None:
    """The pattern's own cycle, if it repeats from its very start."""
    if any(ship.velocity != fate.core.velocity for ship in fate.escaped):
        return None
    later = run(pattern, math.lcm(fate.core.period, *(ship.period for ship in fate.escaped)))
    return Cycle.between(pattern, later) if fingerprint(later) == fingerprint(pattern) else None


def _settles_into_ships(fate: Fate, after: int) -> Classification:
    """They have a displacement only if they all fly together."""
    ships = fate.ships()
    period = math.lcm(*(ship.period for ship in ships))
    shifts = {tuple(round(speed * period) for speed in ship.velocity) for ship in ships}
    dx, dy = shifts.pop() if len(shifts) == 1 else (None, None)
    return Classification("settles", period, dx, dy, after, len(ships))
