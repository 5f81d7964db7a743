import numpy as np
import pygame
import pytest

from alife.watching import opening
from alife.window import window

SMALL_EARTH = {
    "world.width": 61,
    "world.height": 30,
    "start.founders": 20,
    "start.founder_levels": [2, 3],
    "organisms.learners": "greedy",
}


class User:
    """Works a window through pygame's event queue, and waits for each answer."""

    def __init__(self, opened):
        self.window = window.Window(opened, window.LEAST_SIZE)
        self.viewer, self.dialogue = self.window.viewer, self.window.dialogue
        self.viewer.playing = False

    @property
    def simulation(self):
        return self.viewer.stage.simulation

    def wait(self, seconds=0.0):
        self.window.frame(seconds)
        self.viewer.finish()

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))

    def press(self, *keys):
        for key in keys:
            name = key.removeprefix("ctrl+")
            mod = pygame.KMOD_LCTRL if name != key else 0
            self._strike(pygame.key.key_code(name), mod, key if len(key) == 1 else "")
            self.wait()

    def type(self, text):
        for letter in text:
            self._strike(ord(letter.lower()), 0, letter)
        self.press("return")

    def _strike(self, code, mod, letter):
        self.post(pygame.KEYDOWN, key=code, mod=mod, unicode=letter)
        if letter:
            self.post(pygame.TEXTINPUT, text=letter)
        self.post(pygame.KEYUP, key=code, mod=mod, unicode=letter)

    def pixel(self, row, column):
        camera = self.viewer.camera
        x, y, _ = camera.pixels_of(np.array([row * camera.lattice.width + column]))
        return round(x[0]), round(y[0]) + self.window.view_area.top

    def drag(self, *pixels, button=1):
        self.post(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=button)
        for pixel in pixels[1:]:
            self.post(pygame.MOUSEMOTION, pos=pixel)
        self.post(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=button)
        self.wait()

    def click(self, row, column):
        self.drag(self.pixel(row, column))


@pytest.fixture
def user(monkeypatch, workdir):
    """Opens a window on a source, on a small earth with overrides, or on an empty plane."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    window.connect()
    users = []

    def open_window(source=None, earth=None):
        if earth is not None:
            opened = opening.open_source("earth", SMALL_EARTH | earth)
        else:
            opened = opening.open_source(source) if source else opening.open_blank()
        users.append(User(opened))
        return users[-1]

    yield open_window
    for each in users:
        each.window.close()
    pygame.quit()
