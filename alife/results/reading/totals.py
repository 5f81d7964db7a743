"""Filter the logs and sum them at each logged step. Nothing is read twice."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from functools import partial

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.logs.table import HABITABLE
from alife.logs.tables import TABLES
from alife.results.reading.filters import Filters
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant
from alife.results.statistics.rarefaction import chance_of_being_drawn
from alife.terms import Array

RUN_AND_STEP = ["run", "step"]
# In place of a band's name, which cannot be blank. Pandas would drop a level that is all "".
WHOLE_WORLD = " "
STEPS_AT_A_TIME = 40_000  # logged steps read at once, to bound a large batch's memory
_AREA_COLUMNS = ("area", HABITABLE)  # the same whichever level or learner is chosen


def _read_once(
    read: Callable[["Totals", list[str]], pd.DataFrame],
) -> Callable[["Totals"], pd.DataFrame]:
    """Decorate a method of Totals that reads a table for a list of runs, to cache its rows.

    The new method takes no list. It returns the rows of all the chosen variants' runs, and reads
    each run only once.
    """
    return lambda totals: totals._cached(read, partial(read, totals))


class Totals:
    """Totals sum a batch's logs over the variants, places and organisms that a user chose.

    Their DataFrames have a row for each run and logged step, with each run's steps in order. The
    user's choice of steps is not applied to them: the method `in_window` gives a mask for that.
    """

    def __init__(self, reader: Reader, filters: Filters) -> None:
        self.reader, self.filters = reader, filters
        self.entries = [entry for entry in reader.entries if filters.fits(entry)]
        self._read: dict[Hashable, tuple[pd.DataFrame, set[str]]] = {}

    def among(self, entries: Sequence[StoredVariant]) -> "Totals":
        """Return a copy of these sums of the logs that covers only the given variants.

        The copy shares this object's cache.
        """
        fewer = copy(self)
        fewer.entries = list(entries)
        return fewer

    def with_filters(self, filters: Filters) -> "Totals":
        """Return totals of the same variants' logs, under other filters."""
        return self if filters == self.filters else Totals(self.reader, filters).among(self.entries)

    @property
    def counted(self) -> str:
        """Return the column that counts the population: `organisms`, or else `wild_cells`."""
        return "organisms" if any(each.learners for each in self.reader.entries) else "wild_cells"

    def by(self, key: str, column: str) -> pd.DataFrame:
        """Sum one logged column, such as `organisms`, for each band, region, level or learner.

        `key` says which of the four. The table has a row for each run and step, and a column for
        each group. Every level or learner gets one, even if the user chose only some.
        """
        return self._cached((key, column), lambda runs: self._summed(column, key, runs))

    def of(self, column: str) -> pd.Series:
        """Sum a logged column over the places and organisms that a user chose, by run and step."""
        for key in ("level", "learner"):
            if (chosen := getattr(self.filters, key)) and column not in _AREA_COLUMNS:
                return self.by(key, column).reindex(columns=list(chosen)).sum(axis=1)
        return self.by("region" if self.filters.region else "band", column).sum(axis=1)

    def unfiltered_total(self, column: str) -> pd.Series:
        """Sum one logged column by run and step, over all levels and learners, chosen or not."""
        everyone = Totals(self.reader, self.filters._replace(level=(), learner=()))
        read = partial(everyone._summed, column, "level")
        return self._cached(("everyone", column), read).sum(axis=1)

    def in_window(self, index: pd.Index, second_half: bool = False) -> Array:
        """Return a mask of the rows, in an index of run and step, at the steps that a user chose.

        If the user chose none, all rows pass or, if `second_half` is true, those in each run's
        second half.
        """
        steps, window = steps_of(index), self.filters.steps
        if window is None and second_half:
            first, last = (by_run(steps).transform(end) for end in ("min", "max"))
            return ((steps > (first + last) / 2) | (steps == last)).to_numpy()
        if window is None:
            return np.ones(len(index), bool)
        return ((steps >= window.start) & (steps < (window.stop or np.inf))).to_numpy()

    def check_window(self) -> None:
        """Raise an InputError if no run logged any of the chosen steps.

        A step at which nobody was alive still counts as logged.
        """
        window, steps = self.filters.steps, set[int]()
        if window is None and self.reader.steps is None:
            return
        for entry in self.entries:
            logged = self.among([entry]).logged()
            if self.in_window(logged).any():
                return
            steps.update(logged.unique("step"))
        if self.reader.steps is not None:
            raise InputError(
                "nothing was logged in the chosen steps. Load the folder with others, or without "
                "`steps`."
            )
        if steps:
            every = self.entries[0].resolved["log"]["every"]
            raise InputError(
                f"nothing was logged {window}. These runs have rows from step {min(steps):,} to "
                f"{max(steps):,}, every {every:,} steps: choose a window that holds some."
            )

    def logged(self) -> pd.Index:
        """Return an index of every run and logged step, including steps with nobody alive.

        The tables `forms` and `genes` have no rows for such steps.
        """
        return self.by("band", "area").index

    def furthest_run(self, entry: StoredVariant) -> str:
        """Return the variant's run that has taken the most steps."""
        return max(filter(self.reader.entry_of.__contains__, entry.runs), key=self.reader.last_step)

    def _cached(self, key: Hashable, read: Callable[[list[str]], pd.DataFrame]) -> pd.DataFrame:
        """Return a table for the chosen variants' runs, reading only the runs not yet cached.

        `key` names the table in the cache, and `read` makes its rows for a list of runs.
        """
        wanted = [run for each in self.entries for run in self.reader.begun_runs(each)]
        frame, done = self._read.get(key, (None, set()))
        missing = [run for run in wanted if run not in done]
        if missing or frame is None:
            n_rows = max(
                (e.resolved["steps"] // e.resolved["log"]["every"] for e in self.entries), default=0
            )
            size = max(STEPS_AT_A_TIME // (n_rows + 1), 1)
            parts = [read(missing[at : at + size]) for at in range(0, len(missing) or 1, size)]
            parts = parts if frame is None else [frame, *parts]
            frame = pd.concat([part for part in parts if len(part)] or parts[:1])
            self._read[key] = frame, done | set(missing)
        return frame[frame.index.isin(wanted, "run")]

    def _summed(self, column: str, key: str, runs: list[str]) -> pd.DataFrame:
        if key == "region" or (self.filters.region and key != "band"):
            return self._summed_in_regions(column, key, runs)
        table = f"{key}s"
        if key == "band" and column not in _AREA_COLUMNS:
            table = (
                "levels" if self.filters.level else "learners" if self.filters.learner else table
            )
        if {"levels": self.filters.learner, "learners": self.filters.level}.get(table):
            return self._from_lives(column, key, runs)
        is_reward = column == "reward"  # the one total that the logs hold as a mean
        columns = ["mean_reward", "organism_steps"] if is_reward else [column]
        rows = self.reader.read(table, columns, runs)
        if self.filters.band:
            rows = rows[rows["band"].isin(self.filters.band)]
        values = rows["mean_reward"] * rows["organism_steps"] if is_reward else rows[column]
        for other in ({"level", "learner"} & set(TABLES[table].keys)) - {key}:
            if chosen := getattr(self.filters, other):
                # Zeros, and not fewer rows, so that the steps before an invader came are kept.
                values = values.where(rows[other].isin(chosen), 0)
        sums = values.groupby([rows[name] for name in (*RUN_AND_STEP, key)], observed=True).sum()
        wide = sums.unstack(key).sort_index()
        return wide.set_axis(list(wide.columns), axis=1).astype(float)

    def _summed_in_regions(self, column: str, key: str, runs: list[str]) -> pd.DataFrame:
        whose = [kind for kind in ("level", "learner") if getattr(self.filters, kind)]
        table = (
            "regions" if key == "region" and (column in _AREA_COLUMNS or not whose) else "residents"
        )
        if column not in TABLES[table].columns:
            raise InputError("rewards and scores are not logged by region. Leave that filter out.")
        rows = self.reader.read(table, [column], runs)
        for kind in {"region", *whose} & set(TABLES[table].keys):
            if (chosen := getattr(self.filters, kind)) and (kind != key or key == "region"):
                rows = rows[rows[kind].isin(chosen)]
        sums = rows.groupby([*RUN_AND_STEP, key], observed=True)[column].sum().unstack(key)
        sums = sums.set_axis(list(sums.columns), axis=1).astype(float)
        # An empty region has no rows in `residents`, so its zeros are filled in.
        return sums.reindex(self._summed("area", "band", runs).index).fillna(0)

    def _from_lives(self, column: str, key: str, runs: list[str]) -> pd.DataFrame:
        """Count the organisms alive at each step, when they are chosen by both level and learner.

        The counts come from the births and deaths in the table `lives`, since no other log has
        both.
        """
        if column != "organisms" or key == "band" or self.filters.band:
            raise InputError(
                "by both level and learner the logs count only organisms, and only in the whole "
                "world. Leave out one of the two, or ask for no band, share, cells or reward."
            )
        runs = [run for run in runs if run in self.reader.finished]  # others lack their living
        self.reader.check_lives(runs)
        lives = self.reader.read("lives", ["born", "died", "level", "learner"], runs)
        other = "learner" if key == "level" else "level"
        lives = lives[lives[other].isin(getattr(self.filters, other))]
        counts = self._summed("area", "band", runs)[[]]
        steps, found = steps_of(counts.index), dict[Hashable, list[pd.Series]]()
        for (run, name), own in lives.groupby(["run", key], observed=True):
            born, died = (np.sort(own[end].dropna().to_numpy(int)) for end in ("born", "died"))
            at = steps[steps.index.isin([run], "run")]
            n_alive = born.searchsorted(at, "right") - died.searchsorted(at, "right")
            found.setdefault(name, []).append(pd.Series(n_alive, at.index))
        for name, parts in found.items():
            counts[name] = pd.concat(parts)
        return counts.fillna(0)

    @_read_once
    def compactness(self, runs: list[str]) -> pd.DataFrame:
        """Return the mean compactness of the bodies that the user chose, by run and step.

        It is in the column `mean`, and is weighted by size of body. A step with none has no row.
        """
        rows = self._chosen("forms", ["organisms", "size", "compactness"], runs)
        return mean_compactness(rows, RUN_AND_STEP).to_frame("mean")

    @_read_once
    def mind_levels(self, runs: list[str]) -> pd.DataFrame:
        """Return the mean mind level of the organisms that the user chose, by run and step.

        It is in the column `mean`. A step with no such organisms has no row.
        """
        rows = self._chosen("forms", ["organisms"], runs)
        return _weighted_means(rows, "mind_level", rows["organisms"], RUN_AND_STEP).to_frame("mean")

    @_read_once
    def conversions(self, runs: list[str]) -> pd.DataFrame:
        """Count the chosen bodies in which each conversion is at work, by run and step.

        Each conversion has a column, unless it was never at work. A step with none has no row.
        """
        rows = self._chosen("conversions", ["organisms"], runs)
        counts = rows.groupby([*RUN_AND_STEP, "conversion"], observed=True)["organisms"].sum()
        wide = counts.unstack()
        return wide.set_axis(list(wide.columns), axis=1).astype(float)

    def _chosen(self, table: str, columns: list[str], runs: list[str]) -> pd.DataFrame:
        rows = self.reader.read(table, columns, runs)
        for key in ("band", "level"):
            if chosen := getattr(self.filters, key):
                rows = rows[rows[key].isin(chosen)]
        return rows

    def richness(self, headcount: int | None = None) -> pd.Series:
        """Return the number of species alive at each step.

        With a `headcount`, return the number to expect among so many organisms, or NaN where fewer
        live.
        """

        def read(runs: list[str]) -> pd.DataFrame:
            place, table = ("region", "residents") if self.filters.region else ("band", "species")
            rows = self.reader.read(table, ["organisms"], runs)
            if chosen := getattr(self.filters, place):
                rows = rows[rows[place].isin(chosen)]
            counts = rows.groupby([*RUN_AND_STEP, "species"], observed=True)["organisms"].sum()
            found = pd.Series(1.0, counts.index)
            if headcount:
                everyone = counts.groupby(RUN_AND_STEP, observed=True).transform("sum")
                found[:] = chance_of_being_drawn(counts.to_numpy(), everyone.to_numpy(), headcount)
            return found.groupby(RUN_AND_STEP, observed=True).sum(min_count=1).to_frame("n")

        own = self.among([entry for entry in self.entries if entry.has_species])
        found = own._cached(("richness", headcount), read)["n"].reindex(own.logged())
        return found if headcount else found.fillna(0)

    @_read_once
    def gene_means(self, runs: list[str]) -> pd.DataFrame:
        """Return each gene's mean by run and step, with a column for each gene.

        The mean is over the organisms in the chosen bands that use the gene: for a learner's
        setting, those that have that learner.
        """
        rows = self.reader.read("genes", ["organisms", "mean"], runs).astype({"gene": str})
        bands = self.filters.band
        rows = rows[rows["band"].isin(bands) if bands else rows["band"].isna()]
        return _weighted_means(rows, "mean", rows["organisms"], [*RUN_AND_STEP, "gene"]).unstack()

    @_read_once
    def measured(self, runs: list[str]) -> pd.DataFrame:
        """Return the quantities that mechanisms logged, with a row for each run and step.

        There is a column for each pair of a quantity's name and a band. A quantity that is not
        logged by band has WHOLE_WORLD in place of one.
        """
        rows = self.reader.read("measures", None, runs).astype({"name": str, "band": object})
        rows["band"] = rows["band"].fillna(WHOLE_WORLD)
        wide = rows.pivot(index=RUN_AND_STEP, columns=["name", "band"], values="value")
        return wide.sort_index()

    @_read_once
    def measure_names(self, runs: list[str]) -> pd.DataFrame:
        """List the quantities that mechanisms logged, with a row for each run and `name`.

        A name is listed even if it never had a value. The column `by_band` says whether it was
        logged for bands or for the whole world.
        """
        rows = self.reader.read("measures", [], runs)
        rows = rows.assign(by_band=rows["band"].notna())[["run", "name", "by_band"]]
        return rows.drop_duplicates().astype({"name": str}).set_index("run")


def mean_compactness(forms: pd.DataFrame, by: list[str]) -> pd.Series:
    """Return the mean compactness of bodies, from rows of the log `forms`.

    The rows are grouped by the columns in `by`, and each body is weighted by its number of cells.
    """
    return _weighted_means(forms, "compactness", forms["organisms"] * forms["size"], by)


def _weighted_means(
    rows: pd.DataFrame, column: str, weights: pd.Series, by: list[str]
) -> pd.Series:
    keys = [rows[name] for name in by]
    sums, totals = (
        each.groupby(keys, observed=True).sum() for each in (rows[column] * weights, weights)
    )
    return sums / totals


def steps_of(index: pd.Index) -> pd.Series:
    return pd.Series(index.get_level_values("step"), index)


def by_run(values: pd.Series | pd.DataFrame) -> "pd.api.typing.SeriesGroupBy":
    return values.groupby("run", observed=True)


def for_each_variant(
    entries: Sequence[StoredVariant], rows: pd.DataFrame, runs: Iterable[str]
) -> list[pd.DataFrame]:
    """Split a table into one table for each variant, in a single pass over its rows.

    `runs` names the run that each row belongs to.
    """
    place_of = {run: place for place, entry in enumerate(entries) for run in entry.runs}
    found = rows.groupby(np.array([place_of.get(run, -1) for run in runs], int)).indices
    return [rows.iloc[found.get(place, [])] for place in range(len(entries))]
