"""One run's files, checked against the record in its status."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from alife.files.archive import header_of
from alife.files.disk import DamageError, read_if_there
from alife.store.harms import Harm
from alife.store.layout import CHECKPOINT, Layout, first_step_of, is_state, staged_name, state_name
from alife.store.manifest import Planned, is_scenario_of
from alife.store.parts import Part
from alife.store.status import Mark, Status, mismatch, wrong_size


class Inspection(NamedTuple):
    """What was learnt by reading every file of a run."""

    run: "StoredRun"
    sound: dict[str, Mark]  # by name
    harms: list[Harm]


@dataclass(frozen=True)
class StoredRun:
    layout: Layout
    planned: Planned
    status: Status
    on_disk: Sequence[str] = ()  # the names of its parts, committed or not

    advice = ""  # for when it is done again and gives other numbers

    def committed(self) -> Iterable[str]:
        return self.status.files

    def names(self, table: str) -> list[str]:
        """Of the table's committed parts, in order."""
        prefix = f"{table}/"
        return sorted(name for name in self.committed() if name.startswith(prefix))

    def quick_harms(self) -> Iterator[Harm]:
        """Those that show in the names and sizes of its parts."""
        status, root = self.status, os.fspath(self.layout.root)
        for name, mark in status.files.items():
            if not is_state(name) and (size := _size(f"{root}/{name}")) != mark[0]:
                yield self.harm(name, wrong_size(size, mark[0]))
        for name in self.on_disk:
            # A run that is going on, or that crashed, may have parts beyond its last commit.
            if name not in status.files and (status.covers(name) or status.is_finished):
                yield self.harm(name, "was not written by this run", is_stray=True)

    def read_table(self, table: str) -> tuple[dict[str, bytes], list[Harm]]:
        """The parts that are sound, and what is wrong with the others."""
        found = {name: self.read(name) for name in self.names(table)}
        parts = {name: each for name, each in found.items() if isinstance(each, bytes)}
        return parts, [each for each in found.values() if isinstance(each, Harm)]

    def read(self, name: str) -> bytes | Harm:
        # A staged file comes first, since it moves to the other's place once it is committed.
        if is_state(name) and (staged := self.staged(name)) is not None:
            return staged
        content = read_if_there(self.layout.root / name)
        problem = self.problem(name, content)
        return self.harm(name, problem) if problem else content or b""

    def staged(self, name: str) -> bytes | None:
        """A file of the last commit, if that stopped just short of moving it into place."""
        if mark := self.status.files.get(name):
            content = read_if_there(self.layout.root / staged_name(name))
            return None if mismatch(content, mark) else content
        return None

    def problem(self, name: str, content: bytes | None) -> str | None:
        return mismatch(content, self.status.files[name])

    def inspect(self, tables: Iterable[str]) -> Inspection:
        files = self.status.files
        harms = {name: found for name in files if isinstance(found := self.read(name), Harm)}
        if state_name(self.planned.run, CHECKPOINT) in harms:
            self.checkpoint_step()  # one of a newer format is refused, and left alone
        sound = {name: mark for name, mark in files.items() if name not in harms}
        return Inspection(self, sound, list(harms.values()))

    def checkpoint_step(self) -> int | None:
        """If the checkpoint on disk can be read, and is this run's."""
        path = self.layout.checkpoint(self.planned.run)
        try:
            header = header_of(read_if_there(path) or b"", path)
        except DamageError:
            return None
        return header["step"] if is_scenario_of(self.planned, header.get("scenario")) else None

    def first_steps(self, parts: Iterable[str]) -> set[int]:
        """Those at which a stretch began, given the parts that are known of."""
        return set(map(first_step_of, parts))

    def could_have_lost(self, name: str, replayed: Part) -> bool:
        """The record knows the values of a part that is lost, too."""
        return name in self.status.files and self.status.files[name][2] == replayed.digest

    def rows_to_match(self, stored: pa.Table, replayed: pa.Table) -> pa.Table:
        """Those of a replayed part that a sound one must have."""
        return replayed

    def harm(self, name: str, problem: str, is_stray: bool = False) -> Harm:
        return Harm(self.planned.run, name, problem, is_stray)


def _size(path: str) -> int | None:
    try:
        return os.stat(path).st_size  # noqa: PTH116 (a Path for each is slow)
    except (FileNotFoundError, NotADirectoryError):
        return None
