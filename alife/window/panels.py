"""The furniture around the view: the heading, the chart, the legend, the keys and the status."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import pygame
from pygame import Rect, Surface

from alife.render import palette
from alife.render.colouring import Legend
from alife.render.projection import NO_CELL
from alife.watching.history import RECENT_STEPS, round_up
from alife.watching.stage import Snapshot
from alife.watching.viewer import SPEEDS, Viewer
from alife.window.controls import Binding
from alife.window.lettering import BODY, FAINT, SMALL, STRONG, TITLE, WARNING, Pen

LINE = 18
MARGIN = 14
TOOLS = ("look", "draw", "erase", "stamp")
_ADVICE = {
    "look": "Click an organism to follow it. Drag to pan.",
    "draw": "Drag to draw live cells.",
    "erase": "Drag to erase cells.",
    "stamp": "Click to put the pattern down.",
}


def heading(screen: Surface, pen: Pen, area: Rect, viewer: Viewer) -> None:
    snapshot, middle = viewer.snapshot, area.centery
    name = pen.shortened(viewer.name, TITLE, 220) + " *" * viewer.unsaved
    left = pen.write(screen, name, TITLE, midleft=(MARGIN, middle)).right + 20
    pace = "flat out" if viewer.speed == SPEEDS[-1] else f"{viewer.speed:,} a second"
    counted = "organisms" if snapshot.scenario.organisms else "live cells"
    for text, style, width in (
        (f"step {snapshot.step:,}", BODY, 100),
        (f"{snapshot.history.by_band[-1].sum():,} {counted}", BODY, 150),
        (f"playing, {pace}" if viewer.playing else f"paused ({pace})", FAINT, 0),
    ):
        pen.write(screen, text, style, midleft=(left, middle))
        left += width


def tool_tabs(screen: Surface, pen: Pen, area: Rect, viewer: Viewer) -> dict[str, Rect]:
    """Returns where each can be clicked."""
    tabs, right, middle = {}, area.right - MARGIN, area.centery
    for tool in reversed(TOOLS):
        is_held = tool == viewer.tool
        label = f"stamp: {viewer.stamp.name}" if is_held and tool == "stamp" else tool
        style = STRONG._replace(colour=palette.PAPER) if is_held else FAINT
        tab = pen.line(label, style).get_rect().inflate(20, 8)
        tab.midright = (right, middle)
        if is_held:
            pygame.draw.rect(screen, palette.TEXT, tab, border_radius=11)
        pen.write(screen, label, style, center=tab.center)
        tabs[tool], right = tab, tab.left - 2
    return tabs


def status(screen: Surface, pen: Pen, area: Rect, viewer: Viewer) -> None:
    right = area.right - MARGIN
    if (cell := viewer.cell_at(viewer.pointer)) != NO_CELL:
        row, column = divmod(cell, viewer.camera.lattice.width)
        place = f"row {row}, column {column}"
        right = pen.write(screen, place, FAINT, midright=(right, area.centery)).left
    style = WARNING if viewer.is_error else BODY if viewer.news else FAINT
    has_nobody = viewer.tool == "look" and not viewer.snapshot.scenario.organisms
    text = viewer.news or ("Drag to pan, or press D to draw." if has_nobody else None)
    text = pen.shortened(text or _ADVICE[viewer.tool], style, right - 2 * MARGIN)
    pen.write(screen, text, style, midleft=(MARGIN, area.centery))


def chart(screen: Surface, pen: Pen, area: Rect, snapshot: Snapshot) -> None:
    recent = snapshot.history.since(snapshot.step - RECENT_STEPS)
    counts, first, climate = recent.by_band, int(recent.steps[0]), snapshot.scenario.climate
    title = "Organisms" if snapshot.scenario.organisms else "Live cells"
    pen.write(screen, title + " by band" * (len(climate) > 1), STRONG, topleft=area.topleft)
    names_width = 132 if len(climate) > 1 else 10
    plot = Rect(area.left + 40, area.top + 28, area.width - 40 - names_width, area.height - 44)
    ceiling, span = round_up(int(counts.max())), max(snapshot.step - first, 50)
    for share in (0, 0.5, 1):
        y = plot.bottom - share * plot.height
        pygame.draw.line(screen, palette.RULE, (plot.left, y), (plot.right, y))
        pen.write(screen, f"{share * ceiling:,.0f}", SMALL, midright=(plot.left - 5, y))
    pen.write(screen, f"step {first:,}", SMALL, topleft=(plot.left, plot.bottom + 3))
    pen.write(screen, f"{first + span:,}", SMALL, topright=(plot.right, plot.bottom + 3))
    x = plot.left + (recent.steps - first) * plot.width / span
    for band in range(len(climate) if len(counts) > 1 else 0):
        y = plot.bottom - counts[:, band] * plot.height / ceiling
        pygame.draw.aalines(screen, palette.distinct(band), False, np.c_[x, y].tolist())
    if len(climate) > 1:
        names = [(band.name, palette.distinct(n)) for n, band in enumerate(climate)]
        _swatches(screen, pen, Rect(plot.right + 10, area.top + 22, 122, area.height - 22), names)


def legend(screen: Surface, pen: Pen, area: Rect, shown: Legend) -> None:
    pen.write(screen, pen.shortened(shown.title, STRONG, area.width), STRONG, topleft=area.topleft)
    below = Rect(area.left, area.top + 22, area.width, area.height - 22)
    _swatches(screen, pen, below, shown.entries, shown.n_columns)


def _swatches(
    screen: Surface, pen: Pen, area: Rect, entries: Sequence[tuple[str, str]], n_columns: int = 1
) -> None:
    n_rows, width = area.height // LINE, area.width // n_columns
    if len(entries) > (room := n_rows * n_columns):
        entries = [*entries[: room - 1], (f"{len(entries) - room + 1} more", palette.PANEL)]
    n_rows = max(ceil(len(entries) / n_columns), 1)
    for index, (label, colour) in enumerate(entries):
        left, top = area.left + index // n_rows * width, area.top + index % n_rows * LINE
        pygame.draw.rect(screen, colour, (left, top + 2, 11, 11), border_radius=3)
        pen.write(screen, pen.shortened(label, BODY, width - 17), topleft=(left + 16, top))


def keys(screen: Surface, pen: Pen, area: Rect, bindings: Sequence[Binding]) -> None:
    pen.write(screen, "Keys", STRONG, topleft=area.topleft)
    n_rows = ceil(len(bindings) / 3)
    for column, (start, indent) in enumerate(((0, 0.095), (0.29, 0.11), (0.68, 0.105))):
        for row, binding in enumerate(bindings[column * n_rows : (column + 1) * n_rows]):
            left, top = area.left + start * area.width, area.top + 22 + row * LINE
            pen.write(screen, binding.keys, BODY, topleft=(left, top))
            pen.write(screen, binding.meaning, FAINT, topleft=(left + indent * area.width, top))
