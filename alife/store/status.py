"""A run's status file: its row of `runs`, and in its metadata the record of what it has written."""

import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from alife.files.disk import damaged
from alife.store.layout import FINISHED, WAITING, first_step_of, is_state
from alife.store.parts import opened

ROW = ("status", "steps", "seconds", "organisms", "error", "version")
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
    origin: str | None = None  # see `origin_of`. Format 1 has none, and no `files`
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


def status_file(status: Status, labels: Mapping[str, Any], schema: pa.Schema) -> bytes:
    """`labels` are the columns that say which run it is."""
    row = {**labels, **{name: getattr(status, name) for name in ROW}}
    record = json.dumps([status.origin, status.files], separators=(",", ":"))
    buffer = io.BytesIO()
    table = pa.Table.from_pylist([row], schema.with_metadata({_RECORD: record}))
    # For one row, dictionaries and statistics only slow its readers.
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    pq.write_table(table, buffer, **options)
    return buffer.getvalue()


def parse_status(content: bytes, path: Path) -> tuple[str, int, Status]:
    """The run that it is of, that run's seed, and the status. `path` is only for messages."""
    try:
        file = opened(content)
        (row,) = file.read_all(use_threads=False).to_pylist()
        origin, files = json.loads((file.metadata.metadata or {}).get(_RECORD, b"[null, {}]"))
        status = Status(**{name: row[name] for name in ROW}, origin=origin, files=files)
        return row["run"], row["seed"], status
    except (OSError, pa.ArrowException, KeyError, TypeError, ValueError):
        raise damaged(path) from None
