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
    """Open the run folder at `folder`, whether it is finished or not, and return its Results.

    Each table is read when you first use it. To read only a part of a large folder, give `runs`,
    `steps` or `columns`.

    - `runs` is the name of one run, or a list of names.
    - `steps` is one step, a list of steps or a slice. It does not affect the tables `runs`,
      `lives`, `ages` and `types`. Anything that needs other steps is then refused, as
      `Results.field` is if the last step is left out.
    - `columns` lists the columns of the logs to read. Those that identify a row always come too.
    - `trust` allows code that the folder holds to run, though you have not run it before. It runs
      only when one of the folder's worlds is built again.
    """
    return Results(as_path(folder), runs, steps, columns, trust)


class Results:
    """A Results object gives the tables of a run folder, and measures and plots them.

    Make one with `alife.load`. Each table is a pandas DataFrame, which you can reach as
    `results.bands` or as `results["bands"]`. docs/reference/tables.md describes their columns.

    All the tables end where the runs stood when you first used one of them. To see later progress,
    load the folder again.
    """

    folder: Path
    """The path of the run folder."""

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
        """A row for each run, with its status. See docs/reference/tables.md#runs."""
        return self._reader.runs.copy()

    @cached_property
    def answer(self) -> pd.DataFrame:
        """Return what a search found, as a DataFrame with a row for each key and each result.

        A row has the `value`, and the ends of its interval as `low` and `high`.
        `answer.attrs["sentences"]` says the same in words, with any caveats. See
        docs/reference/searches.md.
        """
        return read_answer(self._reader.layout, self._reader.manifest).table

    def field(self, run: str | None = None) -> Scene:
        """Return the cells of a run's world as they were at its last checkpoint.

        `run` is the run's name. By default it is the first run that has begun. The result has these
        arrays, each `[row, column]`:

        - `cells` is true where a cell is live.
        - `rocks` is true where a cell is rock.
        - `owners` has the id of each cell's organism, or -1.
        - `levels` has the level of each cell's organism, or 0.
        """
        return self._reader.field(run)

    def world(
        self, step: int | None = None, run: str | None = None, *, trust: bool = False
    ) -> "World":
        """Return a stored run as a living World, at any of its steps.

        - `step` is the step, by default the run's last.
        - `run` is the run's name. By default it is the first run that has begun.
        - `trust` allows code that the folder holds to run, though you have not run it before.

        The world is run again from the nearest checkpoint before that step, with any learners and
        mechanisms of your own that it names.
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
        """Sum up each finished run in one number, and return a DataFrame with a row for each run.

        A row has the run's swept keys, and the number as `value`.

        - `measure` is a name from docs/reference/measures.md, such as `"organisms"`. It may also be
          a function that takes one run's tables and returns a number or None.
        - `band`, `region`, `level` and `learner` are *filters*, which count only the organisms in
          that place or of that kind. Each takes one value or a list.
        - `steps` is the step, or the slice of steps, to measure. By default a mean is taken over
          the second half of each run.
        """
        whose = {"band": band, "region": region, "level": level, "learner": learner}
        return Measurement(ask(self._reader, steps=steps, **whose).totals, measure).table()

    def modes(self, persistence: int | None = None) -> pd.DataFrame:
        """Return a DataFrame of the MODES measures, which ask whether evolution keeps innovating.

        A form counts only if its lineage lasts for `persistence` steps. The default is 500 steps,
        or a tenth of the shortest run if that is less. Each finished run has two rows for every
        such period: the real one, and a neutral control. docs/reference/figures.md describes the
        columns.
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
        """Draw one of the figures of `alife plot`, and return it as a Matplotlib figure.

        The figure has one more attribute, `numbers`, which is a DataFrame of what was drawn.
        docs/reference/figures.md lists the kinds, and says which of these options each takes.

        - `kind` is the kind of figure.
        - `per_area` gives counts for each 1,000 cells that can be lived on.
        - `variant` names the variants to draw. By default all are drawn.
        - `measure`, `band`, `region`, `level`, `learner` and `steps` are as in `Results.measure`.
        - `overlay` draws the variants together as lines, in place of a panel for each.
        - `against` names the swept keys for the axes of a `response`.
        - `baseline` and `confidence` are as in `alife.compare`.
        - `colour` says what a map is coloured by, and `at` is the step that it shows.
        - `species` names the species whose `range` is drawn.
        - `ax` is your own Matplotlib axes to draw into, or a list with one for each panel. See
          docs/guides/papers.md.

        With `ax`, the result is not a figure, but an object with three attributes:

        - `numbers` is the DataFrame of what was drawn.
        - `axes` lists the panels, in reading order.
        - `title` is the title on one line, for a caption. It includes any caveats, such as the
          number of runs that gave no value.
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

        The paragraph describes the comparison that `alife.compare` makes with the same `measure`,
        `baseline`, `confidence`, `band`, `region`, `level`, `learner` and `steps`. If `effects` is
        true, it describes the table of `alife.effects` instead.
        """
        from alife.results.methods.paragraph import methods_paragraph

        whose = {"band": band, "region": region, "level": level, "learner": learner}
        asked = {"measure": measure, "baseline": baseline, "confidence": confidence}
        request = ask(self._reader, steps=steps, **asked, **whose)
        return methods_paragraph(request, request.effects if effects else None)


def _table(name: str) -> "cached_property[pd.DataFrame]":
    """Return a property for `Results` that reads the named log table when it is first used."""
    table = cached_property(lambda results: results._reader.read(name, results._columns))
    table.__doc__ = f"{TABLES[name].summary} See docs/reference/tables.md#{name}."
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
    """Compare the learners or the variants of a batch, and return the result as a DataFrame.

    - `results` is the path of a run folder, or the Results that `alife.load` returned. Only
      finished runs count.
    - `measure` is what to compare, as in `Results.measure`. By default it is `score` in trials,
      `share` where learners compete, and otherwise `organisms`.
    - `baseline` names the learner or the variant to compare the others with. By default each
      learner is compared with every rival, and each variant with the first.
    - `confidence` is the confidence level of the intervals and verdicts, from 0.5 to just under 1.
    - `band`, `region`, `level`, `learner` and `steps` choose the part of each run to measure, as in
      `Results.measure`.

    The rows depend on the measure. `score` gives a row for each variant and learner. `share` gives
    a row for each variant, learner and rival. Any other measure gives a row for each variant, and
    so does the share of one `learner`. Variants that ran on the same seeds are compared seed by
    seed. docs/reference/comparisons.md describes the columns.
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
    """Return a DataFrame of the effect of each swept key, and of how each pair of keys interacts.

    The batch must sweep a grid of keys. `results`, `measure`, `confidence`, `band`, `region`,
    `level`, `learner` and `steps` are as in `alife.compare`, but the measure is by default
    `organisms`.

    There is a row for each `term`, with its `difference` and the ends of its interval,
    `difference_low` and `difference_high`. For a key with two values, the difference is the measure
    at the second less that at the first. docs/reference/comparisons.md describes the other columns.
    """
    reader = (results if isinstance(results, Results) else load(results))._reader
    filters = {"band": band, "region": region, "level": level, "learner": learner, "steps": steps}
    return ask(reader, measure=measure, confidence=confidence, **filters).effects
