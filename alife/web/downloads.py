"""The files that a visitor can keep. Each maker returns an ending and the content."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image

from alife.files.archive import to_archive
from alife.render.camera import Camera
from alife.render.picture import Lens, as_png
from alife.watching import saving
from alife.watching.film import WIDTHS, Caption
from alife.watching.stage import Stage
from alife.world.checkpoint import capture

Maker = Callable[[Stage], tuple[str, bytes]]


class File(NamedTuple):
    name: str
    content: bytes


def named(world: str, stage: Stage, make: Maker) -> File:
    stage.check_whole()
    ending, content = make(stage)
    return File(f"{saving.file_stem(world)}-step-{stage.simulation.step}{ending}", content)


def checkpoint(stage: Stage) -> tuple[str, bytes]:
    return saving.CHECKPOINT, to_archive(*capture(stage.simulation))


def picture(stage: Stage, camera: Camera) -> tuple[str, bytes]:
    """The view, with the step and the legend under it, as in a film."""
    snapshot = stage.snapshot()
    view = Image.fromarray(Lens(camera, snapshot.band_of_row).draw(snapshot.inked))
    caption = Caption(max(camera.size[0], WIDTHS[0]), snapshot.legend, may_grow=False)
    return ".png", as_png(np.asarray(caption.under(view, snapshot.step, snapshot.legend, "")))
