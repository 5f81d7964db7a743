"""The record of what a folder is meant to hold, and which changes to that are allowed."""

import json
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from alife import __version__
from alife.errors import InputError
from alife.extensions.fingerprints import Fingerprint, changed_parts, part_name
from alife.files.disk import DamageError, read_if_there
from alife.files.formats import FORMAT_VERSION
from alife.logs.tables import TABLES
from alife.runs.planning.setups import Setup
from alife.scenario.schema.invaders import learners_of
from alife.store import unrecorded
from alife.store.checks import read_status
from alife.store.layout import SCENARIO, STATE, Layout, read_manifest, run_of
from alife.store.manifest import MAY_CHANGE, MAY_RISE, fingerprint, planned_runs, start_of
from alife.store.status import Status

MAX_CONFLICTS_SHOWN = 12

Manifest = dict[str, Any]


def check_ours(layout: Layout) -> None:
    taken = [name for name in (*TABLES, STATE) if (layout.root / name).exists()]
    signs = (layout.manifest, layout.spare_manifest)
    if taken and not any(map(Path.exists, signs)) and not _runs_with_state(layout):
        raise InputError(
            f'{layout.root} is not a run folder, and has a "{taken[0]}" of its own. '
            "Choose another folder with --out."
        )


def manifest_for(layout: Layout, setups: Sequence[Setup], command: str | None) -> Manifest:
    """The folder's next manifest, provided that these runs go on from those that it holds."""
    before = stored_manifest(layout)
    manifest = {
        "format": FORMAT_VERSION,
        "alife": __version__,
        "id": (before or {}).get("id") or uuid.uuid4().hex,
        "command": command,
        "variants": json.loads(json.dumps([_entry(setup) for setup in setups])),
        "classes": _classes(setups),
    }
    is_same = before is not None and before["variants"] == manifest["variants"]
    if before is None:
        found = _conflicts_with_state(layout, manifest)
    else:
        begun = {run_of(name) for name in layout.names_in("bands")}
        under_way = set()
        for entry in before["variants"]:
            if any(run in begun or layout.checkpoint(run).exists() for run in entry["runs"]):
                under_way.add((entry["scenario"], entry["variant"]))
            else:  # a learner that failed at once may be put right
                entry["files"] = {}
        used = _classes(
            [each for each in setups if (each.scenario.name, each.variant) in under_way]
        )
        recorded = {name: before.get("classes", {}).get(name, {}) for name in used}
        found = conflicts(before, manifest) + list(_edited(recorded, used))
        if is_same:  # mending is not making, and does not show that a class is the one that ran
            manifest["command"] = before.get("command")
            manifest["classes"] |= recorded
            if "id" in before:  # so that its maker can still mend what this version cannot
                manifest |= {key: before[key] for key in ("format", "alife")}
    if found:
        listed = "".join(f"\n  {conflict}" for conflict in found[:MAX_CONFLICTS_SHOWN])
        raise InputError(
            f"{layout.root} holds runs of a different scenario:{listed}\n"
            "Choose another folder with --out, or delete this one. In the same folder you can "
            "only raise steps or replicates, or add values to a sweep."
        )
    return manifest


def stored_manifest(layout: Layout) -> Manifest | None:
    """The manifest or its spare, whichever more of the runs' statuses bear out."""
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


def is_version_of(manifest: Manifest, path: Path) -> bool:
    """Whether the file is a sound manifest of the same batch. Format 1 does not say which."""
    try:
        return read_manifest(path).get("id") in (None, manifest["id"])
    except DamageError:
        return False


def _steps_done(layout: Layout, manifest: Manifest) -> dict[str, int]:
    read = {run: read_status(layout, planned) for run, planned in planned_runs(manifest).items()}
    return {run: status.steps for run, status in read.items() if isinstance(status, Status)}


def _runs_with_state(layout: Layout) -> list[str]:
    return sorted(path.parent.name for path in layout.root.glob(f"{STATE}/*-r*/{SCENARIO}"))


def _conflicts_with_state(layout: Layout, manifest: Manifest) -> list[str]:
    """With no manifest left, each run's own scenario says what the folder holds."""
    planned, runs = planned_runs(manifest), _runs_with_state(layout)
    if layout.manifest.exists() and not runs:
        layout.read_manifest()  # to refuse it: nothing shows that the file is alife's
    return [
        f"{layout.scenario(run)}: {'differs' if run in planned else 'left out'}"
        for run in runs
        if run not in planned
        or unrecorded.state_problem(
            planned[run], Status(), SCENARIO, read_if_there(layout.scenario(run))
        )
    ]


def _entry(setup: Setup) -> dict[str, Any]:
    return {
        "scenario": setup.scenario.name,
        "variant": setup.variant,
        "values": setup.values,
        "runs": [run.name for run in setup.runs()],
        "learners": [
            {"label": rival.label, "name": rival.name, "learning": rival.learning}
            for rival in learners_of(setup.scenario)
        ],
        "files": {name: fingerprint(content) for name, content in setup.files.items()},
        "resolved": setup.document,
    } | ({} if setup.starts is None else {"starts": _fingerprints(setup.starts)})


def _classes(setups: Sequence[Setup]) -> dict[str, Fingerprint]:
    """Less the paths of files, which a copy of the folder has elsewhere."""
    return {Path(name).name: parts for setup in setups for name, parts in setup.classes.items()}


def _edited(old: dict[str, Fingerprint], new: dict[str, Fingerprint]) -> Iterator[str]:
    for name, was in old.items():
        if parts := list(dict.fromkeys(map(part_name, changed_parts(was, new[name])))):
            where = ", ".join(parts[:MAX_CONFLICTS_SHOWN])
            yield f"{name}: the class or what it uses has changed ({where})"


def _fingerprints(starts: bytes | list[bytes]) -> str | list[str]:
    return list(map(fingerprint, starts)) if isinstance(starts, list) else fingerprint(starts)


def conflicts(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """What `new` changes about work that `old` has begun. More of the same is no conflict."""
    wanted = {(entry["scenario"], entry["variant"]): entry for entry in new["variants"]}
    found = []
    for entry in old["variants"]:
        now = wanted.get((entry["scenario"], entry["variant"]))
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
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for part in old | new:
            yield from _differences(old.get(part), new.get(part), f"{key}.{part}".lstrip("."))
    elif old != new and key not in MAY_CHANGE and not (key in MAY_RISE and new > old):
        was, now = (json.dumps(value, ensure_ascii=False)[:200] for value in (old, new))
        yield f"{key}: was {was}, now {now}"
