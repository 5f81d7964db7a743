"""The part of a page that opens worlds and moves through their time."""

import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Annotated

from pydantic import Field

from alife.errors import InputError
from alife.scenario.schema.scenario import Scenario
from alife.watching.stage import Snapshot, Stage
from alife.watching.travel import StageWithPast
from alife.watching.viewer import SPEEDS, Viewer
from alife.web.menu import Choice, Menu
from alife.web.script import Script
from alife.web.shelf import PAST_BYTES, Held, Shelf, dispose_of, has_room_for
from alife.web.sights import Sight, species, view
from alife.web.sights.charts import charts
from alife.web.spectator import Watch, control

USUAL_SPEED = 20
PATIENCE = 1.5  # seconds of waiting for the world, after which the page says so

Index = Annotated[int, Field(ge=0)]
Typed = Annotated[str, Field(max_length=1000)]


class Traveller(Watch):
    def __init__(self, menu: Menu) -> None:
        super().__init__()
        self._menu, self._shelf, self._n_shown = menu, Shelf(), 0
        self._opening: Future[Held] | None = None
        self._wanted: list[tuple[Choice, str]] = []  # the first is being opened
        self._wanted_step: int | None = None
        self._refusals: dict[str, str] = {}  # by the control that each is shown beside
        self._charted: Snapshot | None = None
        self._idle_at = time.perf_counter()
        self._open(Choice())

    def close(self) -> None:
        def stop(opening: Future[Held]) -> None:
            if not opening.exception():
                dispose_of([opening.result().viewer])

        if self._opening:
            self._opening.add_done_callback(stop)
        self._opening = self._charted = None
        self._show(None)
        self._shelf.clear()

    @property
    def _held(self) -> Held:
        assert self._shelf.shown is not None
        return self._shelf.shown

    def _latest_choice(self) -> Choice:
        return self._wanted[-1][0] if self._wanted else self._held.choice

    def _open(self, choice: Choice, beside: str = "world") -> None:
        """In a thread, since it may have kernels to compile. One more may wait its turn."""
        self._wanted[1:] = [(choice, beside)]
        if self._opening is None:
            self._opening = Future()
            Thread(target=self._make, args=[choice, self._opening], daemon=True).start()

    def _make(self, choice: Choice, opening: Future[Held]) -> None:
        try:
            source = self._menu.source_of(choice)
            scenario = source if isinstance(source, Scenario) else self._menu.first_scenario
            if self.viewer and not has_room_for(scenario):
                raise InputError("there is no memory left for such a world. Try a smaller one.")
            opened = self._menu.open(source)
            script, stage = Script(opened), StageWithPast(opened, PAST_BYTES)
            opening.set_result(Held(Viewer(opened, self._size, stage), stage, script, choice))
        except Exception as error:
            opening.set_exception(error)

    def _catch_up(self) -> None:
        if self._opening and self._opening.done():
            opening, self._opening = self._opening, None
            (_, beside), *waiting = self._wanted
            self._wanted = []
            if error := opening.exception():
                self._refuse(beside, str(error))
            else:
                self._take_up(opening.result(), is_painted=beside == "pen")
            for each in waiting:
                self._open(*each)
        if self._wanted_step is not None and self.viewer and not self.viewer.is_working:
            stage, step, self._wanted_step = self._held.stage, self._wanted_step, None
            self.viewer.travel(lambda _: stage.go_to(step))

    def _take_up(self, new: Held, is_painted: bool) -> None:
        """It is looked at as the last one was."""
        viewer, last = new.viewer, self.viewer
        viewer.speed = last.speed if last else USUAL_SPEED
        if last:
            if viewer.playing and last.playing:
                new.stage.take_as_begun(viewer.stretch)
            viewer.playing, last.playing = viewer.playing and last.playing, False
            if last.colour_by in viewer.colourings and last.colourings == viewer.colourings:
                viewer.colour(last.colour_by)
            if is_painted:
                viewer.camera, viewer.tool = last.camera, last.tool
            elif last.camera.globe:
                viewer.switch_projection()
            if last.snapshot.step:
                viewer.say(f"Undo brings back {last.name} at step {last.snapshot.step:,}.")
        self._shelf.add(new)
        self._show_held()

    def _show_held(self) -> None:
        self._refusals, self._n_shown, self._wanted_step = {}, self._n_shown + 1, None
        self._show(self._held.viewer)

    def _sights(self) -> Sight:
        viewer, now = self.viewer, time.perf_counter()
        has_news = viewer and viewer.snapshot is not self._charted
        if has_news or not (self._opening or (viewer and viewer.is_working)):
            self._idle_at = now
        shown = super()._sights() | {
            "menu": self._menu.listed(),
            "refusals": dict(self._refusals),
            "n_shown": self._n_shown,
            "is_opening": self._opening is not None,
            "is_waiting": self._opening is not None or self._wanted_step is not None,
            "is_slow": now - self._idle_at > PATIENCE,
        }
        if viewer is None:
            return shown
        snapshot = viewer.snapshot
        if has_news or "charts" not in self._sent:
            self._charted = snapshot
            shown |= {"charts": charts(snapshot), "laws": view.laws(snapshot)}
            shown |= {"diary": view.diary(snapshot), "name": viewer.name}
            shown |= {"tree": species.tree(snapshot), "guide": species.guide(snapshot)}
        entry, variant, *_ = self._held.choice
        chosen = {"entry": entry, "variant": variant, "seed": str(viewer.stage.simulation.seed)}
        pace = {"playing": viewer.playing, "speed": viewer.speed, "speeds": SPEEDS}
        return shown | {"chosen": chosen, "pace": pace, "tool": viewer.tool}

    def _ask(self, beside: str, job: Callable[[Stage], str | None]) -> None:
        self._refusals.pop(beside, None)
        self._viewer.ask(job, refused=partial(self._refuse, beside))

    def _refuse(self, beside: str, reason: str) -> None:
        """Beside its control, a message need not begin with its key."""
        reason = re.sub(r"^[\w.]+: ", "", reason)
        self._refusals[beside] = re.sub(r"^[a-z]+\b(?![.-])", lambda word: word[0].title(), reason)

    @control
    def open(self, entry: Index, variant: Index | None, seed: Typed | None) -> None:
        """A map that was painted stays with its scenario."""
        if self._opening is None:
            self._refusals.pop("world", None)
            last = self._held.choice if self.viewer else Choice()
            self._open(Choice(entry, variant, seed, last.painted if last.entry == entry else None))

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
    def go_to(self, step: Index) -> None:
        """Of the many that a drag asks for, only the latest waits."""
        self._viewer.playing, self._wanted_step = False, step
        self._viewer.say("")

    @control
    def undo(self) -> None:
        self._travel(back=True)

    @control
    def redo(self) -> None:
        self._travel(back=False)

    def _travel(self, back: bool) -> None:
        """Past either end of a world's own moments lie the worlds before it and after it."""
        held, others = self._held, self._shelf.earlier if back else self._shelf.later
        is_leaving = False

        def move(_stage: Stage) -> str | None:
            nonlocal is_leaving
            is_leaving = bool(others) and not (held.stage.can_undo if back else held.stage.can_redo)
            return None if is_leaving else held.stage.undo() if back else held.stage.redo()

        def leave() -> None:
            if is_leaving and held is not self._shelf.shown:  # it was pressed twice in a hurry
                self._travel(back)
            elif is_leaving and others:
                self._shelf.turn(back)
                self._show_held()
                viewer = self._viewer
                viewer.say(f"Back in {viewer.name}, at step {viewer.snapshot.step:,}.")

        self._wanted_step = None
        held.viewer.travel(move, leave)
