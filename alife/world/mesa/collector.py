"""Build the DataCollector that a World has by default."""

import mesa

from alife.terms import Array
from alife.world.mesa.roster import Roster


def new_collector(roster: Roster) -> mesa.DataCollector:
    """Return a DataCollector of a world's seed and its totals of organisms, energy and cells.

    Its reporters are methods, since those are copied and pickled along with their world.
    """
    totals, names = _Totals(roster), ("seed", "organisms", "energy", "body_cells", "live_cells")
    return mesa.DataCollector({name: getattr(totals, name) for name in names})


class _Totals:
    """Each method of this class reports one column of a World's default Mesa DataCollector."""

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
        return int(self._roster.simulation.cell_grid.cells.sum())

    def _column(self, name: str) -> Array:
        """Return one column of the organisms' table, to be summed.

        Dead organisms may still be in the table, but they have no cells and no energy.
        """
        return self._roster.simulation.population.column(name)
