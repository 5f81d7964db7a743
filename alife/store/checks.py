"""Checking a whole folder. This is the one place that asks whether a run has a record."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alife.files.disk import DamageError
from alife.store.harms import Harm
from alife.store.layout import MANIFEST, STATUSES, Layout, read_manifest, run_of, status_name
from alife.store.manifest import Manifest, Planned, planned_runs
from alife.store.status import MISSING, Status, read_status
from alife.store.stored_run import Inspection, StoredRun
from alife.store.unrecorded import UnrecordedRun


class Survey(NamedTuple):
    runs: dict[str, StoredRun]  # one whose status is lost stands as `waiting`
    harms: list[Harm]


def survey(
    layout: Layout,
    planned: Mapping[str, Planned],
    tables: Iterable[str],
    runs: Collection[str] | None = None,
) -> Survey:
    """A quick look at statuses, names and sizes: of these `runs`, or of all and of any strays."""
    # Statuses first: a running batch writes a part before the status that names it.
    read = {run: read_status(layout, planned[run]) for run in (planned if runs is None else runs)}
    parts, strays = _list_parts(layout, planned, tables)
    found = Survey({}, strays if runs is None else [])
    for run, status in read.items():
        if isinstance(status, Harm):
            if status.problem != MISSING or parts[run] or layout.checkpoint(run).exists():
                found.harms.append(status)
            status = Status()
        if status.steps > planned[run].scenario["steps"]:
            problem = f"is further on than {MANIFEST} says the run should go"
            found.harms.append(Harm(run, status_name(run), problem))
        kind = StoredRun if status.is_recorded else UnrecordedRun
        found.runs[run] = kind(layout, planned[run], status, parts[run])
        found.harms.extend(found.runs[run].quick_harms())
    return found


def inspect(
    layout: Layout, planned: Mapping[str, Planned], tables: Collection[str]
) -> tuple[dict[str, Inspection], list[Harm]]:
    """Read every file, to learn which can be trusted. Returns that by run, and the strays."""
    found, seen, inspections = survey(layout, planned, tables), defaultdict(list), {}
    for harm in found.harms:
        seen[None if harm.is_stray else harm.run].append(harm)
    strays = {harm.name for harm in seen[None]}
    for run, stored in found.runs.items():
        stored = replace(stored, on_disk=[name for name in stored.on_disk if name not in strays])
        if any(harm.name == status_name(run) for harm in seen[run]):
            lost = UnrecordedRun(layout, planned[run], Status(), stored.on_disk)
            stored = lost.with_guessed_status()
        _, sound, harms = stored.inspect(tables)
        by_name = {harm.name: harm for harm in (*harms, *seen[run])}
        inspections[run] = Inspection(stored, sound, list(by_name.values()))
    return inspections, seen[None]


def read_state(layout: Layout, planned: Planned, status: Status, name: str) -> bytes | Harm:
    """A file that the status does not name is judged by what it holds."""
    kind = StoredRun if name in status.files else UnrecordedRun
    return kind(layout, planned, status).read(name)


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


def _steps_done(layout: Layout, manifest: Manifest) -> dict[str, int]:
    read = {run: read_status(layout, planned) for run, planned in planned_runs(manifest).items()}
    return {run: status.steps for run, status in read.items() if isinstance(status, Status)}


def _list_parts(
    layout: Layout, planned: Mapping[str, Planned], tables: Iterable[str]
) -> tuple[dict[str, list[str]], list[Harm]]:
    parts, strays = defaultdict[str, list[str]](list), []
    for table in tables:
        for name in sorted(layout.names_in(table)):
            if (run := run_of(name)) and run in planned:
                parts[run].append(name)
            else:
                strays.append(name)
    strays += sorted({*layout.names_in(STATUSES)}.difference(map(status_name, planned)))
    problem = f"belongs to no run in {MANIFEST}"
    return parts, [Harm(None, name, problem, is_stray=True) for name in strays]
