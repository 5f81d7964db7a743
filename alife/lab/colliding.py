"""Fire a glider at a Life pattern along every path and at every timing, and name the debris."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.patterns.pattern import Pattern
from alife.automaton.rules.notation import UNBOUNDED
from alife.errors import InputError, suggest
from alife.lab.arguments import whole_number
from alife.lab.arranging import Clusters, combine, orientations, window
from alife.lab.classifying import classify
from alife.lab.fate import Cycle, Fate, as_ship, find_fate, fingerprint
from alife.lab.named_patterns import catalogue
from alife.lab.running import placed, rule_setup

if TYPE_CHECKING:
    import pandas as pd

HEADINGS = {"SE": (1, 1), "SW": (-1, 1), "NW": (-1, -1), "NE": (1, -1)}
MAX_COLLISIONS = 200_000

_GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])  # heading SE
_RUN_UP = 6  # rows between the target and the glider's centre; also the lanes spared either side
_STRIDE = 60  # most ash repeats within this, and looking less often is quicker
_LONGEST_NAMED_PERIOD = 30


@cache
def _names() -> dict[Hashable, str]:
    """Return the names of the known periodic Life patterns, by the fingerprints of their shapes.

    Each is there at every step of its period, and in every orientation.
    """
    names: dict[Hashable, str] = {}
    for name, pattern in catalogue().items():
        fate = find_fate(pattern, _LONGEST_NAMED_PERIOD)
        if fate and fate.since == pattern.generation and not fate.fired:
            for phase in fate.core.phases():
                names |= {fingerprint(each): name for each in orientations(phase)}
    return names


def _name(piece: Pattern) -> str | None:
    in_life = rule_setup(piece.rule) == rule_setup(None)
    return _names().get(fingerprint(piece)) if in_life else None


def _objects(core: Cycle) -> list[str]:
    """Return the name, or else the size, of each stationary object that a collision has left.

    An object is a cluster of the cells that are live at any step of the debris's period. If a
    cluster is made of separate pieces that all have names, each piece counts as an object.
    """
    if whole := _name(core.start):
        return [whole]
    ever_live = combine(*core.phases())
    found = []
    for cluster in Clusters(ever_live).all():
        parts = [_within(core.start, part) for part in Clusters(cluster, touching=True).all()]
        names = [_name(part) if part.population else None for part in parts]
        now = _within(core.start, cluster)
        found += list(filter(None, names)) if all(names) else [_name_or_size(now, "object")]
    return found


def _within(pattern: Pattern, mask: Pattern) -> Pattern:
    """Return the cells of a Life pattern that are also live in a second pattern, `mask`."""
    cells = window(pattern, mask.box) & mask.cells
    return Pattern(cells, pattern.rule, mask.corner, pattern.generation)


def _name_or_size(piece: Pattern, noun: str) -> str:
    return _name(piece) or f"{piece.population}-cell {noun}"


def census(fate: Fate) -> str:
    """List what a Life pattern ends as, with the commonest first: `2 x block, beehive, glider`."""
    found = [] if fate.core.moves else _objects(fate.core)
    found += [_name_or_size(ship.start, "spaceship") for ship in fate.ships()]
    ranked = sorted(Counter(found).items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{n} x {name}" if n > 1 else name for name, n in ranked) or "nothing"


class FiringRange:
    """A firing range holds one Life pattern as a target, and collides gliders with it."""

    def __init__(self, target: Pattern) -> None:
        if rule_setup(target.rule).bounds != UNBOUNDED:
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
        """Return a glider that is aimed at the target of a collision.

        It starts once the target has run `phase` steps. Its path lies `lane` cells to the east of
        the target's centre.
        """
        if heading not in HEADINGS:
            raise InputError(f'"{heading}" is not a heading. {suggest(heading, HEADINGS)}')
        (dx, dy), (x, y), start = HEADINGS[heading], self._centre, self.target.start
        corner = (x + lane - dx * self._distance - 1, y - dy * self._distance - 1)
        ship = as_ship(Pattern(_GLIDER[::dy, ::dx], start.rule, corner, start.generation + phase))
        if ship is None or ship.velocity != (dx / 4, dy / 4):
            raise InputError(f"the glider does not fly in {start.rule}. Use a rule such as B3/S23.")
        return ship

    def shot(self, glider: Cycle) -> Pattern:
        """Return one Life pattern that has a glider at its start and the target it is aimed at."""
        return combine(self.target.at(glider.start.generation), glider.start)

    def fire(self, glider: Cycle, max_steps: int) -> dict[str, object]:
        """Run a glider's collision with a target pattern, and return a dict of the results.

        The keys are `outcome`, `restored` (whether the target is as it would have been), `ships`
        (how many spaceships leave) and `left` (the names of all that remains).
        """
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
    """Return a Pattern of a target with a glider about to hit it, as in one row of `collide`.

    - `target` is a Pattern that is a still life or an oscillator, on the unbounded plane.
    - `heading` is where the glider flies: `"SE"`, `"SW"`, `"NW"` or `"NE"`.
    - `lane` is the number of cells by which its path lies east of the target's centre.
    - `phase` is the number of steps that the target has run when the glider starts.
    """
    lane, phase = whole_number(lane, "lane"), whole_number(phase, "phase")
    firing_range = FiringRange(target)
    shot = firing_range.shot(firing_range.glider(heading.upper(), lane, phase))
    return replace(shot, generation=target.generation)


def collide(
    target: Pattern,
    headings: Iterable[str] | str = tuple(HEADINGS),
    max_steps: int = 10_000,
    on_progress: Callable[[int, int], None] | None = None,
) -> "pd.DataFrame":
    """Fire a glider at a target in every possible way, and return a DataFrame of the results.

    - `target` is a Pattern that is a still life or an oscillator, on the unbounded plane.
    - `headings` says where the gliders fly: one or more of `"SE"`, `"SW"`, `"NW"` and `"NE"`.
    - `max_steps` is the number of generations after which an outcome is `unknown`.
    - `on_progress` is a function to call with the number of collisions done and the total.

    The table has a row for each `heading`, `lane` and `phase`, with the `outcome`, whether the
    target is `restored`, how many `ships` leave, and all that is `left`. docs/reference/lab.md
    describes these columns. A glider that starts later or further off meets the target in one of
    these ways, so the table is complete.
    """
    import pandas as pd  # slow to import, and nothing else in the lab needs it

    max_steps = whole_number(max_steps, "max_steps")
    firing_range = FiringRange(target)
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
