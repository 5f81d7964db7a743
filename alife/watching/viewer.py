"""What the window or the page shows, and what the user can do to it. It needs no screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from alife.errors import AlifeError
from alife.render.camera import Camera, Size
from alife.render.colouring import usual_among
from alife.render.projection import NO_CELL
from alife.terms import Array
from alife.watching.brushes import Point, Stamp, nearby, stroke
from alife.watching.opening import Opened
from alife.watching.stage import Stage
from alife.watching.worker import Job, Report, Worker

SPEEDS = (1, 2, 5, 10, 20, 60, 200, 1000, 100_000)  # steps a second; the last is flat out
SECONDS_A_JOB = 0.03  # of stepping, before the picture is brought up to date
TURN_RATE = 8.0  # degrees a second
FOLLOW_RATE = 8.0  # how briskly the camera closes in on an organism, each second
FOLLOW_SCALE = 11.0  # pixels to a cell: close enough to see the rays
ROLES_SCALE = 18.0  # and to see its roles
PATTERN_SCALE = 14.0
CLICK_SLACK = 4  # pixels that the mouse may wander during a click


class Viewer:
    def __init__(self, opened: Opened, size: Size, stage: Stage | None = None) -> None:
        self.name, self.stage = opened.name, stage or Stage(opened)
        self.snapshot = self.stage.snapshot()
        self.camera = self._first_camera(opened, size)
        self.playing = opened.pattern is None and opened.simulation.step == 0
        self.speed, self.turning = 10, True
        self.colourings = self.stage.colourings
        self.colour_by, self.tool, self.stamp = usual_among(self.colourings), "look", Stamp()
        self.followed: int | None = None
        self.is_tracking = False  # whether the camera keeps to it
        self.lost: tuple[int, str] | None = None  # the last that was followed to its end, and how
        self.pointer: Point | None = None
        self.message, self.is_error = "", False
        self._worker = Worker(self.stage)
        self._steps_due = 0.0
        self.stretch, self._was_playing = 0, self.playing  # each is undone by itself
        self._grip: str | None = None  # what the held button does
        self._pressed_at: Point | None = None  # until the press becomes a drag

    def _first_camera(self, opened: Opened, size: Size) -> Camera:
        camera = Camera.over_map(self.snapshot.lattice, size)
        if (pattern := opened.pattern) is None:
            return camera
        fitting = min(size[0] / (pattern.width + 20), size[1] / (pattern.height + 20))
        return camera.zoomed(max(min(fitting, PATTERN_SCALE) / camera.scale, 1))

    # Time

    def tick(self, seconds: float) -> None:
        """Take in the worker's results, and let this much time pass."""
        for report in self._worker.reports():
            self._receive(report)
        self._count_stretches()
        if self.playing:
            self._steps_due = min(self._steps_due + seconds * self.speed, self.speed / 10 + 1)
            if self._steps_due >= 1 and not self._worker.pending:
                steps, self._steps_due = int(self._steps_due), self._steps_due % 1
                self.ask(
                    partial(Stage.advance, steps=steps, seconds=SECONDS_A_JOB, stretch=self.stretch)
                )
        if self._grip is None:
            self._drift(seconds)

    def finish(self) -> None:
        """Wait for everything that has been asked for."""
        for report in self._worker.reports(wait=True):
            self._receive(report)

    def stop(self, patience: float | None = 2.0) -> None:
        self._worker.stop(patience)

    @property
    def is_working(self) -> bool:
        return bool(self._worker.pending)

    @property
    def news(self) -> str:
        """The message or, unless that is of an error, what the world is waiting for."""
        if self._worker.compiling and not self.is_error:
            return f"Compiling kernels ({self._worker.compiling}). Only the first time is slow."
        return self.message

    def play_or_pause(self) -> None:
        self.playing = not self.playing

    def step(self) -> None:
        self.playing = False
        self._count_stretches()
        if len(self._worker.pending) < 3:  # a held key must not queue up minutes of work
            self.ask(partial(Stage.advance, steps=1, stretch=self.stretch))

    def _count_stretches(self) -> None:
        self.stretch += self.playing != self._was_playing
        self._was_playing = self.playing

    def travel(
        self, move: Callable[[Stage], str | None], then: Callable[[], None] | None = None
    ) -> None:
        """To another moment, at which the one that was last followed may be alive."""
        if self.followed is None and self.lost:
            self.followed, self.lost = self.lost[0], None
        organism_id = self.followed

        def go(stage: Stage) -> str | None:
            stage.follow(organism_id)
            return move(stage)

        self.edit(go, then)

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]

    # The view

    def resize(self, size: Size) -> None:
        resized = replace(self.camera, size=size)
        self.camera = resized.zoomed(resized.whole.scale / self.camera.whole.scale)

    def zoom(self, factor: float, about: Point | None = None) -> None:
        self.camera = self.camera.zoomed(factor, None if self.is_tracking else about)

    def pan(self, right: float, down: float) -> None:
        self.is_tracking = False
        self.camera = self.camera.panned(right, down)

    def show_all(self) -> None:
        self.is_tracking = False
        self.camera = self.camera.whole

    def switch_projection(self) -> None:
        camera = replace(self.camera, globe=not self.camera.globe)
        self.camera = camera if self.is_tracking else camera.whole

    def switch_turning(self) -> None:
        self.turning = not self.turning

    def next_colouring(self, of_genes: bool = False) -> None:
        offered = [by for by in self.colourings if by.startswith("gene_") == of_genes]
        place = offered.index(self.colour_by) if self.colour_by in offered else -1
        if offered:
            self.colour(offered[(place + 1) % len(offered)])

    def colour(self, by: str) -> None:
        self.colour_by = by
        self.ask(partial(Stage.colour, by=by))

    def follow(self, organism_id: int | None) -> None:
        self.is_tracking, self.lost = organism_id is not None, None
        if organism_id != self.followed:
            self.followed = organism_id
            self.ask(partial(Stage.follow, organism_id=organism_id))

    def _drift(self, seconds: float) -> None:
        """The camera's own motion. It keeps still under a pen."""
        camera, details = self.camera, self.snapshot.details
        if self.tool != "look":
            return
        if self.is_tracking and details and details.id == self.followed:
            x, y = camera.lattice.centres(details.cells[:1])
            east, south = camera.lattice.shorter_way(x - camera.x)[0], y[0] - camera.y
            if np.hypot(east, south) * camera.scale > CLICK_SLACK:
                share = min(FOLLOW_RATE * seconds, 1)
                self.camera = camera.at(camera.x + share * east, camera.y + share * south)
        elif camera.globe and self.turning:
            self.camera = camera.turned(-TURN_RATE * seconds * camera.whole.scale / camera.scale)

    # The mouse. Points are pixels of the view.

    def cell_at(self, point: Point | None) -> int:
        if point is None or not self.is_in_view(point):
            return NO_CELL
        return int(self.camera.cells_at(np.array(point[:1]), np.array(point[1:]))[0])

    def is_in_view(self, point: Point) -> bool:
        return 0 <= point[0] < self.camera.size[0] and 0 <= point[1] < self.camera.size[1]

    def press(self, point: Point, to_pan: bool = False) -> None:
        self.pointer = point
        if not self.is_in_view(point):
            return
        self._grip, self._pressed_at = "pan" if to_pan else self.tool, point
        if self._grip == "stamp":
            self.edit(partial(Stage.paint, cells=self.stamp_cells(), live=True))
        elif self._grip in ("draw", "erase"):
            self._paint(point, point, continuing=False)

    def move(self, point: Point) -> None:
        last, self.pointer = self.pointer or point, point
        if self._grip in ("draw", "erase"):
            self._paint(last, point, continuing=True)
        elif self._grip in ("look", "pan"):
            start = self._pressed_at or last
            right, down = start[0] - point[0], start[1] - point[1]
            if self._pressed_at is None or max(abs(right), abs(down)) > CLICK_SLACK:
                self._pressed_at = None
                self.pan(right, down)

    def release(self, point: Point) -> None:
        self.move(point)
        if self._grip == "look" and self._pressed_at:
            self.pick(self._pressed_at)
        self.let_go()

    def let_go(self) -> None:
        self._grip = self._pressed_at = None

    def pick(self, point: Point, reach: int = 0) -> None:
        """Follow the nearest organism within so many pixels, which may be a step out of date."""
        owners, cells = self.snapshot.inked.owners, nearby(self.camera, point, reach)
        found = [] if owners is None else [each for each in owners[cells].tolist() if each >= 0]
        self.follow(found[0] if found else None)
        if found:
            self.close_in(point)

    def close_in(self, about: Point | None = None) -> None:
        scale = ROLES_SCALE if "role" in self.colourings else FOLLOW_SCALE
        self.camera = self.camera.zoomed(max(scale / self.camera.scale, 1), about)

    # Editing

    def take_tool(self, tool: str) -> None:
        self.tool = tool

    def change_stamp(self, change: Callable[[Stamp], Stamp]) -> None:
        self.tool, self.stamp = "stamp", change(self.stamp)

    def stamp_cells(self) -> Array:
        """Where the stamp would fall now."""
        if (cell := self.cell_at(self.pointer)) == NO_CELL:
            return np.zeros(0, np.int64)
        torus = self.snapshot.scenario.world.topology == "torus"
        return self.stamp.cells(self.camera.lattice, cell, torus)

    def _paint(self, start: Point, end: Point, continuing: bool) -> None:
        width, height = self.camera.size
        # Past the edge of the view the pen follows the edge, and marks nothing unseen.
        if self.is_in_view(start) or self.is_in_view(end):
            start, end = (
                (min(max(x, 0), width - 1), min(max(y, 0), height - 1)) for x, y in (start, end)
            )
            cells, live = stroke(self.camera, start, end), self._grip == "draw"
            self.edit(partial(Stage.paint, cells=cells, live=live, continuing=continuing))

    def edit(
        self, action: Callable[[Stage], str | None], then: Callable[[], None] | None = None
    ) -> None:
        self.playing = False
        self._worker.submit(Job(action, True, then))

    @property
    def unsaved(self) -> bool:
        return self.snapshot.unsaved or any(job.edits for job in self._worker.pending)

    # The worker

    def ask(
        self,
        action: Callable[[Stage], str | None],
        then: Callable[[], None] | None = None,
        refused: Callable[[str], None] | None = None,
    ) -> None:
        """A refusal pauses the world and is said, unless it goes to `refused`."""
        self._worker.submit(Job(action, False, then, refused))

    def say(self, message: str, is_error: bool = False) -> None:
        self.message, self.is_error = message, is_error

    def _receive(self, report: Report) -> None:
        self.snapshot = shown = report.snapshot or self.snapshot
        if self.followed is not None and self.followed == shown.followed and not shown.details:
            self.say(f"Organism {self.followed}: {shown.fate or 'It has died or merged.'}")
            lost = self.followed, shown.fate
            self.follow(None)
            self.lost = lost
        if isinstance(report.error, AlifeError) and report.job.refused:
            report.job.refused(str(report.error))
        elif isinstance(report.error, AlifeError):
            self.playing = False
            self.say(str(report.error), is_error=True)
        elif report.error:
            raise report.error
        else:
            if report.message:
                self.say(report.message)
            if report.job.then:
                report.job.then()
