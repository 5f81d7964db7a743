"""Present a world's counts at logged steps to the log tables, with the sums that they share."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from alife.logs.census import Census
from alife.logs.table import CELL_COUNTS, names_at
from alife.terms import Array, Arrays
from alife.world.simulation import Simulation


class Conditions(NamedTuple):
    """Conditions are a world's climate and rocks at a logged step. No kernel changes them."""

    light: Array  # [row]
    spores: Array
    climate_of_row: Array
    rules: list[str]  # [band]
    habitable_by_row: Array
    habitable_by_patch: Array


class Samples:
    """Samples hold a world's counts at several logged steps, from which log tables are made.

    The first dimension of each array is the logged step, with three exceptions. `members` and
    `genes` have a row for each organism at each step. `meals` lists who has eaten whom, and
    `n_meals` says how many of its rows belong to each step.
    """

    def __init__(
        self,
        world: Simulation,
        census: Census,
        conditions: Sequence[Conditions],
        before: tuple[Array, Array],
    ) -> None:
        """Wrap the counts that a census has taken at logged steps, for the log tables to read.

        `before` has the ledger's running totals, `books` and `by_band`, at the logged step before
        the first of these. The first step's births, deaths and rewards are counted from there.
        """
        self.world = world
        self.conditions = conditions
        self.bands = names_at(world.climate.names)
        n = census.n
        self.steps = census.steps[:n]
        self.by_row = census.by_row[:n]
        self.by_type = census.by_type[:n]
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
        """Return one fact about the climate or the rocks, such as "light", at each logged step.

        `name` is a field of `Conditions`. The result has a row for each step.
        """
        return np.array([getattr(each, name) for each in self.conditions])

    def counts_between(self, edges: Array) -> Arrays:
        """Count the cells and organisms in strips of the field, at each logged step.

        `edges` has the rows at which the strips begin and end. The result has a [step, strip] array
        for each of five log columns: the area, the habitable, wild and body cells, and the
        organisms.
        """
        return dict(zip(CELL_COUNTS, np.diff(self._totals_above[..., edges]), strict=True))

    def groups(self, *facts: Array) -> tuple[Array, Array, Array]:
        """Group the organisms that were counted for the log, by step and then by each of `facts`.

        Each fact is an array with a whole number, such as a level, for each organism in `members`.
        Return one organism of each group, the group of each organism, and each group's size.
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
        """Count the cells and organisms that lie above each row of the field, at each logged step.

        The result is [count, step, row]. The counts are the area, the habitable, wild and body
        cells, and the organisms.
        """
        by_row = self.by_row
        counts = np.zeros((len(CELL_COUNTS), len(by_row), by_row.shape[1] + 1), np.int64)
        counts[0, :, 1:] = self.world.field.grid.width
        counts[1, :, 1:] = self.condition("habitable_by_row")
        counts[2, :, 1:] = by_row["live_cells"] - by_row["body_cells"]
        counts[3, :, 1:], counts[4, :, 1:] = by_row["body_cells"], by_row["organisms"]
        return counts.cumsum(axis=2)


def _changes(before: Array, totals: Array) -> Arrays:
    """Return how much each of some running totals grew from one logged step to the next.

    `totals` has records for several steps, and `before` has those of the step before the first.
    """
    return {
        name: np.diff(totals[name], axis=0, prepend=before[name][None])
        for name in totals.dtype.names or ()
    }
