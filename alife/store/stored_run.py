"""Read one run's files, and check them against the checksums in its status."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from alife.store.archive import from_archive
from alife.store.damage import (
    EMPTY,
    FOREIGN,
    MISSING,
    UNREADABLE,
    Damage,
    checksum_problem,
    size_problem,
)
from alife.store.files import DamageError, read_if_there
from alife.store.layout import (
    CHECKPOINT,
    FIELD,
    SCENARIO,
    FolderLayout,
    is_state,
    staged_name,
    state_name,
    table_of,
)
from alife.store.manifest import PlannedRun, fingerprint, is_scenario_of
from alife.store.parts import opened, rows_in
from alife.store.status import Status

# The tables of format 1, each with columns that no other table has all of.
FORMAT_1_TABLES = {
    "bands": {"births"},
    "latitudes": {"latitude"},
    "levels": {"band", "level", "body_cells"},
    "learners": {"band", "learner", "organism_steps"},
    "lives": {"died"},
    "ages": {"age", "organism_steps"},
    "organisms": {"row", "column"},
}


def stored_run(
    layout: FolderLayout, planned: PlannedRun, status: Status, on_disk: Sequence[str] = ()
) -> "StoredRun":
    """Return a StoredRun to read a run's files, or a Format1Run if its status has no checksums."""
    return (StoredRun if status.is_recorded else Format1Run)(layout, planned, status, on_disk)


@dataclass(frozen=True)
class StoredRun:
    """A stored run reads the files that one run has committed, and gives a Damage for a bad one."""

    layout: FolderLayout
    planned: PlannedRun
    status: Status
    on_disk: Sequence[str] = ()  # the names of its parts, committed or not

    def names(self, table: str) -> list[str]:
        """Return the names of the Parquet files that this run has committed to a table.

        They are in order of step.
        """
        prefix = f"{table}/"
        return sorted(name for name in self._committed() if name.startswith(prefix))

    def read(self, name: str) -> bytes | Damage:
        """Return the bytes of one of a run's files, or a Damage that says what is wrong with it."""
        # A staged file comes first, since it moves to the other's place once it is committed.
        if is_state(name) and (staged := self.staged(name)) is not None:
            return staged
        content = read_if_there(self.layout.root / name)
        problem = self._problem(name, content)
        return self._damage(name, problem) if problem else content or b""

    def read_table(self, table: str) -> tuple[dict[str, bytes], list[Damage]]:
        """Read a run's Parquet files for one table.

        Return the bytes of the undamaged ones by name, and a Damage for each of the others.
        """
        found = {name: self.read(name) for name in self.names(table)}
        parts = {name: each for name, each in found.items() if isinstance(each, bytes)}
        return parts, [each for each in found.values() if isinstance(each, Damage)]

    def staged(self, name: str) -> bytes | None:
        """Return the bytes of a run's file if it is committed but still has its temporary name.

        Otherwise return None.
        """
        if checksum := self.status.files.get(name):
            content = read_if_there(self.layout.root / staged_name(name))
            return None if checksum_problem(content, checksum) else content
        return None

    def check_listing(self) -> Iterator[Damage]:
        """Yield the damage that shows in the names and sizes of a run's Parquet files.

        No file is read.
        """
        status, root = self.status, os.fspath(self.layout.root)
        for name, checksum in status.files.items():
            if not is_state(name) and (size := _size(f"{root}/{name}")) != checksum[0]:
                yield self._damage(name, size_problem(size, checksum[0]))
        for name in self.on_disk:
            # A run that is going on, or that crashed, may have parts beyond its last commit.
            if name not in status.files and (status.covers(name) or status.is_finished):
                yield self._damage(name, "was not written by this run", is_stray=True)

    def check_contents(self) -> Iterator[Damage]:
        """Read every file that a run has committed, and yield a Damage for each bad one."""
        return (found for name in self.status.files if isinstance(found := self.read(name), Damage))

    def _committed(self) -> Iterable[str]:
        return self.status.files

    def _problem(self, name: str, content: bytes | None) -> str | None:
        checksum = self.status.files.get(name)
        return checksum_problem(content, checksum) if checksum else MISSING

    def _damage(self, name: str, problem: str, is_stray: bool = False) -> Damage:
        return Damage(self.planned.run, name, problem, is_stray)


class Format1Run(StoredRun):
    """A run of format 1 has no checksums, so its files are checked by what they contain.

    Each file must be readable, and each table must have as many rows as the run must have logged.
    """

    def read_table(self, table: str) -> tuple[dict[str, bytes], list[Damage]]:
        parts, damage = super().read_table(table)
        if damage or table not in self._tables_due() or table == "ages":  # which is one part
            return parts, damage
        bands: dict[str, bytes] = {}
        if table in ("lives", "organisms"):
            bands, damage = self.read_table("bands")
        try:
            if damage or self._is_whole(table, parts.values(), bands.values()):
                return parts, damage
            problem = "do not add up to the run: a part is missing, or is one too many"
        except (OSError, pa.ArrowException):
            problem = f"cannot be read: a part {UNREADABLE}"
        return parts, [self._damage(self._all_parts(table), problem)]

    def check_listing(self) -> Iterator[Damage]:
        for table in self._tables_due():
            if not self.names(table) and (table != "lives" or self.status.is_finished):
                yield self._damage(self._all_parts(table), "are missing")
        for name in self.on_disk if self.status.is_finished else ():
            if not self.status.covers(name):
                yield self._damage(name, "starts after the run's last step", is_stray=True)

    def check_contents(self) -> Iterator[Damage]:
        for table in self._tables_due():
            yield from self.read_table(table)[1]
        files = (CHECKPOINT, FIELD, SCENARIO, *self.planned.files) if self.status.has_begun else ()
        for file in files:
            if isinstance(found := self.read(state_name(self.planned.run, file)), Damage):
                yield found

    def _committed(self) -> Iterable[str]:
        return filter(self.status.covers, self.on_disk)

    def _problem(self, name: str, content: bytes | None) -> str | None:
        if not content:
            return MISSING if content is None else EMPTY
        try:
            return None if self._is_own(name, content) else FOREIGN
        except (DamageError, OSError, pa.ArrowException):
            return UNREADABLE

    def _is_own(self, name: str, content: bytes) -> bool:
        """Say whether a run's file holds what its name says, for a run with no checksums.

        For example, a table's Parquet file must have that table's columns.
        """
        if not is_state(name):
            columns = opened(content).schema_arrow.names
            return FORMAT_1_TABLES.get(table_of(name), set()).issubset(columns)
        file = name.rpartition("/")[2]
        if file == SCENARIO:
            return is_scenario_of(self.planned, content)
        if file not in (CHECKPOINT, FIELD):
            return fingerprint(content) == self.planned.files[file]
        header, _ = from_archive(content, Path(file))
        # Format 1 replaces these before the status, so they may be ahead of it.
        return f"{header.get('kind')}.npz" == file and header["step"] >= self.status.steps

    def _is_whole(self, table: str, parts: Iterable[bytes], bands: Iterable[bytes]) -> bool:
        """Say whether a table's Parquet files have all the rows that a run must have logged.

        Most tables must have every logged step. `lives` and `organisms` must have a row for each
        organism that the table `bands` counts.
        """
        last, is_finished = self.status.steps, self.status.is_finished
        if table not in ("lives", "organisms"):
            every = self.planned.scenario["log"]["every"]
            due = [*range(0, last + 1, every), *([last] if is_finished and last % every else [])]
            columns = (rows_in(part, ["step"])["step"] for part in parts)
            return [step for column in columns for step in column.unique().to_pylist()] == due
        n_rows = sum(opened(part).metadata.num_rows for part in parts)
        # The dead get their rows in `lives` at once, and the living when the run finishes.
        column = "organisms" if table == "organisms" else "births" if is_finished else "deaths"
        n_due = sum(sum(rows_in(part, [column])[column].to_pylist()) for part in bands)
        return n_rows >= n_due if column == "deaths" else n_rows == n_due

    def _tables_due(self) -> list[str]:
        """Return the names of the tables in which a run of format 1 should have rows by now."""
        scenario = self.planned.scenario
        if not self.status.has_begun:
            return []
        if not scenario["organisms"]:
            return ["bands", "latitudes"]
        is_due = {"organisms": scenario["log"]["organisms"], "ages": self.status.is_finished}
        return [table for table in FORMAT_1_TABLES if is_due.get(table, True)]

    def _all_parts(self, table: str) -> str:
        return f"{table}/{self.planned.run}.*.parquet"


def _size(path: str) -> int | None:
    try:
        return os.stat(path).st_size  # noqa: PTH116 (a Path for each is slow)
    except (FileNotFoundError, NotADirectoryError):
        return None
