"""Find the stored world that a scenario's `start.from` names, which is called its trunk."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alife.errors import InputError, one_variant
from alife.scenario.keys.start import names_runs
from alife.scenario.reading.named_files import find_file
from alife.scenario.timeline.trunk import Trunk, past_trunk, read_trunk
from alife.scenario.written import full_path, place_of
from alife.store.archive import from_archive, header_of
from alife.store.files import read_file
from alife.store.layout import CHECKPOINT, SCENARIO, START, FolderLayout
from alife.store.reader import CheckedFolder
from alife.values import describe


def find_trunk(
    given: Any, variant: Any, step: int | None, find_code: bool
) -> tuple[str | list[str], Trunk]:
    """Find the stored world that a scenario's `start.from` names, and return its files and Trunk.

    The files are one checkpoint, or a list with one for each replicate, and the Trunk describes the
    first. For a past step of a run folder they are the runs' scenario files, and whoever builds the
    world replays those runs. `find_code` is whether the user's code that the stored world names
    must be found and trusted.
    """
    written = given if isinstance(given, list | tuple) else [given]
    try:
        if not written or not all(isinstance(each, str | Path) for each in written):
            raise InputError(f"give a run folder or a checkpoint, not {describe(given)}.")
        checkpoints = _checkpoints(given, variant, step)
        paths = [
            Path(each) for each in ([checkpoints] if isinstance(checkpoints, str) else checkpoints)
        ]
        if names_runs(paths) and step is not None and not isinstance(checkpoints, str):
            return checkpoints, past_trunk(paths[0], step, find_code)
        if paths[0].suffix.lower() in (".yaml", ".yml"):
            raise InputError(
                f"{paths[0].name} is a scenario. Run it, and name its run folder here."
            )
        _check_alike(paths)
        from_archive(read_file(paths[0]), paths[0])  # to refuse one whose arrays are damaged
        return checkpoints, read_trunk(paths[0], find_code)
    except InputError as error:
        place = place_of(*written)
        raise InputError(f"{place}start.from: {str(error).removeprefix(place)}") from None


def _checkpoints(given: Any, variant: Any, step: int | None) -> str | list[str]:
    if isinstance(given, str | Path) and _is_folder(given):
        return _of_folder(FolderLayout(full_path(given).resolve()), variant, step)
    if variant is not None:
        raise InputError("`start.variant` chooses from a run folder, and this is not one.")
    if isinstance(given, list | tuple):
        return [find_file(each) for each in given]
    try:
        return find_file(given)
    except InputError as error:
        problem = str(error).replace("no file", "no folder or file", 1)
        raise InputError(f"{problem} Has the scenario that makes it been run?") from None


def _is_folder(given: str | Path) -> bool:
    try:
        return full_path(given).is_dir()
    except (OSError, ValueError):  # `find_file` will say why it is no path
        return False


def _of_folder(layout: FolderLayout, variant: Any, step: int | None) -> list[str]:
    """Return the checkpoints of one variant's runs in a run folder, for a scenario to go on from.

    The runs are checked first. For a step other than their last, the paths are those of their
    scenario files instead, from which they can be replayed.
    """
    manifest = layout.read_manifest()
    entry = _chosen(manifest["variants"], variant, layout)
    folder = CheckedFolder(layout, manifest, runs=entry["runs"])
    if step is not None and step != entry["resolved"]["steps"]:
        first_step = entry["resolved"]["start"].get("step", 0)
        for run, status in folder.statuses.items():
            if not status.has_begun:
                raise InputError(f"{run} has no checkpoint yet. Let the run reach one.")
            check_has_step(run, step, first_step, status.steps)
            for file in (SCENARIO, CHECKPOINT, *[START] * ("starts" in entry), *entry["files"]):
                folder.state(run, file)  # which checks it
        return [str(layout.scenario(run)) for run in entry["runs"]]
    for run, status in folder.statuses.items():
        if not status.is_finished or status.steps != entry["resolved"]["steps"]:
            raise InputError(f"the run {run} has not finished. Finish it with: {layout.command}")
        for file in (CHECKPOINT, *entry["files"]):
            folder.state(run, file)
    return [str(layout.checkpoint(run)) for run in entry["runs"]]


def check_has_step(run: str, step: int, first_step: int, last_step: int) -> None:
    """Refuse a step that a stored run has not been through."""
    if not first_step <= step <= last_step:
        earlier = " Its trunk has the earlier ones." * (0 <= step < first_step)
        raise InputError(
            f"{run} has no step {step:,}. Choose one from {first_step:,} to {last_step:,}.{earlier}"
        )


def _chosen(entries: list[Any], variant: Any, layout: FolderLayout) -> Mapping[str, Any]:
    has_several = len({entry["scenario"] for entry in entries}) > 1
    names = {f"{entry['scenario']}: " * has_several + entry["variant"]: entry for entry in entries}
    return one_variant(names, variant, str(layout.root), "start.variant")


def _check_alike(paths: list[Path]) -> None:
    """Refuse a list of checkpoints that are not replicates of one world at one step."""

    def history(path: Path) -> Any:
        header = header_of(read_file(path), path)
        keys = dict(header.get("scenario", {}), seed=None, steps=None, description=None)
        return keys, [header.get(key) for key in ("step", "changes", "ramps", "invaders")]

    first = history(paths[0])
    for path in paths[1:]:
        if history(path) != first:
            raise InputError(
                f"{path} and {paths[0]} differ in their scenario or their step. A list takes "
                "replicates of one world."
            )
