"""How a log table is declared. Its writer and its readers both go by the one declaration."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from alife.terms import Array, Arrays

if TYPE_CHECKING:  # readers must not have to load the kernels
    from alife.logs.samples import Samples
    from alife.organisms.species import Variety
    from alife.scenario.schema.scenario import Scenario
    from alife.world.simulation import Simulation
    from alife.world.turnover import Turnover


class Column(NamedTuple):
    type: pa.DataType
    null: int | None = None  # the whole number that a writer gives for none, as NaN is for floats
    # For text: the categories that pandas gets, or "bands", "regions" or "learners" for a batch's.
    categories: Sequence[str] = ()


WHOLE = Column(pa.int64())
NUMBER = Column(pa.float64())
TEXT = Column(pa.string())
BAND = Column(pa.string(), categories="bands")
REGION = Column(pa.string(), categories="regions")
LEARNER = Column(pa.string(), categories="learners")
GENE = Column(pa.float32())  # a column that is not declared is one of these

HABITABLE = "habitable_cells"  # those that are not rock
CELL_COUNTS = ("area", HABITABLE, "wild_cells", "body_cells", "organisms")  # of any place


def concatenated(notes: list[Arrays], world: "Simulation") -> Arrays:
    return {name: np.concatenate([note[name] for note in notes]) for name in notes[0]}


class Table(NamedTuple):
    """A table is made of notes, taken at various moments and joined at each checkpoint.

    A note is a dict of arrays, or None. By default its arrays are already the columns.
    """

    name: str
    summary: str
    keys: tuple[str, ...]  # the columns that identify a row of one run
    columns: Mapping[str, Column]
    of_samples: Callable[["Samples"], Arrays | None] | None = None  # of many logged steps at once
    at_logged_step: Callable[["Simulation"], Arrays | None] | None = None  # which leaves the loop
    after_steps: Callable[["Simulation"], Arrays | None] | None = None  # of those last taken
    at_speciation: Callable[[int, "Variety", "Simulation"], Arrays] | None = None
    at_deaths: Callable[["Turnover", "Simulation"], Arrays | None] | None = None
    at_end: Callable[["Simulation"], Arrays | None] | None = None
    join: Callable[[list[Arrays], "Simulation"], Arrays] = concatenated
    needs_organisms: bool = True
    is_kept: Callable[["Scenario"], object] = lambda scenario: True

    @property
    def schema(self) -> pa.Schema:
        return pa.schema({name: column.type for name, column in self.columns.items()})

    def to_arrow(self, columns: Arrays) -> pa.Table:
        undeclared = {name: GENE for name in columns if name not in self.columns}
        wanted = {**self.columns, **undeclared}
        return pa.table({name: _arrow(columns[name], each) for name, each in wanted.items()})


def _arrow(values: Array, column: Column) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    missing = None if column.null is None else values == column.null
    return pa.array(np.ascontiguousarray(values), column.type, missing, from_pandas=True)
