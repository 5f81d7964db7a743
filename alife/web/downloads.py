"""A visitor can keep the present world as a scenario, a checkpoint, a pattern or a picture."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from alife.errors import InputError
from alife.files.archive import to_archive
from alife.lab import Pattern
from alife.past.film import WIDTHS, Caption
from alife.patterns.files import choose_format, format_pattern
from alife.render.camera import Camera
from alife.render.picture import Lens, as_png
from alife.rules.bounds import split_bounds
from alife.rules.notation import parse_rule, to_text
from alife.web import listing
from alife.web.histories import Histories
from alife.web.opening import Opened
from alife.web.script import File, file_stem
from alife.web.snapshot import Focus, Snapshot, snapshot_of
from alife.world.checkpoint import capture
from alife.world.simulation import Simulation

Kind = Literal["scenario", "histories", "checkpoint", "picture", "pattern"]
Ending = Literal[".rle", ".cells", ".lif", ".txt"]  # of a pattern


def make(kind: Kind, ending: Ending, histories: Histories, camera: Camera, focus: Focus) -> File:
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
        return File(f"{stem}.npz", to_archive(*capture(world)))
    if kind == "pattern":
        return File(f"{stem}{ending}", _pattern(world, opened, ending))
    return File(f"{stem}.png", _picture(snapshot_of(world, focus), camera))


def _pattern(world: Simulation, opened: Opened, ending: str) -> bytes:
    """Write every live cell. A pattern has one rule, so it takes that of the band at its middle."""
    if not (cells := world.ground.cells).any():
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
    """Draw the view with the step and the legend under it, as in a film."""
    view = Image.fromarray(Lens(camera, snapshot.band_of_row).draw(snapshot.inked))
    caption = Caption(max(camera.size[0], WIDTHS[0]), snapshot.legend, may_grow=False)
    return as_png(np.asarray(caption.under(view, snapshot.view["step"], snapshot.legend, "")))
