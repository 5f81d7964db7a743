"""Handing a file's bytes to Arrow."""

import pyarrow as pa
import pyarrow.parquet as pq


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
