"""Present the census's samples to the tables, with the sums that several of them need."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from alife.logs.census import Census
from alife.logs.table import CELL_COUNTS, names_at
from alife.terms import Array, Arrays
from alife.world.simulation import Simulation


class Conditions(NamedTuple):
    """Conditions are the climate and rocks at a logged step. No kernel changes them."""

    light: Array  # [row]
    spores: Array
    climate_of_row: Array
    rules: list[str]  # [band]
    habitable_by_row: Array
    habitable_by_patch: Array


class Samples:
    """Samples hold a world's counts at several logged steps.

    The first dimension of each array is the sample. The exceptions are `members` and `genes`, which
    have a row for each organism in each sample, and `meals`, of which each sample has `n_meals`.
    """

    def __init__(
        self,
        world: Simulation,
        census: Census,
        conditions: Sequence[Conditions],
        before: tuple[Array, Array],
    ) -> None:
        """Wrap the samples that a census holds.

        `before` has the ledger's running totals, `books` and `by_band`, at the logged step before
        the first sample.
        """
        self.world = world
        self.conditions = conditions
        self.bands = names_at(world.climate.names)
        n = census.n
        self.steps = census.steps[:n]
        self.by_row = census.by_row[:n]
        self.by_role = census.by_role[:n]
        self.by_level, self.by_learner = census.by_level[:n], census.by_learner[:n]
        by_place = (n, -1, len(self.bands))  # [sample, patch, band]
        self.by_account, self.energy = (
            e[:n].reshape(by_place) for e in (census.by_account, census.energy)
        )
        self.members = census.members[: census.n_members]
        self.genes = census.genes[: census.n_members]
        self.meals = census.eaten[: census.n_meals]
        self.n_meals = np.diff(census.meal_ends[:n], prepend=0)
        # What has happened since the row before.
        self.books = _changes(before[0].reshape(by_place[1:]), census.books[:n].reshape(by_place))
        self.rewards = _changes(before[1], census.rewards[:n])  # [sample, band, learner]

    def condition(self, name: str) -> Array:
        """Return one field of the `Conditions`, with a row for each sample."""
        return np.array([getattr(each, name) for each in self.conditions])

    def counts_between(self, edges: Array) -> Arrays:
        """Return each of CELL_COUNTS for the strips between these rows, as [sample, strip]."""
        return dict(zip(CELL_COUNTS, np.diff(self._totals_above[..., edges]), strict=True))

    def groups(self, *facts: Array) -> tuple[Array, Array, Array]:
        """Group the organisms in `members` by sample and then by each array of whole numbers.

        Return one member of each group, the group of each member, and each group's size.
        """
        keys = self.members["sample"].astype(np.int64)
        for fact in facts:
            low, high = int(fact.min(initial=0)), int(fact.max(initial=0))
            keys = keys * (high - low + 1) + fact - low
        distinct, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        examples = np.empty(len(distinct), np.intp)
        examples[groups] = np.arange(len(groups))
        return self.members[examples], groups, sizes

    @cached_property
    def _totals_above(self) -> Array:
        """Return each of CELL_COUNTS summed over the rows above: [count, sample, row]."""
        by_row = self.by_row
        counts = np.zeros((len(CELL_COUNTS), len(by_row), by_row.shape[1] + 1), np.int64)
        counts[0, :, 1:] = self.world.field.grid.width
        counts[1, :, 1:] = self.condition("habitable_by_row")
        counts[2, :, 1:] = by_row["live_cells"] - by_row["body_cells"]
        counts[3, :, 1:], counts[4, :, 1:] = by_row["body_cells"], by_row["organisms"]
        return counts.cumsum(axis=2)


def _changes(before: Array, totals: Array) -> Arrays:
    """Return how much each field of some running totals grew from one sample to the next."""
    return {
        name: np.diff(totals[name], axis=0, prepend=before[name][None])
        for name in totals.dtype.names or ()
    }
