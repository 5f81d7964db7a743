"""A visitor can keep the present world as a scenario, a checkpoint, a pattern or a picture."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from alife.automaton.patterns.files import choose_format, format_pattern
from alife.automaton.rules.notation import parse_rule, split_bounds, to_text
from alife.errors import InputError
from alife.figures.film import WIDTHS, Caption
from alife.lab import Pattern
from alife.store.archive import to_archive
from alife.web import listing
from alife.web.histories import Histories
from alife.web.opening import OpenedWorld
from alife.web.script import Download, file_stem
from alife.web.snapshot import Focus, Snapshot, snapshot_of
from alife.world.checkpoint import capture
from alife.world.pictures.camera import Camera
from alife.world.pictures.picture import Renderer, as_png
from alife.world.simulation import Simulation

Kind = Literal["scenario", "histories", "checkpoint", "picture", "pattern"]
Ending = Literal[".rle", ".cells", ".lif", ".txt"]  # of a pattern


def make(
    kind: Kind, ending: Ending, histories: Histories, camera: Camera, focus: Focus
) -> Download:
    (history, step), world = histories.now, histories.world
    *_, opened, script = history.origin
    if kind == "histories":
        named = listing.labels(histories, history).items()
        return script.file({name: (h.events, histories.last_step(h)) for h, (name, _) in named})
    histories.check_whole()
    stem = f"{file_stem(opened.name)}-step-{step}"
    if kind == "scenario":
        return script.file({"": (histories.events, step)})
    if kind == "checkpoint":
        return Download(f"{stem}.npz", to_archive(*capture(world)))
    if kind == "pattern":
        return Download(f"{stem}{ending}", _pattern(world, opened, ending))
    return Download(f"{stem}.png", _picture(snapshot_of(world, focus), camera))


def _pattern(world: Simulation, opened: OpenedWorld, ending: str) -> bytes:
    """Return a world's live cells as a Life pattern file, for the visitor to download.

    The file gets the rule of the band in which the pattern's middle lies.
    """
    if not (cells := world.cell_grid.cells).any():
        raise InputError("there is no live cell to save. Draw some first.")
    source = opened.pattern or Pattern(cells[:0])
    own = replace(source, cells=cells, corner=opened.corner)
    middle = own.box.top - opened.corner[1] + own.height // 2
    rule = to_text(parse_rule(world.climate.rule_at(middle), world.scenario.world.neighbourhood))
    if grid := split_bounds(source.rule or "")[1]:
        rule += f":{grid}"
    own = replace(own, rule=rule, generation=source.generation + world.step)
    return format_pattern(own, choose_format(None, Path(f"pattern{ending}"))).encode()


def _picture(snapshot: Snapshot, camera: Camera) -> bytes:
    """Return the page's map as a PNG to download, with the step and the legend under it."""
    view = Image.fromarray(Renderer(camera, snapshot.band_of_row).draw(snapshot.inked))
    caption = Caption(max(camera.size[0], WIDTHS[0]), snapshot.legend, may_grow=False)
    return as_png(np.asarray(caption.under(view, snapshot.view["step"], snapshot.legend, "")))
