"""What a plain world's DataCollector reports."""

import mesa

from alife.adapters.mesa.roster import Roster
from alife.terms import Array


def new_collector(roster: Roster) -> mesa.DataCollector:
    """Its reporters are methods, since those are copied and pickled along with their world."""
    totals, names = _Totals(roster), ("seed", "organisms", "energy", "body_cells", "live_cells")
    return mesa.DataCollector({name: getattr(totals, name) for name in names})


def skip_rows(collector: mesa.DataCollector, n_rows: int) -> None:
    """Put empty rows first, since Mesa 3.3's batch runner takes a row's number for its step."""
    if not hasattr(collector, "_collection_steps"):  # where later versions note the steps
        for values in collector.model_vars.values():
            values[:0] = [None] * n_rows


class _Totals:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    def seed(self) -> int:
        return self._roster.simulation.seed

    def organisms(self) -> int:
        return self._roster.n_living

    def energy(self) -> float:
        return float(self._column("energy").sum())

    def body_cells(self) -> int:
        return int(self._column("n_cells").sum())

    def live_cells(self) -> int:
        return int(self._roster.simulation.ground.cells.sum())

    def _column(self, name: str) -> Array:
        """The dead may still have rows, but they have no cells and no energy."""
        return self._roster.simulation.population.column(name)
