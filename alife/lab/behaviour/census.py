"""Saying in words what a reaction has left behind."""

from collections import Counter
from collections.abc import Hashable
from functools import cache

from alife.lab.arranging import Clusters, combine, orientations, window
from alife.lab.behaviour.cycles import Cycle, fingerprint
from alife.lab.behaviour.fate import Fate, find_fate
from alife.lab.field import physics_of
from alife.lab.named_patterns import catalogue
from alife.patterns.pattern import Pattern

_LONGEST_NAMED_PERIOD = 30


@cache
def _names() -> dict[Hashable, str]:
    """Every phase and orientation of the catalogue's entries that repeat as they are."""
    names: dict[Hashable, str] = {}
    for name, pattern in catalogue().items():
        fate = find_fate(pattern, _LONGEST_NAMED_PERIOD)
        if fate and fate.since == pattern.generation and not fate.fired:
            for phase in fate.core.phases():
                names |= {fingerprint(each): name for each in orientations(phase)}
    return names


def _name(piece: Pattern) -> str | None:
    in_life = physics_of(piece.rule) == physics_of(None)
    return _names().get(fingerprint(piece)) if in_life else None


def _objects(core: Cycle) -> list[str]:
    """An object is a cluster of the cells that are ever live, unless it has parts with names."""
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
    """The pattern's cells that are live in the mask too."""
    cells = window(pattern, mask.box) & mask.cells
    return Pattern(cells, pattern.rule, mask.corner, pattern.generation)


def _name_or_size(piece: Pattern, noun: str) -> str:
    return _name(piece) or f"{piece.population}-cell {noun}"


def census(fate: Fate) -> str:
    """Such as `2 x block, beehive, glider`, with the commonest first."""
    found = [] if fate.core.moves else _objects(fate.core)
    found += [_name_or_size(ship.start, "spaceship") for ship in fate.ships()]
    ranked = sorted(Counter(found).items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{n} x {name}" if n > 1 else name for name, n in ranked) or "nothing"
