"""Let a visitor paint regions, such as seas and forests, on the page's map.

Regions are part of how a world begins, so each stroke of the brush makes a new `geography` for its
scenario.
"""

from typing import Any

import numpy as np

from alife.errors import InputError
from alife.scenario.keys.cells import cells_in, stretches_of
from alife.scenario.keys.geography import Geography
from alife.scenario.reading.messages import validate_section
from alife.terms import Array
from alife.values import plain_key

READY_MADE: dict[str, dict[str, Any]] = {
    "sea": {"colour": "#4a86c8", "rock": True},
    "desert": {"colour": "#d9b54a", "spores": 0.002, "light": 0.1},
    "forest": {"colour": "#0b7a3b", "spores": 0.2, "light": 1.5},
    "marsh": {"colour": "#a08cb4", "spores": 0.2, "move": 8},
}


def on_offer(geography: Geography | None) -> list[str]:
    """Return the names of the regions that can be painted: the world's own, then ready-made ones.

    A region that covers the whole field is left out.
    """
    own = geography.regions if geography else ()
    usable = [each.name for each in own if each.cells or _lies_elsewhere(geography, each.name)]
    others = [plain_key(each.name) for each in own if each.name not in usable]
    ready = ["more " * (name in others) + name for name in READY_MADE]
    return [*usable, *(name for name in ready if name not in map(plain_key, usable))]


def painted(
    geography: Geography | None, name: str | None, cells: Array, width: int
) -> Geography | None:
    """Return a scenario's geography after a visitor has painted these cells as the region `name`.

    If `name` is None, they are taken out of every painted region. Return None if no geography is
    left.
    """
    if name is not None and name not in on_offer(geography):
        raise InputError("choose a region from the list.")
    keys = geography.model_dump(mode="json") if geography else {}
    regions = {each["name"]: each for each in keys.get("regions", ())}
    if name and name not in regions:
        regions[name] = {"name": name, **READY_MADE[name.removeprefix("more ")]}
        if geography and geography.map and not geography.has_grid:
            del regions[name]["colour"]  # which would claim the picture's pixels
    for each, region in list(regions.items()):
        before = cells_in(region.get("cells", ()), width)
        after = np.union1d(before, cells) if each == name else np.setdiff1d(before, cells)
        region["cells"] = stretches_of(after, width)
        if before.size and not after.size and not _lies_elsewhere(geography, each):
            del regions[each]
    keys["regions"] = list(regions.values())
    says_something = any(value for key, value in keys.items() if key != "placement")
    return validate_section(Geography, keys) if says_something else None


def _lies_elsewhere(geography: Geography | None, name: str) -> bool:
    found = [each for each in geography.regions if each.name == name] if geography else []
    return any(each.circle or (geography and geography.is_on_map(each)) for each in found)


def gist(geography: Geography | None) -> str:
    """Say in a few words which regions a visitor has painted on the map, and on how many cells."""
    sizes = [
        f"{each.name} on {sum(last - first + 1 for _, first, last in each.cells):,} cells"
        for each in (geography.regions if geography else ())
        if each.cells
    ]
    return f"paint {', '.join(sizes)}" if sizes else "take the paint off the map"
