"""Draw eden.webp, a film of eden: a turning globe beside a close view of its most varied part."""

import io
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from alife.figures.film import Caption
from alife.web.opening import open_source
from alife.world.colours import coloured
from alife.world.pictures import palette
from alife.world.pictures.camera import Camera
from alife.world.pictures.picture import still_picture
from alife.world.pictures.scene import Scene
from alife.world.simulation import Simulation
from docs.pictures.files import IMAGES, finished_run

STEP = 6000  # at which the film begins
SIDE, GAP = 440, 16  # pixels
CLOSE_SCALE = 15.0  # pixels to a cell
N_FRAMES, MILLISECONDS_A_FRAME, DEGREES_A_FRAME = 14, 300, 1.5
MAX_BYTES = 1_450_000


def most_varied(scene: Scene) -> Camera:
    """Return the close view in which the roles are most evenly common."""
    lattice = scene.lattice
    close = replace(Camera.over_map(lattice, (SIDE, SIDE)), scale=CLOSE_SCALE)
    pixels, half = np.arange(0, SIDE, CLOSE_SCALE), SIDE / CLOSE_SCALE / 2

    def variety(camera: Camera) -> float:
        roles = np.append(scene.roles, -1)[camera.cells_at(pixels[None], pixels[:, None])]
        return np.log1p(np.bincount(roles[roles >= 0])).sum()

    width, height = lattice.extent
    places = product(np.arange(0, width, 4), np.arange(half, height - half, 4))
    return max((close.at(x, y) for x, y in places), key=variety, default=close)


def frames_of(simulation: Simulation) -> Iterator[Image.Image]:
    close = most_varied(simulation.scene())
    globe = replace(close, globe=True).whole
    globe = globe.at(close.x, globe.y).turned(DEGREES_A_FRAME * N_FRAMES / 2)
    for n in range(N_FRAMES):
        scene = simulation.scene()
        inked, legend = coloured(simulation, scene, "role")
        both = Image.new("RGB", (2 * SIDE + GAP, SIDE), palette.PAPER)
        for left, camera in ((0, globe.turned(-DEGREES_A_FRAME * n)), (SIDE + GAP, close)):
            picture = still_picture(inked, camera, scene.band_of_row, least_scale=2 * CLOSE_SCALE)
            both.paste(Image.fromarray(picture), (left, 0))
        yield Caption(both.width, legend, may_grow=False).under(both, simulation.step, legend, "")
        simulation.advance()


def packed(frames: list[Image.Image]) -> bytes:
    """Return the frames as a WebP film, at the best quality that is small enough."""
    first, *others = frames
    options = {"save_all": True, "duration": MILLISECONDS_A_FRAME, "loop": 0}
    for quality in range(90, 0, -5):
        first.save(buffer := io.BytesIO(), "WEBP", append_images=others, quality=quality, **options)
        if buffer.tell() < MAX_BYTES:
            return buffer.getvalue()
    sys.exit("The picture is too large at any quality. Lower N_FRAMES.")


def draw(runs: Path) -> None:
    simulation = open_source(str(finished_run(runs, "eden", STEP))).world()
    (IMAGES / "eden.webp").write_bytes(packed(list(frames_of(simulation))))
