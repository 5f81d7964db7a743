"""A run folder for its readers, who get what was committed or a refusal, and nothing else.

The first use surveys every table of the chosen runs. Each file is checked in full when it is read.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

from alife.errors import AlifeError, InputError
from alife.files.disk import read_if_there
from alife.store import unrecorded
from alife.store.checks import Survey, read_status, survey
from alife.store.harms import Harm, refusal
from alife.store.layout import Layout, staged_name, state_name
from alife.store.manifest import Planned, planned_runs
from alife.store.status import Status, mismatch

MAX_LOOKS = 5  # at a folder that a running batch keeps changing


class CheckedFolder:
    def __init__(
        self,
        layout: Layout,
        manifest: Mapping[str, Any],
        tables: Collection[str],
        runs: Collection[str] | None = None,
    ) -> None:
        self._layout, self._tables, self._runs = layout, tables, runs
        self._planned = planned_runs(manifest)

    @property
    def statuses(self) -> dict[str, Status]:
        """As they stood at the first use, so that all tables end at the same step."""
        return self._survey.statuses

    def names(self, table: str, run: str) -> list[str]:
        """Of the run's committed parts, in order."""
        status, prefix = self.statuses[run], f"{table}/"
        names = (
            status.files if status.is_recorded else filter(status.covers, self._survey.parts[run])
        )
        return sorted(name for name in names if name.startswith(prefix))

    def parts(self, table: str, run: str) -> dict[str, bytes]:
        planned, status = self._planned[run], self.statuses[run]
        parts, harms = read_parts(self._layout, planned, status, self.names(table, run))
        if not status.is_recorded and status.has_begun and not harms:
            bands = self._lazily("bands", run)
            harms += unrecorded.lost_rows(planned, status, table, parts, bands)
        if harms and read_status(self._layout, planned) != status:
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
            found = read_state(layout, planned, status, file)
            if isinstance(found, bytes):
                return found
            seen, status = status, read_status(layout, planned)
            if status == seen:
                raise refusal(layout, [found])
        raise refusal(layout, [status])

    def _lazily(self, table: str, run: str) -> Iterator[bytes]:
        yield from self.parts(table, run).values()

    @cached_property
    def _survey(self) -> Survey:
        """What looks like harm may be a batch at work, so it must be found twice."""
        found = survey(self._layout, self._planned, self._tables, self._runs)
        for _ in range(MAX_LOOKS):
            if not found.harms:
                break
            seen, found = found, survey(self._layout, self._planned_now(), self._tables, self._runs)
            if found.harms == seen.harms:
                break
        if found.harms:
            raise refusal(self._layout, found.harms)
        statuses = {run: each for run, each in found.statuses.items() if run in self._planned}
        return found._replace(statuses=statuses)

    def _planned_now(self) -> dict[str, Planned]:
        """The batch may have been extended since it was opened."""
        now = planned_runs(self._layout.read_manifest())
        if any(
            run not in now or now[run].origin != was.origin for run, was in self._planned.items()
        ):
            raise InputError(f"{self._layout.root} holds another batch now. Load it again.")
        return now


def read_parts(
    layout: Layout, planned: Planned, status: Status, names: list[str]
) -> tuple[dict[str, bytes], list[Harm]]:
    """Those that are sound, and what is wrong with the others."""
    parts, harms = {}, []
    for name in names:
        content = read_if_there(layout.root / name)
        if status.is_recorded:
            problem = mismatch(content, status.files[name])
        else:
            problem = unrecorded.part_problem(planned, status, name, content)
        if problem:
            harms.append(Harm(planned.run, name, problem))
        elif content:
            parts[name] = content
    return parts, harms


def read_state(layout: Layout, planned: Planned, status: Status, file: str) -> bytes | Harm:
    name = state_name(planned.run, file)
    # The staged one first, since it moves to the other's place once it is committed.
    staged, content = (read_if_there(layout.root / each) for each in (staged_name(name), name))
    if name not in status.files:
        problem = unrecorded.state_problem(planned, status, file, content)
    elif staged is not None and not mismatch(staged, status.files[name]):
        return staged
    else:
        problem = mismatch(content, status.files[name])
    return Harm(planned.run, name, problem) if problem else content or b""
