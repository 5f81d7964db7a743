"""What the window costs, as ratios taken in one run. It needs no display."""

import os
from collections.abc import Callable
from statistics import median

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame
from timing import Row, seconds

from alife.watching import opening
from alife.watching.viewer import SPEEDS
from alife.window import window

EARTH_AGE, LARGE_AGE = 300, 100  # steps taken first, so that the worlds are crowded
ROUNDS = 40


def aged(name: str, steps: int) -> window.Window:
    shown = window.Window(opening.open_source(name))
    shown.viewer.stage.advance(steps)
    return shown


def steps_a_frame(shown: window.Window, move: Callable[[], None]) -> float:
    """A frame is the snapshot, the picture and every panel. Frames and steps take turns."""
    viewer = shown.viewer

    def frame() -> None:
        move()
        viewer.snapshot = viewer.stage.snapshot()
        shown.draw()

    pairs = [(seconds(frame), seconds(viewer.stage.simulation.advance)) for _ in range(ROUNDS)]
    return median(pair[0] for pair in pairs) / median(pair[1] for pair in pairs)


def frames() -> list[Row]:
    shown = aged("earth", EARTH_AGE)
    viewer = shown.viewer
    ratios = {"the map": steps_a_frame(shown, lambda: None)}
    ratios["the map, panning"] = steps_a_frame(shown, lambda: viewer.pan(3, 0))
    viewer.switch_projection()
    ratios["the globe, turning"] = steps_a_frame(shown, lambda: viewer.pan(3, 0))
    shown.close()
    return [(f"A frame of `earth`: {view}", f"{ratio:.1f} steps") for view, ratio in ratios.items()]


def answers() -> list[Row]:
    """From a key to the end of the frame that shows its effect, while `large` runs flat out."""
    shown = aged("large", LARGE_AGE)
    viewer, delays = shown.viewer, []
    step = median(seconds(viewer.stage.simulation.advance) for _ in range(5))
    viewer.speed, first_step = SPEEDS[-1], viewer.stage.simulation.step
    while len(delays) < ROUNDS or viewer.snapshot.step < first_step + 10:
        # At worst a key comes just too late for one frame, and is answered by the next.
        before, missed = viewer.camera, seconds(lambda: shown.frame(1 / window.FRAME_RATE))
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_LEFT, mod=0, unicode=""))
        delays.append(missed + seconds(lambda: shown.frame(1 / window.FRAME_RATE)))
        assert viewer.playing and viewer.camera != before
    shown.close()
    measured = f"{median(delays) * 1000:.0f} ms ({median(delays) / step:.2f} steps)"
    worst = f"{max(delays) * 1000:.0f} ms ({max(delays) / step:.2f} steps)"
    return [
        ("Answering a key on `large`: median", measured),
        ("Answering a key on `large`: slowest", worst),
    ]


def measure() -> list[Row]:
    window.connect()
    try:
        return [*frames(), *answers()]
    finally:
        pygame.quit()
