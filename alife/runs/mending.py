"""Doing a harmed run again, stretch by stretch, against what is known of the first time.

Nothing in the folder changes until the last stretch has agreed.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from alife.errors import AlifeError
from alife.files.archive import from_archive, to_archive
from alife.files.disk import read_file
from alife.files.formats import SIGN_OF_FORMAT_2, TWO_RELEASES, as_if_migrated
from alife.runs.inspection import Inspection
from alife.runs.workers.jobs import Job, JobOutput, named_parts
from alife.store import unrecorded
from alife.store.claim import Claim
from alife.store.layout import CHECKPOINT, FIELD, Layout, first_step_of, is_state, state_name
from alife.store.manifest import Planned
from alife.store.parts import Part, digest_of, rows_in
from alife.store.status import Status, mark_of


class OtherNumbersError(AlifeError):
    """A run that is done again does not give what it gave before."""


def _first_step_in_format_2(status: Status, parts: Iterable[str]) -> float:
    """Infinite if format 1 wrote the whole run. If its status is lost, that cannot be told."""
    if status.version is None:
        return 0
    signs = [first_step_of(name) for name in parts if name.startswith(f"{SIGN_OF_FORMAT_2}/")]
    return min(signs, default=math.inf)


class Mending:
    def __init__(self, layout: Layout, claim: Claim, planned: Planned, found: Inspection) -> None:
        self._layout, self._claim, self._run = layout, claim, planned.run
        self.found, self.seconds = found, 0.0
        self.files = dict(found.sound)  # the record, as it will be
        self.drafts: dict[str, Path] = {}  # by the name that each will have
        status = found.status
        # The record knows the values of a part that is lost, too.
        self._unmatched = {
            name: mark[2]
            for name, mark in (status.files or found.sound).items()
            if not is_state(name)
        }
        firsts = set(map(first_step_of, self._unmatched))
        if not status.is_recorded:
            firsts.update(unrecorded.first_steps(planned, status, ()))
        # Ending each stretch where it ended before makes the same parts.
        self._stops = sorted({first - 1 for first in firsts - {min(firsts)}} | {status.steps})
        self._format_2_from = _first_step_in_format_2(status, self._unmatched)

    def first_job(self, beginning: Job) -> Job:
        status, scenario = self.found.status, beginning.scenario
        scenario = scenario | {"steps": status.steps} if status.is_finished else scenario
        return replace(beginning, scenario=scenario, until=self._stops[0])

    def take(self, job: Job, output: JobOutput) -> Job | None:
        """Returns the next job, or None when the run is back where it was."""
        self.seconds += output.seconds
        for name, part in named_parts(job, output).items():
            if self.found.status.covers(name) and self._was_logged(name):
                self._take_part(name, part)
        if output.step < self._format_2_from:
            output = self._as_format_1_left_it(output)
        if following := [stop for stop in self._stops if stop > output.step]:
            return replace(
                job, checkpoint=output.checkpoint, first_step=output.step, until=following[0]
            )
        for name in self._unmatched:
            raise self._differs(name)
        self._take_state(CHECKPOINT, output.checkpoint)
        self._take_state(FIELD, output.field)
        return None

    def _was_logged(self, name: str) -> bool:
        is_old_table = name.partition("/")[0] in unrecorded.TABLES
        return is_old_table or first_step_of(name) >= self._format_2_from

    def _as_format_1_left_it(self, output: JobOutput) -> JobOutput:
        header, arrays = from_archive(output.checkpoint, self._layout.checkpoint(self._run))
        return replace(output, checkpoint=to_archive(header, as_if_migrated(arrays, 1)))

    def _take_part(self, name: str, part: Part) -> None:
        digest = self._unmatched.pop(name, None)
        if name in self.found.sound:
            if digest == part.digest or not self._has_grown(name, part):
                return
        elif self.found.status.is_recorded and digest != part.digest:
            raise self._differs(name)
        self._replace(name, part.content, part.digest)

    def _has_grown(self, name: str, part: Part) -> bool:
        """Compares a sound part with its replay, in the columns that both have.

        With no record, a stretch that is lost whole comes back joined to the one before.
        """
        old, new = rows_in(read_file(self._layout.root / name)), rows_in(part.content)
        table, both = name.partition("/")[0], [*{*old.column_names} & {*new.column_names}]
        compared = new if self.found.status.is_recorded else new[: len(old)]
        if digest_of(table, old.select(both)) != digest_of(table, compared.select(both)):
            raise self._differs(name)
        return len(new) > len(old)

    def _take_state(self, file: str, content: bytes) -> None:
        name = state_name(self._run, file)
        if name not in self.found.sound:
            self._replace(name, content, "")
            return
        path = self._layout.root / name
        (_, old), (_, new) = from_archive(read_file(path), path), from_archive(content, path)
        # By value, since a migration may give an array a wider type.
        if not all(np.array_equal(old[key], new[key], equal_nan=True) for key in old.keys() & new):
            raise self._differs(name)

    def _replace(self, name: str, content: bytes, digest: str) -> None:
        self.drafts[name] = self._claim.draft(self._layout.root / name, content)
        self.files[name] = mark_of(content, digest)

    def _differs(self, name: str) -> OtherNumbersError:
        status = self.found.status
        maker = f"alife {status.version}" if status.version else "the alife that made it"
        if status.version == TWO_RELEASES:
            maker += f" (the one that writes format {1 if self._format_2_from == math.inf else 2})"
        foreign = "" if status.is_recorded else " If that file is from another batch, delete it."
        return OtherNumbersError(
            f"it cannot be mended here, and is left as it was. Done again, it gives other numbers "
            f"than in {name}: this machine or version computes differently, or the scenario's "
            f"own code does not repeat itself.{foreign} Mend it where it ran, with {maker}, or "
            f"make the whole batch afresh: {self._layout.command} --out NEW"
        )
