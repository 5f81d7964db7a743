"""Name the way a pattern behaves, such as still life, oscillator or spaceship."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

from alife.automaton.patterns.pattern import Pattern
from alife.errors import InputError
from alife.lab.arguments import whole_number
from alife.lab.fate import Cycle, Fate, find_fate, fingerprint
from alife.lab.running import placed, run

Kind: TypeAlias = Literal[
    "still life", "oscillator", "spaceship", "gun", "dies", "settles", "unknown"
]


@dataclass(frozen=True)
class Classification:
    """A Classification says how a pattern behaves, as `classify` finds it.

    An attribute that does not apply to the pattern's kind is None. docs/reference/lab.md defines
    the kinds.
    """

    kind: Kind
    """One of `still life`, `oscillator`, `spaceship`, `gun`, `dies`, `settles` and `unknown`."""

    period: int | None = None
    """The number of steps in which the pattern repeats."""

    dx: int | None = None
    """The number of cells that the pattern moves rightwards in a period."""

    dy: int | None = None
    """The number of cells that the pattern moves downwards in a period."""

    after: int | None = None
    """The number of steps by which the pattern has died, settled or begun to fire."""

    ships: int | None = None
    """The number of spaceships that a gun fires per period, or that a settling pattern emits."""


def classify(pattern: Pattern, max_steps: int = 10_000) -> Classification:
    """Run a pattern until its behaviour is certain, and return its Classification.

    The kind is `unknown` if that takes more than `max_steps` generations. A very large pattern is
    followed for fewer.
    """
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
    """Return a repeating Life pattern at its first two steps, to see whether it has died.

    One step is not enough, since under a rule with B0 an empty grid comes to life again.
    """
    return core.start, run(core.start, 1)


def _as_one_cycle(pattern: Pattern, fate: Fate) -> Cycle | None:
    """Return the period and motion of a Life pattern as a whole, as a Cycle.

    Return None unless the pattern repeats from its very first step.
    """
    if any(ship.velocity != fate.core.velocity for ship in fate.escaped):
        return None
    later = run(pattern, math.lcm(fate.core.period, *(ship.period for ship in fate.escaped)))
    return Cycle.between(pattern, later) if fingerprint(later) == fingerprint(pattern) else None


def _settles_into_ships(fate: Fate, after: int) -> Classification:
    """Return the Classification of a Life pattern that ends as nothing but spaceships.

    It has a `dx` and `dy` only if they all have the same velocity.
    """
    ships = fate.ships()
    period = math.lcm(*(ship.period for ship in ships))
    shifts = {tuple(round(speed * period) for speed in ship.velocity) for ship in ships}
    dx, dy = shifts.pop() if len(shifts) == 1 else (None, None)
    return Classification("settles", period, dx, dy, after, len(ships))
