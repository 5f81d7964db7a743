"""The map of a world that Mesa steps. That may be in another thread, so it only reads copies."""

from alife.watching.opening import Opened
from alife.watching.viewer import Viewer
from alife.web.sights import Sight
from alife.web.spectator import Watch
from alife.world.checkpoint import SavedState
from alife.world.simulation import Simulation


class Mirror(Watch):
    def __init__(self, colour: str, globe: bool) -> None:
        super().__init__()
        self.n_copies = 0
        self._colour, self._globe = colour, globe
        self._copy: SavedState | None = None
        self._shown: SavedState | None = None

    def reflect(self, simulation: Simulation) -> None:
        step, copy = simulation.step, SavedState.of(simulation)
        if simulation.step == step and not simulation.is_broken:  # else a step has torn it
            self._copy, self.n_copies = copy, self.n_copies + 1

    def _catch_up(self) -> None:
        copy = self._copy
        if copy is None or copy is self._shown or (self.viewer and self.viewer.is_working):
            return
        self._shown = copy
        if self.viewer:
            self.viewer.ask(lambda stage: stage.show(copy.revive()))
            return
        self._show(Viewer(Opened(copy.revive(), copy.scenario.name), self._size))
        self._viewer.playing = False
        self._viewer.colour(self._colour)
        self.project(self._globe)

    def _sights(self) -> Sight:
        return super()._sights() | {"is_waiting": self._copy is not self._shown}
