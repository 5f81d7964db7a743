"""Doing a harmed run again, stretch by stretch, against what is known of the first time.

Nothing in the folder changes until the last stretch has agreed.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from alife import __version__
from alife.errors import AlifeError
from alife.files import formats
from alife.files.archive import from_archive
from alife.files.disk import read_file
from alife.runs.workers.jobs import Job
from alife.store.layout import (
    CHECKPOINT,
    FIELD,
    is_state,
    kept_file,
    state_name,
    table_of,
)
from alife.store.parts import Part, Stretch, digest_of, rows_in
from alife.store.status import mark_of
from alife.store.writer import Writer


class OtherNumbersError(AlifeError):
    """A run that is done again does not give what it gave before."""


class Mending:
    def __init__(self, folder: Writer, run: str) -> None:
        self._folder, self._layout, self._run = folder, folder.layout, run
        self._stored, self._sound, _ = folder.harmed[run]
        self._status, self._seconds = self._stored.status, 0.0
        self._files = dict(self._sound)  # the record, as it will be
        self._drafts: dict[str, Path] = {}  # by the name that each will have
        known = self._status.files or self._sound
        self._unmatched = {name: mark[2] for name, mark in known.items() if not is_state(name)}
        # Ending each stretch where it ended before makes the same parts.
        _, *later = sorted(self._stored.first_steps(self._unmatched))
        self._stops = sorted({first - 1 for first in later} | {self._status.steps} | self._kept())

    def first_job(self, beginning: Job) -> Job:
        status, scenario = self._status, beginning.scenario
        scenario = scenario | {"steps": status.steps} if status.is_finished else scenario
        return replace(beginning, scenario=scenario, until=self._stops[0])

    def take(self, job: Job, output: Stretch) -> Job | None:
        """Returns the next job, or None when the run is back where it was."""
        self._seconds += output.seconds
        for name, part in output.parts.items():
            if self._status.covers(name):
                self._take_part(name, part)
        checkpoint = output.checkpoint
        if self._stored.planned.keeps(output.step):
            self._take_state(kept_file(output.step), checkpoint)
        if following := [stop for stop in self._stops if stop > output.step]:
            return replace(job, checkpoint=checkpoint, first_step=output.step, until=following[0])
        for name in self._unmatched:
            raise self._differs(name)
        self._take_state(CHECKPOINT, checkpoint)
        self._take_state(FIELD, output.field)
        status = replace(self._status, files=self._files, organisms=output.organisms)
        if status.version is None:  # its row was lost
            status = replace(
                status, seconds=self._seconds, version=__version__, laws=formats.LAWS_VERSION
            )
        self._folder.put_right(self._run, status, self._drafts)
        return None

    def _kept(self) -> set[int]:
        """The steps of the checkpoints that it keeps. A stretch with no rows ends there too."""
        scenario = self._stored.planned.scenario
        every, start = scenario["checkpoint"]["every"], scenario["start"].get("step", 0)
        steps = range((start // every + 1) * every, self._status.steps, every)
        return set(filter(self._stored.planned.keeps, steps))

    def _take_part(self, name: str, part: Part) -> None:
        digest = self._unmatched.pop(name, None)
        if name in self._sound:
            if digest == part.digest or not self._has_grown(name, part):
                return
        elif not self._stored.could_have_lost(name, part):
            raise self._differs(name)
        self._replace(name, part.content, part.digest)

    def _has_grown(self, name: str, part: Part) -> bool:
        """Compares a sound part with its replay, in the columns that both have."""
        old, new = rows_in(read_file(self._layout.root / name)), rows_in(part.content)
        table, both = table_of(name), [*{*old.column_names} & {*new.column_names}]
        compared = self._stored.rows_to_match(old, new)
        if digest_of(table, old.select(both)) != digest_of(table, compared.select(both)):
            raise self._differs(name)
        return len(new) > len(old)

    def _take_state(self, file: str, content: bytes) -> None:
        name = state_name(self._run, file)
        if name not in self._sound:
            self._replace(name, content, "")
            return
        path = self._layout.root / name
        (_, old), (_, new) = from_archive(read_file(path), path), from_archive(content, path)
        # By value, since a migration may give an array a wider type.
        for key in old.keys() & new:
            if not np.array_equal(old[key], new[key], equal_nan=old[key].dtype.kind == "f"):
                raise self._differs(name)

    def _replace(self, name: str, content: bytes, digest: str) -> None:
        self._drafts[name] = self._folder.claim.draft(self._layout.root / name, content)
        self._files[name] = mark_of(content, digest)

    def _differs(self, name: str) -> OtherNumbersError:
        version = self._status.version
        maker = f"alife {version}" if version else "the alife that made it"
        return OtherNumbersError(
            f"it cannot be mended here, and is left as it was. Done again, it gives other numbers "
            f"than in {name}: this machine or version computes differently, or the scenario's "
            f"own code does not repeat itself.{self._stored.advice} Mend it where it ran, with "
            f"{maker}, or make the whole batch afresh: {self._layout.command} --out NEW"
        )
