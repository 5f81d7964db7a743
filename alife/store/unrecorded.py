"""A run with no record of its files, because it is of format 1 or has lost its status.

It is checked against what it must have written. A run is written in *stretches* of steps, and one
ends at each regular checkpoint, if not sooner. If a step in a stretch was logged, each logged table
has a part named for the stretch's first step. A finished run also has a *tail*: parts named for the
step after its last. Format 1's tables are frozen, so they are spelled out here.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq
from ruamel.yaml import YAML, YAMLError

from alife.files.archive import from_archive, header_of
from alife.files.disk import DamageError
from alife.store.harms import Harm
from alife.store.layout import (
    CHECKPOINT,
    FIELD,
    FINISHED,
    SCENARIO,
    UNFINISHED,
    first_step_of,
    is_state,
    part_name,
    state_name,
    table_of,
)
from alife.store.manifest import fingerprint, is_scenario_of
from alife.store.parts import TELLING_EXTREMES, Part, digest_of, opened, rows_in
from alife.store.status import EMPTY, FOREIGN, MISSING, UNREADABLE, Status, mark_of
from alife.store.stored_run import Inspection, StoredRun

# Each with columns that no other table has all of.
TABLES = {
    "bands": {"births"},
    "latitudes": {"latitude"},
    "levels": {"band", "level", "body_cells"},
    "learners": {"band", "learner", "organism_steps"},
    "lives": {"died"},
    "ages": {"age", "organism_steps"},
    "organisms": {"row", "column"},
}


class UnrecordedRun(StoredRun):
    advice = " If that file is from another batch, delete it."

    def with_guessed_status(self) -> Self:
        """It got as far as its checkpoint. With parts but no checkpoint, it must go to its end."""
        step, last = self.checkpoint_step(), self.planned.scenario["steps"]
        if step is not None and step < last:
            return replace(self, status=Status(UNFINISHED, step))
        has_begun = step is not None or self.on_disk
        return replace(self, status=Status(FINISHED, last) if has_begun else Status())

    def committed(self) -> Iterable[str]:
        return filter(self.status.covers, self.on_disk)

    def quick_harms(self) -> Iterator[Harm]:
        if not self.status.has_begun:
            return
        on_disk = set(self.on_disk)
        yield from (self.harm(name, MISSING) for name in self._parts_due() if name not in on_disk)
        for name in self.on_disk:
            if self.status.covers(name):
                if not (self.layout.root / name).stat().st_size:
                    yield self.harm(name, EMPTY)
            elif self.status.is_finished:
                yield self.harm(name, "starts after the run's last step", is_stray=True)

    def read_table(self, table: str) -> tuple[dict[str, bytes], list[Harm]]:
        parts, harms = super().read_table(table)
        return parts, harms or self._lost_rows(table, parts.values())

    def problem(self, name: str, content: bytes | None) -> str | None:
        if not content:
            return MISSING if content is None else EMPTY
        try:
            if is_state(name):
                return None if self._is_own_state(name.split("/")[-1], content) else FOREIGN
            return self._part_problem(name, opened(content).metadata)
        except (DamageError, YAMLError, OSError, pa.ArrowException):
            return UNREADABLE

    def inspect(self, tables: Iterable[str]) -> Inspection:
        """The marks of the sound files make the record that it lacks."""
        _, sound, harms = inspection = Inspection(self, {}, [])
        if not self.status.has_begun:
            return inspection
        for table in tables:
            parts, found = super().read_table(table)
            harms += found
            for name, content in parts.items():
                try:
                    sound[name] = mark_of(content, digest_of(table, rows_in(content)))
                except (OSError, pa.ArrowException):
                    harms.append(self.harm(name, UNREADABLE))
            if not harms:
                harms += self._lost_rows(table, parts.values())
        for file in (CHECKPOINT, FIELD, SCENARIO, *self.planned.files):
            state = self.read(name := state_name(self.planned.run, file))
            if isinstance(state, Harm):
                harms.append(state)
            elif file in (CHECKPOINT, FIELD) and _step_of(state) != self.status.steps:
                harms.append(self.harm(name, "is ahead of the run's status"))
            else:
                sound[name] = mark_of(state)
        return inspection

    def first_steps(self, parts: Iterable[str]) -> set[int]:
        every = self.planned.scenario["checkpoint"]["every"]
        after_checkpoints = range(self._next_checkpoint(0) + 1, self.status.steps + 1, every)
        return {0, *after_checkpoints} | super().first_steps(parts)

    def could_have_lost(self, name: str, replayed: Part) -> bool:
        return True

    def rows_to_match(self, stored: pa.Table, replayed: pa.Table) -> pa.Table:
        """A stretch that is lost whole comes back joined to the one before."""
        return replayed[: len(stored)]

    def _parts_due(self) -> Iterator[str]:
        run, last, logged = self.planned.run, self.status.steps, self._logged_tables()
        firsts = sorted(first for first in self.first_steps(self.on_disk) if first <= last)
        for first, following in pairwise([*firsts, last + 1]):
            first_logged = math.ceil(first / self._log_every) * self._log_every
            if first_logged < following:
                yield from (part_name(table, run, first) for table in logged)
        if self._logs_last_step_in_tail:
            yield from (part_name(table, run, last + 1) for table in logged)
        if self.status.is_finished and self.planned.scenario["organisms"]:
            tables = ["lives"] * self._logs_lives + ["ages"]
            yield from (part_name(table, run, last + 1) for table in tables)

    def _part_problem(self, name: str, footer: pq.FileMetaData) -> str | None:
        """By the least and greatest values that Parquet keeps in its footer."""
        runs, steps, deaths = (_extremes(footer, column) for column in TELLING_EXTREMES)
        table, first = table_of(name), first_step_of(name)
        is_of_table = TABLES.get(table, set()).issubset(footer.schema.names)
        if not is_of_table or any(run != self.planned.run for run in runs):
            return FOREIGN
        if table not in TABLES:  # a later table has steps of its own, and only its replay can tell
            return None
        if first > self.status.steps:  # the tail, which tells of those alive at the last step
            fits = not deaths and all(step == self.status.steps for step in steps)
        else:
            last = min(self.status.steps, self._next_checkpoint(first - 1))
            is_in_stretch = all(first <= step <= last for step in steps + deaths)
            is_logged = all(step % self._log_every == 0 or step == self._start for step in steps)
            fits = is_in_stretch and is_logged and table != "ages"  # which is only in the tail
        return None if fits else "holds other steps than its name says"

    def _is_own_state(self, file: str, content: bytes) -> bool:
        if file == SCENARIO:
            return is_scenario_of(self.planned, YAML(typ="safe", pure=True).load(content))
        if file not in (CHECKPOINT, FIELD):
            return fingerprint(content) == self.planned.files[file]
        header, _ = from_archive(content, Path(file))
        # Format 1 replaces these before the status, so they may be ahead of it.
        fits = f"{header.get('kind')}.npz" == file and header["step"] >= self.status.steps
        return fits and (file == FIELD or is_scenario_of(self.planned, header["scenario"]))

    def _lost_rows(self, table: str, parts: Iterable[bytes]) -> list[Harm]:
        """What no name shows: a stretch may have had no deaths, or may have been lost whole."""
        footers = (opened(content).metadata for content in parts)
        is_whole = True
        if self.status.has_begun and table == "lives" and self._logs_lives:
            bands, harms = self.read_table("bands")
            if harms:
                return harms
            is_whole = self._has_every_life(sum(each.num_rows for each in footers), bands.values())
        elif self.status.has_begun and table in self._logged_tables() and table != "organisms":
            is_whole = self._has_every_step(footers)
        problem = "do not add up to the run: a part is missing, or is one too many"
        return [] if is_whole else [self.harm(f"{table}/{self.planned.run}.*.parquet", problem)]

    def _has_every_life(self, n_lives: int, bands: Iterable[bytes]) -> bool:
        """The dead have their rows at once, and the living get theirs in the tail."""
        column = "births" if self.status.is_finished else "deaths"
        n_due = sum(sum(rows_in(part, [column])[column].to_pylist()) for part in bands)
        return n_lives == n_due if self.status.is_finished else n_lives >= n_due

    def _has_every_step(self, footers: Iterable[pq.FileMetaData]) -> bool:
        every, last = self._log_every, self.status.steps
        spans = filter(None, (_extremes(footer, "step") for footer in footers))
        steps = [step for span in spans for step in range(min(span), max(span) + 1, every)]
        return steps == [*range(0, last + 1, every), *[last] * self._logs_last_step_in_tail]

    @property
    def _logs_lives(self) -> bool:
        return self.planned.scenario["log"].get("lives", True)

    def _logged_tables(self) -> list[str]:
        if not self.planned.scenario["organisms"]:
            return ["bands", "latitudes"]
        each_organism = ["organisms"] if self.planned.scenario["log"]["organisms"] else []
        return ["bands", "latitudes", "levels", "learners", *each_organism]

    def _next_checkpoint(self, step: int) -> int:
        """A branch's first part is named 0 too, wherever it starts."""
        every = self.planned.scenario["checkpoint"]["every"]
        return (max(step, self._start) // every + 1) * every

    @property
    def _logs_last_step_in_tail(self) -> bool:
        return self.status.is_finished and self.status.steps % self._log_every > 0

    @property
    def _log_every(self) -> int:
        return self.planned.scenario["log"]["every"]

    @property
    def _start(self) -> int:
        return self.planned.scenario["start"].get("step", 0)


def _step_of(archive: bytes) -> int:
    return header_of(archive, Path())["step"]


def _extremes(footer: pq.FileMetaData, column: str) -> list:
    names = footer.schema.names
    groups = range(footer.num_row_groups if column in names else 0)
    found = (footer.row_group(group).column(names.index(column)).statistics for group in groups)
    return [end for each in found if each and each.has_min_max for end in (each.min, each.max)]
