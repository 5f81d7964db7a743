"""A *part* is a stretch of one run's table: a Parquet file, with a digest of its values."""

import hashlib
import io
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from alife.files.formats import OWN_COLUMNS, SameAs, columns_added_to
from alife.terms import Array


def arrow_copy(content: bytes) -> pa.Buffer:
    """Arrow's threads may let go of a buffer late. If it is Python's, that can abort the exit."""
    stream = pa.BufferOutputStream()
    stream.write(content)
    return stream.getvalue()


def opened(content: bytes) -> pq.ParquetReader:
    """The reader within a `ParquetFile`, which would first index every column in Python."""
    reader = pq.ParquetReader()
    source = pa.BufferReader(arrow_copy(content))
    reader.open(source, pre_buffer=False, page_checksum_verification=True)
    return reader


# Up to here a part is mostly its footer, and setting zstd up for each column is most of reading it.
FEW_ROWS = 500
# By their least and greatest values, a part can be checked even if its run's record is lost.
TELLING_EXTREMES = ("run", "step", "died")
LONG_TEXTS = ("genome",)  # and so many that they are digested as they lie


class Part(NamedTuple):
    content: bytes
    digest: str


class Stretch(NamedTuple):
    """All that a run leaves behind between one checkpoint and the next."""

    step: int  # the last
    is_last: bool  # whether the run ends here
    parts: dict[str, Part]  # by their names in the folder
    checkpoint: bytes
    field: bytes
    organisms: int | None  # alive at this step, if the scenario has any
    seconds: float


def as_part(table: str, run: str, rows: pa.Table, shared: Sequence[pa.Field]) -> Part:
    """`shared` are the columns of the whole batch, for a table in which runs differ."""
    rows = rows.add_column(0, "run", pa.repeat(run, len(rows)))
    digest, buffer = digest_of(table, rows), io.BytesIO()
    if shared:
        rows = _with_all(shared, rows)
    pq.write_table(rows, buffer, **_encoding(rows))
    return Part(buffer.getvalue(), digest)


def _encoding(rows: pa.Table) -> dict[str, Any]:
    if len(rows) > FEW_ROWS:
        text = [field.name for field in rows.schema if field.type == pa.string()]
        return {"compression": "zstd", "use_dictionary": text}
    return {
        "compression": "snappy",
        "use_dictionary": False,
        "write_statistics": [name for name in TELLING_EXTREMES if name in rows.column_names],
        "store_schema": bool(rows.schema.metadata),  # which is stored only with it
    }


def rows_in(content: bytes, columns: list[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(arrow_copy(content))).read(columns)


def digest_of(table: str, rows: pa.Table) -> str:
    """Equal for equal values, whichever library or format version wrote them.

    So it leaves out a column that holds only what a reader would fill in if it were not there.
    """
    digest, fillings = hashlib.sha256(), columns_added_to(table)
    for name in sorted(rows.column_names):
        column = rows[name].combine_chunks()
        is_missing = column.is_null(nan_is_null=True)  # format 1 has both
        if is_missing.true_count == len(column):
            continue
        if name in fillings and _adds_nothing(rows, name, fillings[name]):
            continue
        digest.update(name.encode())
        if is_missing.true_count:
            gaps = is_missing.to_numpy(zero_copy_only=False)
            digest.update(gaps)
            column = column.filter(pa.array(~gaps))
        if name in LONG_TEXTS:
            ends = _offsets_of(column)
            digest.update(memoryview(column.buffers()[2] or b"")[ends[0] : ends[-1]])
            column = pa.array(np.diff(ends))
        elif column.type == pa.string():
            coded = column.dictionary_encode()
            digest.update(json.dumps(coded.dictionary.to_pylist()).encode())
            column = coded.indices
        digest.update(column.to_numpy(zero_copy_only=False))
    return digest.hexdigest()[:12]


def _offsets_of(texts: pa.StringArray) -> Array:
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)


def _adds_nothing(rows: pa.Table, name: str, filling: object) -> bool:
    """A column that a reader cannot fill in is never compared."""
    import pyarrow.compute as pc  # slow to import, and a reader has no need of it

    expected = rows[filling.column] if isinstance(filling, SameAs) else filling
    return filling is None or bool(pc.all(pc.equal(rows[name], expected)).as_py())


def _with_all(shared: Sequence[pa.Field], rows: pa.Table) -> pa.Table:
    """Other tools need the same columns in every part. alife's readers leave the empty ones out."""
    own, types = rows.column_names, {field.name: field.type for field in shared}
    names = list(dict.fromkeys(["run", *types, *own]))
    if names == own:
        return rows
    columns = {n: rows[n] if n in own else pa.nulls(len(rows), types[n]) for n in names}
    return pa.table(columns, metadata={OWN_COLUMNS: json.dumps(own)})


def with_columns(content: bytes, shared: Sequence[pa.Field]) -> bytes:
    """Return a part with all of a batch's columns. One that has them comes back as it is."""
    if opened(content).schema_arrow.names == ["run", *(field.name for field in shared)]:
        return content
    rows, buffer = rows_in(content), io.BytesIO()
    if own := (rows.schema.metadata or {}).get(OWN_COLUMNS):
        rows = rows.select(json.loads(own)).replace_schema_metadata()
    rows = _with_all(shared, rows)
    pq.write_table(rows, buffer, **_encoding(rows))
    return buffer.getvalue()
