"""A run is written in pieces, which are called chunks and parts.

A *chunk* is a run's steps from one checkpoint to the next. A *part* is a Parquet file with one
chunk's rows of one table. A finished run also has a *tail*: parts named for the step after its
last, which hold the survivors, `ages`, and the last step's rows if that is off the log's interval.
"""

import io
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from alife.store.formats import OWN_COLUMNS

# Up to here a part is mostly its footer, and setting zstd up for each column is most of reading it.
FEW_ROWS = 500


class Chunk(NamedTuple):
    """A chunk holds all that a run writes between one checkpoint and the next."""

    step: int  # the last step that it covers
    is_last: bool  # whether the run ends here
    parts: dict[str, bytes]  # by their names in the folder
    checkpoint: bytes
    field: bytes
    organisms: int | None  # alive at this step, if the scenario has any
    seconds: float
    versions: dict[str, str]  # of alife, Python and the libraries where its steps were taken


def arrow_copy(content: bytes) -> pa.Buffer:
    """Copy bytes into a buffer that Arrow owns, so that Arrow can read them safely.

    Arrow's threads may release a buffer while Python is exiting. If Python owns that buffer, the
    process can abort.
    """
    stream = pa.BufferOutputStream()
    stream.write(content)
    return stream.getvalue()


def opened(content: bytes) -> pq.ParquetReader:
    """Open a Parquet file without `ParquetFile`, which would first index every column in Python."""
    reader = pq.ParquetReader()
    source = pa.BufferReader(arrow_copy(content))
    reader.open(source, pre_buffer=False, page_checksum_verification=True)
    return reader


def rows_in(content: bytes, columns: list[str] | None = None) -> pa.Table:
    """Read the bytes of a Parquet file as a table, with all its columns or only `columns`."""
    return pq.ParquetFile(pa.BufferReader(arrow_copy(content))).read(columns)


def as_part(
    run: str, rows: pa.Table, shared: Sequence[pa.Field], is_hurried: bool = False
) -> bytes:
    """Return a run's rows as a Parquet file, with a `run` column in front.

    `shared` are the columns of the whole batch, for a table in which runs have different ones.
    If `is_hurried`, the file is written sooner and compressed less.
    """
    rows = rows.add_column(0, "run", pa.repeat(run, len(rows)))
    return _as_parquet(_with_all(shared, rows) if shared else rows, is_hurried)


def with_columns(content: bytes, shared: Sequence[pa.Field]) -> bytes:
    """Return a Parquet file's bytes with a null column added for each that it lacks.

    `shared` lists the columns that every file of its table must have.
    """
    if opened(content).schema_arrow.names == ["run", *(field.name for field in shared)]:
        return content
    rows = rows_in(content)
    if own := (rows.schema.metadata or {}).get(OWN_COLUMNS):
        rows = rows.select(json.loads(own)).replace_schema_metadata()
    return _as_parquet(_with_all(shared, rows))


def _with_all(shared: Sequence[pa.Field], rows: pa.Table) -> pa.Table:
    """Return a table with a null column added for each of the columns in `shared` that it lacks.

    The metadata lists the original columns. Other tools need the same columns in every Parquet file
    of a table, but alife's readers leave the added ones out.
    """
    own, types = rows.column_names, {field.name: field.type for field in shared}
    names = list(dict.fromkeys(["run", *types, *own]))
    if names == own:
        return rows
    columns = {n: rows[n] if n in own else pa.nulls(len(rows), types[n]) for n in names}
    return pa.table(columns, metadata={OWN_COLUMNS: json.dumps(own)})


def _as_parquet(rows: pa.Table, is_hurried: bool = False) -> bytes:
    buffer = io.BytesIO()
    pq.write_table(rows, buffer, **_encoding(rows, is_hurried))
    return buffer.getvalue()


def _encoding(rows: pa.Table, is_hurried: bool) -> dict[str, Any]:
    """Return the options that make a Parquet file of these rows quickest to read."""
    is_long = len(rows) > FEW_ROWS
    text = [field.name for field in rows.schema if field.type == pa.string()] if is_long else False
    if is_long and not is_hurried:
        return {"compression": "zstd", "use_dictionary": text}
    return {
        "compression": "snappy",
        "use_dictionary": text,
        # Other tools skip a part by the least and greatest values of these.
        "write_statistics": [name for name in ("run", "step") if name in rows.column_names],
        "store_schema": bool(rows.schema.metadata),  # the metadata is stored only with the schema
    }
