"""A run's status file holds its row of the table `runs`, and a record of its files' checksums."""

import io
import json
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from alife.store.damage import EMPTY, FOREIGN, MISSING, UNREADABLE, Checksum, Damage
from alife.store.files import read_if_there
from alife.store.layout import (
    FINISHED,
    MANIFEST,
    WAITING,
    FolderLayout,
    first_step_of,
    is_state,
    status_name,
)
from alife.store.manifest import PlannedRun
from alife.store.parts import opened

ROW = ("status", "steps", "seconds", "organisms", "error", "version", "laws")
_RECORD = b"alife.record"


@dataclass(frozen=True)
class Status:
    """A status says how far a run has got, and has the checksum of every file it has committed."""

    status: str = WAITING
    steps: int = 0
    seconds: float = 0.0
    organisms: int | None = None
    error: str | None = None
    version: str | None = None
    laws: int | None = None  # the version of the laws that its steps were taken under
    origin: str | None = None  # see `manifest.origin_of`. Format 1 has none, and no `files`
    files: dict[str, Checksum] = field(default_factory=dict)  # by name

    @property
    def is_recorded(self) -> bool:
        """Say whether a run's status has the checksums of its files, as from format 2 on."""
        return self.origin is not None

    @property
    def is_finished(self) -> bool:
        return self.status == FINISHED

    @property
    def has_begun(self) -> bool:
        """Say whether a run has stored any rows of its logs yet."""
        if self.is_recorded:
            return not all(map(is_state, self.files))
        return self.steps > 0 or self.is_finished

    def has_finished_at(self, step: int) -> bool:
        """Say whether a run is marked as finished, with `step` as its last step."""
        return self.is_finished and self.steps == step

    def covers(self, part: str) -> bool:
        """Say whether a Parquet file, by its name, falls within the steps a run has committed.

        A finished run's closing files, which are named for the step after its last, count too.
        """
        return self.has_begun and first_step_of(part) <= self.steps + self.is_finished


def status_file(status: Status, planned: PlannedRun, schema: pa.Schema) -> bytes:
    """Return the bytes of a run's status file: one row of Parquet on how far it has got.

    The checksums of the run's other files are in its metadata.
    """
    row: dict[str, Any] = {"run": planned.run, "replicate": planned.replicate, "seed": planned.seed}
    row["scenario"], row["variant"] = planned.variant
    row |= {name: getattr(status, name) for name in ROW}
    record = json.dumps([status.origin, status.files], separators=(",", ":"))
    buffer = io.BytesIO()
    table = pa.Table.from_pylist([row], schema.with_metadata({_RECORD: record}))
    # For one row, dictionaries and statistics only slow its readers.
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    pq.write_table(table, buffer, **options)
    return buffer.getvalue()


def read_status(layout: FolderLayout, planned: PlannedRun) -> Status | Damage:
    """Read how far a run has got from its status file, or return a Damage if that file is bad."""
    name = status_name(planned.run)
    content = read_if_there(layout.root / name)
    if not content:
        return Damage(planned.run, name, MISSING if content is None else EMPTY)
    try:
        file = opened(content)
        (row,) = file.read_all(use_threads=False).to_pylist()
        origin, files = json.loads((file.metadata.metadata or {}).get(_RECORD, b"[null, {}]"))
        row = {"laws": 1} | row  # up to format 3, there were no others
        status = Status(**{column: row[column] for column in ROW}, origin=origin, files=files)
        run, seed = row["run"], row["seed"]
    except (OSError, pa.ArrowException, KeyError, TypeError, ValueError):
        return Damage(planned.run, name, UNREADABLE)
    if run != planned.run:
        return Damage(planned.run, name, FOREIGN)
    is_of_format_1 = origin is None and planned.laws == 1
    if seed != planned.seed or not (origin == planned.origin or is_of_format_1):
        return Damage(run, name, f"and {MANIFEST} come from different batches")
    return status
