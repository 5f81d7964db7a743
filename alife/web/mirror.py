"""Show the map of a world that Mesa steps. It draws copies, since Mesa may use another thread."""

from alife.web.screen import Screen
from alife.web.snapshot import Focus, Snapshot, snapshot_of
from alife.world import colours
from alife.world.checkpoint import SavedState
from alife.world.simulation import Simulation


class Mirror(Screen):
    """A mirror answers the browser with the map of a world that Mesa, not the page, steps.

    It draws the latest copy that it has been given of that world.
    """

    def __init__(self, world: Simulation, colour: str, globe: bool) -> None:
        super().__init__()
        self.viewer.focus = Focus({tuple(colours.offered(world.scenario)): colour})
        self.n_copies, self._n_shown = 0, 0
        self._starts_as_globe = globe
        self._copy: SavedState | None = None

    def reflect(self, world: Simulation) -> None:
        step, copy = world.step, SavedState.of(world)
        if world.step == step and not world.is_broken:  # else a step has torn it
            self._copy, self.n_copies = copy, self.n_copies + 1

    def _look(self, focus: Focus) -> Snapshot | None:
        return self._copy and snapshot_of(self._copy.revive(), focus)

    def _tick(self, seconds: float) -> None:
        if self._n_shown != self.n_copies:
            self._n_shown = self.n_copies
            self._ask(lambda: None)
        if self._starts_as_globe and self.viewer.snapshot:
            self.viewer.project(True)
            self._starts_as_globe = False
