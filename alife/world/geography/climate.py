"""Work out the rule, spores and light of every row, in the forms that the kernels take."""

import numpy as np

from alife.automaton.engine import Zone
from alife.automaton.rules.notation import parse_rule
from alife.scenario.timeline.timeline import Timeline, by_row


class Climate:
    """The climate gives each row its rule, spores and light at the present step.

    A band is a fixed stretch of rows. With seasons its climate may move away, and another band's
    may move over it.
    """

    def __init__(self, timeline: Timeline) -> None:
        scenario = timeline.current
        self.names = [band.name for band in scenario.climate]
        self.band_of_row = by_row(timeline.bands)
        self.light, self.spores = np.zeros((2, scenario.world.height))  # kept up to date in place
        self._layout: list[object] = []  # all that the zones depend on
        self._bands, self._rows_north = scenario.climate[:0], 0
        self.follow(timeline, step=0)

    def follow(self, timeline: Timeline, step: int) -> bool:
        """Update each row's climate for this step, and return whether `zones` was rebuilt.

        A zone is a stretch of rows in which the automaton has one rule and one chance of spores.
        """
        bands, rows_north = timeline.current.climate, timeline.rows_north(step)
        if bands is self._bands and rows_north == self._rows_north:
            return False
        layout = [rows_north, *((band.share, band.rule, band.spores) for band in bands)]
        self._bands, self._rows_north = bands, rows_north
        if has_new_zones := layout != self._layout:
            self._layout = layout
            self._lay_out(timeline, step)
        self.light[:] = np.array([band.light for band in bands])[self.climate_of_row]
        return has_new_zones

    def _lay_out(self, timeline: Timeline, step: int) -> None:
        """Work out which climate, and what chance of spores, each row of the field has at a step.

        Neighbouring rows with the same climate are grouped into `zones`, which the automaton takes.
        """
        bands, shape = self._bands, timeline.begun.world
        self.climate_of_row = of_row = timeline.climate_of_row(step)
        self.spores[:] = np.take([band.spores for band in bands], of_row)
        firsts = np.flatnonzero(np.diff(of_row, prepend=-1)).tolist()
        self.zones = [
            Zone(range(first, end), parse_rule(band.rule, shape.neighbourhood), band.spores)
            for first, end in zip(firsts, [*firsts[1:], shape.height], strict=True)
            for band in [bands[of_row[first]]]
        ]

    def rule_at(self, row: int) -> str:
        """Return the rule of the climate that now lies over a row."""
        return self._bands[self.climate_of_row[row]].rule
