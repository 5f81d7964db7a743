"""The species of one run: their types, their numbers and what they lived on."""

from functools import cached_property

import numpy as np
import pandas as pd

from alife.results.reading.totals import Totals
from alife.results.reading.variants import Entry
from alife.terms import DIETS, ROLE_LETTERS, ROLES

ALIKE = 0.01  # the difference between twins, so that abundance still orders them


class RunSpecies:
    """By default of a variant's first run that has begun. In the chosen bands and steps.

    If no steps were chosen, it takes the `last_part` of the run.
    """

    def __init__(
        self, totals: Totals, entry: Entry, run: str | None = None, last_part: float = 1
    ) -> None:
        self.entry, self._totals = entry, totals
        self.run = run or totals.reader.begun_runs(entry)[0]
        self.about = entry.about | {"run": self.run}
        logged = totals.among([entry]).logged()
        logged = logged[logged.isin([self.run], "run")]
        self.every_step = logged.get_level_values("step")
        self.steps = self.every_step[totals.in_window(logged)]
        if last_part < 1 and not totals.filters.steps:
            first, last = self.steps[[0, -1]]
            self.steps = self.steps[self.steps > last - max(last_part * (last - first), 1)]

    def _read(self, table: str, *texts: str) -> pd.DataFrame:
        rows = self._totals.reader.read(table, None, [self.run])
        return rows.astype(dict.fromkeys(("species", *texts), object))

    @cached_property
    def types(self) -> pd.DataFrame:
        """By name, in the order of counting. In a branch, a parent may have no row."""
        rows = self._read("types", "parent", "body_rule", "genome", "body")
        rows = rows.sort_values(["counted", "founded"], kind="stable").set_index("species")
        rows = rows.loc[:, "parent":].assign(body=rows["body"].fillna("").astype(str))
        cells = {
            role: rows["body"].str.count(letter)
            for role, letter in zip(ROLES, ROLE_LETTERS, strict=True)
        }
        return rows.assign(size=sum(cells.values()), **cells)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        return self._read("species", "band")

    @cached_property
    def _chosen_rows(self) -> pd.DataFrame:
        rows, bands = self._rows, self._totals.filters.band
        return rows[rows["step"].isin(self.steps) & rows["band"].isin(bands or self.entry.bands)]

    @cached_property
    def organisms(self) -> pd.DataFrame:
        """By step, with a column for each species. The one with most body cells comes first."""
        counts = self._chosen_rows.groupby(["step", "species"])["organisms"].sum().unstack()
        return counts.reindex(self.steps, columns=self.shares.index).fillna(0).astype(int)

    @cached_property
    def shares(self) -> pd.Series:
        """Of all the body cells that were logged, largest first."""
        cells = self._chosen_rows.groupby("species")["body_cells"].sum()
        return (cells / cells.sum()).sort_values(ascending=False, kind="stable")

    @cached_property
    def last_seen(self) -> pd.Series:
        """In any band and step. NaN for those that are alive at the run's last."""
        steps = self._rows.groupby("species")["step"].max()
        return steps.where(steps < self.every_step.max())

    @cached_property
    def ranges(self) -> pd.DataFrame:
        """The share of each one's organisms that was in each band, chosen or not."""
        rows = self._rows[self._rows["step"].isin(self.steps)]
        counts = rows.groupby(["species", "band"])["organisms"].sum().unstack()
        return _as_shares(counts.reindex(columns=self.entry.bands))

    @cached_property
    def flows(self) -> pd.DataFrame:
        """The `energy` per step that each `species` had by each `diet`, and from each `prey`."""
        # A row covers the steps since the one before, so the first covers none of this run's.
        spans = self.every_step.to_series().diff().loc[self.steps].dropna()
        rows = self._read("meals", "diet", "prey")
        rows = rows[rows["step"].isin(spans.index) & (rows["energy"] > 0)]
        sums = rows.groupby(["species", "diet", "prey"], dropna=False)["energy"].sum()
        return (sums / spans.sum()).reset_index().astype({"prey": object})

    @cached_property
    def diets(self) -> pd.DataFrame:
        """The share of each one's energy that came by each diet. Without tissues it has no rows."""
        energy = self.flows.groupby(["species", "diet"])["energy"].sum().unstack()
        return _as_shares(energy.reindex(columns=list(DIETS)))

    def main(self, n: int) -> list[str]:
        """The most abundant, and then each time the best by abundance and difference together.

        docs/evolution.md states the rule.
        """
        names = self.shares.index
        types = self.types.reindex(names)
        mixes = [_as_shares(types[list(ROLES)]), self.diets.reindex(names).fillna(0)]
        sizes = np.log2(types["size"].fillna(0).clip(lower=1))
        places = np.column_stack([*mixes, sizes]).astype(float) / 2
        worth, nearest = self.shares.to_numpy() ** 0.25, np.full(len(names), np.inf)
        chosen = [0][: len(names)]
        while len(chosen) < min(n, len(names)):
            nearest = np.minimum(nearest, abs(places - places[chosen[-1]]).sum(axis=1) + ALIKE)
            nearest[chosen[-1]] = 0
            chosen.append(int((worth * nearest).argmax()))
        return list(names[chosen])

    def sources(self, shown: pd.Index) -> dict[str, str | None]:
        """For each of these, in the order of counting: its nearest ancestor among them."""
        nearest: dict[str, str | None] = {}
        for name, parent in self.types["parent"].items():
            nearest[name] = parent if parent in shown else nearest.get(parent)
        return {name: source for name, source in nearest.items() if name in shown}


def _as_shares(amounts: pd.DataFrame) -> pd.DataFrame:
    return amounts.div(amounts.sum(axis=1), axis=0).fillna(0).astype(float)
