"""One number for each finished run. Comparisons and figures all get theirs from here."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.results.measures.functions import OwnMeasure, apply_to_run, as_measure
from alife.results.measures.named import Measure, find_measure
from alife.results.reading.names import counted
from alife.results.reading.totals import Totals, by_run, for_each_variant, steps_of
from alife.results.reading.variants import Entry
from alife.results.statistics import estimates
from alife.results.statistics.estimates import FRACTION, Bounds, seen_bounds
from alife.terms import Array

SECOND_HALF = "in the second half"
WHOLE_RUN = "over the whole run"
OUTSIDE = "no step of theirs is in the window"


def finished_entries(totals: Totals) -> list[Entry]:
    """The variants that can be measured. There must be one."""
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
    """A measure, taken of the runs and rows that pass some filters."""

    def __init__(self, totals: Totals, measure: str | OwnMeasure) -> None:
        self.totals = totals
        if not callable(measure) and not isinstance(measure, str):
            raise InputError(f"a measure is a name or a function of a run, not {measure!r}.")
        self.measure = as_measure(measure) if callable(measure) else find_measure(totals, measure)
        self.name, self.is_time = self.measure.name, self.measure.summary == "time"

    @cached_property
    def step_bounds(self) -> Bounds:
        if self.measure.function:
            return seen_bounds(self.runs["value"])
        return self.measure.bounds_of(
            None if self.measure.bounds else self.measure.at_steps(self.totals)
        )

    def at_steps(self, entries: Sequence[Entry]) -> pd.Series:
        """By run and logged step. A time is 1 while the run waits, and 0 once it has come."""
        if self.measure.looks_back and not self.measure.function:
            self.totals.reader.check_whole(self.name)
        values = self.measure.at_steps(self.totals.among(entries)).astype(float)
        if not self.is_time:
            return values
        values = values[self.totals.in_window(values.index)]
        return by_run(values.fillna(1)).cummin().where(by_run(values).transform("count") > 0)

    @property
    def words(self) -> str:
        """The measure and its filters, for a title."""
        of_a_mean = WHOLE_RUN if self.measure.from_the_start else SECOND_HALF
        usual_steps = {"mean": of_a_mean, "last": "at the end"}.get(self.measure.summary, "")
        return self.name + self.totals.filters.words(usual_steps)

    @cached_property
    def bounds(self) -> Bounds:
        """A measure of a user's that is 0 or 1 in every run is taken for a proportion."""
        if self.is_time:
            return 0, self.runs["watched"].max()
        if not self.measure.bounds and self.runs["value"].dropna().isin([0, 1]).all():
            return FRACTION
        return self.step_bounds

    @cached_property
    def runs(self) -> pd.DataFrame:
        """By run: its `seed`, its `value`, and where that is NaN, `why`.

        A time also has the steps that were `watched`, and is `censored` there if it never came.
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
        """It is not asked about a run that the window misses, which would look like a dead one."""
        found, asked = pd.DataFrame({"value": np.nan, "why": OUTSIDE}, runs), runs
        if self.totals.filters.steps:
            logged = self.totals.logged()
            inside = set(logged[self.totals.in_window(logged)].unique("run"))
            asked = [run for run in runs if run in inside]
        found.loc[asked, "value"] = [apply_to_run(function, self.totals, run) for run in asked]
        found.loc[asked, "why"] = "the function gave no value"
        return found

    def caveats(self, entries: Sequence[Entry]) -> list[str]:
        """For a title: how many runs of these variants have no value, or only a lower bound."""
        runs = pd.concat([self.of(entry) for entry in entries])
        of_all = f"of {counted(len(runs), 'run')}"
        notes = [
            f"undefined in {n:,} {of_all}, because {why}"
            for why, n in runs["why"].value_counts().items()
        ]
        if n_censored := runs["censored"].eq(True).sum() if self.is_time else 0:
            notes.append(f"censored in {n_censored:,} {of_all}, which ended before it came")
        return notes

    def of(self, entry: Entry) -> pd.DataFrame:
        """One variant's rows, by seed."""
        return self._of_variants[entry.key]

    @cached_property
    def _of_variants(self) -> dict[tuple[str, str], pd.DataFrame]:
        entries = self.totals.entries
        found = for_each_variant(entries, self.runs.set_index("seed"), self.runs.index)
        return {entry.key: own for entry, own in zip(entries, found, strict=True)}

    def values(self, entry: Entry) -> Array:
        values = self.of(entry)["value"].to_numpy()
        return values[~np.isnan(values)]

    def estimate(self, entry: Entry, confidence: float) -> dict[str, Any]:
        """A row for one variant, with its `mean`."""
        values = self.values(entry)
        row = entry.about | {"measure": self.name, "runs": len(values)}
        row |= estimates.mean("mean", values, confidence, self.bounds)
        if self.is_time:
            row["censored"] = int(self.of(entry)["censored"].eq(True).sum())
        return row

    def differences(self, entry: Entry, baseline: Entry) -> Array:
        """Between runs with the same seed. Two times are cut where the shorter watch ended."""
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
        """What `Results.measure` returns."""
        runs = self.totals.reader.runs
        runs = runs[runs["run"].isin(self.totals.reader.finished)].reset_index(drop=True)
        found = self.runs.reindex(runs["run"]).reset_index(drop=True)
        table = runs.loc[:, :"seed"].assign(measure=self.name, value=found["value"])
        return table.assign(censored=found["censored"].eq(True)) if self.is_time else table


def _summarised(measure: Measure, totals: Totals) -> pd.DataFrame:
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
    """From the window's start, or the run's if that is later, to the first step that is 0."""
    window, steps = totals.filters.steps, steps_of(waiting.index)
    last = by_run(steps).max()
    start = by_run(steps_of(logged.index)).min().reindex(last.index)
    start = start.clip(lower=window.start if window else 0)
    came, is_defined = by_run(steps.where(waiting == 0)).min(), by_run(waiting).count() > 0
    value = (came.fillna(last) - start).where(is_defined)
    return pd.DataFrame(
        {"value": value, "censored": came.isna() & is_defined, "watched": last - start}
    )
