"""One tab's world, with all that its visitor can do to it besides looking."""

import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from alife.model.simulation import Simulation
from alife.watching.brushes import stroke, widened
from alife.watching.stage import Snapshot, Stage
from alife.watching.viewer import SPEEDS, Viewer
from alife.web import downloads, experiments, sights
from alife.web.experiments import Action
from alife.web.menu import Choice, Menu
from alife.web.script import Script
from alife.web.sights import Sight
from alife.web.spectator import Answer, Pixel, Watch, control

USUAL_SPEED = 20
PATIENCE = 1.5  # seconds of waiting for the world, after which the page says so

Index = Annotated[int, Field(ge=0)]
Opening = Future[tuple[Viewer, Script, Choice]]
Typed = Annotated[str, Field(max_length=1000)]


class Visit(Watch):
    def __init__(self, menu: Menu) -> None:
        super().__init__()
        self._menu, self._choice, self._n_opened = menu, Choice(), 0
        self._script: Script | None = None
        self._opening: Opening | None = None
        self._refusals: dict[str, str] = {}  # by the control that each is shown beside
        self._files: list[downloads.File] = []
        self._charted: Snapshot | None = None
        self._idle_at = time.perf_counter()
        self._open(self._choice)

    def answer(self, message: object) -> Answer:
        answer = super().answer(message)
        if not self._files:
            return answer
        name, content = self._files.pop(0)
        return Answer(answer.sights | {"file_name": name}, answer.picture, content)

    def close(self) -> None:
        def stop(opening: Opening) -> None:
            if not opening.exception():
                opening.result()[0].stop()

        if self._opening:
            self._opening.add_done_callback(stop)
        self._opening = self._script = self._charted = None
        super().close()

    def _open(self, choice: Choice) -> None:
        """In a thread, since a new world may have kernels to compile."""

        def work() -> None:
            try:
                opened = self._menu.open(choice)
                script = Script(opened)
                opening.set_result((Viewer(opened, self._size), script, choice))
            except Exception as error:
                opening.set_exception(error)

        self._opening = opening = Opening()
        Thread(target=work, daemon=True).start()

    def _catch_up(self) -> None:
        if self._opening is None or not self._opening.done():
            return
        opening, self._opening = self._opening, None
        if error := opening.exception():
            self._refuse("world", str(error))
            return
        viewer, self._script, self._choice = opening.result()
        viewer.speed = self.viewer.speed if self.viewer else USUAL_SPEED
        viewer.playing &= self.viewer is None or self.viewer.playing
        self._refusals, self._n_opened = {}, self._n_opened + 1
        self._show(viewer)

    def _sights(self) -> Sight:
        viewer, now = self.viewer, time.perf_counter()
        has_news = viewer and viewer.snapshot is not self._charted
        if has_news or not (self._opening or (viewer and viewer.is_working)):
            self._idle_at = now
        shown = super()._sights() | {
            "menu": self._menu.listed(),
            "refusals": dict(self._refusals),
            "n_opened": self._n_opened,
            "is_opening": self._opening is not None,
            "is_waiting": bool(self._opening or self._files),
            "is_slow": now - self._idle_at > PATIENCE,
        }
        if viewer is None:
            return shown
        snapshot = viewer.snapshot
        if has_news or "charts" not in self._sent:
            self._charted = snapshot
            shown |= {"charts": sights.charts(snapshot), "laws": sights.laws(snapshot)}
            shown |= {"diary": sights.diary(snapshot)}
        chosen = self._choice._asdict() | {"seed": str(viewer.stage.simulation.seed)}
        pace = {"playing": viewer.playing, "speed": viewer.speed, "speeds": SPEEDS}
        return shown | {"chosen": chosen, "pace": pace, "tool": viewer.tool}

    # Time

    @control
    def open(self, entry: Index, variant: Index | None, seed: Typed | None) -> None:
        if self._opening is None:
            self._refusals.pop("world", None)
            self._open(Choice(entry, variant, seed))

    @control
    def play(self, playing: bool) -> None:
        self._viewer.playing = playing
        self._viewer.say("")

    @control
    def step(self) -> None:
        self._viewer.step()

    @control
    def set_speed(self, index: Annotated[Index, Field(lt=len(SPEEDS))]) -> None:
        self._viewer.speed = SPEEDS[index]

    @control
    def undo(self) -> None:
        self._viewer.edit(Stage.undo)

    @control
    def redo(self) -> None:
        self._viewer.edit(Stage.redo)

    # Experiments

    @control
    def set_band(self, band: Index, key: Literal["light", "spores", "rule"], text: Typed) -> None:
        self._perform(f"{key} {band}", partial(experiments.setting, band=band, key=key, text=text))

    @control
    def strike(self, share: Typed, band: Index | None, level: Index | None) -> None:
        self._perform("strike", partial(experiments.strike, share=share, band=band, level=level))

    @control
    def invade(self, n: Typed, level: Index, learner: Typed | None, band: Index | None) -> None:
        self._perform("invade", lambda world: experiments.invasion(world, n, level, learner, band))

    @control
    def take_tool(self, tool: Literal["look", "draw", "erase"]) -> None:
        """A pen pauses the world, which would otherwise move under it."""
        self._viewer.take_tool(tool)
        self._viewer.playing &= tool == "look"

    @control
    def paint(
        self,
        points: Annotated[list[tuple[Pixel, Pixel]], Field(min_length=1, max_length=5000)],
        reach: Annotated[Index, Field(le=8)],
        live: bool,
    ) -> None:
        """A whole stroke is one event. Until it ends, the browser draws it by itself."""
        camera = self._viewer.camera

        def brushwork(world: Simulation) -> Action:
            lines = zip([points[0], *points], points, strict=False)
            cells = np.concatenate([stroke(camera, *line) for line in lines])
            return experiments.brushwork(world, widened(camera.lattice, cells, reach), live)

        self._perform("pen", brushwork)

    def _perform(self, beside: str, action_in: Callable[[Simulation], Action]) -> None:
        script = self._script
        assert script is not None
        self._ask(beside, lambda stage: script.perform(stage, action_in(stage.simulation)))

    def _ask(self, beside: str, job: Callable[[Stage], str | None]) -> None:
        self._refusals.pop(beside, None)
        self._viewer.ask(job, refused=partial(self._refuse, beside))

    def _refuse(self, beside: str, reason: str) -> None:
        """Beside its control, a message need not begin with its key."""
        reason = re.sub(r"^[\w.]+: ", "", reason)
        self._refusals[beside] = reason[:1].upper() + reason[1:]

    # Keeping

    @control
    def download(self, kind: Literal["scenario", "checkpoint", "picture"]) -> None:
        name, camera, script = self._viewer.name, self._viewer.camera, self._script
        assert script is not None
        makers: dict[str, downloads.Maker] = {
            "scenario": script.file,
            "checkpoint": downloads.checkpoint,
            "picture": partial(downloads.picture, camera=camera),
        }
        make = makers[kind]
        self._ask(kind, lambda stage: self._files.append(downloads.named(name, stage, make)))
