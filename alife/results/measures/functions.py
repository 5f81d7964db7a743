"""A user's function as a measure. It is handed the tables of one run at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.logs.tables import LOG_TABLES, TABLES
from alife.render.scene import Scene
from alife.results.measures.named import Measure
from alife.results.reading.totals import RUN_AND_STEP, Totals

OwnMeasure = Callable[[Any], Any]


def as_measure(function: OwnMeasure) -> Measure:
    name = getattr(function, "__name__", "")
    name = name if name.isidentifier() else "value"
    return Measure(name, _not_at_steps, "", bounds=None, function=function)


def _not_at_steps(totals: Totals) -> pd.Series:
    raise InputError(
        "a function gives one number for a run, which cannot be drawn against time. "
        "Choose from: comparison, response, sensitivity."
    )


class OneRun:
    """Like `Results`, with each table an attribute, but with only the rows that were selected."""

    def __init__(self, totals: Totals, run: str) -> None:
        self._totals, self._run = totals, run

    def __getattr__(self, table: str) -> pd.DataFrame:
        if table not in TABLES:
            raise AttributeError(f'there is no table "{table}". {suggest(table, TABLES)}')
        rows = vars(self)[table] = self._read(table)
        return rows

    def __getitem__(self, table: str) -> pd.DataFrame:
        return getattr(self, table)

    def field(self) -> Scene:
        reader, run = self._totals.reader, self._run
        last = pd.MultiIndex.from_arrays([[run], [reader.last_step(run)]], names=RUN_AND_STEP)
        if not self._totals.in_window(last).any():
            raise reader.no_field_in_steps(run)
        return reader.field(run)

    def _read(self, table: str) -> pd.DataFrame:
        reader, filters = self._totals.reader, self._totals.filters
        if table not in LOG_TABLES:
            return reader.runs[reader.runs["run"] == self._run].reset_index(drop=True)
        rows = reader.read(table, None, [self._run])
        for name in filters._replace(steps=None).given:
            if name not in rows:
                raise InputError(
                    f"the table {table} has no {name}, so it cannot be filtered by one. Leave that "
                    "filter out, and choose the rows in your function."
                )
            rows = rows[rows[name].isin(getattr(filters, name))]
        if filters.steps and "step" in rows:
            rows = rows[self._totals.in_window(pd.MultiIndex.from_frame(rows[RUN_AND_STEP]))]
        return rows.reset_index(drop=True)


def apply_to_run(function: OwnMeasure, totals: Totals, run: str) -> float:
    try:
        value = function(OneRun(totals, run))
    except Exception as error:
        error.add_note(f"It happened while measuring the run {run}.")
        raise
    if value is None or value is pd.NA:
        return np.nan
    if np.ndim(value) > 0 or np.asarray(value).dtype.kind not in "biuf" or np.isinf(value):
        found = repr(value) if np.isscalar(value) else f"a {type(value).__name__}"
        raise InputError(
            f"the measure gave {found} for the run {run}. It must return one finite number, or "
            "None where there is none."
        )
    return float(value)
