"""The worlds of one visit: that which is shown, and those that Undo and Redo lead to."""

import gc
import sys
from threading import Lock, Thread
from typing import NamedTuple

import psutil

from alife.scenario.memory import memory_limit, memory_needed
from alife.scenario.schema.scenario import Scenario
from alife.watching.travel import StageWithPast
from alife.watching.viewer import Viewer
from alife.web.menu import Choice
from alife.web.script import Script

MAX_SHELVED = 5
PAST_BYTES = 100_000_000  # of each world, for Undo and for going to any step
MEMORY_SHARE = 0.7  # of the machine's, past which no further world is opened

_COLLECTING = Lock()  # Python skips a collection that is asked for during another


class Held(NamedTuple):
    viewer: Viewer
    stage: StageWithPast
    script: Script
    choice: Choice


class Shelf:
    def __init__(self) -> None:
        self.shown: Held | None = None
        self.earlier: list[Held] = []
        self.later: list[Held] = []

    def add(self, new: Held) -> None:
        """Those in which nothing has happened are the first to go."""
        self.earlier += [*filter(None, [self.shown]), *reversed(self.later)]
        self.shown, self.later = new, []
        while len(self.earlier) > MAX_SHELVED:
            oldest = self.earlier.index(min(self.earlier[:-1], key=_has_lived))
            dispose_of([self.earlier.pop(oldest).viewer])

    def turn(self, back: bool) -> None:
        source, left_behind = (self.earlier, self.later) if back else (self.later, self.earlier)
        assert self.shown
        left_behind.append(self.shown)
        self.shown = source.pop()

    def clear(self) -> None:
        viewers = [each.viewer for each in (*self.earlier, self.shown, *self.later) if each]
        self.shown, self.earlier, self.later = None, [], []
        dispose_of(viewers)


def _has_lived(held: Held) -> bool:
    return len(held.viewer.snapshot.history.steps) > 1 or held.stage.can_undo or held.stage.can_redo


def has_room_for(scenario: Scenario) -> bool:
    wanted = psutil.Process().memory_info().rss + memory_needed(scenario) + PAST_BYTES
    return wanted < MEMORY_SHARE * memory_limit()


def dispose_of(viewers: list[Viewer]) -> None:
    """Free the viewers once their steps have ended, and empty the list that holds them."""
    # A widget closes itself as Python exits, when starting a thread would wait for ever.
    if not viewers or sys.is_finalizing():
        return

    def work() -> None:
        while viewers:
            viewers.pop().stop(patience=None)
        with _COLLECTING:
            gc.collect()  # a world is full of cycles, which Python is slow to look for

    Thread(target=work, daemon=True).start()
