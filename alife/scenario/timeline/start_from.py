"""Finding the stored world, the trunk, that `start.from` names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from alife.errors import InputError, one_variant
from alife.files.archive import from_archive, header_of
from alife.files.disk import read_file
from alife.scenario.reading.named_files import find_file
from alife.scenario.timeline.stored import read_trunk
from alife.scenario.timeline.trunk import Trunk
from alife.scenario.written import full_path, place_of
from alife.store import unrecorded
from alife.store.layout import CHECKPOINT, Layout
from alife.store.reader import CheckedFolder
from alife.values import describe


def find_trunk(
    given: Any, variant: Any, step: int | None, find_code: bool
) -> tuple[str | list[str], Trunk]:
    """Its checkpoint, or one for each replicate, and what the first of them holds."""
    written = given if isinstance(given, list | tuple) else [given]
    try:
        if not written or not all(isinstance(each, str | Path) for each in written):
            raise InputError(f"give a run folder or a checkpoint, not {describe(given)}.")
        checkpoints = _checkpoints(given, variant, step)
        paths = [
            Path(each) for each in ([checkpoints] if isinstance(checkpoints, str) else checkpoints)
        ]
        _check_alike(paths)
        from_archive(read_file(paths[0]), paths[0])  # to refuse one whose arrays are damaged
        return checkpoints, read_trunk(paths[0], find_code)
    except InputError as error:
        place = place_of(*written)
        raise InputError(f"{place}start.from: {str(error).removeprefix(place)}") from None


def _checkpoints(given: Any, variant: Any, step: int | None) -> str | list[str]:
    if isinstance(given, str | Path) and _is_folder(given):
        return _of_folder(Layout(full_path(given).resolve()), variant, step)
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


def _of_folder(layout: Layout, variant: Any, step: int | None) -> list[str]:
    manifest = layout.read_manifest()
    entry = _chosen(manifest["variants"], variant, layout)
    folder = CheckedFolder(layout, manifest, unrecorded.TABLES, entry["runs"])
    if step is not None and step != entry["resolved"]["steps"]:
        from alife.past.checkpoints import checkpoints_at  # which loads the kernels

        return checkpoints_at(layout, entry["runs"], step)
    for run, status in folder.statuses.items():
        if not status.is_finished or status.steps != entry["resolved"]["steps"]:
            raise InputError(f"the run {run} has not finished. Finish it with: {layout.command}")
        for file in (CHECKPOINT, *entry["files"]):
            folder.state(run, file)
    return [str(layout.checkpoint(run)) for run in entry["runs"]]


def _chosen(entries: list[Any], variant: Any, layout: Layout) -> Mapping[str, Any]:
    has_several = len({entry["scenario"] for entry in entries}) > 1
    names = {f"{entry['scenario']}: " * has_several + entry["variant"]: entry for entry in entries}
    return one_variant(names, variant, str(layout.root), "start.variant")


def _check_alike(paths: list[Path]) -> None:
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
