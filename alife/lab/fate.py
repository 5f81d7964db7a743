"""Work out what becomes of a pattern in the long run.

A pattern that sheds gliders never repeats as a whole. So it is followed with the departing ships
taken off, until what stays repeats. That gives only a forecast, since a ship might have been
caught up with or hit another. The forecast is then checked against a run of the whole pattern,
long enough for all the parts to have passed each other for good.
"""

import hashlib
import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import combinations, product

import numpy as np

from alife.automaton.patterns.pattern import Pattern, TooLarge
from alife.automaton.rules.notation import UNBOUNDED
from alife.lab.arranging import Clusters, combine, shifted
from alife.lab.running import RunningPattern, placed, rule_setup, run

Vector = tuple[float, float]
Outline = tuple[float, float, float, float]  # left, top, right, bottom

MAX_SHIP_PERIOD = 32
MAX_SHIP_SIDE = 64

_FIRST_GAP = 8  # how far a ship must have gone to be taken off; doubled after a wrong forecast
_SAFE_GAP = 2  # with two empty rows between them, cells share no neighbour
_SHEDDING_INTERVAL = 32
_MEAN_AREA = 250_000  # a pattern that is larger on average is followed for fewer steps


def fingerprint(pattern: Pattern) -> Hashable:
    """Return a key that is equal for two states of a Life pattern that will evolve alike.

    Position is ignored along any axis on which the grid is unbounded.
    """
    rules, bounds = rule_setup(pattern.rule)
    return (
        hashlib.blake2b(np.packbits(pattern.cells).tobytes(), digest_size=16).digest(),
        pattern.cells.shape,
        pattern.generation % len(rules),
        pattern.box.left if bounds.width and pattern.cells.size else 0,
        pattern.box.top if bounds.height and pattern.cells.size else 0,
    )


@dataclass(frozen=True)
class Cycle:
    """A cycle is a Life pattern that repeats after `period` steps, moved by `dx` and `dy` cells."""

    start: Pattern
    period: int
    dx: int = 0
    dy: int = 0

    @classmethod
    def between(cls, start: Pattern, end: Pattern) -> "Cycle":
        """Return a Life pattern's period and motion, given a state and a later repeat of it."""
        shift = (end.box.left - start.box.left, end.box.top - start.box.top)
        return cls(start, end.generation - start.generation, *shift if start.cells.size else (0, 0))

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> Vector:
        """Return how many cells a repeating Life pattern moves right and down in each step."""
        return self.dx / self.period, self.dy / self.period

    def at(self, generation: int) -> Pattern:
        """Return a repeating Life pattern as it is at any generation, even before its start."""
        laps, rest = divmod(generation - self.start.generation, self.period)
        phase = run(self.start, rest) if rest else self.start
        return replace(shifted(phase, laps * self.dx, laps * self.dy), generation=generation)

    def delayed(self, steps: int) -> "Cycle":
        """Return a copy of a repeating Life pattern that does everything `steps` steps later."""
        return replace(self, start=replace(self.start, generation=self.start.generation + steps))

    def phases(self) -> list[Pattern]:
        """Return a repeating Life pattern as it is at each step of one period."""
        running, phases = RunningPattern(self.start), []
        for _ in range(self.period):
            phases.append(running.pattern)
            running.advance()
        return phases

    @cached_property
    def path(self) -> "Trajectory":
        """Return a steadily moving rectangle that always covers a repeating Life pattern."""
        vx, vy = self.velocity
        shifts = np.outer(np.arange(self.period) + self.start.generation, (vx, vy, vx, vy))
        boxes = np.array([phase.box for phase in self.phases()]) - shifts
        return Trajectory((*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)), self.velocity)


@dataclass(frozen=True)
class Trajectory:
    """A trajectory is a steadily moving rectangle that always covers a Life pattern.

    It serves to work out when two patterns can no longer meet.
    """

    outline: Outline  # where it is at generation 0
    velocity: Vector = (0, 0)

    def time_apart(self, other: "Trajectory", gap: float) -> float:
        """Return a generation after which two moving rectangles stay `gap` cells apart.

        Return infinity if there is none.
        """
        return min(self.time_apart_along(axis, other, gap) for axis in ((1, 0), (0, 1)))

    def time_apart_along(self, axis: Vector, other: "Trajectory", gap: float) -> float:
        """Return a generation after which two moving rectangles stay apart along one direction.

        `axis` is that direction, and `gap` the least distance. Return infinity if there is no such
        generation.
        """
        (low, high, speed), (other_low, other_high, other_speed) = (
            each._project(axis) for each in (self, other)
        )
        gap *= abs(axis[0]) + abs(axis[1])
        ahead, behind = low - other_high - gap, other_low - high - gap  # positive once clear
        if math.isclose(speed, other_speed, abs_tol=1e-12):
            return -math.inf if max(ahead, behind) >= 0 else math.inf
        return -(ahead if speed > other_speed else behind) / abs(speed - other_speed)

    def _project(self, axis: Vector) -> tuple[float, float, float]:
        """Return a moving rectangle's two ends and its speed, measured along one direction."""
        corners = product(self.outline[::2], self.outline[1::2])
        places = [x * axis[0] + y * axis[1] for x, y in corners]
        return min(places), max(places), self.velocity[0] * axis[0] + self.velocity[1] * axis[1]


def as_ship(cluster: Pattern) -> Cycle | None:
    """Return a group of Life cells as a Cycle if, run alone, it is a small spaceship, or None."""
    if max(cluster.cells.shape) > MAX_SHIP_SIDE:
        return None
    parity = cluster.generation % len(rule_setup(cluster.rule).rules)
    motion = _motion(cluster.cells.tobytes(), cluster.width, cluster.rule, parity)
    return motion and Cycle(cluster, *motion)


@lru_cache(maxsize=20_000)
def _motion(cells: bytes, width: int, rule: str | None, parity: int) -> tuple[int, int, int] | None:
    """Return the period, dx and dy of a small Life pattern if it is a spaceship, or else None."""
    start = Pattern(np.frombuffer(cells, np.bool_).reshape(-1, width), rule, (0, 0), parity)
    running, first = RunningPattern(start), fingerprint(start)
    seen = {first}
    for _ in range(MAX_SHIP_PERIOD):
        running.advance()
        now = running.pattern
        if (key := fingerprint(now)) in seen:
            cycle = Cycle.between(start, now)
            return (cycle.period, cycle.dx, cycle.dy) if key == first and cycle.moves else None
        seen.add(key)
    return None


def split_off_ships(pattern: Pattern, gap: int) -> tuple[Pattern, list[Cycle]]:
    """Return a Life pattern without its departing spaceships, and a list of those ships.

    A ship is departing if it is at least `gap` cells from the rest, and will stay so.
    """
    if rule_setup(pattern.rule).bounds != UNBOUNDED:
        return pattern, []
    clusters = Clusters(pattern)
    if len(clusters.boxes) < 2:
        return pattern, []
    core, outer = _find_outer_ships(clusters)
    leaving = {
        index: ship
        for index, ship in outer.items()
        if ship.velocity != core.velocity and ship.path.time_apart(core, gap) <= pattern.generation
    }
    return (clusters.without(leaving) if leaving else pattern), list(leaving.values())


def _find_outer_ships(clusters: Clusters) -> tuple[Trajectory, dict[int, Cycle]]:
    """Return a rectangle that covers a Life pattern except for its spaceships.

    The ships that stick out of it are returned too. Each side is searched from the outside in, so
    most clusters of cells need never be run to see whether they are ships.
    """
    ship_at = cache(lambda index: as_ship(clusters[index]))
    boxes, outer, edges = clusters.boxes, {}, []
    for side, outwards in enumerate((-1, -1, 1, 1)):
        for index in np.argsort([-outwards * box[side] for box in boxes]).tolist():
            if (ship := ship_at(index)) is None:
                edges.append(boxes[index][side])
                break
            outer[index] = ship
        else:  # there are only ships, so one of them stands for what stays
            return outer[0].path, outer
    left, top, right, bottom = edges
    return Trajectory((left, top, right, bottom)), outer


@dataclass(frozen=True)
class Fate:
    """A fate is what a Life pattern ends as: a core that repeats, and spaceships that leave it."""

    core: Cycle  # what stays
    escaped: list[Cycle]  # the ships that have left
    fired: list[Cycle]  # the ships that leave in the next period, and likewise in every later one
    since: int  # a generation by which the core was repeating

    def ships(self) -> list[Cycle]:
        """Return the spaceships that a Life pattern ends with.

        These are the ones that have flown off and, if the rest of the pattern moves too, the ones
        that it is made of.
        """
        if not self.core.moves:
            return self.escaped
        flotilla = [as_ship(cluster) for cluster in Clusters(self.core.start).all()]
        return self.escaped + (list(filter(None, flotilla)) if all(flotilla) else [self.core])

    def at(self, laps: int) -> Pattern:
        """Predict a settled Life pattern, with its spaceships, `laps` periods after it settled.

        The periods are those of its core, the part that repeats, and are counted from the core's
        start.
        """
        period = self.core.period
        stream = [ship.delayed(lap * period) for ship in self.fired for lap in range(laps)]
        generation = self.core.start.generation + laps * period
        return combine(*(part.at(generation) for part in (self.core, *self.escaped, *stream)))


def find_fate(pattern: Pattern, max_steps: int, stride: int = 1) -> Fate | None:
    """Work out what a Life pattern ends as: a part that repeats, and spaceships that leave it.

    Return None if that is not certain within about `max_steps` steps. The pattern is checked for a
    repeat every `stride` steps.
    """
    pattern, gap, end = placed(pattern), _FIRST_GAP, pattern.generation + max_steps
    try:
        while fate := _forecast(pattern, end - pattern.generation, stride, gap):
            if not (fate.escaped or fate.fired):
                return fate  # nothing was taken off, so this was the whole pattern
            if fate.fired and fate.core.moves:
                return None  # a rake, whose ships fill no fixed lanes
            wait = _last_encounter(fate) - fate.core.start.generation
            if wait > max_steps:
                return None
            # Ships of one velocity never part, so watch them side by side through every phase.
            wait += math.lcm(fate.core.period, *(ship.period for ship in fate.escaped + fate.fired))
            expected = fate.at(math.ceil(wait / fate.core.period))
            pattern = run(pattern, expected.generation - pattern.generation)
            if pattern == expected:
                return fate
            gap *= 2
    except TooLarge:
        pass
    return None


def _forecast(pattern: Pattern, max_steps: int, stride: int, gap: int) -> Fate | None:
    """Guess what a Life pattern ends as, by running it and removing the spaceships that leave.

    The guess is made once the rest repeats. Return None if it does not do so in time.
    """
    running = RunningPattern(pattern)
    seen: dict[Hashable, int] = {}
    escaped: list[Cycle] = []
    area_left = max(max_steps, 1000) * _MEAN_AREA
    for step in range(0, max_steps + 1, stride):
        now = running.pattern
        if step and step % _SHEDDING_INTERVAL < stride:
            now, ships = split_off_ships(now, gap)
            if ships:
                running, escaped = RunningPattern(now), escaped + ships
        since = seen.setdefault(fingerprint(now), now.generation)
        if since < now.generation:
            return _shortest_cycle(now, since, escaped, gap)
        area_left -= now.cells.size * stride
        if area_left < 0:
            break
        running.advance(stride)
    return None


def _shortest_cycle(now: Pattern, since: int, escaped: list[Cycle], gap: int) -> Fate | None:
    """Return the end state of a Life pattern that has just repeated, with its shortest period.

    The repeat that was noticed may span several periods. Return None if no period is confirmed.
    """
    span = now.generation - since
    core, ships = split_off_ships(now, gap)
    running = RunningPattern(core)
    for period in (each for each in range(1, span + 1) if span % each == 0):
        running.advance(core.generation + period - running.generation)
        later, fired = running.pattern, list[Cycle]()
        if fingerprint(later) != fingerprint(core):
            later, fired = split_off_ships(later, gap)
        if fingerprint(later) == fingerprint(core):
            return Fate(Cycle.between(core, later), escaped + ships, fired, since)
    return None


def _last_encounter(fate: Fate) -> float:
    """Return a generation after which a settled Life pattern and its spaceships cannot meet."""
    ships = [ship.path for ship in fate.escaped + fate.fired]
    paths = [fate.core.path, *ships] if fate.core.start.population else ships
    times: list[float] = [fate.core.start.generation]
    for a, b in combinations(paths, 2):
        if a.velocity != b.velocity:
            times.append(a.time_apart(b, _SAFE_GAP))
    # A stream fills its whole lane, so each ship must be seen across it.
    for ship, stream in product(ships, (each.path for each in fate.fired)):
        across = (-stream.velocity[1], stream.velocity[0])
        if math.isfinite(time := ship.time_apart_along(across, stream, _SAFE_GAP)):
            times.append(time)
    return max(times)
