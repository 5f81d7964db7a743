"""Make every change to a run folder, in an order that survives a crash.

A chunk of a run's steps is committed in this order. First come its tables' Parquet files. Next come
its checkpoint and other state, under temporary (staged) names. Then comes the run's status file,
which lists them all. Last, the staged files get their real names. Readers trust only what the
status lists, and a resumed run first deletes any later file of a table. So a crash at any point
loses and doubles no row.
"""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from ruamel.yaml import YAML

from alife import __version__
from alife.store import formats, software
from alife.store.damage import Damage, checksum_of, damage_error
from alife.store.files import DamageError, read_file, read_if_there
from alife.store.growth import FolderPlan, check_is_run_folder, extended_manifest, next_manifest
from alife.store.layout import (
    CHECKPOINT,
    FAILED,
    FIELD,
    FINISHED,
    SCENARIO,
    UNFINISHED,
    WAITING,
    FolderLayout,
    is_state,
    kept_file,
    read_manifest,
    staged_name,
    state_name,
    status_name,
    table_of,
)
from alife.store.lock import FolderLock, check_writable, claimed
from alife.store.manifest import (
    Key,
    Manifest,
    PlannedRun,
    has_other_laws,
    key_of,
    other_laws_error,
    planned_runs,
)
from alife.store.mending import (
    Inspection,
    Rerun,
    compare_reruns,
    inspect,
    set_file_aside,
    set_run_aside,
)
from alife.store.parts import Chunk, with_columns
from alife.store.status import Status, status_file
from alife.store.stored_run import StoredRun


@contextmanager
def open_folder(root: Path, plan: FolderPlan, command: str | None) -> Iterator["Writer"]:
    """Lock a run folder for a batch, and yield the Writer that stores the batch's runs there.

    A folder that cannot take the batch is refused, and left as it is.
    """
    layout = FolderLayout(root)
    check_is_run_folder(layout, plan)  # before the lock, which is a file
    with claimed(root) as lock:
        yield Writer(layout, lock, plan, next_manifest(layout, plan, command))


def check_folder(root: Path, plan: FolderPlan) -> None:
    """Refuse a run folder that cannot take a planned batch, without locking or writing in it."""
    check_writable(root)
    check_is_run_folder(FolderLayout(root), plan)
    if has_other_laws(manifest := next_manifest(FolderLayout(root), plan, None)):
        found = inspect(FolderLayout(root), planned_runs(manifest), plan.tables)
        _check_needs_no_steps(FolderLayout(root), manifest, found)


def _check_needs_no_steps(layout: FolderLayout, manifest: Manifest, found: Inspection) -> None:
    """Refuse a run folder if any of its runs is damaged or unfinished.

    This is for a folder that was made under another version of the model's laws, where no step may
    be taken.
    """
    if found.damage:
        raise other_laws_error(layout, manifest, "mended")
    for stored in found.runs.values():
        if not stored.status.has_finished_at(stored.planned.scenario["steps"]):
            raise other_laws_error(layout, manifest, "resumed")


class Writer:
    """A writer commits a batch's runs to their locked folder, chunk by chunk.

    Making one reads every file, and sets aside whatever is damaged. A run that has lost any of its
    steps is then `waiting` again, so the batch runs it from its start like any other.
    """

    def __init__(
        self, layout: FolderLayout, lock: FolderLock, plan: FolderPlan, manifest: Manifest
    ) -> None:
        self.layout, self.lock = layout, lock
        self._plan, self._manifest, self._planned = plan, manifest, planned_runs(manifest)
        self.notices: list[str] = []  # for the user, about what was wrong with the folder
        self.runs_set_aside: set[str] = set()
        self._described: set[str] = set()  # the runs whose scenario has been written
        self._yaml: dict[Key, bytes] = {}
        found = inspect(layout, self._planned, plan.tables)
        self.statuses = {run: stored.status for run, stored in found.runs.items()}
        self._old_parts = {run: stored.on_disk for run, stored in found.runs.items()}
        if has_other_laws(manifest):
            _check_needs_no_steps(layout, manifest, found)
            self.notices.append(f"These runs are of version {manifest['laws']} of the laws.")
        # All that could refuse the folder has been read, so the writing can begin.
        self._write_manifest()
        for stray in found.strays:
            self.notices.append(f"{stray}. It is now {set_file_aside(layout, lock, stray.name)}.")
        for run, stored in found.runs.items():
            self._finish_last_commit(stored)
            if run in found.damage:
                self._mend(stored, found.damage[run])

    def extend(self, plan: FolderPlan) -> None:
        """Add variants to the folder of a running batch, or more replicates of those it has."""
        manifest = extended_manifest(self.layout, self._manifest, plan)
        if manifest == self._manifest:
            return
        if has_other_laws(manifest):
            raise other_laws_error(self.layout, manifest, "extended")
        keys = {*map(key_of, plan.variants)}
        added = planned_runs(
            manifest | {"variants": [e for e in manifest["variants"] if key_of(e) in keys]}
        )
        self._plan = plan._replace(files=self._plan.files | plan.files)
        self._manifest, self._planned = manifest, self._planned | added
        self.statuses = {run: self.statuses.get(run) or Status() for run in self._planned}
        for path, content in self._spare_copies(added).items():
            if not path.exists():
                self.lock.write(path, content)
        self._replace_manifest()

    def _record_versions(self, of_worker: software.Versions) -> None:
        """Add the versions that made a chunk to `batch.json`, unless it has them already."""
        begun = (run for run, status in self.statuses.items() if status.has_begun)
        record = software.recorded(self.layout, self._manifest, begun)
        if (record := software.with_versions(record, of_worker)) != self._manifest.get("versions"):
            self._manifest = self._manifest | {"versions": record}
            self._replace_manifest()

    def _replace_manifest(self) -> None:
        text = json.dumps(self._manifest).encode()
        for path in (self.layout.spare_manifest, self.layout.manifest):
            self.lock.write(path, text)

    def is_finished(self, run: str) -> bool:
        """Say whether a run has reached the last step that this batch asks of it."""
        return self.statuses[run].has_finished_at(self._planned[run].scenario["steps"])

    def checkpoint(self, run: str) -> bytes:
        """Return the bytes of the checkpoint from which a run is to be resumed."""
        found = self._stored(run).read(state_name(run, CHECKPOINT))
        if isinstance(found, Damage):  # it was sound when the batch began
            self.lock.check()
            raise damage_error(self.layout, self._manifest, [found])
        return found

    def commit(self, run: str, chunk: Chunk) -> None:
        """Store a chunk of a run's steps in the run folder, so that a crash loses no row.

        Its tables' Parquet files are written first, and then its status and its checkpoint.
        """
        self._record_versions(chunk.versions)
        before = self.statuses[run]
        if before.status != UNFINISHED:  # so no part is ever without a status, or after a tail
            before = _going_on(before, UNFINISHED if before.has_begun else WAITING)
            self._write_status(run, before)
        # Delete the tail of a run that is being extended, and any parts that a crash left.
        for name in self._old_parts.pop(run, ()):
            if name not in before.files:
                self.lock.delete(self.layout.root / name)
        files = dict(before.files)
        for name, part in chunk.parts.items():
            self.lock.write(self.layout.root / name, part)
            files[name] = checksum_of(part)
        word = FINISHED if chunk.is_last else UNFINISHED
        seconds = before.seconds + chunk.seconds
        after = _with_our_versions(Status(word, chunk.step, seconds, chunk.organisms))
        state = {FIELD: chunk.field, CHECKPOINT: chunk.checkpoint} | self._description(run)
        if self._planned[run].keeps(chunk.step):
            state[kept_file(chunk.step)] = chunk.checkpoint
        self._write_status(run, replace(after, files=files), state)

    def widen(self, table: str, columns: Sequence[pa.Field]) -> None:
        """Rewrite a table's Parquet files so that each has all of `columns`, adding them as nulls.

        Other tools would drop a column that only the files of new runs have.
        """
        for run, status in self.statuses.items():
            checksums, drafts = {}, {}
            for name in (each for each in status.files if table_of(each) == table):
                old = read_file(path := self.layout.root / name)
                if (new := with_columns(old, columns)) != old:
                    checksums[name] = checksum_of(new)
                    drafts[path] = self.lock.draft(path, new)
            for path, draft in drafts.items():
                self.lock.move(draft, path)
            if checksums:
                self._write_status(run, replace(status, files=status.files | checksums))

    def record_failure(self, run: str, error: str) -> None:
        """Mark a run as failed. It keeps the steps that it has committed."""
        status = replace(_going_on(self.statuses[run], FAILED), error=error)
        self._write_status(run, status, self._description(run))

    def compare_reruns(self) -> list[Rerun]:
        """Check whether the damaged runs that were run again logged the same rows as before."""
        finished = {run: self._stored(run) for run in self.statuses if self.is_finished(run)}
        return compare_reruns(self.layout, self.lock, finished)

    def _stored(self, run: str) -> StoredRun:
        return StoredRun(self.layout, self._planned[run], self.statuses[run])

    def _finish_last_commit(self, stored: StoredRun) -> None:
        """Give their real names to a run's files that a killed batch left under temporary ones.

        Only files that the run had committed are renamed.
        """
        for name in filter(is_state, stored.status.files):
            if stored.staged(name) is not None:
                self.lock.move(self.layout.root / staged_name(name), self.layout.root / name)

    def _mend(self, stored: StoredRun, damage: Sequence[Damage]) -> None:
        """Move a damaged run's files into `set-aside/`, so that it is run again from its start.

        If only its `scenario.yaml` or its copies of the user's files are damaged, just write those
        again.
        """
        run, status = stored.planned.run, stored.status
        described = {state_name(run, file) for file in (SCENARIO, *stored.planned.files)}
        if all(each.name in described for each in damage):
            for each in damage:
                set_file_aside(self.layout, self.lock, each.name)
                self.notices.append(f"{each}. It has been written again.")
        else:
            place, status = set_run_aside(stored, self.lock), Status()
            self.runs_set_aside.add(run)
            more = f", and {len(damage) - 1:,} more" if len(damage) > 1 else ""
            self.notices.append(f"{damage[0]}{more}. The run is now in {place}, and starts again.")
        self._write_status(run, status, self._description(run))

    def _write_status(self, run: str, status: Status, state: Mapping[str, bytes] = {}) -> None:
        """Write a run's status file, together with files of its own such as its checkpoint.

        `state` has those files' bytes by name. After a crash, either all of them count or none.
        """
        root, planned = self.layout.root, self._planned[run]
        named = {state_name(run, file): content for file, content in state.items()}
        checksums = {name: checksum_of(content) for name, content in named.items()}
        status = replace(status, origin=planned.origin, files=status.files | checksums)
        for name, content in named.items():
            self.lock.write(root / staged_name(name), content)
        self.lock.write(root / status_name(run), status_file(status, planned, self._plan.row))
        for name in named:
            self.lock.move(root / staged_name(name), root / name)
        self.statuses[run] = status

    def _description(self, run: str) -> dict[str, bytes]:
        """Return a run's `scenario.yaml` and the files that it names, as bytes by file name.

        Later calls for the same run return an empty dict, so that the files are written only once.
        """
        if run in self._described:
            return {}
        self._described.add(run)
        planned = self._planned[run]
        # Once for each variant, since dumping takes as long as a small run's steps.
        if planned.variant not in self._yaml:
            self._yaml[planned.variant] = as_yaml(planned.as_stored | {"replicates": 1})
        text = re.sub(rb"(?m)^seed: \d+", b"seed: %d" % planned.seed, self._yaml[planned.variant])
        files = {name: self._content(name, each) for name, each in planned.files.items()}
        return files | {SCENARIO: text}

    def _content(self, name: str, fingerprint: str) -> bytes:
        """Return the bytes of a user's file that a run needs.

        A run from a later round of a search is not planned yet, so its file comes from the folder's
        spare copy.
        """
        if fingerprint in self._plan.files:
            return self._plan.files[fingerprint]
        return read_file(self.layout.spare_copy(name, fingerprint))

    def _spare_copies(self, runs: Mapping[str, PlannedRun]) -> dict[Path, bytes]:
        """Return the backup to keep of each user's file that these runs need, by its path."""
        users, known = (
            {each for run in runs.values() for each in run.files.items()},
            self._plan.files,
        )
        return {
            self.layout.spare_copy(name, key): known[key] for name, key in users if key in known
        }

    def _write_manifest(self) -> None:
        """Write a run folder's `batch.json`, and spare copies of it and of the user's files."""
        layout, manifest = self.layout, self._manifest
        text = self._stored_text() if has_other_laws(manifest) else json.dumps(manifest).encode()
        files = self._spare_copies(self._planned)
        for path, content in (files | {layout.spare_manifest: text, layout.manifest: text}).items():
            if (found := read_if_there(path)) == content:
                continue
            if found is not None and (path in files or not _is_version_of(manifest, path)):
                place = set_file_aside(layout, self.lock, path.relative_to(layout.root).as_posix())
                self.notices.append(f"{path} was damaged or another batch's. It is now {place}.")
            self.lock.write(path, content)

    def _stored_text(self) -> bytes:
        """Return the bytes of a run folder's `batch.json` as they are, with no upgrade.

        The release that made the folder can then still read it.
        """
        manifest, copies = self._manifest, (self.layout.manifest, self.layout.spare_manifest)
        return next(read_file(p) for p in copies if p.is_file() and _is_version_of(manifest, p))


def _with_our_versions(status: Status) -> Status:
    """Return a run's status, marked with the present versions of alife and of the model's laws."""
    return replace(status, version=__version__, laws=formats.LAWS_VERSION)


def _going_on(status: Status, word: str) -> Status:
    """Return a copy of a run's status for when the run is resumed or has failed.

    `word` is its new state, such as "unfinished". The error is cleared, and the files that a
    finished run wrote after its last step are no longer listed.
    """
    status = _with_our_versions(replace(status, status=word, error=None))
    kept = {name: c for name, c in status.files.items() if is_state(name) or status.covers(name)}
    return replace(status, files=kept)


def _is_version_of(manifest: Manifest, path: Path) -> bool:
    """Say whether a file is a readable copy, perhaps older, of this batch's manifest.

    It must have the same batch id, or none, as in format 1.
    """
    try:
        return read_manifest(path).get("id") in (None, manifest.get("id"))
    except DamageError:
        return False


def as_yaml(scenario: object) -> bytes:
    yaml, text = YAML(typ="safe", pure=True), io.BytesIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(scenario, text)
    return text.getvalue()
