"""The keys and the mouse: from pygame's events to the viewer's actions."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from alife.watching.brushes import Point, Stamp
from alife.watching.stage import Stage
from alife.watching.viewer import Viewer
from alife.window.dialogue import Dialogue

ZOOM_STEP = 1.25
PAN_STEP = 60  # pixels
_SAME_AS = {"=": "+", "ctrl+shift+z": "ctrl+y"}


class Binding(NamedTuple):
    """A line of the key list, and what its keys do."""

    keys: str
    meaning: str
    actions: dict[str, Callable[[], None]]


def _watching(viewer: Viewer, dialogue: Dialogue) -> list[Binding]:
    faster, slower = partial(viewer.change_speed, 1), partial(viewer.change_speed, -1)
    next_gene = partial(viewer.next_colouring, of_genes=True)
    return [
        Binding("Space", "play, pause", {"space": viewer.play_or_pause}),
        Binding("N", "next step", {"n": viewer.step}),
        Binding("+ -", "speed", {"+": faster, "-": slower}),
        Binding("C V", "colours, genes", {"c": viewer.next_colouring, "v": next_gene}),
        Binding("G", "globe, map", {"g": viewer.switch_projection}),
        Binding("T", "turn the globe", {"t": viewer.switch_turning}),
        Binding("Q", "quit", {"q": dialogue.ask_to_close}),
    ]


def _looking(viewer: Viewer) -> list[Binding]:
    ways = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
    pans: dict[str, Callable[[], None]] = {
        name: partial(viewer.pan, x * PAN_STEP, y * PAN_STEP) for name, (x, y) in ways.items()
    }
    closer, further = partial(viewer.zoom, ZOOM_STEP), partial(viewer.zoom, 1 / ZOOM_STEP)
    return [
        Binding("I O", "zoom, or wheel", {"i": closer, "o": further}),
        Binding("Arrows", "pan, or right drag", pans),
        Binding("0", "whole world", {"0": viewer.show_all}),
        Binding("L", "look: click to follow", {"l": partial(viewer.take_tool, "look")}),
        Binding("Esc", "stop following", {"escape": partial(viewer.follow, None)}),
    ]


def _editing(viewer: Viewer, dialogue: Dialogue) -> list[Binding]:
    def stamping(change: Callable[[Stamp], Stamp]) -> Callable[[], None]:
        return partial(viewer.change_stamp, change)

    draw, erase, stamp = (partial(viewer.take_tool, tool) for tool in ("draw", "erase", "stamp"))
    previous, following = (stamping(partial(Stamp.next, by=by)) for by in (-1, 1))
    undo, redo = partial(viewer.travel, Stage.undo), partial(viewer.travel, Stage.redo)
    return [
        Binding("D E", "draw, erase", {"d": draw, "e": erase}),
        Binding("S", "stamp", {"s": stamp}),
        Binding("[ ]", "pick a stamp", {"[": previous, "]": following}),
        Binding(
            "R F", "rotate, flip it", {"r": stamping(Stamp.turned), "f": stamping(Stamp.flipped)}
        ),
        Binding("Del", "clear all", {"delete": partial(viewer.edit, Stage.clear)}),
        Binding("U", "change the rule", {"u": dialogue.ask_rule}),
        Binding("Ctrl+Z", "undo", {"ctrl+z": undo}),
        Binding("Ctrl+Y", "redo", {"ctrl+y": redo}),
        Binding("Ctrl+S", "save", {"ctrl+s": dialogue.ask_where_to_save}),
    ]


class Controls:
    def __init__(self, viewer: Viewer, dialogue: Dialogue, view_corner: Point) -> None:
        self.bindings = [
            *_watching(viewer, dialogue),
            *_looking(viewer),
            *_editing(viewer, dialogue),
        ]
        self._actions = {key: act for each in self.bindings for key, act in each.actions.items()}
        self._viewer, self._dialogue, self._corner = viewer, dialogue, view_corner
        self._key_was_command = False
        self.tabs: dict[str, pygame.Rect] = {}  # where each tool's name was last drawn

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.QUIT:
            self._dialogue.ask_to_close()
        elif event.type == pygame.KEYDOWN:
            self._key(_name_of(event))
        elif event.type == pygame.KEYUP:
            self._key_was_command = False
        elif event.type == pygame.TEXTINPUT and not self._key_was_command:
            self._dialogue.type(event.text)
        elif self._dialogue.question is None:
            self._mouse(event)

    def _key(self, name: str) -> None:
        question = self._dialogue.question
        # The letter that opens a question arrives again as text, and is no part of the answer.
        self._key_was_command = question is None or question.text is None
        if question:
            self._dialogue.key("return" if name == "enter" else name)
        elif action := self._actions.get(_SAME_AS.get(name, name)):
            self._viewer.say("")
            action()

    def _mouse(self, event: pygame.event.Event) -> None:
        viewer = self._viewer
        if event.type == pygame.MOUSEWHEEL:
            over_view = viewer.pointer and viewer.is_in_view(viewer.pointer)
            viewer.zoom(ZOOM_STEP**event.y, viewer.pointer if over_view else None)
        elif event.type == pygame.MOUSEMOTION:
            viewer.move(self._in_view(event.pos))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            for tool, tab in self.tabs.items():
                if tab.collidepoint(event.pos):
                    viewer.take_tool(tool)
            viewer.press(self._in_view(event.pos), to_pan=event.button != pygame.BUTTON_LEFT)
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_RIGHT:
            viewer.release(self._in_view(event.pos))
        elif event.type == pygame.WINDOWFOCUSLOST:
            viewer.let_go()

    def _in_view(self, position: Point) -> Point:
        return position[0] - self._corner[0], position[1] - self._corner[1]


def _name_of(event: pygame.event.Event) -> str:
    """A sign goes by what it types, since keyboards put signs in different places."""
    if len(event.unicode) == 1 and event.unicode in "+-=[]0":
        return event.unicode
    name = pygame.key.name(event.key)
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return f"ctrl+shift+{name}" if event.mod & pygame.KMOD_SHIFT else f"ctrl+{name}"
    return name
