"""Reduce each finished run to one number. Comparisons and figures all get theirs from here."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.logs.tables import LOG_TABLES, TABLES
from alife.results.measures import warning_signs
from alife.results.measures.lookup import find_measure
from alife.results.measures.named import Measure
from alife.results.reading.names import counted
from alife.results.reading.totals import RUN_AND_STEP, Totals, by_run, for_each_variant, steps_of
from alife.results.reading.variants import StoredVariant
from alife.results.statistics import estimates, sums
from alife.results.statistics.estimates import FRACTION, Bounds
from alife.results.statistics.sums import Sample, Shape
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
    return bool(value) if np.asarray(value).dtype.kind == "b" else float(value)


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
    def shape(self) -> Shape:
        """Return how the measure is spread over the batch's runs, which decides its intervals."""
        known = self.runs.dropna(subset="value")
        bounds = (0, known["watched"].max()) if self.is_time else self.measure.bounds
        if self.measure.function and known["is_boolean"].all():
            bounds = FRACTION
        return sums.shape_of(Sample(known["value"].to_numpy(), self.is_dead(known)), bounds)

    @property
    def bounds(self) -> Bounds:
        """Return the lowest and highest values that the measure can take for a whole run."""
        return self.shape.bounds

    @cached_property
    def dead_runs(self) -> set[str]:
        """Return the finished runs whose world has died out by the end of the measured steps."""
        return warning_signs.died_out(self.totals) & {*self.runs.index}

    def is_dead(self, runs: pd.DataFrame) -> Array:
        """Tell for each of some rows of `runs` whether a death may have set its value apart.

        A death does not do that to the time until something happens, which is censored instead.
        """
        return runs["run"].isin(() if self.is_time else self.dead_runs).to_numpy()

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
        return found.assign(why=why, run=names, seed=reader.runs.set_index("run")["seed"])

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
        values = [apply_to_run(function, self.totals, run) for run in asked]
        found.loc[asked, "value"] = [*map(float, values)]
        found["is_boolean"] = all(type(each) is bool or np.isnan(each) for each in values)
        found.loc[asked, "why"] = "the function gave no value"
        return found

    def caveats(self, entries: Sequence[StoredVariant]) -> list[str]:
        """Return notes for a title: on runs with no value, censored times, and trends."""
        runs = pd.concat([self.of(entry) for entry in entries])
        of_all = f"of {counted(len(runs), 'run')}"
        notes = [
            f"undefined in {n:,} {of_all}, because {why}"
            for why, n in runs["why"].value_counts().items()
        ]
        if n_censored := runs["censored"].eq(True).sum() if self.is_time else 0:
            notes.append(f"censored in {n_censored:,} {of_all}, which ended before it came")
        if n_moving := sum(bool(self.trend(entry)) for entry in entries):
            where = f" in {counted(n_moving, 'variant')}" if len(entries) > 1 else ""
            notes.append(f"not yet settled{where}")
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

    def trend(self, entry: StoredVariant) -> str:
        """Return "rising" or "falling" if a variant's mean still moves in the measured steps."""
        runs = self.of(entry)
        if "drift" not in runs:
            return ""
        return warning_signs.trend_of(runs["drift"].to_numpy(float), runs["value"].mean())

    def estimate(self, entry: StoredVariant, confidence: float) -> dict[str, Any]:
        """Return a dict of one variant's name, number of runs, and mean with its interval.

        If the measure is a time, runs in which it never came count for the steps that they took.
        """
        runs = self.of(entry).dropna(subset="value")
        mean = sums.mean_of(Sample(runs["value"].to_numpy(), self.is_dead(runs)), self.shape)
        row: dict[str, Any] = entry.about | {"measure": self.name, "runs": len(runs)}
        row |= sums.as_columns("mean", mean, confidence)
        if self.is_time:
            row["censored"] = n = int(runs["censored"].eq(True).sum())
            if n == len(runs):  # in a run that was not made, it might have come at once
                row["mean_low"] *= float(estimates.proportion_interval(n, n, 1 - confidence)[0])
        return row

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
    if second_half:
        found["drift"] = warning_signs.drifts(values)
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
