"""Read the species of one run: their typical bodies, their numbers and what they ate."""

from functools import cached_property

import numpy as np
import pandas as pd

from alife.organisms.roles.chemistry import conversions_of
from alife.results.evolution.role_colours import recoloured, role_colours
from alife.results.evolution.tree import Tree
from alife.results.reading.totals import Totals
from alife.results.reading.variants import StoredVariant
from alife.terms import CONVERTED_DIETS, DIETS

ALIKE = 0.01  # the difference between twins, so that abundance still orders them


class RunSpecies:
    """A RunSpecies describes one run's species, in the bands and steps that the user chose.

    By default the run is a variant's first that has begun. If the user chose no steps, the end of
    the run is used, and `last_part` says what fraction of it.
    """

    def __init__(
        self, totals: Totals, entry: StoredVariant, run: str | None = None, last_part: float = 1
    ) -> None:
        self.entry, self._totals = entry, totals
        self.role_table = recoloured(entry.tissues.role_table, role_colours(totals.reader))
        self.diet_names = [*DIETS, *CONVERTED_DIETS * entry.has_substances]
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
        """Return a table of each species' parent, genome, typical body and that body's size.

        The rows come from the log `types`, oldest first, and are indexed by the species' name. In a
        run that branched from another, a species' parent may have no row.
        """
        rows = self._read("types", "parent", "body_rule", "genome", "body")
        rows = rows.sort_values(["counted", "founded"], kind="stable").set_index("species")
        rows = rows.loc[:, "parent":].assign(body=rows["body"].fillna("").astype(str))
        return rows.assign(size=rows["body"].str.count("[A-Za-z]"))

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Return the number of cells in each species' typical body, with a column for each role."""
        bodies = self.types["body"]
        return pd.DataFrame({e.name: bodies.str.count(e.letter) for e in self.role_table.rows})

    @cached_property
    def _rows(self) -> pd.DataFrame:
        return self._read("species", "band")

    @cached_property
    def _chosen_rows(self) -> pd.DataFrame:
        rows, bands = self._rows, self._totals.filters.band
        return rows[rows["step"].isin(self.steps) & rows["band"].isin(bands or self.entry.bands)]

    @cached_property
    def organisms(self) -> pd.DataFrame:
        """Return the number of organisms alive at each step, with a column for each species.

        The species with most body cells come first.
        """
        counts = self._chosen_rows.groupby(["step", "species"])["organisms"].sum().unstack()
        return counts.reindex(self.steps, columns=self.shares.index).fillna(0).astype(int)

    @cached_property
    def shares(self) -> pd.Series:
        """Return each species' share of all the body cells that were logged, largest first."""
        cells = self._chosen_rows.groupby("species")["body_cells"].sum()
        return (cells / cells.sum()).sort_values(ascending=False, kind="stable")

    @cached_property
    def last_seen(self) -> pd.Series:
        """Return the last step at which each species was logged alive, or NaN if it survives.

        The user's choice of bands and steps is ignored.
        """
        steps = self._rows.groupby("species")["step"].max()
        return steps.where(steps < self.every_step.max())

    @cached_property
    def ranges(self) -> pd.DataFrame:
        """Return where each species lives, as the share of its organisms in each band.

        Every band is included, even if the user chose only some.
        """
        rows = self._rows[self._rows["step"].isin(self.steps)]
        counts = rows.groupby(["species", "band"])["organisms"].sum().unstack()
        return _as_shares(counts.reindex(columns=self.entry.bands))

    @cached_property
    def flows(self) -> pd.DataFrame:
        """Return a table of the mean energy per step that each species gained from each food.

        Its columns are `species`, `diet` (the way of feeding), `prey` (the species that was bitten
        or that leaked the waste, if any) and `energy`.
        """
        # A row covers the steps since the one before, so the first covers none of this run's.
        spans = self.every_step.to_series().diff().loc[self.steps].dropna()
        rows = self._read("meals", "diet", "prey")
        rows = rows[rows["step"].isin(spans.index) & (rows["energy"] > 0)]
        sums = rows.groupby(["species", "diet", "prey"], dropna=False)["energy"].sum()
        return (sums / spans.sum()).reset_index().astype({"prey": object})

    @cached_property
    def diets(self) -> pd.DataFrame:
        """Return the share of each species' energy that came from each way of feeding.

        The table has no rows if the run has no tissues.
        """
        energy = self.flows.groupby(["species", "diet"])["energy"].sum().unstack()
        return _as_shares(energy.reindex(columns=self.diet_names))

    @cached_property
    def chains(self) -> pd.DataFrame:
        """Return the share of each species' organisms in which each conversion was at work.

        It has a column for each conversion. Every band counts, even if the user chose only some.
        """
        names = [each.name for each in conversions_of(self.entry.tissues)]
        if not names:
            return pd.DataFrame(index=self.shares.index)
        tables = self._rows, self._read("conversions", "conversion")
        alive, at_work = (rows[rows["step"].isin(self.steps)] for rows in tables)
        totals = alive.groupby("species")["organisms"].sum()
        counts = at_work.groupby(["species", "conversion"])["organisms"].sum().unstack()
        counts = counts.reindex(index=totals.index, columns=names).astype(float).fillna(0)
        return counts.div(totals, axis=0)

    def main(self, n: int) -> list[str]:
        """Return the names of up to `n` species that are both abundant and unlike each other.

        The most abundant comes first. Each next one is picked by its share of the body cells, and
        by how far it is from those already picked in roles, diet and size.
        analysis/methods/evolution_figures.md states the rule.
        """
        names = self.shares.index
        types = self.types.reindex(names)
        mixes = [_as_shares(self.cells.reindex(names)), self.diets.reindex(names).fillna(0)]
        sizes = np.log2(types["size"].fillna(0).clip(lower=1))
        places = np.column_stack([*mixes, sizes]).astype(float) / 2
        worth, nearest = self.shares.to_numpy() ** 0.25, np.full(len(names), np.inf)
        chosen = [0][: len(names)]
        while len(chosen) < min(n, len(names)):
            nearest = np.minimum(nearest, abs(places - places[chosen[-1]]).sum(axis=1) + ALIKE)
            nearest[chosen[-1]] = 0
            chosen.append(int((worth * nearest).argmax()))
        return list(names[chosen])

    @cached_property
    def tree(self) -> Tree[str]:
        """Return the tree of descent of a run's species, whose nodes are their names."""
        return Tree(self.types["parent"].to_dict())


def _as_shares(amounts: pd.DataFrame) -> pd.DataFrame:
    return amounts.div(amounts.sum(axis=1), axis=0).fillna(0).astype(float)
