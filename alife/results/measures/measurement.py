"""Reduce each finished run to one number. Comparisons and figures all get theirs from here."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.logs.tables import LOG_TABLES, TABLES
from alife.results.measures.named import Measure, find_measure
from alife.results.reading.names import counted
from alife.results.reading.totals import RUN_AND_STEP, Totals, by_run, for_each_variant, steps_of
from alife.results.reading.variants import StoredVariant
from alife.results.statistics import estimates
from alife.results.statistics.estimates import FRACTION, Bounds, seen_bounds
from alife.terms import Array
from alife.world.pictures.scene import Scene

OwnMeasure = Callable[[Any], Any]

SECOND_HALF = "in the second half"
WHOLE_RUN = "over the whole run"
OUTSIDE = "no step of theirs is in the window"


def as_measure(function: OwnMeasure) -> Measure:
    """Wrap a user's function as a Measure. It is handed the tables of one run at a time."""
    name = getattr(function, "__name__", "")
    name = name if name.isidentifier() else "value"
    return Measure(name, _not_at_steps, "", bounds=None, function=function)


def _not_at_steps(totals: Totals) -> pd.Series:
    raise InputError(
        "a function gives one number for a run, which cannot be drawn against time. "
        "Choose from: comparison, response, sensitivity."
    )


class OneRun:
    """This object gives a user's own measuring function the logged tables of one run.

    As in `Results`, each table is an attribute, but it has only the rows for the places, organisms
    and steps that the user chose.
    """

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
        """Return a snapshot of the field at a run's last step, for a user's own measure.

        Refuse if that step is not among those that the user chose to measure.
        """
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
    """Call a user's measure on one run, and check that it gives one number. None becomes NaN."""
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


def finished_entries(totals: Totals) -> list[StoredVariant]:
    """Return the variants that have a finished run to measure, or refuse if there are none.

    Also refuse if only some steps were loaded, or no run logged the steps that the user chose.
    """
    reader = totals.reader
    if reader.steps is not None:
        raise InputError(
            "a measure takes its own window of steps, by default the second half of each run. "
            "Load it without `steps`, and give them to the measure."
        )
    entries = [entry for entry in totals.entries if reader.finished_runs(entry)]
    if not entries:
        advice = reader.failures() or " Run it to its end."
        raise InputError(f"{reader.folder} has no finished run to compare.{advice}")
    totals.check_window()
    return entries


class Measurement:
    """A measurement works out one measure, such as population, for the runs of a batch.

    It counts only the places, organisms and steps that the user chose.
    """

    def __init__(self, totals: Totals, measure: str | OwnMeasure) -> None:
        self.totals = totals
        if not callable(measure) and not isinstance(measure, str):
            raise InputError(f"a measure is a name or a function of a run, not {measure!r}.")
        self.measure = as_measure(measure) if callable(measure) else find_measure(totals, measure)
        self.name, self.is_time = self.measure.name, self.measure.summary == "time"

    @cached_property
    def step_bounds(self) -> Bounds:
        """Return the lowest and highest values that a measure can take at one logged step."""
        if self.measure.function:
            return seen_bounds(self.runs["value"])
        return self.measure.bounds_of(
            None if self.measure.bounds else self.measure.at_steps(self.totals)
        )

    def at_steps(self, entries: Sequence[StoredVariant]) -> pd.Series:
        """Return a measure's value at every logged step of these variants, by run and step.

        A measure of the time until something happens is 1 before it happens, and 0 from then on.
        """
        if self.measure.looks_back and not self.measure.function:
            self.totals.reader.check_whole(self.name)
        values = self.measure.at_steps(self.totals.among(entries)).astype(float)
        if not self.is_time:
            return values
        values = values[self.totals.in_window(values.index)]
        return by_run(values.fillna(1)).cummin().where(by_run(values).transform("count") > 0)

    @property
    def words(self) -> str:
        """Return words for a title that name a measure, and say where and when it was taken."""
        of_a_mean = WHOLE_RUN if self.measure.from_the_start else SECOND_HALF
        usual_steps = {"mean": of_a_mean, "last": "at the end"}.get(self.measure.summary, "")
        return self.name + self.totals.filters.words(usual_steps)

    @cached_property
    def bounds(self) -> Bounds:
        """Return the lowest and highest values that a measure can take for a whole run.

        A user's own measure that is 0 or 1 in every run is taken for a proportion.
        """
        if self.is_time:
            return 0, self.runs["watched"].max()
        if not self.measure.bounds and self.runs["value"].dropna().isin([0, 1]).all():
            return FRACTION
        return self.step_bounds

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Return a table of a measure's `value` in each finished run, with the run's `seed`.

        If the value is NaN, `why` gives the reason. A measure of the time until something happens
        also has `watched`, the number of steps observed. If the thing never happened, `censored` is
        true and `value` equals `watched`.
        """
        reader, entries = self.totals.reader, finished_entries(self.totals)
        names = [run for entry in entries for run in reader.finished_runs(entry)]
        if self.measure.function:
            found = self._of_function(self.measure.function, names)
        else:
            found = _summarised(self.measure, self.totals.among(entries))
        found = found.set_axis(found.index.astype(str)).reindex(names)
        why = found["why"].fillna("their variant does not log it").where(found["value"].isna())
        return found.assign(why=why, seed=reader.runs.set_index("run")["seed"])

    def _of_function(self, function: OwnMeasure, runs: list[str]) -> pd.DataFrame:
        """Apply a user's own measuring function to each run, and return a table of the results.

        The column `value` has the result, and `why` has the reason to give if it is NaN. A run that
        logged none of the steps that the user chose is skipped, since it would look extinct.
        """
        found, asked = pd.DataFrame({"value": np.nan, "why": OUTSIDE}, runs), runs
        if self.totals.filters.steps:
            logged = self.totals.logged()
            inside = set(logged[self.totals.in_window(logged)].unique("run"))
            asked = [run for run in runs if run in inside]
        found.loc[asked, "value"] = [apply_to_run(function, self.totals, run) for run in asked]
        found.loc[asked, "why"] = "the function gave no value"
        return found

    def caveats(self, entries: Sequence[StoredVariant]) -> list[str]:
        """Return warnings for a figure's title, on how many runs could not be fully measured.

        They count the runs in which the measure is undefined, and those that ended before the thing
        that it times had happened.
        """
        runs = pd.concat([self.of(entry) for entry in entries])
        of_all = f"of {counted(len(runs), 'run')}"
        notes = [
            f"undefined in {n:,} {of_all}, because {why}"
            for why, n in runs["why"].value_counts().items()
        ]
        if n_censored := runs["censored"].eq(True).sum() if self.is_time else 0:
            notes.append(f"censored in {n_censored:,} {of_all}, which ended before it came")
        return notes

    def of(self, entry: StoredVariant) -> pd.DataFrame:
        """Return the table of a measure's value in each run of one variant, indexed by seed."""
        return self._of_variants[entry.key]

    @cached_property
    def _of_variants(self) -> dict[tuple[str, str], pd.DataFrame]:
        entries = self.totals.entries
        found = for_each_variant(entries, self.runs.set_index("seed"), self.runs.index)
        return {entry.key: own for entry, own in zip(entries, found, strict=True)}

    def values(self, entry: StoredVariant) -> Array:
        """Return a measure's value in each run of a variant, leaving out those that are NaN."""
        values = self.of(entry)["value"].to_numpy()
        return values[~np.isnan(values)]

    def estimate(self, entry: StoredVariant, confidence: float) -> dict[str, Any]:
        """Return a table's row for one variant, with a measure's mean over the variant's runs.

        The row is a dict, which also has the variant's name, the number of runs and the mean's
        confidence interval.
        """
        values = self.values(entry)
        row = entry.about | {"measure": self.name, "runs": len(values)}
        row |= estimates.mean("mean", values, confidence, self.bounds)
        if self.is_time:
            row["censored"] = int(self.of(entry)["censored"].eq(True).sum())
        return row

    def differences(self, entry: StoredVariant, baseline: StoredVariant) -> Array:
        """Return a measure in one variant less that in the baseline variant, seed by seed.

        A seed at which either has no value is left out. If the values are times until something
        happens, both are first capped at the number of steps for which the shorter of the two runs
        was observed.
        """
        ours, theirs = self.of(entry), self.of(baseline)
        _, *rows = np.intersect1d(ours.index, theirs.index, return_indices=True)

        def paired(column: str) -> Array:
            return np.array([ours[column].to_numpy()[rows[0]], theirs[column].to_numpy()[rows[1]]])

        values = paired("value")
        if self.is_time:
            values = np.minimum(values, paired("watched").min(axis=0))
        differences = values[0] - values[1]
        return differences[~np.isnan(differences)]

    def table(self) -> pd.DataFrame:
        """Return a table of a measure's `value` in each finished run, with its variant and seed.

        A measure of the time until something happens also has `censored`: true if it never did.
        """
        runs = self.totals.reader.runs
        runs = runs[runs["run"].isin(self.totals.reader.finished)].reset_index(drop=True)
        found = self.runs.reindex(runs["run"]).reset_index(drop=True)
        table = runs.loc[:, :"seed"].assign(measure=self.name, value=found["value"])
        return table.assign(censored=found["censored"].eq(True)) if self.is_time else table


def _summarised(measure: Measure, totals: Totals) -> pd.DataFrame:
    """Reduce a measure's values over each run's steps to one number, such as their mean.

    The table has a row for each run, with that `value`, and in `why` the reason to give if it is
    NaN.
    """
    logged = measure.at_steps(totals).astype(float)
    second_half = measure.summary == "mean" and not measure.from_the_start
    values = logged[totals.in_window(logged.index, second_half)]
    if measure.summary == "time":
        found = _times(values, logged, totals)
    elif measure.summary == "last":
        found = by_run(values).last().to_frame("value")
    elif measure.weights:
        weights = measure.weights(totals).reindex(values.index)
        found = (by_run(values * weights).sum() / by_run(weights).sum()).to_frame("value")
    else:
        found = by_run(values).mean().to_frame("value")
    found = found.assign(why=measure.undefined_because).reindex(logged.index.unique("run"))
    return found.fillna({"why": OUTSIDE})


def _times(waiting: pd.Series, logged: pd.Series, totals: Totals) -> pd.DataFrame:
    """Return a table of how many steps each run took until something happened, as `value`.

    `waiting` is indexed by run and step, and is first 0 when the thing happens. Steps count from
    the start of the run or of the steps that the user chose, whichever is later. `watched` is the
    number of steps observed, and `censored` marks the runs in which it never happened.
    """
    window, steps = totals.filters.steps, steps_of(waiting.index)
    last = by_run(steps).max()
    start = by_run(steps_of(logged.index)).min().reindex(last.index)
    start = start.clip(lower=window.start if window else 0)
    came, is_defined = by_run(steps.where(waiting == 0)).min(), by_run(waiting).count() > 0
    value = (came.fillna(last) - start).where(is_defined)
    return pd.DataFrame(
        {"value": value, "censored": came.isna() & is_defined, "watched": last - start}
    )
