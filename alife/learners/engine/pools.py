"""The shared memory of a learner that keeps one for each lineage."""

import numpy as np

from alife.extensions.declarations import State
from alife.extensions.memory import Layout, States
from alife.jit.structs import enlarged
from alife.organisms.population import Population
from alife.terms import NOBODY, Array, Arrays

FEWEST_FREE = 64  # after making room


class Pools:
    """A row for each lineage. Kernels take the first free row, whose lineage is NOBODY."""

    def __init__(self, population: Population, states: States, padded: States) -> None:
        lineage = {"lineage": State(start=NOBODY, dtype="int64")}
        self.names, self._population = list(states), population
        self._layout = Layout({**states, **lineage}, {**padded, **lineage})
        self.rows = self._layout.start[:0]

    def make_room(self) -> None:
        """Free the pools of lineages that have died out, and see that half of all are free."""
        self.rows[~self._is_in_use] = self._layout.start
        n_used = int(self._is_in_use.sum())
        self._enlarge(n_used + max(n_used, FEWEST_FREE))

    def found(self, lineage: int) -> None:
        if NOBODY not in self.rows["lineage"]:
            self.make_room()
        self.rows["lineage"][np.argmax(self.rows["lineage"] == NOBODY)] = lineage

    def of(self, lineage: int) -> Arrays:
        """Return views of a lineage's pool, each with one row. With no pool there are none."""
        found = np.flatnonzero(self.rows["lineage"] == lineage)
        return self._views(self.rows[found[0] :][:1]) if len(found) else {}

    def blank(self) -> Arrays:
        return self._views(self._layout.start.copy())

    def arrays(self, prefix: str) -> Arrays:
        """Return the pools of the living lineages, in order of lineage."""
        rows = self.rows[self._is_in_use]
        rows = rows[rows["lineage"].argsort()]
        pools = self._views(rows) | {"lineages": rows["lineage"]}
        return {f"{prefix}/{name}": each[None] for name, each in pools.items() if self.names}

    def restore(self, prefix: str, arrays: Arrays) -> None:
        if self.names:
            lineages = arrays[f"{prefix}/lineages"].ravel()
            self._enlarge(len(lineages))
            stored = arrays | {f"{prefix}/lineage": lineages}
            self._layout.fill(self.rows[: len(lineages)], prefix, stored)

    @property
    def _is_in_use(self) -> Array:
        population = self._population
        living = population.table["lineage"][population.order[: population.n]]
        return np.isin(self.rows["lineage"], living)

    def _enlarge(self, n_wanted: int) -> None:
        if n_wanted > (n_before := len(self.rows)):
            self.rows = enlarged(self.rows, n_wanted)
            self.rows[n_before:] = self._layout.start

    def _views(self, rows: Array) -> Arrays:
        return {name: self._layout.view(rows, name) for name in self.names}
