"""The window: it passes events to the viewer, and draws what the viewer holds."""

import os

import pygame
from pygame import Rect

from alife.errors import AlifeError
from alife.render import palette
from alife.render.camera import Size
from alife.render.picture import Lens
from alife.watching.opening import Opened
from alife.watching.stage import Snapshot
from alife.watching.viewer import Viewer
from alife.window import card, overlays, panels
from alife.window.controls import Controls
from alife.window.dialogue import Dialogue
from alife.window.lettering import Pen
from alife.window.panels import MARGIN

USUAL_SIZE = (1280, 786)  # its view has the shape of earth's map
LEAST_SIZE = (1000, 560)
HEADING, PANELS, STATUS = 38, 170, 26  # heights
KEYS_WIDTH, LEGEND_WIDTH = 520, 230
FRAME_RATE = 60
LONGEST_TICK = 0.25  # seconds


def connect() -> None:
    """Find the display, or say what to do without one."""
    try:
        pygame.display.init()
        # With no screen SDL falls back on a driver that shows nothing, for ever.
        driver = pygame.display.get_driver()
        found = driver not in ("offscreen", "dummy") or driver == os.getenv("SDL_VIDEODRIVER")
    except pygame.error:
        found = False
    if not found:
        raise AlifeError(
            "there is no display to open a window on. Watch in a browser instead: "
            "alife view --browser. Or make a film: alife run earth, then "
            "alife export runs/earth film --out earth.gif"
        )
    pygame.font.init()


class Window:
    def __init__(self, opened: Opened, size: Size = USUAL_SIZE) -> None:
        self._window = pygame.Window("alife", size, resizable=True)
        self._window.minimum_size = LEAST_SIZE
        pygame.key.set_repeat(350, 40)
        self.viewer = Viewer(opened, self.view_area.size)
        self.dialogue = Dialogue(self.viewer)
        self.controls = Controls(self.viewer, self.dialogue, self.view_area.topleft)
        self._pen = Pen()
        self._lens = Lens(self.viewer.camera, self.viewer.snapshot.band_of_row)
        self._drawn: Snapshot | None = None
        self._said = ""

    @property
    def screen(self) -> pygame.Surface:
        return self._window.get_surface()

    @property
    def view_area(self) -> Rect:
        width, height = self.screen.get_size()
        return Rect(0, HEADING, width, max(height - HEADING - PANELS - STATUS, 1))

    def run(self) -> None:
        clock = pygame.time.Clock()
        while not self.dialogue.closed:
            try:
                self.frame(min(clock.tick(FRAME_RATE) / 1000, LONGEST_TICK))
            except KeyboardInterrupt:
                self.dialogue.ask_to_close()

    def close(self) -> None:
        self.viewer.stop()
        self._window.destroy()

    def frame(self, seconds: float) -> None:
        """Answer the events that are waiting, and draw if anything has changed."""
        viewer, events = self.viewer, pygame.event.get()
        if viewer.camera.size != self.view_area.size:
            viewer.resize(self.view_area.size)
        for event in events:
            self.controls.handle(event)
        viewer.tick(seconds)
        is_stale = viewer.snapshot is not self._drawn or viewer.camera != self._lens.camera
        if events or is_stale or viewer.news != self._said:
            self.draw()

    def draw(self) -> None:
        self._drawn, self._said = self.viewer.snapshot, self.viewer.news
        self._draw_view(self.screen.subsurface(self.view_area.clip(self.screen.get_rect())))
        self._draw_panels()
        self._window.flip()

    def _draw_view(self, view: pygame.Surface) -> None:
        viewer, pen = self.viewer, self._pen
        camera, snapshot = viewer.camera, viewer.snapshot
        if not self._lens.fits(camera, snapshot.band_of_row):
            self._lens = Lens(camera, snapshot.band_of_row)
        picture = self._lens.draw(snapshot.inked)
        view.blit(pygame.image.frombuffer(picture.data, camera.size, "RGBX"))
        if snapshot.details:
            overlays.rays(view, camera, snapshot.details)
        if viewer.tool == "stamp":
            overlays.dots(view, camera, viewer.stamp_cells())
        if snapshot.details is None or snapshot.details.genome is None:  # else a card lies there
            overlays.band_names(view, pen, self._lens, snapshot)
        if snapshot.details:
            card.draw(view, pen, snapshot.details)
        if question := self.dialogue.question:
            overlays.question_card(view, pen, question, viewer.message if viewer.is_error else "")

    def _draw_panels(self) -> None:
        screen, pen, viewer, view = self.screen, self._pen, self.viewer, self.view_area
        heading = Rect(0, 0, view.width, HEADING)
        status = Rect(0, view.bottom + PANELS, view.width, STATUS)
        screen.fill(palette.PANEL, heading)
        screen.fill(palette.PANEL, (0, view.bottom, view.width, PANELS + STATUS))
        for y in (view.top - 1, view.bottom, status.top):
            screen.fill(palette.RULE, (0, y, view.width, 1))
        top, height = view.bottom + 12, PANELS - 20
        keys = Rect(view.width - KEYS_WIDTH, top, KEYS_WIDTH, height)
        legend_width = min(LEGEND_WIDTH, keys.left // 3)
        legend = Rect(keys.left - legend_width - MARGIN, top, legend_width, height)
        panels.heading(screen, pen, heading, viewer)
        self.controls.tabs = panels.tool_tabs(screen, pen, heading, viewer)
        panels.chart(screen, pen, Rect(MARGIN, top, legend.left - 40, height), viewer.snapshot)
        panels.legend(screen, pen, legend, viewer.snapshot.legend)
        panels.keys(screen, pen, keys, self.controls.bindings)
        panels.status(screen, pen, status, viewer)


def show(opened: Opened) -> None:
    """Open the window, and return when the user has closed it."""
    width, height = pygame.display.get_desktop_sizes()[0]
    window = Window(opened, (min(USUAL_SIZE[0], width), min(USUAL_SIZE[1], height - 80)))
    try:
        window.run()
    finally:
        window.close()
        pygame.quit()
