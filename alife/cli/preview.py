"""Preview a scenario's world before any run: draw its map, and list the size of each region."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from alife.errors import InputError

if TYPE_CHECKING:
    from alife.scenario.keys.scenario import Scenario


def is_scenario(path: Path) -> bool:
    """Say whether the argument of `alife plot` names a scenario, and not a run folder."""
    from alife.scenario.loading import shipped_names

    is_named = path.suffix.lower() in (".yaml", ".yml") or str(path).lower() in shipped_names()
    return is_named and not os.path.isdir(path)  # noqa: PTH112 (Path's raises for a long name)


def plot_scenario(
    source: Path,
    kind: str | None,
    out: Path | None,
    variant: list[str] | None,
    numbers: bool,
    options: list[str],
) -> list[Path]:
    """Save a map or a globe of a scenario's world, and return the paths of the files written.

    `options` lists any options that the user gave to `alife plot` which need a run folder. They are
    refused.
    """
    from alife.experiments.planning.setups import slug
    from alife.figures import plotting
    from alife.figures.world.atlas import chosen_scenario, scenario_map
    from alife.scenario.keys.geography import FILE_KEYS

    kind = (kind or "map").lower()
    if options or kind not in ("map", "globe"):
        asked = f"--{options[0].replace('_', '-')}" if options else f'"{kind}"'
        raise InputError(
            f"{source} is a scenario, which has only a map and a globe. For {asked}, run it and "
            "give the run folder."
        )
    scenario = chosen_scenario(source, variant or ())
    out = out or Path("figures", f"{slug(scenario.name)}-{kind}.png")
    maps = [getattr(scenario.geography, key, None) for key in FILE_KEYS]
    # By identity, since on a disk that ignores case World.png is world.png.
    if out.exists() and any(each and Path(each).exists() and out.samefile(each) for each in maps):
        raise InputError(f"{out} is one of the scenario's own maps. Give another --out.")
    return plotting.save(scenario_map(scenario, as_globe=kind == "globe"), out, numbers)


def describe_maps(scenario: "Scenario") -> str:
    """Return text that says how each map file was read, and how many cells each region has.

    The text is empty for a branch, and for a scenario with no geography.
    """
    from alife.scenario.maps.atlas import atlas_of, readings_of

    geography = scenario.geography
    if not geography or scenario.start.from_:  # a branch has the regions of its stored world
        return ""
    lines = "".join(f"{reading}\n" for reading in readings_of(scenario))
    if geography.regions and (atlas := atlas_of(scenario)):
        lines += f"The regions of {scenario.name}:\n"
        for index, name in enumerate(geography.names):
            if n := int((atlas.regions == index).sum()):
                lines += f"{n / atlas.regions.size:8.1%}  {name} ({n:,} cell{'s' * (n > 1)})\n"
    return lines
