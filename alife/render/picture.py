"""Drawing a scene as a map or a globe."""

import io

import numpy as np
from PIL import Image

from alife.render.camera import USUAL_TILT, Camera, Size
from alife.render.colouring import Inked, ink_scene
from alife.render.projection import NO_CELL, Lattice
from alife.render.scene import Scene
from alife.terms import Array

OUTLINE_FROM = 4  # pixels to a cell
GRID_FROM = 9

# A pixel is an ink in some depth of shade, so that drawing is one look-up in a table of both.
N_SHADES = 64
GRID_SHADE, BORDER_SHADE, LIMB_SHADE, OUTLINE_SHADE = 5, 18, 24, 28


class Lens:
    """What stays the same from frame to frame while the camera keeps still."""

    def __init__(self, camera: Camera, band_of_row: Array) -> None:
        self.camera, self._band_of_row = camera, band_of_row
        shown, facing = camera.survey()
        self.shown = shown.astype(np.intp)  # [y, x]: each pixel's cell
        on_field = shown != NO_CELL
        self._shades = np.zeros(shown.shape, np.uint8)
        if facing is not None:
            self._shades += (LIMB_SHADE * (1 - np.sqrt(facing))).astype(np.uint8)
        if camera.scale >= GRID_FROM:
            self._shades += _edges(shown) * np.uint8(GRID_SHADE)
        if np.ptp(band_of_row):
            rows = self.shown // camera.lattice.width
            borders = _edges(band_of_row.astype(np.uint8).take(rows, mode="clip"))
            borders &= ~_edges(on_field)
            self._shades += borders * np.uint8(BORDER_SHADE)
        self._shades *= on_field

    def fits(self, camera: Camera, band_of_row: Array) -> bool:
        return camera == self.camera and np.array_equal(band_of_row, self._band_of_row)

    def draw(self, inked: Inked) -> Array:
        """uint8[y, x, 4]: red, green, blue and an opaque alpha."""
        return _shaded(inked.colours).take(self._entries(inked))[..., None].view(np.uint8)

    def png(self, inked: Inked) -> bytes:
        """The same picture, packed in a hurry. With a palette it is far quicker and smaller."""
        entries, table = self._entries(inked), _shaded(inked.colours)
        is_used = np.bincount(entries.ravel(), minlength=len(table)) > 0
        if is_used.sum() > 256:
            image = Image.fromarray(table.take(entries)[..., None].view(np.uint8)).convert("RGB")
        else:
            image = Image.fromarray((is_used.cumsum() - 1).astype(np.uint8).take(entries))
            image.putpalette(table[is_used, None].view(np.uint8)[:, :3].tobytes())
        buffer = io.BytesIO()
        image.save(buffer, "PNG", compress_level=1)
        return buffer.getvalue()

    def _entries(self, inked: Inked) -> Array:
        shades = self._shades
        if inked.owners is not None and self.camera.scale >= OUTLINE_FROM:
            outlines = _edges(inked.owners.take(self.shown, mode="wrap"))
            shades = np.maximum(shades, outlines * np.uint8(OUTLINE_SHADE))
        return inked.inks.take(self.shown, mode="wrap") * np.uint16(N_SHADES) + shades


def _edges(values: Array) -> Array:
    """Where a pixel differs from the one above it or the one to its left."""
    edges = np.zeros(values.shape, np.bool_)
    edges[1:] = values[1:] != values[:-1]
    edges[:, 1:] |= values[:, 1:] != values[:, :-1]
    return edges


def _shaded(colours: Array) -> Array:
    """uint32[ink * N_SHADES + shade]: the four bytes of a pixel."""
    table = np.full((len(colours), N_SHADES, 4), 255, np.uint8)
    table[..., :3] = colours[:, None] * (1 - np.arange(N_SHADES) / N_SHADES)[:, None]
    return table.view(np.uint32).reshape(-1)


def map_size(lattice: Lattice, longer_side: int) -> Size:
    width, height = (side * longer_side / max(lattice.extent) for side in lattice.extent)
    return max(round(width), 1), max(round(height), 1)


def map_picture(scene: Scene, width: int, by: str | None = None) -> Array:
    """uint8[y, x, 3]: the whole field, with its longer side `width` pixels long."""
    lattice = Lattice.of(scene)
    return _picture(scene, Camera.over_map(lattice, map_size(lattice, width)), by)


def globe_picture(
    scene: Scene, size: int, turn: float = 0, tilt: float = USUAL_TILT, by: str | None = None
) -> Array:
    """The eye is above longitude `turn` and latitude `tilt`, in degrees."""
    camera = Camera.over_globe(Lattice.of(scene), (size, size), tilt).turned(turn)
    return _picture(scene, camera, by)


def _picture(scene: Scene, camera: Camera, by: str | None) -> Array:
    return Lens(camera, scene.band_of_row).draw(ink_scene(scene, by))[..., :3]


def as_png(picture: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG")
    return buffer.getvalue()
