"""Run a pattern on the automaton, in a window that follows it or on its own bounded grid."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, get_args

from alife.automaton.engine import Automaton, Zone
from alife.automaton.geometry import make_grid
from alife.automaton.patterns.pattern import Box, Pattern, check_size
from alife.automaton.rules.notation import (
    LIFE,
    UNBOUNDED,
    Bounds,
    parse_bounds,
    parse_rule,
    split_bounds,
)
from alife.automaton.rules.table import Rule
from alife.errors import InputError
from alife.lab.arguments import whole_number
from alife.lab.arranging import window
from alife.terms import Neighbourhood

_LEAST_MARGIN = 32


class RuleSetup(NamedTuple):
    """This holds what is needed to run a Life pattern: its rules, and the bounds of its grid.

    There is one rule, or two that alternate if the empty background flashes.
    """

    rules: tuple[Rule, ...]  # generation g is followed by rules[g % len(rules)]
    bounds: Bounds


@lru_cache(maxsize=64)
def rule_setup(text: str | None) -> RuleSetup:
    """Parse a rule's text into the rules to run and the grid's bounds. None means Conway's Life."""
    rule_text, bounds_text = split_bounds(text or LIFE)
    rule, bounds = parse_rule(rule_text), parse_bounds(bounds_text)
    if not rule.table[0] or (bounds.width and bounds.height):
        return RuleSetup((rule,), bounds)
    if bounds != UNBOUNDED:
        raise InputError(
            "a rule with B0 would fill a grid that is endless one way. Bound both sides or neither."
        )
    return RuleSetup(_against_background(rule), bounds)


def _against_background(rule: Rule) -> tuple[Rule, ...]:
    """Return rules that run a B0 rule by storing only the cells that differ from the background.

    Under B0 a dead cell with no live neighbours is born, which fills the endless plane, so the live
    cells themselves cannot be stored. If the background flashes, there are two rules to use in
    turn.
    """

    def inverted(table: bytes) -> bytes:
        return bytes(1 - state for state in table)

    # Reading the table backwards inverts the cells that go in.
    if rule.table[-1]:  # the background stays live
        return (Rule(inverted(rule.table[::-1])),)
    return Rule(inverted(rule.table)), Rule(rule.table[::-1])  # it flashes


def automaton_for(rule: Rule, height: int, width: int, wraps: bool = False) -> Automaton:
    """Return an empty plane or torus, with the neighbourhood on which a rule runs fastest."""
    counted = (each for each in get_args(Neighbourhood) if rule.counts(each))
    neighbourhood: Neighbourhood = next(counted, "moore")
    grid = make_grid(height, width, "torus" if wraps else "plane")
    return Automaton(grid, neighbourhood, [Zone(range(height), rule)])


class RunningPattern:
    """A running pattern advances in a window of the plane that follows it.

    Nothing travels faster than a cell a step, so a window with a margin of n cells is exact for n
    steps. Then it is fitted to the pattern again.
    """

    def __init__(self, pattern: Pattern) -> None:
        self._rule = pattern.rule
        self._rules, self._bounds = rule_setup(pattern.rule)
        self.generation = pattern.generation
        self._fit(placed(pattern))

    def advance(self, steps: int = 1) -> None:
        for _ in range(steps):
            if self.generation == self._exact_until:
                self._fit(self.pattern)
            automaton = self._current
            automaton.advance()
            self.generation += 1
            if self._current is not automaton:
                self._current.cells = automaton.cells

    @property
    def pattern(self) -> Pattern:
        """Return a running Life pattern as it is at the generation that it has reached."""
        pattern = Pattern(self._current.cells, self._rule, self._corner, self.generation)
        check_size(pattern.width, pattern.height, f"by generation {self.generation:,} the pattern")
        return pattern

    @property
    def _current(self) -> Automaton:
        return self._automata[self.generation % len(self._automata)]

    def _fit(self, pattern: Pattern) -> None:
        """Copy a running Life pattern onto a new grid that leaves it room to grow.

        There is a margin on every side on which its rule sets no bound.
        """
        bounds, box = self._bounds, pattern.box
        # Refitting costs as much as dozens of steps, so a large pattern gets a wider margin.
        margin = _LEAST_MARGIN + min(pattern.width, pattern.height) // 32
        left = bounds.corner[0] if bounds.width else box.left - margin
        top = bounds.corner[1] if bounds.height else box.top - margin
        width = bounds.width or pattern.width + 2 * margin
        height = bounds.height or pattern.height + 2 * margin
        self._automata = [automaton_for(rule, height, width, bounds.wraps) for rule in self._rules]
        self._current.cells = window(pattern, Box(left, top, left + width, top + height))
        self._corner = left, top
        self._exact_until = None if bounds.width and bounds.height else self.generation + margin


def placed(pattern: Pattern) -> Pattern:
    """Give a Life pattern a position if it has none, and refuse one that lies outside its grid.

    A pattern with no `corner` is centred on a bounded grid, and starts at the origin on the plane.
    """
    bounds = rule_setup(pattern.rule).bounds
    if bounds == UNBOUNDED:
        return pattern if pattern.corner else replace(pattern, corner=(0, 0))
    check_size(bounds.width or 1, bounds.height or 1, "the bounded grid")
    if pattern.corner is None or not pattern.population:
        pattern = replace(pattern, corner=(-(pattern.width // 2), -(pattern.height // 2)))
    (left, top), box = bounds.corner, pattern.box
    if (bounds.width and not left <= box.left <= box.right <= left + bounds.width) or (
        bounds.height and not top <= box.top <= box.bottom <= top + bounds.height
    ):
        raise InputError(
            f"the pattern, {pattern.width} x {pattern.height} cells at {box.left},{box.top}, does "
            f"not lie within its {bounds.width} x {bounds.height} grid, which starts at "
            f"{left},{top}. Enlarge the grid or move the pattern."
        )
    return pattern


def run(
    pattern: Pattern, steps: int, on_progress: Callable[[int, int], None] | None = None
) -> Pattern:
    """Run `pattern` for `steps` generations, and return the result as a new Pattern.

    It runs under its own rule, on the unbounded plane unless the rule ends in a bounded grid, as
    `B3/S23:T40,30` does. `on_progress` is a function to call with the number of steps done and the
    total.
    """
    steps = whole_number(steps, "steps")
    if steps < 0:
        raise InputError(f"cannot run {steps} steps: Life has no reverse. Give 0 or more.")
    running, stretch = RunningPattern(pattern), 256
    for done in range(0, steps, stretch):
        if on_progress:
            on_progress(done, steps)
        running.advance(min(stretch, steps - done))
    return running.pattern
