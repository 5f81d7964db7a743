"""What becomes of a pattern in the long run.

A pattern that sheds gliders never repeats as a whole. So it is followed with the departing ships
taken off, until what stays repeats. That gives only a forecast, since a ship might have been
caught up with or hit another. The forecast is then checked against a run of the whole pattern,
long enough for all the parts to have passed each other for good.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations, product

from alife.lab.arranging import Clusters, combine
from alife.lab.behaviour.cycles import Cycle, fingerprint
from alife.lab.behaviour.ships import as_ship, split_off_ships
from alife.lab.field import Field, placed, run
from alife.patterns.pattern import Pattern, TooLarge

_FIRST_GAP = 8  # how far a ship must have gone to be taken off; doubled after a wrong forecast
_SAFE_GAP = 2  # with two empty rows between them, cells share no neighbour
_SHEDDING_INTERVAL = 32
_MEAN_AREA = 250_000  # a pattern that is larger on average is followed for fewer steps


@dataclass(frozen=True)
class Fate:
    core: Cycle  # what stays
    escaped: list[Cycle]  # the ships that have left
    fired: list[Cycle]  # the ships that leave in the next period, and likewise in every later one
    since: int  # a generation by which the core was repeating

    def ships(self) -> list[Cycle]:
        """The ships that have left, and the core's own if it flies too."""
        if not self.core.moves:
            return self.escaped
        flotilla = [as_ship(cluster) for cluster in Clusters(self.core.start).all()]
        return self.escaped + (list(filter(None, flotilla)) if all(flotilla) else [self.core])

    def at(self, laps: int) -> Pattern:
        """The whole pattern, some periods of the core after its start."""
        period = self.core.period
        stream = [ship.delayed(lap * period) for ship in self.fired for lap in range(laps)]
        generation = self.core.start.generation + laps * period
        return combine(*(part.at(generation) for part in (self.core, *self.escaped, *stream)))


def find_fate(pattern: Pattern, max_steps: int, stride: int = 1) -> Fate | None:
    """None if there is no answer within about `max_steps`. It looks every `stride` steps."""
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
    field = Field(pattern)
    seen: dict[Hashable, int] = {}
    escaped: list[Cycle] = []
    area_left = max(max_steps, 1000) * _MEAN_AREA
    for step in range(0, max_steps + 1, stride):
        now = field.pattern
        if step and step % _SHEDDING_INTERVAL < stride:
            now, ships = split_off_ships(now, gap)
            if ships:
                field, escaped = Field(now), escaped + ships
        since = seen.setdefault(fingerprint(now), now.generation)
        if since < now.generation:
            return _shortest_cycle(now, since, escaped, gap)
        area_left -= now.cells.size * stride
        if area_left < 0:
            break
        field.advance(stride)
    return None


def _shortest_cycle(now: Pattern, since: int, escaped: list[Cycle], gap: int) -> Fate | None:
    """The repeat that was noticed may span several periods."""
    span = now.generation - since
    core, ships = split_off_ships(now, gap)
    field = Field(core)
    for period in (each for each in range(1, span + 1) if span % each == 0):
        field.advance(core.generation + period - field.generation)
        later, fired = field.pattern, list[Cycle]()
        if fingerprint(later) != fingerprint(core):
            later, fired = split_off_ships(later, gap)
        if fingerprint(later) == fingerprint(core):
            return Fate(Cycle.between(core, later), escaped + ships, fired, since)
    return None


def _last_encounter(fate: Fate) -> float:
    """A generation after which no two parts come near each other in any new way."""
    ships = [ship.path for ship in fate.escaped + fate.fired]
    paths = [fate.core.path, *ships] if fate.core.start.population else ships
    times: list[float] = [fate.core.start.generation]
    for a, b in combinations(paths, 2):
        if a.velocity != b.velocity:
            times.append(a.parts_from(b, _SAFE_GAP))
    # A stream fills its whole lane, so each ship must be seen across it.
    for ship, stream in product(ships, (each.path for each in fate.fired)):
        across = (-stream.velocity[1], stream.velocity[0])
        if math.isfinite(time := ship.parts_along(across, stream, _SAFE_GAP)):
            times.append(time)
    return max(times)
