"""A run's status file: its row of `runs`, and in its metadata the record of what it has written."""

import io
import json
import zlib
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from alife.files.disk import read_if_there
from alife.store.harms import Harm
from alife.store.layout import (
    FINISHED,
    MANIFEST,
    WAITING,
    Layout,
    first_step_of,
    is_state,
    status_name,
)
from alife.store.manifest import Planned
from alife.store.parts import opened

ROW = ("status", "steps", "seconds", "organisms", "error", "version", "laws")
_RECORD = b"alife.record"

MISSING, EMPTY, UNREADABLE = "is missing", "is empty", "is truncated or damaged"
FOREIGN = "is not the file that this run wrote"

# A file's size and CRC-32, and for a part a digest of its values, which mending must match.
Mark = tuple[int, int, str]


def mark_of(content: bytes, digest: str = "") -> Mark:
    return len(content), zlib.crc32(content), digest


def mismatch(content: bytes | None, mark: Mark) -> str | None:
    """What is wrong with a file, as the end of a sentence."""
    if content is not None and len(content) == mark[0]:
        return None if zlib.crc32(content) == mark[1] else FOREIGN
    return wrong_size(None if content is None else len(content), mark[0])


def wrong_size(size: int | None, written: int) -> str:
    if not size:
        return MISSING if size is None else EMPTY
    return f"is cut short, or {FOREIGN}" if size < written else FOREIGN


@dataclass(frozen=True)
class Status:
    status: str = WAITING
    steps: int = 0
    seconds: float = 0.0
    organisms: int | None = None
    error: str | None = None
    version: str | None = None
    laws: int | None = None  # the version of those that its steps were taken under
    origin: str | None = None  # see `manifest.origin_of`. Format 1 has none, and no `files`
    files: dict[str, Mark] = field(default_factory=dict)  # by name

    @property
    def is_recorded(self) -> bool:
        return self.origin is not None

    @property
    def is_finished(self) -> bool:
        return self.status == FINISHED

    @property
    def has_begun(self) -> bool:
        """Whether it has committed any rows."""
        if self.is_recorded:
            return not all(map(is_state, self.files))
        return self.steps > 0 or self.is_finished

    def covers(self, part: str) -> bool:
        """Whether a part starts at a committed step. The tail starts at the one after the last."""
        return self.has_begun and first_step_of(part) <= self.steps + self.is_finished


def status_file(status: Status, planned: Planned, schema: pa.Schema) -> bytes:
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


def read_status(layout: Layout, planned: Planned) -> Status | Harm:
    name = status_name(planned.run)
    content = read_if_there(layout.root / name)
    if not content:
        return Harm(planned.run, name, MISSING if content is None else EMPTY)
    try:
        file = opened(content)
        (row,) = file.read_all(use_threads=False).to_pylist()
        origin, files = json.loads((file.metadata.metadata or {}).get(_RECORD, b"[null, {}]"))
        row = {"laws": 1} | row  # up to format 3, there were no others
        status = Status(**{column: row[column] for column in ROW}, origin=origin, files=files)
        run, seed = row["run"], row["seed"]
    except (OSError, pa.ArrowException, KeyError, TypeError, ValueError):
        return Harm(planned.run, name, UNREADABLE)
    if run != planned.run:
        return Harm(planned.run, name, FOREIGN)
    if seed != planned.seed or origin not in (None, planned.origin):
        return Harm(run, name, f"and {MANIFEST} come from different batches")
    return status
