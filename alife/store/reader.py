"""Read a run folder, returning only committed data and raising an error for a damaged file.

The first use checks the names and sizes of the Parquet files of the runs to be read. Each file is
checked in full when it is read.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from alife.errors import AlifeError, InputError
from alife.store.damage import MISSING, Damage, damage_error
from alife.store.layout import MANIFEST, STATUSES, FolderLayout, run_of, state_name, status_name
from alife.store.manifest import Manifest, PlannedRun, planned_runs
from alife.store.status import Status, read_status
from alife.store.stored_run import FORMAT_1_TABLES, StoredRun, stored_run

MAX_SURVEYS = 5  # of a folder that a running batch keeps changing


class CheckedFolder:
    """A checked folder reads the files of a run folder, and checks each one for damage.

    `tables` are those whose subfolders are listed, to find stray files and the parts of format 1.
    `runs` limits the checks to those runs, so that they can be read though others are damaged.
    """

    def __init__(
        self,
        layout: FolderLayout,
        manifest: Manifest,
        tables: Collection[str] = FORMAT_1_TABLES,
        runs: Collection[str] | None = None,
    ) -> None:
        self._layout, self._manifest, self._tables, self._chosen = layout, manifest, tables, runs
        self._planned = planned_runs(manifest)

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """Return how far each run in a run folder had got when the folder was first read.

        This is never refreshed, so all of a run's tables end at one step even if it is still
        running.
        """
        return {run: stored.status for run, stored in self._runs.items()}

    def names(self, table: str, run: str) -> list[str]:
        """Return the names of the Parquet files that a run has committed to a table, in order."""
        return self._runs[run].names(table)

    def parts(self, table: str, run: str) -> dict[str, bytes]:
        """Return the bytes of each Parquet file that a run has committed to a table, by name."""
        parts, damage = self._runs[run].read_table(table)
        if damage and read_status(self._layout, self._planned[run]) != self.statuses[run]:
            raise AlifeError(
                f"the run {run} in {self._layout.root} has been extended or replaced since it "
                "was loaded. Load the folder again."
            )
        if damage:
            raise damage_error(self._layout, self._manifest, damage)
        return parts

    def state(self, run: str, file: str) -> bytes:
        """Return the bytes of a file in a run's own subfolder, such as its checkpoint.

        The file is the latest that the run has committed. If the run is still going, that may be
        later than the tables which this reader gives.
        """
        layout, planned = self._layout, self._planned[run]
        status = read_status(layout, planned)
        while isinstance(status, Status):
            found = stored_run(layout, planned, status).read(state_name(run, file))
            if isinstance(found, bytes):
                return found
            seen, status = status, read_status(layout, planned)
            if status == seen:
                raise damage_error(layout, self._manifest, [found])
        raise damage_error(layout, self._manifest, [status])

    @cached_property
    def _runs(self) -> dict[str, StoredRun]:
        """Return a reader for each chosen run of a folder, or raise an error if any is damaged.

        A batch that is still writing can look like damage, so damage is checked for again before it
        is reported.
        """
        found = survey(self._layout, self._planned, self._tables, self._chosen)
        for _ in range(MAX_SURVEYS):
            if not found.damage:
                break
            seen = found
            found = survey(self._layout, self._planned_now(), self._tables, self._chosen)
            if found.damage == seen.damage:
                break
        if found.damage:
            raise damage_error(self._layout, self._manifest, found.damage)
        return {run: each for run, each in found.runs.items() if run in self._planned}

    def _planned_now(self) -> dict[str, PlannedRun]:
        """Read a run folder's list of runs again, since its batch may have been extended."""
        now = planned_runs(self._layout.read_manifest())
        if any(
            run not in now or now[run].origin != was.origin for run, was in self._planned.items()
        ):
            raise InputError(f"{self._layout.root} holds another batch now. Load it again.")
        return now


class Survey(NamedTuple):
    """A survey holds a run folder's runs, and the damage that a quick check of it found.

    The check reads the status files, but only the names and sizes of the tables' files.
    """

    runs: dict[str, StoredRun]  # a run whose status is lost stands as `waiting`
    damage: list[Damage]


def survey(
    layout: FolderLayout,
    planned: Mapping[str, PlannedRun],
    tables: Iterable[str],
    runs: Collection[str] | None = None,
) -> Survey:
    """Check a run folder quickly, by its status files and the names and sizes of its tables' files.

    `runs` names the runs to check. Without it, check every run, and look for files that belong to
    none.
    """
    # Statuses first: a running batch writes a part before the status that names it.
    read = {run: read_status(layout, planned[run]) for run in (planned if runs is None else runs)}
    parts, strays = _list_parts(layout, planned, tables)
    found = Survey({}, strays if runs is None else [])
    for run, status in read.items():
        if isinstance(status, Damage):
            if status.problem != MISSING or parts[run] or layout.checkpoint(run).exists():
                found.damage.append(status)
            status = Status()
        if status.steps > planned[run].scenario["steps"]:
            problem = f"is further on than {MANIFEST} says the run should go"
            found.damage.append(Damage(run, status_name(run), problem))
        found.runs[run] = stored_run(layout, planned[run], status, parts[run])
        found.damage.extend(found.runs[run].check_listing())
    return found


def _list_parts(
    layout: FolderLayout, planned: Mapping[str, PlannedRun], tables: Iterable[str]
) -> tuple[dict[str, list[str]], list[Damage]]:
    """List the Parquet files of a run folder's tables by run, and any that belong to no run."""
    parts, strays = defaultdict[str, list[str]](list), []
    for table in tables:
        for name in sorted(layout.names_in(table)):
            if (run := run_of(name)) and run in planned:
                parts[run].append(name)
            else:
                strays.append(name)
    strays += sorted({*layout.names_in(STATUSES)}.difference(map(status_name, planned)))
    problem = f"belongs to no run in {MANIFEST}"
    return parts, [Damage(None, name, problem, is_stray=True) for name in strays]
