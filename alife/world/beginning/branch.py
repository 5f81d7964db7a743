"""A world that goes on from a stored one, as `start.from` asks."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from alife.errors import InputError
from alife.files import formats
from alife.files.archive import from_archive
from alife.files.disk import read_file
from alife.maps import overruled
from alife.maps.stored import check_maps_are_stored
from alife.mechanisms.finding import check_change, find_mechanism
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import path_of, world_of
from alife.scenario.timeline.stored import read_trunk, stored_trunk
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import Difference, Trunk, branched, departures, held_keys
from alife.values import Misfit
from alife.world import checkpoint
from alife.world.editing import settings
from alife.world.editing.events import Happening, told
from alife.world.simulation import Simulation


def branch(scenario: Scenario, seed: int) -> Simulation:
    """A seed that is no replicate's goes on from the first replicate's checkpoint."""
    path = Path(scenario.start.checkpoint_of(seed - scenario.seed))
    header, arrays = from_archive(read_file(path), path)
    trunk = stored_trunk(header, path)
    timeline, changes = _departing(trunk, scenario, path)
    check_maps_are_stored(scenario)
    world = checkpoint.restore_as(timeline, trunk.timeline, header | {"seed": seed}, arrays, path)
    overruled.check_plans(scenario, world.atlas)
    world.ledger.by_age.fill(0)  # it is for a whole run, which the trunk is no part of
    world.meals.forget()
    held = [key for key in held_keys(trunk, scenario) if key not in changes]
    details = [told(dict(_real_changes(world, changes))), *(f"{key} held" for key in held)]
    details += [f"files.{name} changed" for name in checkpoint.other_data(world, header)]
    if header["laws"] != formats.LAWS_VERSION:
        details.append(f"laws {header['laws']} to {formats.LAWS_VERSION}")
    if detail := ", ".join(filter(None, details)):
        world.happenings = [Happening(world.step, "set", detail, "start")]
    world.close_step()
    return world


def _real_changes(
    world: Simulation, changes: Mapping[str, Difference]
) -> Iterator[tuple[str, Difference]]:
    """A mechanism's setting that a scenario leaves unset has the value that its class gives."""
    document, defaults = world_of(world.scenario), settings.defaults_of(world)
    for key, change in changes.items():
        if key.startswith("mechanisms."):
            default = defaults[path_of(document, key)]
            change = Difference(*(default if value is False else value for value in change))
            if change.old == change.new:
                continue
        yield key, change


def check_settings(scenario: Scenario) -> None:
    """The one check of a branch that needs its mechanisms' code."""
    path = Path(scenario.start.checkpoint_of(0))
    _departing(read_trunk(path), scenario, path)


def _departing(
    trunk: Trunk, scenario: Scenario, path: Path
) -> tuple[Timeline, dict[str, Difference]]:
    try:
        if trunk.step != scenario.start.step:
            raise Misfit(("start", "step"), "another step")
        timeline, changes = branched(trunk, scenario), departures(trunk.scenario, scenario)
    except Misfit:
        raise InputError(
            f"{path} has changed since the scenario was read. Load it again."
        ) from None
    _check_mechanisms(scenario, changes)
    return timeline, changes


def _check_mechanisms(scenario: Scenario, changes: Mapping[str, Difference]) -> None:
    document = world_of(scenario)
    for key, change in changes.items():
        if key.startswith("mechanisms."):
            _, index, _, name = path_of(document, key)
            entry = scenario.mechanisms[int(index)]
            kind = find_mechanism(entry.name, entry.settings)
            if change.new is not False:  # which is back to its default
                check_change(str(entry.label), kind, str(name), change.new)
