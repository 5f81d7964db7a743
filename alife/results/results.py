"""What users see of a run folder: `load`, the `Results` that it gives, and `compare`."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from alife.errors import InputError, suggest
from alife.files.disk import as_path
from alife.files.trust import trusting
from alife.logs.tables import LOG_TABLES, TABLES
from alife.render.scene import Scene
from alife.results.evolution.modes import modes_table
from alife.results.measures.measurement import Measurement
from alife.results.reading.filters import Levels, Span
from alife.results.reading.parquet import Steps
from alife.results.reading.reader import Names, Reader, listed
from alife.results.request import ask

if TYPE_CHECKING:
    from alife.adapters.world import World
    from alife.results.measures.functions import OwnMeasure
    from alife.results.plots.drawing.figures import Plot


def load(
    folder: str | os.PathLike[str],
    runs: Names = None,
    steps: Steps = None,
    columns: Names = None,
    *,
    trust: bool = False,
) -> "Results":
    """Open a run folder, finished or not. Each table is read when it is first used.

    The other arguments limit what is read: to these run names; to one step, some steps or a
    slice of them; and to these columns, beside the ones that identify a row. With `trust`, code
    that the folder holds may run when one of its worlds is built.
    """
    return Results(as_path(folder), runs, steps, columns, trust)


class Results:
    """The tables of a batch, each an attribute. Make one with `alife.load`."""

    def __init__(
        self, folder: Path, runs: Names, steps: Steps, columns: Names, trust: bool
    ) -> None:
        self.folder, self._reader = folder, Reader(folder, runs, steps)
        self._columns, self._trust = listed(columns), trust
        self._reader.check_columns(self._columns or ())

    if TYPE_CHECKING:  # the tables are added below

        def __getattr__(self, table: str) -> pd.DataFrame: ...

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in TABLES:
            raise InputError(f'there is no table "{table}". {suggest(table, TABLES)}')
        return getattr(self, table)

    def __repr__(self) -> str:
        n_runs = len(self._reader.entry_of)
        return f"<Results of {n_runs:,} runs in {self.folder}: {', '.join(TABLES)}>"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with its status."""
        return self._reader.runs.copy()

    def field(self, run: str | None = None) -> Scene:
        """A run's last `cells`, `owners`, `levels` and `rocks`. By default the first run's."""
        return self._reader.field(run)

    def world(
        self, step: int | None = None, run: str | None = None, *, trust: bool = False
    ) -> "World":
        """A run's world at any of its steps, by default the first run's at its last.

        It is run again from the nearest checkpoint, with any code of the user's that it names.
        Code that you have not run before needs `trust`.
        """
        from alife.adapters.world import World  # which loads Mesa and the kernels

        with trusting(trust or self._trust):
            return World._of(self._reader.past(run).world_at(step))

    def measure(
        self,
        measure: "str | OwnMeasure",
        *,
        band: Names = None,
        region: Names = None,
        level: Levels = None,
        learner: Names = None,
        steps: Span = None,
    ) -> pd.DataFrame:
        """A row for each finished run, with its swept keys and its `value` of a measure.

        The measure is a name from docs/questions.md, or a function from one run's tables to a
        number. `steps` is one step or a slice, and by default the second half of each run.
        """
        whose = {"band": band, "region": region, "level": level, "learner": learner}
        return Measurement(ask(self._reader, steps=steps, **whose).totals, measure).table()

    def modes(self, persistence: int | None = None) -> pd.DataFrame:
        """The MODES measures of each finished run, and their neutral control: docs/evolution.md.

        A form counts only if its lineage lasts `persistence` steps: by default 500, or a tenth of
        a shorter run.
        """
        return modes_table(self._reader, self._reader.entries, persistence)

    def plot(
        self,
        kind: str = "bands",
        per_area: bool = False,
        variant: Names = None,
        *,
        measure: "str | OwnMeasure | None" = None,
        band: Names = None,
        region: Names = None,
        level: Levels = None,
        learner: Names = None,
        steps: Span = None,
        overlay: bool = False,
        against: Names = None,
        baseline: str | None = None,
        confidence: float = 0.95,
        colour: str | None = None,
        at: int | None = None,
        species: Names = None,
    ) -> "Plot":
        """One of the figures of `alife plot`: a Matplotlib figure, with its data as `numbers`."""
        from alife.results.plots import plotting  # Matplotlib is slow to import

        request = ask(
            self._reader,
            measure=measure,
            band=band,
            region=region,
            level=level,
            learner=learner,
            steps=steps,
            per_area=per_area,
            overlay=overlay,
            against=listed(against) or (),
            baseline=baseline,
            confidence=confidence,
            colour=colour,
            at=at,
            species=listed(species) or (),
        )
        plotting.check_heeded(request, [kind])
        with trusting(self._trust):
            return plotting.plot(request, kind, listed(variant))


def _table(name: str) -> "cached_property[pd.DataFrame]":
    table = cached_property(lambda results: results._reader.read(name, results._columns))
    table.__doc__ = TABLES[name].summary
    table.__set_name__(Results, name)
    return table


for _name in LOG_TABLES:
    setattr(Results, _name, _table(_name))


def compare(
    results: Results | str | os.PathLike[str],
    measure: "str | OwnMeasure | None" = None,
    baseline: str | None = None,
    confidence: float = 0.95,
    *,
    band: Names = None,
    region: Names = None,
    level: Levels = None,
    learner: Names = None,
    steps: Span = None,
) -> pd.DataFrame:
    """Compare the finished runs of a batch. docs/comparing.md describes the columns.

    Trials give a report card: a row for each variant and learner, with its `score`.
    The measure `share` gives a row for each variant, learner and rival, and `baseline` picks one
    rival. Any other measure, or the share of one `learner`, gives a row for each variant, paired
    by seed with the variant named by `baseline`, or with the first.
    """
    reader = (results if isinstance(results, Results) else load(results))._reader
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    request = ask(reader, measure=measure, baseline=baseline, confidence=confidence, **filters)
    return request.comparison
