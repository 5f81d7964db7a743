"""A world that goes on from a stored one, as `start.from` asks."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from alife.errors import InputError
from alife.files.archive import from_archive
from alife.files.storage import read_file
from alife.mechanisms.finding import check_change, find_mechanism
from alife.model import changing, checkpoint
from alife.model.events import told
from alife.model.simulation import Happening, Simulation
from alife.scenario.branches import Difference, departures
from alife.scenario.changes import path_of, world_of
from alife.scenario.schema import Scenario
from alife.scenario.stored import TOP_LEVEL, as_it_stands
from alife.scenario.values import Misfit
from alife.terms import Arrays


def branch(scenario: Scenario, seed: int) -> Simulation:
    """A seed that is no replicate's goes on from the first replicate's checkpoint."""
    path = Path(scenario.start.checkpoint_of(seed - scenario.seed))
    header, arrays, changes = _opened(scenario, path)
    # The organisms are restored under their old laws, and then take up the new ones.
    laws = {key: change for key, change in changes.items() if key.startswith("organisms.")}
    lasting = {key: value for key, value in header["changes"].items() if key == TOP_LEVEL}
    history = {
        "seed": seed,
        "changes": lasting | {key: change.old for key, change in laws.items()},
        "ramps": changing.ramps_besides(header["ramps"], changes),
    }
    world = checkpoint.restore(scenario, header | history, arrays, path)
    changing.change(world, {key: change.new for key, change in laws.items()})
    world.ledger.by_age.fill(0)  # it is for a whole run, which the trunk is no part of
    if real := dict(_real_changes(world, changes)):
        world.happenings = [Happening(world.step, "set", told(real), "start")]
    return world


def _real_changes(
    world: Simulation, changes: Mapping[str, Difference]
) -> Iterator[tuple[str, Difference]]:
    """A mechanism's setting that a scenario leaves unset has the value that its class gives."""
    for key, change in changes.items():
        if key.startswith("mechanisms."):
            _, index, _, name = path_of(world_of(world.scenario), key)
            mechanism = world.mechanisms[int(index)].mechanism
            start = {**mechanism.settings, **mechanism.genes}[str(name)].start
            change = Difference(*(start if value is False else value for value in change))
            if change.old == change.new:
                continue
        yield key, change


def check_settings(scenario: Scenario) -> None:
    """The one check of a branch that needs its mechanisms' code."""
    _opened(scenario, Path(scenario.start.checkpoint_of(0)))


def _opened(scenario: Scenario, path: Path) -> tuple[dict[str, Any], Arrays, dict[str, Difference]]:
    header, arrays = from_archive(read_file(path), path)
    trunk = as_it_stands(header, path, find_code=False)
    try:
        if trunk.start.step != scenario.start.step:
            raise Misfit(("start", "step"), "another step")
        changes = departures(trunk, scenario)
    except Misfit:
        raise InputError(
            f"{path} has changed since the scenario was read. Load it again."
        ) from None
    _check_mechanisms(scenario, changes)
    return header, arrays, changes


def _check_mechanisms(scenario: Scenario, changes: Mapping[str, Difference]) -> None:
    document = world_of(scenario)
    for key, change in changes.items():
        if key.startswith("mechanisms."):
            _, index, _, name = path_of(document, key)
            entry = scenario.mechanisms[int(index)]
            kind = find_mechanism(entry.name, entry.settings)
            if change.new is not False:  # which is back to its default
                check_change(str(entry.label), kind, str(name), change.new)
