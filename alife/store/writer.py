"""The one writer of a run folder.

A stretch of steps is committed in this order: its table parts; the run's state, under staged
names; the status, whose record names them all; and then the state moves into place. Readers trust
only what the record names, and a resumed run first deletes any later part. So a crash at any point
loses and doubles no row.
"""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import pyarrow as pa
from ruamel.yaml import YAML

from alife import __version__
from alife.files import formats
from alife.files.disk import DamageError, read_file, read_if_there
from alife.store.checks import inspect, read_state
from alife.store.claim import Claim, check_writable, claimed
from alife.store.growth import FolderPlan, check_ours, next_manifest
from alife.store.harms import Harm, refusal
from alife.store.layout import (
    CHECKPOINT,
    FAILED,
    FIELD,
    FINISHED,
    SCENARIO,
    UNFINISHED,
    WAITING,
    Layout,
    is_state,
    kept_file,
    read_manifest,
    staged_name,
    state_name,
    status_name,
    table_of,
)
from alife.store.manifest import Key, Manifest, planned_runs
from alife.store.other_laws import has_other_laws, other_laws
from alife.store.parts import Stretch, with_columns
from alife.store.status import Status, mark_of, status_file
from alife.store.stored_run import Inspection

_OF_A_STEP = re.compile(r"(checkpoint(\.\d+)?|field)\.npz")


@contextmanager
def open_folder(root: Path, plan: FolderPlan, command: str | None) -> Iterator["Writer"]:
    """Claim the folder for this batch, or refuse and leave it as it is."""
    layout = Layout(root)
    check_ours(layout, plan)  # before the lock, which is a file
    with claimed(root) as claim:
        yield Writer(layout, claim, plan, next_manifest(layout, plan, command))


def check_folder(root: Path, plan: FolderPlan) -> None:
    """Refuse what `open_folder` would, unless it is only that the folder is in use."""
    check_writable(root)
    check_ours(Layout(root), plan)
    if has_other_laws(manifest := next_manifest(Layout(root), plan, None)):
        inspections, _ = inspect(Layout(root), planned_runs(manifest), plan.tables)
        _check_laws(Layout(root), manifest, inspections)


def _check_laws(layout: Layout, manifest: Manifest, runs: Mapping[str, Inspection]) -> None:
    """Refuse a folder in which steps would have to be taken under other laws than before."""
    for found in runs.values() if has_other_laws(manifest) else ():
        status, last = found.run.status, found.run.planned.scenario["steps"]
        if _needs_doing_again(found):
            raise other_laws(layout, manifest, "mended")
        if not (status.is_finished and status.steps == last):
            raise other_laws(layout, manifest, "resumed")


class Writer:
    def __init__(self, layout: Layout, claim: Claim, plan: FolderPlan, manifest: Manifest) -> None:
        """Mends at once whatever needs no run to be done again."""
        self.layout, self.claim = layout, claim
        self._plan, self._planned = plan, planned_runs(manifest)
        self.statuses: dict[str, Status] = {}
        self.harmed: dict[str, Inspection] = {}  # the runs that must be done again
        self.notices: list[str] = []  # of what has been mended
        self._described: set[str] = set()  # the runs whose scenario has been written
        self._yaml: dict[Key, bytes] = {}
        inspections, strays = inspect(layout, self._planned, plan.tables)
        self._old_parts = {run: found.run.on_disk for run, found in inspections.items()}
        _check_laws(layout, manifest, inspections)
        if has_other_laws(manifest):
            self.notices.append(f"These runs are of version {manifest['laws']} of the laws.")
        # All that could refuse the folder has been read, so the writing can begin.
        self._write_plan(manifest)
        for harm in strays:
            self.notices.append(f"{harm}. It is now {self._set_aside(harm.name)}.")
        for run, found in inspections.items():
            self._take_over(run, found)

    def is_finished(self, run: str) -> bool:
        status, last = self.statuses[run], self._planned[run].scenario["steps"]
        return status.is_finished and status.steps == last and run not in self.harmed

    def checkpoint(self, run: str) -> bytes:
        name = state_name(run, CHECKPOINT)
        found = read_state(self.layout, self._planned[run], self.statuses[run], name)
        if isinstance(found, Harm):  # since the batch began
            self.claim.check()
            raise refusal(self.layout, [found])
        return found

    def commit(self, run: str, stretch: Stretch) -> None:
        before = self.statuses[run]
        if before.status != UNFINISHED:  # so no part is ever without a status, or after a tail
            before = _going_on(before, UNFINISHED if before.has_begun else WAITING)
            self._settle(run, before)
        # The tail of a run that is being extended, or what a crash left.
        for name in self._old_parts.pop(run, ()):
            if name not in before.files:
                self.claim.delete(self.layout.root / name)
        files = dict(before.files)
        for name, part in stretch.parts.items():
            self.claim.write(self.layout.root / name, part.content)
            files[name] = mark_of(*part)
        word = FINISHED if stretch.is_last else UNFINISHED
        seconds = before.seconds + stretch.seconds
        after = _made_here(Status(word, stretch.step, seconds, stretch.organisms))
        state = {FIELD: stretch.field, CHECKPOINT: stretch.checkpoint} | self._description(run)
        if self._planned[run].keeps(stretch.step):
            state[kept_file(stretch.step)] = stretch.checkpoint
        self._settle(run, replace(after, files=files), state)

    def widen(self, table: str, columns: Sequence[pa.Field]) -> None:
        """Give a table's earlier parts the columns of new runs, or other tools would drop those."""
        for run in self.statuses.keys() - self.harmed:
            status, marks, drafts = self.statuses[run], {}, {}
            for name in (each for each in status.files if table_of(each) == table):
                old = read_file(path := self.layout.root / name)
                if (new := with_columns(old, columns)) != old:
                    marks[name] = mark_of(new, status.files[name][2])
                    drafts[path] = self.claim.draft(path, new)
            for path, draft in drafts.items():
                self.claim.move(draft, path)
            if marks:
                self._settle(run, replace(status, files=status.files | marks))

    def put_right(self, run: str, status: Status, drafts: Mapping[str, Path]) -> None:
        """Take a harmed run that has been done again. `drafts` are by the names they will have."""
        for harm in self.harmed.pop(run).harms:
            self._set_aside(harm.name)
        for name, draft in drafts.items():
            self.claim.move(draft, self.layout.root / name)
        self._settle(run, status, self._description(run))

    def record_failure(self, run: str, error: str) -> None:
        """A run that could not be mended stays exactly as it was."""
        if run not in self.harmed:
            status = replace(_going_on(self.statuses[run], FAILED), error=error)
            self._settle(run, status, self._description(run))

    def _take_over(self, run: str, found: Inspection) -> None:
        status = self.statuses[run] = found.run.status
        for name in filter(is_state, status.files):
            if found.run.staged(name) is not None:
                self.claim.move(self.layout.root / staged_name(name), self.layout.root / name)
        if _needs_doing_again(found):
            self.harmed[run] = found
        elif found.harms:
            for harm in found.harms:
                self._set_aside(harm.name)
                self.notices.append(f"{harm}. It has been written again.")
            self._settle(run, replace(status, files=found.sound), self._description(run))

    def _settle(self, run: str, status: Status, state: Mapping[str, bytes] = {}) -> None:
        """Write the status, and with it these files of the run's state."""
        root, planned = self.layout.root, self._planned[run]
        named = {state_name(run, file): content for file, content in state.items()}
        marks = {name: mark_of(content) for name, content in named.items()}
        status = replace(status, origin=planned.origin, files=status.files | marks)
        for name, content in named.items():
            self.claim.write(root / staged_name(name), content)
        self.claim.write(root / status_name(run), status_file(status, planned, self._plan.row))
        for name in named:
            self.claim.move(root / staged_name(name), root / name)
        self.statuses[run] = status

    def _description(self, run: str) -> dict[str, bytes]:
        """The run's scenario and the files that it names, unless this batch has written them."""
        if run in self._described:
            return {}
        self._described.add(run)
        planned = self._planned[run]
        # Once for each variant, since dumping takes as long as a small run's steps.
        if planned.variant not in self._yaml:
            self._yaml[planned.variant] = _as_yaml(planned.as_stored | {"replicates": 1})
        text = re.sub(rb"(?m)^seed: \d+", b"seed: %d" % planned.seed, self._yaml[planned.variant])
        files = {name: self._plan.files[each] for name, each in planned.files.items()}
        return files | {SCENARIO: text}

    def _write_plan(self, manifest: Manifest) -> None:
        layout = self.layout
        text = (
            self._as_it_is(manifest) if has_other_laws(manifest) else json.dumps(manifest).encode()
        )
        users = {each for planned in self._planned.values() for each in planned.files.items()}
        files = {layout.spare_copy(name, each): self._plan.files[each] for name, each in users}
        for path, content in (files | {layout.spare_manifest: text, layout.manifest: text}).items():
            if (found := read_if_there(path)) == content:
                continue
            if found is not None and (path in files or not _is_version_of(manifest, path)):
                place = self._set_aside(path.relative_to(layout.root).as_posix())
                self.notices.append(f"{path} was damaged or another batch's. It is now {place}.")
            self.claim.write(path, content)

    def _as_it_is(self, manifest: Manifest) -> bytes:
        """Return the stored manifest's own text, so that the version that wrote it can go on."""
        copies = (self.layout.manifest, self.layout.spare_manifest)
        return next(read_file(p) for p in copies if p.is_file() and _is_version_of(manifest, p))

    def _set_aside(self, name: str) -> Path:
        """It may be the only copy of something, so it is not deleted."""
        path, places = self.layout.root / name, (f"{name}.{n}" if n else name for n in count())
        place = next(free for each in places if not (free := self.layout.set_aside / each).exists())
        if path.exists():
            self.claim.move(path, place)
        return place


def _needs_doing_again(found: Inspection) -> bool:
    has_lost_steps = any(_is_made_by_running(harm.name) for harm in found.harms)
    return found.run.status.has_begun and has_lost_steps


def _made_here(status: Status) -> Status:
    return replace(status, version=__version__, laws=formats.LAWS_VERSION)


def _is_made_by_running(name: str) -> bool:
    """The scenario and the copies of the user's files can simply be written again."""
    return not is_state(name) or bool(_OF_A_STEP.fullmatch(name.rpartition("/")[2]))


def _going_on(status: Status, word: str) -> Status:
    """A run that was finished loses its tail."""
    status = _made_here(replace(status, status=word, error=None))
    kept = {name: m for name, m in status.files.items() if is_state(name) or status.covers(name)}
    return replace(status, files=kept)


def _is_version_of(manifest: Manifest, path: Path) -> bool:
    """Whether the file is a sound manifest of the same batch. Format 1 does not say which."""
    try:
        return read_manifest(path).get("id") in (None, manifest.get("id"))
    except DamageError:
        return False


def _as_yaml(scenario: object) -> bytes:
    yaml, text = YAML(typ="safe", pure=True), io.BytesIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(scenario, text)
    return text.getvalue()
