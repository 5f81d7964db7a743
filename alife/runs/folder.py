"""The one writer of a run folder.

A stretch of steps is committed in this order: its table parts; the run's state, under staged
names; the status, whose record names them all; and then the state moves into place. Readers trust
only what the record names, and a resumed run first deletes any later part. So a crash at any point
loses and doubles no row.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa

from alife import __version__
from alife.files.disk import read_if_there
from alife.logs.tables import LOG_TABLES, RUNS
from alife.runs.inspection import Inspection, inspect
from alife.runs.mending import Mending
from alife.runs.planning.growth import check_ours, is_version_of, manifest_for
from alife.runs.planning.setups import Run, Setup
from alife.runs.workers.jobs import Job, JobOutput, named_parts
from alife.store.checks import survey
from alife.store.claim import Claim, check_writable, claimed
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
    staged_name,
    state_name,
    status_name,
)
from alife.store.manifest import fingerprint, planned_runs
from alife.store.reader import read_state
from alife.store.status import Status, mark_of, mismatch, status_file

_ROW = RUNS.schema.insert(0, pa.field("run", pa.string()))


@contextmanager
def open_folder(root: Path, setups: Sequence[Setup], command: str | None) -> Iterator["Folder"]:
    """Claim the folder for this batch, or refuse and leave it as it is."""
    layout = Layout(root)
    check_ours(layout)  # before the lock, which is a file
    with claimed(root) as claim:
        yield Folder(layout, claim, setups, manifest_for(layout, setups, command))


def check_folder(root: Path, setups: Sequence[Setup]) -> None:
    """Refuse what `open_folder` would, unless it is only that the folder is in use."""
    check_writable(root)
    check_ours(Layout(root))
    manifest_for(Layout(root), setups, None)


class Folder:
    def __init__(
        self, layout: Layout, claim: Claim, setups: Sequence[Setup], manifest: dict[str, Any]
    ) -> None:
        """Mends at once whatever needs no run to be done again."""
        self.layout, self.claim, self._planned = layout, claim, planned_runs(manifest)
        self._setups = setups
        self._statuses: dict[str, Status] = {}
        self._mendings: dict[str, Mending] = {}
        self._described: set[str] = set()  # the runs whose scenario has been written
        self.notices: list[str] = []  # of what has been mended

        found, seen = survey(layout, self._planned, LOG_TABLES), defaultdict(list)
        for harm in found.harms:
            seen[None if harm.is_stray else harm.run].append(harm)
        strays = {harm.name for harm in seen[None]}
        self._old_parts = {
            run: [name for name in found.parts[run] if name not in strays] for run in self._planned
        }
        inspections = {
            run: inspect(layout, planned, found.statuses[run], self._old_parts[run], seen[run])
            for run, planned in self._planned.items()
        }
        # All that could refuse the folder has been read, so the writing can begin.
        self._write_plan(setups, manifest)
        for harm in seen[None]:
            self.notices.append(f"{harm}. It is now {self._set_aside(harm.name)}.")
        for run in (run for setup in setups for run in setup.runs()):
            self._take_over(run, inspections[run.name])

    def status(self, run: Run) -> Status:
        return self._statuses[run.name]

    def is_finished(self, run: Run) -> bool:
        status = self.status(run)
        return status.is_finished and status.steps == run.steps and not self.harms(run)

    def harms(self, run: Run) -> list[Harm]:
        """Those for which it must be done again."""
        return self._mendings[run.name].found.harms if run.name in self._mendings else []

    def first_job(self, run: Run) -> Job:
        job = Job(run.name, run.document, run.files, None, 0, __version__, self._genes)
        if run.name in self._mendings:
            return self._mendings[run.name].first_job(job)
        if not self.status(run).has_begun:
            return job
        checkpoint = read_state(self.layout, self._planned[run.name], self.status(run), CHECKPOINT)
        if isinstance(checkpoint, Harm):  # since the batch began
            self.claim.check()
            raise refusal(self.layout, [checkpoint])
        return replace(job, checkpoint=checkpoint, first_step=self.status(run).steps)

    def commit(self, run: Run, job: Job, output: JobOutput) -> None:
        before = self.status(run)
        if before.status != UNFINISHED:  # so no part is ever without a status, or after a tail
            before = _going_on(before, UNFINISHED if before.has_begun else WAITING)
            self._settle(run, before)
        self._drop_uncommitted(run)
        files = dict(before.files)
        for name, part in named_parts(job, output).items():
            self.claim.write(self.layout.root / name, part.content)
            files[name] = mark_of(*part)
        status = UNFINISHED if output.tail is None else FINISHED
        seconds = before.seconds + output.seconds
        after = Status(status, output.step, seconds, output.organisms, None, __version__)
        state = {FIELD: output.field, CHECKPOINT: output.checkpoint} | self._description(run)
        self._settle(run, replace(after, files=files), state)

    def mend(self, run: Run, job: Job, output: JobOutput) -> Job | None:
        """Take a stretch that was done again. Returns the run's next job, if it has one."""
        mending = self._mendings[run.name]
        if following := mending.take(job, output):
            return following
        for harm in mending.found.harms:
            self._set_aside(harm.name)
        for name, draft in mending.drafts.items():
            self.claim.move(draft, self.layout.root / name)
        status = replace(self.status(run), files=mending.files, organisms=output.organisms)
        if status.version is None:  # its row was lost
            status = replace(status, seconds=mending.seconds, version=__version__)
        self._settle(run, status, self._description(run))
        del self._mendings[run.name]
        return None if self.is_finished(run) else self.first_job(run)

    def record_failure(self, run: Run, error: str) -> None:
        """A run that could not be mended stays exactly as it was."""
        if not self.harms(run):
            status = replace(_going_on(self.status(run), FAILED), error=error)
            self._settle(run, status, self._description(run))

    @cached_property
    def _genes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(gene for setup in self._setups for gene in setup.genes))

    def _take_over(self, run: Run, found: Inspection) -> None:
        status = self._statuses[run.name] = found.status
        for name in filter(is_state, status.files):  # a commit that stopped just short of its end
            staged = self.layout.root / staged_name(name)
            if not mismatch(read_if_there(staged), status.files[name]):
                self.claim.move(staged, self.layout.root / name)
        if found.needs_redoing:
            planned = self._planned[run.name]
            self._mendings[run.name] = Mending(self.layout, self.claim, planned, found)
        elif found.harms:
            for harm in found.harms:
                self._set_aside(harm.name)
                self.notices.append(f"{harm}. It has been written again.")
            self._settle(run, replace(status, files=found.sound), self._description(run))
        elif status.has_begun and not status.is_recorded:
            self._settle(run, replace(status, files=found.sound))

    def _settle(self, run: Run, status: Status, state: Mapping[str, bytes] = {}) -> None:
        """Write the status, and with it these files of the run's state."""
        root, named = self.layout.root, {state_name(run.name, f): state[f] for f in state}
        marks = {name: mark_of(content) for name, content in named.items()}
        status = replace(status, origin=self._planned[run.name].origin, files=status.files | marks)
        labels = {"run": run.name, "scenario": run.setup.scenario.name, "seed": run.seed}
        labels |= {"variant": run.setup.variant, "replicate": run.replicate}
        for name, content in named.items():
            self.claim.write(root / staged_name(name), content)
        self.claim.write(root / status_name(run.name), status_file(status, labels, _ROW))
        for name in named:
            self.claim.move(root / staged_name(name), root / name)
        self._statuses[run.name] = status

    def _description(self, run: Run) -> dict[str, bytes]:
        """The run's scenario and the files that it names, unless this batch has written them."""
        if run.name in self._described:
            return {}
        self._described.add(run.name)
        return run.files | {SCENARIO: run.as_yaml}

    def _write_plan(self, setups: Sequence[Setup], manifest: dict[str, Any]) -> None:
        layout, text = self.layout, json.dumps(manifest).encode()
        users = {each for setup in setups for run in setup.runs() for each in run.files.items()}
        files = {layout.spare_copy(name, fingerprint(content)): content for name, content in users}
        for path, content in (files | {layout.spare_manifest: text, layout.manifest: text}).items():
            if (found := read_if_there(path)) == content:
                continue
            if found is not None and (path in files or not is_version_of(manifest, path)):
                place = self._set_aside(path.relative_to(layout.root).as_posix())
                self.notices.append(f"{path} was damaged or another batch's. It is now {place}.")
            self.claim.write(path, content)

    def _drop_uncommitted(self, run: Run) -> None:
        """The tail of a run that is being extended, or what a crash left."""
        for name in self._old_parts.pop(run.name, []):
            if name not in self.status(run).files:
                self.claim.delete(self.layout.root / name)

    def _set_aside(self, name: str) -> Path:
        """It may be the only copy of something, so it is not deleted."""
        path, places = self.layout.root / name, (f"{name}.{n}" if n else name for n in count())
        place = next(free for each in places if not (free := self.layout.set_aside / each).exists())
        if path.exists():
            self.claim.move(path, place)
        return place


def _going_on(status: Status, word: str) -> Status:
    """A run that was finished loses its tail."""
    status = replace(status, status=word, error=None, version=__version__)
    kept = {name: m for name, m in status.files.items() if is_state(name) or status.covers(name)}
    return replace(status, files=kept)
