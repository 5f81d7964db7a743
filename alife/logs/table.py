"""Define how a log table is declared. Its writer and its readers both go by the declaration."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from alife.terms import Array, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples
    from alife.organisms.species import Variety
    from alife.scenario.keys.scenario import Scenario
    from alife.world.simulation import Simulation, Turnover


class Column(NamedTuple):
    """Declares a log table's column: its type, its mark for no value, and what it means."""

    type: pa.DataType
    null: int | None = None  # the whole number that a writer gives for none, as NaN is for floats
    # For text: the categories that pandas gets, or a word such as "bands" for a batch's own.
    categories: Sequence[str] = ()
    meaning: str = ""  # in Markdown, for docs/reference/tables.md

    def means(self, meaning: str) -> "Column":
        """Return a column of the same type, with this meaning."""
        return self._replace(meaning=meaning)


WHOLE = Column(pa.int64())
NUMBER = Column(pa.float64())
TEXT = Column(pa.string())
BAND = Column(pa.string(), categories="bands")
REGION = Column(pa.string(), categories="regions")
LEARNER = Column(pa.string(), categories="learners")
ROLE = Column(pa.string(), categories="roles")
SUBSTANCE = Column(pa.string(), categories="substances")
CONVERSION = Column(pa.string(), categories="conversions")
GENE = Column(pa.float32())  # a column that is not declared is one of these
STEP = WHOLE.means("The logged step.")

HABITABLE = "habitable_cells"  # the column of cells that are not rock
CELL_COUNTS = ("area", HABITABLE, "wild_cells", "body_cells", "organisms")  # logged by place


def concatenated(notes: list[Arrays], world: "Simulation") -> Arrays:
    """Join the pieces that were recorded for a log table into whole columns.

    Each of `notes` is a dict with a piece of every column, by the column's name.
    """
    return {name: np.concatenate([note[name] for note in notes]) for name in notes[0]}


class Table(NamedTuple):
    """Declares a log table: its columns, and the functions that fill them from a running world.

    Each function is called at its own kind of moment, such as a death or a run's end, and returns a
    note: a dict of arrays, or None. At each checkpoint, `join` makes the table's columns from the
    notes. By default it concatenates their arrays.
    """

    name: str
    summary: str
    keys: tuple[str, ...]  # the columns that identify a row of one run
    columns: Mapping[str, Column]
    # Takes many logged steps at once, as the compiled loop counted them.
    of_samples: Callable[["Samples"], Arrays | None] | None = None
    # Takes the world and its mechanisms' measures. It is slower, since it must leave that loop.
    at_logged_step: Callable[["Simulation", Arrays], Arrays | None] | None = None
    # Takes the world each time that it has been advanced, by one step or many.
    after_steps: Callable[["Simulation"], Arrays | None] | None = None
    at_speciation: Callable[[int, "Variety", "Simulation"], Arrays] | None = None
    at_deaths: Callable[["Turnover", "Simulation"], Arrays | None] | None = None
    at_end: Callable[["Simulation"], Arrays | None] | None = None
    join: Callable[[list[Arrays], "Simulation"], Arrays] = concatenated
    needs_organisms: bool = True
    is_kept: Callable[["Scenario"], object] = lambda scenario: True
    is_hurried: bool = False  # whether its files may be larger, to be written in half the time
    remarks: Sequence[str] = ()  # paragraphs of Markdown, which follow its columns in the manual
    gene_columns: Mapping[str, Column] = {}  # these differ from run to run, and are for the manual

    @property
    def schema(self) -> pa.Schema:
        return pa.schema({name: column.type for name, column in self.columns.items()})

    def to_arrow(self, columns: Arrays) -> pa.Table:
        """Convert a log table's columns to an Arrow table with the declared types.

        A column that the table does not declare is taken for a gene, and stored as float32.
        """
        undeclared = {name: GENE for name in columns if name not in self.columns}
        wanted = {**self.columns, **undeclared}
        return pa.table({name: _arrow(columns[name], each) for name, each in wanted.items()})


def _arrow(values: Array, column: Column) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    missing = None if column.null is None else values == column.null
    return pa.array(np.ascontiguousarray(values), column.type, missing, from_pandas=True)


def names_at(names: Sequence[str], indices: Any = slice(-1)) -> Array:
    """Turn indices into the names that they stand for, for a text column of a log table.

    An index of -1 gives None. With no indices, every name is returned.
    """
    return np.array([*names, None], object)[indices]


def arrow_names_at(names: Sequence[str | None], indices: Array) -> Array:
    """Turn indices into the names that they stand for, as an Arrow column of a log table.

    An index of -1 gives null. For a long column this is quicker than NumPy's array of names.
    """
    return pa.array([*names, None], pa.string()).take(indices % (len(names) + 1))


def long_form(axes: Mapping[str, Any], columns: Arrays) -> Arrays:
    """Flatten arrays such as [step, band] into a log table's columns, with a row for each element.

    `axes` has the name and the values of each dimension, and each becomes a column too. Every array
    in `columns` has those dimensions.
    """
    rows, n_before, n_after = {}, 1, next(iter(columns.values())).size
    for name, values in axes.items():
        values = np.atleast_1d(values)
        n_after //= len(values)
        rows[name] = values[None].repeat(n_after, axis=1).repeat(n_before, axis=0).ravel()
        n_before *= len(values)
    return rows | {name: values.ravel() for name, values in columns.items()}
