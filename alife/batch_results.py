"""Read a run folder from Python, with `load`, the `Results` that it returns, and `compare`."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from alife.errors import InputError, suggest
from alife.logs.tables import LOG_TABLES, TABLES
from alife.results.answer import read_answer
from alife.results.evolution.modes import modes_table
from alife.results.measures.measurement import Measurement
from alife.results.reading.filters import Levels, Span
from alife.results.reading.parquet import Steps
from alife.results.reading.reader import Names, Reader, as_list
from alife.results.request import ask
from alife.store.files import as_path
from alife.store.trust import trusting
from alife.world.pictures.scene import Scene

if TYPE_CHECKING:
    from alife.figures.drawing.canvas import Plot
    from alife.figures.drawing.own_axes import Drawn, OwnAxes
    from alife.results.measures.measurement import OwnMeasure
    from alife.world.world import World


def load(
    folder: str | os.PathLike[str],
    runs: Names = None,
    steps: Steps = None,
    columns: Names = None,
    *,
    trust: bool = False,
) -> "Results":
    """Open a run folder, finished or not. Each table is read when it is first used.

    - `runs` limits what is read to one run's name, or several.
    - `steps` limits it to one step, several, or a slice.
    - `columns` limits it to these columns, beside the ones that identify a row.
    - `trust` lets code that the folder holds run when one of its worlds is built.
    """
    return Results(as_path(folder), runs, steps, columns, trust)


class Results:
    """Results give the tables of a run folder, and measure and plot them.

    Make one with `alife.load`. Each table of docs/logs.md is a DataFrame, which you can reach as
    `results.bands` or `results["bands"]`.
    """

    def __init__(
        self, folder: Path, runs: Names, steps: Steps, columns: Names, trust: bool
    ) -> None:
        self.folder, self._reader = folder, Reader(folder, runs, steps)
        self._columns, self._trust = as_list(columns), trust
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
        """Return the table `runs`, which has a row for each run, with its status."""
        return self._reader.runs.copy()

    @cached_property
    def answer(self) -> pd.DataFrame:
        """Return what a search found: a `value`, `low` and `high` for each key and result by name.

        `attrs["sentences"]` has the same in words, with whatever limits it.
        """
        return read_answer(self._reader.layout, self._reader.manifest).table

    def field(self, run: str | None = None) -> Scene:
        """Return the field as a run left it. By default, take the first run that has begun.

        Its `cells`, `owners`, `levels` and `rocks` are arrays of shape (height, width).
        """
        return self._reader.field(run)

    def world(
        self, step: int | None = None, run: str | None = None, *, trust: bool = False
    ) -> "World":
        """Return a run's world at one of its steps, by default the first run's at its last.

        The world is run again from the nearest checkpoint, with any code of the user's that it
        names. Code that you have not run before needs `trust`.
        """
        from alife.world.replay import Replay  # which loads the kernels
        from alife.world.world import World  # which loads Mesa

        with trusting(trust or self._trust):
            replay = Replay(self._reader.layout, self._reader.run_or_first(run))
            return World._of(replay.world_at(step))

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
        """Return a row for each finished run, with its swept keys and a measure's `value`.

        - `measure` is a name from docs/questions.md, or a function from a run's tables to a number.
        - `band`, `region`, `level` and `learner` are filters, each one value or several.
        - `steps` is one step or a slice. By default a mean takes the second half of each run.
        """
        whose = {"band": band, "region": region, "level": level, "learner": learner}
        return Measurement(ask(self._reader, steps=steps, **whose).totals, measure).table()

    def modes(self, persistence: int | None = None) -> pd.DataFrame:
        """Return the MODES measures of open-ended evolution, with their neutral control.

        Each finished run has a real row and a neutral one every `persistence` steps, and a form
        counts only if its lineage lasts that long. The default is 500 steps, or a tenth of the
        shortest run if that is less. docs/evolution.md describes the columns.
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
        ax: "OwnAxes | None" = None,
    ) -> "Plot | Drawn":
        """Draw a figure of `alife plot`, and return a Matplotlib figure with its `numbers`.

        `numbers` is a DataFrame of what was drawn. docs/figures.md lists each `kind`, and says
        which of these options it takes.

        - `per_area` gives counts for each 1,000 habitable cells.
        - `variant` names the variants to draw. By default all are drawn.
        - `measure`, `band`, `region`, `level`, `learner` and `steps` are as in `measure`.
        - `overlay` draws the variants together, in place of a panel for each.
        - `against` names the swept keys for the axes of a response.
        - `baseline` and `confidence` are as in `alife.compare`.
        - `colour` says what a map is coloured by, and `at` is the step that it shows.
        - `species` names the species whose range is drawn.
        - `ax` is your own Matplotlib axes to draw into, or a list with one for each panel. The
          result then has the `numbers`, the panels as `axes`, and the `title`. See docs/papers.md.
        """
        from alife.figures import plotting  # Matplotlib is slow to import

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
            against=as_list(against) or (),
            baseline=baseline,
            confidence=confidence,
            colour=colour,
            at=at,
            species=as_list(species) or (),
        )
        plotting.check_options_apply(request, [kind])
        with trusting(self._trust):
            if ax is not None:
                return plotting.plot_into(ax, request, kind, as_list(variant))
            return plotting.plot(request, kind, as_list(variant))

    def methods(
        self,
        measure: "str | OwnMeasure | None" = None,
        baseline: str | None = None,
        confidence: float = 0.95,
        *,
        band: Names = None,
        region: Names = None,
        level: Levels = None,
        learner: Names = None,
        steps: Span = None,
        effects: bool = False,
    ) -> str:
        """Return a paragraph for a paper, on how this batch was run and how it is measured.

        The options are those of `alife.compare`, and the paragraph describes that comparison.
        With `effects`, it describes the table of `alife.effects` instead.
        """
        from alife.results.methods.paragraph import methods_paragraph

        whose = {"band": band, "region": region, "level": level, "learner": learner}
        asked = {"measure": measure, "baseline": baseline, "confidence": confidence}
        request = ask(self._reader, steps=steps, **asked, **whose)
        return methods_paragraph(request, request.effects if effects else None)


def _table(name: str) -> "cached_property[pd.DataFrame]":
    """Return a property for `Results` that reads the named log table when it is first used."""
    table = cached_property(lambda results: results._reader.read(name, results._columns))
    table.__doc__ = f"Return the table `{name}` as a DataFrame. {TABLES[name].summary}"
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
    """Compare the finished runs of a batch, and return a table that docs/comparing.md describes.

    Trials give a report card: a row for each variant and learner, with its `score`. The measure
    `share` gives a row for each variant, learner and rival. Any other measure, or the share of one
    `learner`, gives a row for each variant, paired by seed with the baseline.

    - `results` is a run folder, or what `alife.load` returned.
    - `measure` is a name from docs/questions.md, or a function from a run's tables to a number.
    - `baseline` names the rival or the variant to compare with. By default it is every rival, or
      the first variant.
    - `confidence` is the level of the intervals and verdicts, from 0.5 to just under 1.
    - `band`, `region`, `level` and `learner` are filters, each one value or several.
    - `steps` is one step or a slice. By default a mean takes the second half of each run.
    """
    reader = (results if isinstance(results, Results) else load(results))._reader
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    request = ask(reader, measure=measure, baseline=baseline, confidence=confidence, **filters)
    return request.comparison


def effects(
    results: Results | str | os.PathLike[str],
    measure: "str | OwnMeasure | None" = None,
    confidence: float = 0.95,
    *,
    band: Names = None,
    region: Names = None,
    level: Levels = None,
    learner: Names = None,
    steps: Span = None,
) -> pd.DataFrame:
    """Return the main effect of each key in a grid of swept keys, and each pair's interaction.

    There is a row for each `term`, with its `difference`, `difference_low`, `difference_high` and
    the other columns that docs/comparing.md describes. A key with two values gives the second less
    the first. The arguments are those of `compare`, and the measure is by default `organisms`.
    """
    reader = (results if isinstance(results, Results) else load(results))._reader
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    return ask(reader, measure=measure, confidence=confidence, **filters).effects
