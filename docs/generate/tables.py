"""Generate the page of log tables from their declarations."""

from collections.abc import Iterator

import pyarrow as pa

from alife.logs.table import Column, Table
from alife.logs.tables import TABLES
from alife.store.formats import FORMAT_VERSION
from docs.generate._markdown import page, table
from docs.generate._schema import listed

OPENING = """# Log tables

A run writes its results as tables. This page says what a row of each table is, and what each column
means. `alife.load` gives every table as a pandas DataFrame, such as `results.bands`, and
[a guide](../guides/pandas.md) shows how to work with them."""

IN_COMMON = """## What all tables share

Every table begins with the columns `run`, `scenario`, `variant` and `replicate`, which say which
run a row belongs to. A column for each swept key follows, named in lower case. Swept `organisms`,
`species`, `seed` and `steps` are named `sweep.organisms` and so on, because the logs have columns
with those names. If a swept key is `false` in one variant and a number in another, its column has
the text `"false"`. The runs of a search also have the column `stage`, which is `search` or
`confirm`.

The *logged steps* are step 0, every `log.every` steps after it, and the last step. Where a table
has a row for each step, it means each logged step. A group with nobody in it gets a row of zeros,
unless the table's section says otherwise. A missing value is called *null*, and pandas shows it as
`NaN`, `None` or `<NA>`. A *category* is text that pandas holds as a categorical. Bands are in order
from north to south.

An organism counts in the band that holds the mean row of its cells. If that lies halfway between
two rows, an odd id counts to the north and an even one to the south. What an organism does counts
in the band where it began the step. Each cell counts in the band where it lies.

A world without organisms has only {bare}."""

OLDER_FOLDERS = f"""## Older folders

The key `format` in a folder's `batch.json` says which format it has. This page describes format
{FORMAT_VERSION}. `alife.load` also reads the formats below. A table that a folder lacks is empty.

- **Formats 1 to 3** lack `tracks`, `crossings`, `substances` and `conversions`. The last
  six columns of `organisms` are null, and `in_converted` is 0. `latitudes` has 30 bins by default.
  `habitable_cells` is not stored, so `alife.load` works it out from each run's field and events.
- **Formats 1 and 2** also have a null `genome`, `species` and `variety` in `lives`.
- **Format 1** has only the tables `runs`, `bands`, `latitudes`, `levels`, `learners`, `lives`,
  `ages` and `organisms`, and no `gene_marker`."""


def _type_of(column: Column) -> str:
    if pa.types.is_string(column.type):
        return "category" if column.categories else "text"
    return "whole number" if pa.types.is_integer(column.type) else "number"


def _section(declared: Table) -> Iterator[str]:
    columns = {**declared.columns, **declared.gene_columns}
    rows = ([f"`{name}`", _type_of(column), column.meaning] for name, column in columns.items())
    yield f"## {declared.name}"
    yield declared.summary
    yield table(("Column", "Type", "Meaning"), rows)
    yield from declared.remarks


def pages() -> dict[str, str]:
    contents = ([f"[`{name}`](#{name})", each.summary] for name, each in TABLES.items())
    bare = listed((f"`{name}`" for name, each in TABLES.items() if not each.needs_organisms), "and")
    sections = (block for each in TABLES.values() for block in _section(each))
    top = (OPENING, table(("Table", "Rows"), contents), IN_COMMON.format(bare=bare))
    return {"tables.md": page(*top, *sections, OLDER_FOLDERS)}
