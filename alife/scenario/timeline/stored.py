"""The scenario and the timeline that a checkpoint holds."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from alife.files.archive import header_of
from alife.files.disk import damaged, read_file
from alife.files.trust import check_trusted
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import find_file, relocate_files
from alife.scenario.schema.invaders import code_named_in, invaders_of
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import Trunk, branched
from alife.scenario.written import written_at


def stored_scenario(header: Mapping[str, Any], path: Path, find_code: bool = True) -> Scenario:
    """As it began. Code and data are looked for beside the checkpoint, then where they were."""
    if header.get("kind") != "checkpoint" or not isinstance(header.get("scenario"), dict):
        raise damaged(path)
    files = header["scenario"].get("files")
    data = list(files.values()) if isinstance(files, dict) else []

    def find(name: str) -> str:
        beside = path.with_name(PureWindowsPath(name).name)
        if not (find_code and (name.endswith(".py") or name in data)):
            return name  # what it started from has done its job
        found = beside.name if beside.is_file() else name
        return find_file(written_at(found, str(path), path.absolute().parent))

    scenario = validate_keys(relocate_files(header["scenario"], find))
    if find_code:
        check_trusted(code_named_in(scenario), path)
    return scenario


def stored_timeline(begun: Scenario, header: Mapping[str, Any], path: Path) -> Timeline:
    try:
        return Timeline.restored(begun, header)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError):
        raise damaged(path) from None


def stored_trunk(header: Mapping[str, Any], path: Path, find_code: bool = False) -> Trunk:
    timeline = stored_timeline(stored_scenario(header, path, find_code), header, path)
    known = {invader.label: invader for invader in invaders_of(timeline.begun)}
    try:
        invaders = tuple(known[label] for label in header["invaders"])
        return Trunk(timeline, header["step"], header["seed"], invaders)
    except (KeyError, TypeError):
        raise damaged(path) from None


def read_trunk(path: Path, find_code: bool = False) -> Trunk:
    return stored_trunk(header_of(read_file(path), path), path, find_code)


def trunk_of(scenario: Scenario) -> Trunk | None:
    """That of its first replicate. The others differ only in their seeds."""
    return read_trunk(Path(scenario.start.checkpoint_of(0))) if scenario.start.from_ else None


def opening_timeline(scenario: Scenario) -> Timeline:
    trunk = trunk_of(scenario)
    return branched(trunk, scenario) if trunk else Timeline.of(scenario)
