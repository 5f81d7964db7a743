"""Check that a batch only adds to the runs in its run folder, and make the new `batch.json`."""

import json
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from alife import __version__
from alife.errors import InputError
from alife.store import formats
from alife.store.archive import header_of, stored_format
from alife.store.files import DamageError, read_file
from alife.store.layout import SCENARIO, STATE, STATUSES, FolderLayout, read_manifest, run_of
from alife.store.manifest import (
    MAY_CHANGE,
    MAY_RISE,
    Key,
    Manifest,
    has_other_laws,
    is_scenario_of,
    key_of,
    other_laws_error,
    planned_runs,
    start_of,
)
from alife.store.status import Status, read_status

MAX_CONFLICTS_SHOWN = 12

Digests = dict[str, str]  # of the parts of a user's class


class FolderPlan(NamedTuple):
    """A plan lists the variants, files, classes and tables that a run folder should hold."""

    variants: list[dict[str, Any]]  # the manifest's entries
    files: dict[str, bytes]  # the user's files, by the fingerprints in the entries
    classes: dict[Key, dict[str, Digests]]  # the user's that each variant runs, by name
    edits: Callable[[Digests, Digests], list[str]]  # names what has changed in a class
    tables: Collection[str]  # the tables that are written in parts
    row: pa.Schema  # the columns of a run's status file
    is_search: bool = False  # if so, the folder also keeps the variants that the plan leaves out


def check_is_run_folder(layout: FolderLayout, plan: FolderPlan) -> None:
    """Refuse a folder that alife did not make, if it has a subfolder that a batch would use."""
    taken = [name for name in (STATUSES, *plan.tables, STATE) if (layout.root / name).exists()]
    signs = (layout.manifest, layout.spare_manifest)
    if taken and not any(map(Path.exists, signs)) and not _runs_with_state(layout):
        raise InputError(
            f'{layout.root} is not a run folder, and has a "{taken[0]}" of its own. '
            "Choose another folder with --out (`out=` in Python)."
        )


def next_manifest(layout: FolderLayout, plan: FolderPlan, command: str | None) -> Manifest:
    """Return the manifest, `batch.json`, that a run folder should have for a new batch.

    Refuse a batch that would alter the runs which are already there.
    """
    before = stored_manifest(layout)
    manifest = {
        "format": formats.FORMAT_VERSION,
        "alife": __version__,
        "laws": formats.LAWS_VERSION,
        "id": (before or {}).get("id") or uuid.uuid4().hex,
        "command": command,
        "variants": json.loads(json.dumps(plan.variants)),
        "classes": _classes(plan, plan.classes),
    }
    if before and plan.is_search != bool(before.get("is_search")):
        held = "a batch that is no search" if plan.is_search else "a search"
        raise InputError(
            f"{layout.root} holds {held}. Choose another folder with --out (`out=` in Python)."
        )
    if plan.is_search:
        manifest = (grown(before, manifest) if before else manifest) | {"is_search": True}
    if before and "versions" in before:
        manifest["versions"] = before["versions"]
    is_same = before is not None and before["variants"] == manifest["variants"]
    if before and has_other_laws(before):
        if not is_same:
            raise other_laws_error(layout, before, "extended")
        return before  # so that the folder can still be verified
    if before is None:
        _check_stored_laws(layout)
        found = _conflicts_with_state(layout, manifest)
    else:
        begun = {run_of(name) for name in layout.names_in("bands")}
        under_way = set()
        for entry in before["variants"]:
            if any(run in begun or layout.checkpoint(run).exists() for run in entry["runs"]):
                under_way.add(key_of(entry))
            else:  # a learner that failed at once may be put right
                entry["files"] = {}
        used = _classes(plan, under_way)
        recorded = {name: before.get("classes", {}).get(name, {}) for name in used}
        found = _conflicts(before, manifest)
        for name, digests in used.items():
            if where := ", ".join(plan.edits(recorded[name], digests)[:MAX_CONFLICTS_SHOWN]):
                found.append(f"{name}: the class or what it uses has changed ({where})")
        if is_same:  # mending is not making, and does not show that a class is the one that ran
            manifest["command"] = before.get("command")
            manifest["classes"] |= recorded
            manifest["alife"] = before["alife"]
    _refuse_conflicts(layout, found)
    return manifest


def extended_manifest(layout: FolderLayout, manifest: Manifest, plan: FolderPlan) -> Manifest:
    """Return a running batch's manifest with more variants, or more replicates of its own."""
    added = {
        "variants": json.loads(json.dumps(plan.variants)),
        "classes": _classes(plan, plan.classes),
    }
    keys = {*map(key_of, added["variants"])}
    again = [entry for entry in manifest["variants"] if key_of(entry) in keys]
    _refuse_conflicts(layout, _conflicts({"variants": again}, added))
    return grown(manifest, manifest | added)


def grown(old: Manifest, new: Manifest) -> Manifest:
    """Return a folder's new manifest, with any variants and classes that only the old one has."""
    variants = {key_of(entry): entry for each in (old, new) for entry in each["variants"]}
    return new | {"variants": [*variants.values()], "classes": old["classes"] | new["classes"]}


def _refuse_conflicts(layout: FolderLayout, conflicts: list[str]) -> None:
    if conflicts:
        listed = "".join(f"\n  {conflict}" for conflict in conflicts[:MAX_CONFLICTS_SHOWN])
        raise InputError(
            f"{layout.root} holds runs of a different scenario:{listed}\n"
            "Choose another folder with --out (`out=` in Python), or delete this one. "
            "In the same folder you can "
            "only raise steps or replicates, or add values to a sweep."
        )


def stored_manifest(layout: FolderLayout) -> Manifest | None:
    """Return a run folder's manifest, or None if neither it nor its spare copy can be read.

    If the two differ, the one that matches more of the runs' status files is returned.
    """
    copies = []
    for path in filter(Path.is_file, (layout.manifest, layout.spare_manifest)):
        with suppress(DamageError):
            if (copy := read_manifest(path)) not in copies:
                copies.append(copy)
    if not copies:
        return None
    manifest, steps = max(((c, _steps_done(layout, c)) for c in copies), key=lambda c: len(c[1]))
    for entry in manifest["variants"]:  # it may have been copied before the batch was extended
        reached = (steps.get(run, 0) for run in entry["runs"])
        entry["resolved"]["steps"] = max(entry["resolved"]["steps"], *reached)
    return manifest


def _steps_done(layout: FolderLayout, manifest: Manifest) -> dict[str, int]:
    """Return the last step that each run in a run folder has stored, by the run's name.

    A run is left out if its status file is damaged, or belongs to another batch than `manifest`
    describes.
    """
    read = {run: read_status(layout, planned) for run, planned in planned_runs(manifest).items()}
    return {run: status.steps for run, status in read.items() if isinstance(status, Status)}


def _runs_with_state(layout: FolderLayout) -> list[str]:
    """Return the names of the runs that have a `scenario.yaml` in a run folder."""
    return sorted(path.parent.name for path in layout.root.glob(f"{STATE}/*-r*/{SCENARIO}"))


def _check_stored_laws(layout: FolderLayout) -> None:
    """Refuse to mend a run folder that was made under another version of the model's laws.

    This is for a folder that has lost its manifest, so the version is read from a checkpoint.
    """
    for path in filter(Path.is_file, map(layout.checkpoint, _runs_with_state(layout))):
        with suppress(DamageError):
            header = header_of(content := read_file(path), path)
            made = {"format": stored_format(content, path), "laws": header["laws"], "variants": []}
            if has_other_laws(made):
                raise other_laws_error(layout, made | header["versions"], "mended")
            return


def _conflicts_with_state(layout: FolderLayout, manifest: Manifest) -> list[str]:
    """List the runs in a folder whose stored scenario a new batch would change or leave out.

    This is for a folder that has lost its old manifest. `manifest` is the new batch's.
    """
    planned, runs = planned_runs(manifest), _runs_with_state(layout)
    if layout.manifest.exists() and not runs:
        layout.read_manifest()  # to refuse it: nothing shows that the file is alife's
    return [
        f"{layout.scenario(run)}: {'differs' if run in planned else 'left out'}"
        for run in runs
        if run not in planned or not is_scenario_of(planned[run], read_file(layout.scenario(run)))
    ]


def _classes(plan: FolderPlan, variants: Collection[Key]) -> dict[str, Digests]:
    """Return the hashes of the user's classes that these variants run, by `file.py:Class`.

    A file's directory is left out of the name, since it changes when the run folder is copied.
    """
    used = (classes for key, classes in plan.classes.items() if key in variants)
    return {Path(name).name: digests for classes in used for name, digests in classes.items()}


def _conflicts(old: Manifest, new: Manifest) -> list[str]:
    """Return a line for each way in which the manifest `new` alters or drops a variant of `old`.

    More steps, replicates or variants are no conflict.
    """
    wanted = {key_of(entry): entry for entry in new["variants"]}
    found = []
    for entry in old["variants"]:
        now = wanted.get(key_of(entry))
        if now is None:
            found.append(f'scenario "{entry["scenario"]}", variant "{entry["variant"]}": left out')
            continue
        found += _differences(entry["resolved"], now["resolved"], "")
        changed = [
            name for name, was in entry["files"].items() if now["files"].get(name, was) != was
        ]
        found += [f"{name}: the file has changed" for name in changed]
        shared = range(min(len(entry["runs"]), len(now["runs"])))
        if any(start_of(entry.get("starts"), k) != start_of(now.get("starts"), k) for k in shared):
            found.append("start.from: the stored world has changed")
    return list(dict.fromkeys(found))


def _differences(old: Any, new: Any, key: str) -> Iterator[str]:
    """Yield a line of text for each key in which a new scenario conflicts with a stored one.

    A new description, or more steps or replicates, is no conflict.
    """
    if key in MAY_CHANGE:
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        names = [each.get("name") if isinstance(each, dict) else None for each in old]
        parts = names if all(names) and len(set(names)) == len(names) else range(len(old))
        old, new = (dict(zip(parts, each, strict=True)) for each in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for part in old | new:
            yield from _differences(old.get(part), new.get(part), f"{key}.{part}".lstrip("."))
    elif old != new and not (key in MAY_RISE and new > old):
        was, now = (json.dumps(value, ensure_ascii=False)[:200] for value in (old, new))
        yield f"{key}: was {was}, now {now}"
