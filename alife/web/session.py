"""A session is one tab of the page: its histories, and all that its visitor can do to them."""

import gc
import secrets
from collections.abc import Callable
from typing import Annotated, Literal, Self

from pydantic import Base64Bytes, Field

from alife.errors import InputError
from alife.lab import catalogue
from alife.scenario.reading.named_files import ZOO, zoo_names
from alife.web import downloads, experiments, listing, regions, workshop
from alife.web.brushes import Stamp, brushed
from alife.web.charts import charts
from alife.web.experiments import Action
from alife.web.histories import Histories, History
from alife.web.menu import Choice, Menu, has_room_for
from alife.web.protocol import Index, Payload, Pixel, Typed, control
from alife.web.screen import Job, Screen
from alife.web.script import Download
from alife.web.snapshot import Focus, Snapshot, snapshot_of
from alife.world.simulation import Simulation
from alife.world.specimens.specimen import Specimen

SPEEDS = (1, 2, 5, 10, 20, 60, 200, 1000, 100_000)  # steps a second; the last is flat out
USUAL_SPEED = 20
SECONDS_A_JOB = 0.03  # of stepping, before the picture is brought up to date
CELLS_TO_COLLECT = 2_000_000  # in worlds that were left, which Python is slow to free by itself

Stroke = Annotated[list[tuple[Pixel, Pixel]], Field(min_length=1, max_length=5000)]
Reach = Annotated[Index, Field(le=8)]
Genome = Annotated[str, Field(max_length=20_000)] | None


class Session(Screen):
    """A session answers one tab, and keeps its histories.

    Controls are called in a request's thread, and only the worker's thread touches `histories`.
    """

    def __init__(self, menu: Menu, original: Self | None = None) -> None:
        """Start a tab's session on the menu's first world, or as a copy for a duplicated tab."""
        super().__init__()
        self.histories, self._menu = Histories(self._note_world), menu
        self._workshop = workshop.Workshop()
        self._speed, self._steps_due, self._tool = USUAL_SPEED, 0.0, "look"
        self._stretch = 0  # counts each play and pause, since a stretch of steps is undone as one
        self._wanted_step: int | None = None
        self._n_openings = self._n_cells_left = 0
        self._fixed = {"menu": menu.listed(), "zoo": zoo_names(), "stamps": [*catalogue()]}
        if original:
            self._speed = original._speed
            self._ask(lambda: self._copy(original), "world")
        else:
            self.playing = True
            self.open(0, None, None)

    def close(self) -> None:
        def free() -> None:
            self.histories, self.files = Histories(self._note_world), {}
            gc.collect()

        self.worker.submit(free)
        super().close()

    def _copy(self, original: Self) -> None:
        self.histories = original.worker.call(lambda: original.histories.copy(self._note_world))
        self.histories.go(self.histories.now)

    def _note_world(self, world: Simulation) -> None:
        self.viewer.watch(world)
        self._n_cells_left += world.cell_grid.rocks.size + CELLS_TO_COLLECT // 50
        if self._n_cells_left > CELLS_TO_COLLECT:
            self._n_cells_left = 0
            gc.collect()

    def _look(self, focus: Focus) -> Snapshot | None:
        histories = self.histories
        if (origin := histories.origin) is None or (world := histories.world).is_broken:
            return None
        history = histories.now.history
        payloads = histories.species.payloads(world, focus.lit) | {
            "name": origin.opened.name,
            "chosen": origin.choice._replace(painted=None, seed=str(world.seed))._asdict(),
            "is_past": world.step < histories.last_step(history),
            "has_later_events": history.step > world.step,
            "charts": charts(histories, listing.labels(histories, history)),
            "worlds": listing.worlds(histories),
            "diary": listing.diary(histories),
            "laws": experiments.on_offer(world),
        }
        pattern = origin.opened.pattern
        shown = snapshot_of(world, focus if payloads["guide"] else focus._replace(lit=None))
        extent = None if pattern is None else (pattern.width, pattern.height)
        return shown._replace(payloads=payloads, extent=extent)

    def _payloads(self) -> Payload:
        return (
            super()._payloads()
            | self._fixed
            | {
                "pace": {"playing": self.playing, "speed": self._speed, "speeds": SPEEDS},
                "tool": self._tool,
                "bench": self._workshop.payload,
                "files": [(key, file.name) for key, file in [*self.files.values()]],
                "is_opening": bool(self._n_openings),
            }
        )

    # Time

    def _tick(self, seconds: float) -> None:
        if self.playing:
            self._steps_due = min(self._steps_due + seconds * self._speed, self._speed / 10 + 1)
        if self.playing and self._steps_due >= 1 and not self.worker.n_pending:
            n_steps, self._steps_due = int(self._steps_due), self._steps_due % 1
            self._advance(n_steps)

    def _advance(self, n_steps: int) -> None:
        gesture = ("running", self._stretch)
        self._ask(lambda: self.histories.advance(n_steps, gesture, SECONDS_A_JOB))

    def _travel(self, move: Job, beside: str | None = None, goes_on: bool = False) -> None:
        """Queue the function `move`, which takes a tab to another step, history or world.

        Play is paused, unless `goes_on` is true.
        """

        def job() -> str | None:
            before = self.histories.origin
            message = move()
            if self.histories.origin is not before:
                self.viewer.follow(None)  # its id means somebody else there
                self._refusals.clear()
            return message

        self.play(False)
        self.playing = goes_on
        self._ask(job, beside)

    @control
    def open(self, entry: Index, variant: Index | None, seed: Typed | None) -> None:
        """Open a world from the page's menu, or restart the one that is shown.

        Any regions that the visitor has painted are kept if the scenario is the same.
        """

        def job() -> str | None:
            last = self.histories.origin
            painted = last.choice.painted if last and last.choice.entry == entry else None
            try:
                return self._open(Choice(entry, variant, seed, painted))
            finally:
                self._n_openings -= 1

        self._n_openings += 1
        self._travel(job, "world", goes_on=self.playing)

    def _open(self, choice: Choice, is_stroke: bool = False) -> str | None:
        origin, last = self._menu.origin(choice), self.histories.origin
        opened, last_step = origin.opened, self.histories.now.step if last else 0
        if last and last.choice != origin.choice and not has_room_for(opened.scenario):
            raise InputError("there is no memory left for such a world. Try a smaller one.")
        self.playing &= opened.pattern is None and opened.step == 0
        deed = "the stroke on the map" if is_stroke else f"opening {origin.title}"
        # If it plays at once, one Undo takes back both the playing and the opening.
        gesture = ("running", self._stretch) if self.playing else None
        self.histories.open(origin, deed, gesture, is_redraft=is_stroke)
        if last and last_step:
            return f"Undo brings back {last.opened.name} at step {last_step:,}."
        return None

    @control
    def play(self, playing: bool) -> None:
        self._stretch += playing != self.playing
        self.playing = playing
        self._say("")

    @control
    def step(self) -> None:
        self.play(False)
        if self.worker.n_pending < 10:  # a held key must not queue up minutes of work
            self._advance(1)

    @control
    def set_speed(self, index: Annotated[Index, Field(lt=len(SPEEDS))]) -> None:
        self._speed = SPEEDS[index]

    @control
    def go_to(self, step: Index) -> None:
        """Show another step of the history that a tab is in.

        The work is skipped if the visitor has asked for a different step by the time it would
        start.
        """

        def look() -> None:
            if self._wanted_step == step:
                self.histories.look_at(self.histories.now.history, step)

        self._wanted_step = step
        self._travel(look)

    @control
    def undo(self) -> None:
        self._travel(lambda: self.histories.undo())

    @control
    def redo(self) -> None:
        self._travel(lambda: self.histories.redo())

    # Histories

    def _history(self, number: int) -> History:
        return [*self.histories.counts][number]

    @control
    def switch(self, number: Index) -> None:
        """Go to the last step of a history."""
        self._travel(lambda: self.histories.look_at(self._history(number), None))

    @control
    def leave_out_later(self) -> None:
        """Keep a tab at its step, but switch to the history without the visitor's later events."""

        def move() -> None:
            history, step = self.histories.now
            self.histories.look_at(history.up_to(step), step)

        self._travel(move)

    @control
    def rename(self, number: Index, name: Typed) -> None:
        self._ask(
            lambda: listing.rename(self.histories, self._history(number), name), f"name {number}"
        )

    # Experiments

    def _perform(self, beside: str, action_in: Callable[[Simulation], Action]) -> None:
        def job() -> str | None:
            histories = self.histories
            histories.check_whole()
            if not (action := action_in(histories.world)):
                return None
            script = histories.now.history.origin.script
            event = script.next_event(histories.events, histories.now.step, action)
            return histories.make_happen(event, f"“{experiments.gist(event)}”")

        self._ask(job, beside)

    @control
    def set_climate(
        self, place: Index | None, key: Literal["light", "spores", "rule"], text: Typed
    ) -> None:
        beside = f"{key} {'all' if place is None else place}"
        self._perform(beside, lambda world: experiments.setting(world, place, key, text))

    @control
    def strike(self, share: Typed, band: Index | None, level: Index | None) -> None:
        self._perform("strike", lambda world: experiments.strike(world, share, band, level))

    @control
    def invade(self, n: Typed, level: Index, learner: Typed | None, band: Index | None) -> None:
        self._perform("invade", lambda world: experiments.invasion(world, n, level, learner, band))

    @control
    def take_tool(self, tool: Literal["look", "draw", "erase", "stamp", "regions"]) -> None:
        """Choose the mouse's tool. Any but `look` pauses the world and holds the camera still."""
        self._refusals.pop("pen", None)
        self._tool, self.viewer.is_held = tool, tool != "look"
        self.play(self.playing and tool == "look")

    @control
    def paint(self, points: Stroke, reach: Reach, live: bool) -> None:
        """Draw or erase the cells under a finished stroke of the brush, as one event."""
        camera = self.viewer.camera
        self._perform(
            "pen", lambda w: experiments.brushwork(w, brushed(camera, points, reach), live)
        )

    @control
    def stamp(self, point: tuple[Pixel, Pixel], stamp: Stamp) -> None:
        cells = self.viewer.stamped(point, stamp)
        self._perform("pen", lambda world: experiments.brushwork(world, cells, live=True))

    @control
    def clear(self) -> None:
        self.play(False)
        self._perform("pen", experiments.clearing)

    @control
    def paint_region(self, points: Stroke, reach: Reach, name: Typed | None) -> None:
        camera = self.viewer.camera

        def job() -> str | None:
            choice, _, opened, _ = self.histories.now.history.origin
            if opened.state or opened.scenario.start.from_:
                raise InputError("a stored world keeps its map. Open a scenario to paint one.")
            before, cells = opened.scenario.geography, brushed(camera, points, reach)
            if (
                cells.size
                and (after := regions.painted(before, name, cells, camera.lattice.width)) != before
            ):
                return self._open(choice._replace(painted=(after,)), is_stroke=True)
            return None

        self._travel(job, "pen")

    # Specimens

    @control
    def take_specimen(self, organism_id: Index | None, species: Typed | None) -> None:
        self._put_on_bench(lambda world: workshop.taken(world, organism_id, species))

    @control
    def take_from_zoo(self, name: Typed) -> None:
        if name in zoo_names():
            self._put_on_bench(lambda _: Specimen.load(ZOO / f"{name}.yaml"))

    @control
    def upload(self, name: Typed, content: Base64Bytes) -> None:
        self._put_on_bench(lambda _: workshop.uploaded(name, content))

    def _put_on_bench(self, find: Callable[[Simulation], Specimen]) -> None:
        def job() -> None:
            self.histories.check_whole()
            self._workshop.take(find(self.histories.world), self.histories.world.current)

        self._ask(job, "specimen")

    @control
    def edit_genome(self, genome: Genome, name: Typed | None = None) -> None:
        def job() -> None:
            self._workshop.edit(genome, name, self.histories.world.current)

        self._ask(job, "genome")

    @control
    def release(
        self, n: Typed, band: Index | None, genome: Genome = None, name: Typed | None = None
    ) -> None:
        def action(world: Simulation) -> Action:
            return experiments.release(
                world, self._workshop.edit(genome, name, world.current), n, band
            )

        self._perform("release", action)

    # Downloads

    @control
    def download_specimen(self, genome: Genome = None, name: Typed | None = None) -> None:
        self._offer(
            "download", lambda: self._workshop.file(genome, name, self.histories.world.current)
        )

    @control
    def download(self, kind: downloads.Kind, ending: downloads.Ending = ".rle") -> None:
        """Start making a file for the visitor to download, such as a checkpoint or a picture.

        The worker thread makes it, and the browser fetches it when it is ready.
        """
        camera, focus = self.viewer.camera, self.viewer.focus
        self.play(self.playing and kind == "picture")  # so that what is shown is what was kept
        self._offer(kind, lambda: downloads.make(kind, ending, self.histories, camera, focus))

    def _offer(self, kind: str, make: Callable[[], Download]) -> None:
        self._ask(lambda: self.files.update({kind: (secrets.token_hex(16), make())}), kind)
