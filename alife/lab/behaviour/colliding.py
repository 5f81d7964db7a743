"""Firing a glider at a target along every lane, at every phase of the target."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from alife.errors import InputError, suggest
from alife.lab.arguments import whole_number
from alife.lab.arranging import combine
from alife.lab.behaviour.census import census
from alife.lab.behaviour.classifying import classify
from alife.lab.behaviour.cycles import Cycle
from alife.lab.behaviour.fate import Fate, find_fate
from alife.lab.behaviour.ships import as_ship
from alife.lab.field import physics_of, placed
from alife.patterns.pattern import Pattern
from alife.rules.bounds import UNBOUNDED

if TYPE_CHECKING:
    import pandas as pd

HEADINGS = {"SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1), "NE": (1, -1)}
MAX_COLLISIONS = 200_000

_GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])  # heading SE
_RUN_UP = 6  # rows between the target and the glider's centre; also the lanes spared either side
_STRIDE = 60  # most ash repeats within this, and looking less often is quicker


class Range:
    """A target, and the gliders that can be fired at it."""

    def __init__(self, target: Pattern) -> None:
        if physics_of(target.rule).bounds != UNBOUNDED:
            raise InputError("collisions need the unbounded plane. Give a rule with no colon.")
        found = classify(target)
        if found.kind not in ("still life", "oscillator") or found.period is None:
            raise InputError(
                f"a target must be a still life or an oscillator, and this one's kind is \""
                f'{found.kind}". If it settles, run it until then and use the result.'
            )
        self.target = Cycle(placed(target), found.period)
        left, top, right, bottom = map(int, self.target.path.outline)
        self._centre = (left + right) // 2, (top + bottom) // 2
        self._distance = (bottom - top) // 2 + _RUN_UP
        reach = (right - left + bottom - top) // 2 + _RUN_UP + 1
        self.lanes = range(-reach, reach + 1)

    def glider(self, heading: str, lane: int, phase: int) -> Cycle:
        """Lane 0 runs through the target's centre, and lane n lies n cells to the east of it."""
        if heading not in HEADINGS:
            raise InputError(f'"{heading}" is not a heading. {suggest(heading, HEADINGS)}')
        (dx, dy), (x, y), start = HEADINGS[heading], self._centre, self.target.start
        corner = (x + lane - dx * self._distance - 1, y - dy * self._distance - 1)
        ship = as_ship(Pattern(_GLIDER[::dy, ::dx], start.rule, corner, start.generation + phase))
        if ship is None or ship.velocity != (dx / 4, dy / 4):
            raise InputError(f"the glider does not fly in {start.rule}. Use a rule such as B3/S23.")
        return ship

    def shot(self, glider: Cycle) -> Pattern:
        return combine(self.target.at(glider.start.generation), glider.start)

    def fire(self, glider: Cycle, max_steps: int) -> dict[str, object]:
        fate = find_fate(self.shot(glider), max_steps, _STRIDE if max_steps >= 10 * _STRIDE else 1)
        if fate is None:
            return {"outcome": "unknown", "restored": False, "ships": None, "left": "unknown"}
        restored = not fate.fired and fate.core.start == self.target.at(fate.core.start.generation)
        return {
            "outcome": _outcome(glider, fate, restored),
            "restored": restored,
            "ships": len(fate.ships()),
            "left": census(fate),
        }


def _outcome(glider: Cycle, fate: Fate, restored: bool) -> str:
    if fate.fired:
        return "gun"
    if not restored:
        return "changed" if fate.core.start.population or fate.escaped else "annihilated"
    if not fate.escaped:
        return "eaten"
    if not all(map(_is_glider, fate.escaped)):
        return "converted"
    if len(fate.escaped) > 1:
        return "duplicated"
    (ship,) = fate.escaped
    if ship.velocity == glider.velocity:
        return "missed" if ship.start == glider.at(ship.start.generation) else "passed"
    return "reflected 180" if np.dot(ship.velocity, glider.velocity) < 0 else "reflected 90"


def _is_glider(ship: Cycle) -> bool:
    return (ship.start.population, ship.period, abs(ship.dx), abs(ship.dy)) == (5, 4, 1, 1)


def collision(target: Pattern, heading: str, lane: int, phase: int = 0) -> Pattern:
    """The target and the glider of one row of `collide`'s table, about to meet."""
    lane, phase = whole_number(lane, "lane"), whole_number(phase, "phase")
    firing_range = Range(target)
    shot = firing_range.shot(firing_range.glider(heading.upper(), lane, phase))
    return replace(shot, generation=target.generation)


def collide(
    target: Pattern,
    headings: Iterable[str] | str = tuple(HEADINGS),
    max_steps: int = 10_000,
    on_progress: Callable[[int, int], None] | None = None,
) -> "pd.DataFrame":
    """One row for each heading, lane and phase, with the outcome and what is left.

    A glider that starts later or further off meets the target in one of these ways, so the
    table is complete. `on_progress` gets the number of collisions done and the total.
    """
    import pandas as pd  # slow to import, and nothing else in the lab needs it

    max_steps = whole_number(max_steps, "max_steps")
    firing_range = Range(target)
    given = [headings] if isinstance(headings, str) else headings
    names = list(dict.fromkeys(heading.upper() for heading in given))
    for name in names:
        firing_range.glider(name, 0, 0)  # any refusal comes before the wait
    lanes, phases = firing_range.lanes, range(firing_range.target.period)
    total = len(names) * len(lanes) * len(phases)
    if total > MAX_COLLISIONS:
        raise InputError(
            f"that makes {total:,} collisions, over the limit of {MAX_COLLISIONS:,}. "
            "Use one heading at a time, or a smaller target."
        )
    rows: list[dict[str, object]] = []
    for heading, lane, phase in product(names, lanes, phases):
        result = firing_range.fire(firing_range.glider(heading, lane, phase), max_steps)
        rows.append({"heading": heading, "lane": lane, "phase": phase, **result})
        if on_progress:
            on_progress(len(rows), total)
    columns = ["heading", "lane", "phase", "outcome", "restored", "ships", "left"]
    return pd.DataFrame(rows, columns=columns).astype({"ships": "Int64"})
