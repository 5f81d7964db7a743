"""Read many Parquet files as one table, taking only the rows and columns that are wanted."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alife.errors import InputError
from alife.logs.table import Table
from alife.logs.tables import RUNS
from alife.store.formats import OWN_COLUMNS, SameAs, columns_added_to
from alife.store.parts import opened
from alife.store.status import ROW, Status

Steps = int | slice | Iterable[int] | None
StepFilter = Callable[[pa.ChunkedArray], pa.ChunkedArray]  # from steps to a mask

BYTES_AT_A_TIME = 32 * 2**20  # so that a few steps or columns of a large table take little memory
BYTES_FOR_A_THREAD = 2**18  # less is not worth handing over
MAX_THREADS = 4  # for small parts, which are too brief to keep more from waiting for the GIL


def step_filter(steps: Steps) -> StepFilter | None:
    """Turn a user's choice of steps into a function that masks a log's column `step`.

    Return None if all steps are wanted.
    """
    if steps is None:
        return None
    if isinstance(steps, slice):
        if steps.step is not None or min(steps.start or 0, steps.stop or 0) < 0:
            raise InputError("a slice of steps takes a start and a stop, from 0 up.")
        return partial(_within, steps)
    try:
        chosen = pa.array(list(steps) if isinstance(steps, Iterable) else [steps], pa.int64())
    except (pa.ArrowException, OverflowError):
        raise InputError(f"steps must be whole numbers or a slice, not {steps!r}.") from None
    return partial(pc.is_in, value_set=chosen)


def _within(span: slice, steps: pa.ChunkedArray) -> pa.ChunkedArray:
    from_start = pc.greater_equal(steps, span.start or 0)
    return from_start if span.stop is None else pc.and_(from_start, pc.less(steps, span.stop))


def status_rows(statuses: Sequence[Status]) -> pd.DataFrame:
    """Return the columns of the table `runs` that come from the runs' statuses."""
    columns = {name: [getattr(status, name) for status in statuses] for name in ROW}
    return pa.table(columns, pa.schema(map(RUNS.schema.field, ROW))).to_pandas()


def read_parts(
    table: Table, parts: Iterable[bytes], columns: Collection[str] | None, steps: StepFilter | None
) -> pd.DataFrame:
    """Decode a log's Parquet files into one DataFrame, with only the given columns and steps.

    It takes the very bytes that were checked for damage, and not paths, since a file may change at
    any time.
    """
    decoder = _Decoder(table, columns, steps)
    pieces: list[pa.Table] = []
    with ThreadPoolExecutor(min(pa.cpu_count(), MAX_THREADS)) as pool:
        for group in _in_groups(parts, BYTES_AT_A_TIME):
            shares = list(_in_groups(group, BYTES_FOR_A_THREAD))
            for found in (pool.map if len(shares) > 1 else map)(decoder.pieces_of, shares):
                pieces += found
    rows = pa.concat_tables(pieces or [decoder.schema.empty_table()], promote_options="default")
    frame = rows.to_pandas(strings_to_categorical=True)
    nullable = [name for name, column in table.columns.items() if column.null is not None]
    return frame.astype({name: "Int64" for name in nullable if name in frame})


def columns_of(parts: Iterable[bytes]) -> list[str]:
    """Return the column names of several Parquet files in one list, which may have repeats."""
    return [name for part in parts for name in _own_columns(opened(part))]


def _own_columns(file: Any) -> dict[str, int]:
    """Map each column that a run wrote in a Parquet file to its index in that file.

    The file may also have empty columns for other runs' genes, which are left out.
    """
    places = {path[0]: place for place, path in enumerate(file.column_paths)}
    own = (file.metadata.metadata or {}).get(OWN_COLUMNS)
    return {name: places[name] for name in json.loads(own)} if own else places


class _Decoder:
    """A decoder reads a log's Parquet files as Arrow tables, all with this release's columns.

    Files from older releases may have been written with other columns. Arrow's datasets could do
    this, but take longer to set a small file up than to read it.
    """

    def __init__(
        self, table: Table, columns: Collection[str] | None, steps: StepFilter | None
    ) -> None:
        declared = table.schema.insert(0, pa.field("run", pa.string()))
        self.schema = pa.schema(f for f in declared if columns is None or f.name in columns)
        self._steps = steps if "step" in table.columns else None
        self._defaults, self._has_genes = columns_added_to(table.name), table.name == "lives"
        self._columns = columns
        defaults = (self._defaults.get(name) for name in self.schema.names)
        self._stand_ins = {each.column for each in defaults if isinstance(each, SameAs)}

    def pieces_of(self, parts: list[bytes]) -> list[pa.Table]:
        """Decode the bytes of a log's Parquet files into a list of Arrow tables.

        Consecutive files that share a schema are joined into one table.
        """
        found = (rows for part in parts if (rows := self._rows_of(part)) is not None)
        alike = (list(each) for _, each in groupby(found, lambda rows: rows.schema))
        return [self._as_declared(pa.concat_tables(each).combine_chunks()) for each in alike]

    def _rows_of(self, part: bytes) -> pa.Table | None:
        file, is_large = opened(part), len(part) > BYTES_FOR_A_THREAD
        if self._steps is None:
            return file.read_all(self._column_indices(file), use_threads=is_large)
        steps = file.read_all([file.column_name_idx("step")], use_threads=False)["step"]
        if not pc.any(chosen := self._steps(steps)).as_py():
            return None
        return file.read_all(self._column_indices(file), use_threads=is_large).filter(chosen)

    def _column_indices(self, file: Any) -> list[int] | None:
        """Return the indices of the columns to read from a log's Parquet file, or None for all."""
        if not self._has_genes and self._columns is None:
            return None
        return [
            at for n, at in _own_columns(file).items() if n in self._stand_ins or self._is_wanted(n)
        ]

    def _is_wanted(self, name: str) -> bool:
        return self._columns is None or name in self._columns

    def _as_declared(self, rows: pa.Table) -> pa.Table:
        """Give rows read from a log's file the columns and types that the log has today.

        A column that an older file lacks is filled with its default.
        """
        stored = dict(zip(rows.column_names, rows.columns, strict=True))
        columns = {}
        for field in self.schema:
            # What stands for a column in the parts that were written before it existed.
            default = self._defaults.get(field.name)
            if field.name in stored:
                column = stored[field.name]
            elif isinstance(default, SameAs):
                column = stored[default.column]
            else:
                column = pa.repeat(pa.scalar(default, field.type), len(rows))
            columns[field.name] = column if column.type == field.type else column.cast(field.type)
        for name in filter(self._is_wanted, stored) if self._has_genes else ():
            columns.setdefault(name, stored[name])
        return pa.table(columns)


def _in_groups(parts: Iterable[bytes], size: int) -> Iterator[list[bytes]]:
    """Group the contents of consecutive files into lists of just over `size` bytes each."""
    group, n_bytes = [], 0
    for part in parts:
        group.append(part)
        if (n_bytes := n_bytes + len(part)) > size:
            yield group
            group, n_bytes = [], 0
    if group:
        yield group
