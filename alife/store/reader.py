"""A run folder for its readers, who get what was committed or a refusal, and nothing else.

The first use surveys every table of the chosen runs. Each file is checked in full when it is read.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from alife.errors import AlifeError, InputError
from alife.store.checks import read_state, survey
from alife.store.harms import refusal
from alife.store.layout import Layout, state_name
from alife.store.manifest import Planned, planned_runs
from alife.store.status import Status, read_status
from alife.store.stored_run import StoredRun

MAX_LOOKS = 5  # at a folder that a running batch keeps changing


class CheckedFolder:
    def __init__(
        self,
        layout: Layout,
        manifest: Mapping[str, Any],
        tables: Collection[str],
        runs: Collection[str] | None = None,
    ) -> None:
        self._layout, self._tables, self._chosen = layout, tables, runs
        self._planned = planned_runs(manifest)

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """As they stood at the first use, so that all tables end at the same step."""
        return {run: stored.status for run, stored in self._runs.items()}

    def names(self, table: str, run: str) -> list[str]:
        """Of the run's committed parts, in order."""
        return self._runs[run].names(table)

    def parts(self, table: str, run: str) -> dict[str, bytes]:
        parts, harms = self._runs[run].read_table(table)
        if harms and read_status(self._layout, self._planned[run]) != self.statuses[run]:
            raise AlifeError(
                f"the run {run} in {self._layout.root} has been extended or replaced since it "
                "was loaded. Load the folder again."
            )
        if harms:
            raise refusal(self._layout, harms)
        return parts

    def state(self, run: str, file: str) -> bytes:
        """A file of the run's last commit, which is later than `statuses` if it has gone on."""
        layout, planned = self._layout, self._planned[run]
        status = read_status(layout, planned)
        while isinstance(status, Status):
            found = read_state(layout, planned, status, state_name(run, file))
            if isinstance(found, bytes):
                return found
            seen, status = status, read_status(layout, planned)
            if status == seen:
                raise refusal(layout, [found])
        raise refusal(layout, [status])

    @cached_property
    def _runs(self) -> dict[str, StoredRun]:
        """What looks like harm may be a batch at work, so it must be found twice."""
        found = survey(self._layout, self._planned, self._tables, self._chosen)
        for _ in range(MAX_LOOKS):
            if not found.harms:
                break
            seen = found
            found = survey(self._layout, self._planned_now(), self._tables, self._chosen)
            if found.harms == seen.harms:
                break
        if found.harms:
            raise refusal(self._layout, found.harms)
        return {run: each for run, each in found.runs.items() if run in self._planned}

    def _planned_now(self) -> dict[str, Planned]:
        """The batch may have been extended since it was opened."""
        now = planned_runs(self._layout.read_manifest())
        if any(
            run not in now or now[run].origin != was.origin for run, was in self._planned.items()
        ):
            raise InputError(f"{self._layout.root} holds another batch now. Load it again.")
        return now
