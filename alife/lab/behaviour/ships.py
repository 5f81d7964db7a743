"""Finding the spaceships that are leaving a pattern, in any rule, by running its outer clusters."""

from functools import cache, lru_cache

import numpy as np

from alife.lab.arranging import Clusters
from alife.lab.behaviour.cycles import Cycle, Path, fingerprint
from alife.lab.field import Field, physics_of
from alife.patterns.pattern import Pattern
from alife.rules.bounds import UNBOUNDED

MAX_SHIP_PERIOD = 32
MAX_SHIP_SIDE = 64


def as_ship(cluster: Pattern) -> Cycle | None:
    """The cluster's cycle, if alone it is a small spaceship."""
    if max(cluster.cells.shape) > MAX_SHIP_SIDE:
        return None
    parity = cluster.generation % len(physics_of(cluster.rule).rules)
    motion = _motion(cluster.cells.tobytes(), cluster.width, cluster.rule, parity)
    return motion and Cycle(cluster, *motion)


@lru_cache(maxsize=20_000)
def _motion(cells: bytes, width: int, rule: str | None, parity: int) -> tuple[int, int, int] | None:
    start = Pattern(np.frombuffer(cells, np.bool_).reshape(-1, width), rule, (0, 0), parity)
    field, first = Field(start), fingerprint(start)
    seen = {first}
    for _ in range(MAX_SHIP_PERIOD):
        field.advance()
        now = field.pattern
        if (key := fingerprint(now)) in seen:
            cycle = Cycle.between(start, now)
            return (cycle.period, cycle.dx, cycle.dy) if key == first and cycle.moves else None
        seen.add(key)
    return None


def split_off_ships(pattern: Pattern, gap: int) -> tuple[Pattern, list[Cycle]]:
    """What stays, and the ships that are `gap` clear of it and heading away."""
    if physics_of(pattern.rule).bounds != UNBOUNDED:
        return pattern, []
    clusters = Clusters(pattern)
    if len(clusters.boxes) < 2:
        return pattern, []
    core, outer = _peel(clusters)
    leaving = {
        index: ship
        for index, ship in outer.items()
        if ship.velocity != core.velocity and ship.path.parts_from(core, gap) <= pattern.generation
    }
    return (clusters.without(leaving) if leaving else pattern), list(leaving.values())


def _peel(clusters: Clusters) -> tuple[Path, dict[int, Cycle]]:
    """The outline of everything that is not a ship, and the ships that stick out of it.

    Each side is searched from the outside in, so most clusters need never be run.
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
    return Path((left, top, right, bottom)), outer
