"""Drawing a scene as a map or a globe."""

import io
from dataclasses import replace
from functools import cached_property, lru_cache
from math import ceil

import numpy as np
from PIL import Image

from alife.render import palette, rounding
from alife.render.camera import USUAL_TILT, Camera, Size
from alife.render.colouring import Inked, ink_scene
from alife.render.projection import NO_CELL, Lattice
from alife.render.scene import Scene
from alife.terms import Array

OUTLINE_FROM = 4  # pixels to a cell
GRID_FROM, GRID_AMONG_ROUNDED_FROM = 9, 24
ROUNDED_FROM = 3
SMOOTH_FROM = 4.5  # a still of rounded bodies is drawn larger, up to this, and then shrunk
MAX_ENLARGED = 3000  # pixels to its longer side

# A pixel is an ink in some depth of shade, so that drawing is one look-up in a table of both.
N_SHADES = 64
GRID_SHADE, BORDER_SHADE, LIMB_SHADE, OUTLINE_SHADE = 5, 18, 24, 28
N_TONES = rounding.N_FADES * N_SHADES


class Lens:
    """What stays the same from frame to frame while the camera keeps still."""

    def __init__(self, camera: Camera, band_of_row: Array) -> None:
        self.camera, self._band_of_row = camera, band_of_row
        shown, facing = camera.survey()
        self.shown = shown.astype(np.intp)  # [y, x]: each pixel's cell
        on_field = shown != NO_CELL
        self._limb, self._grid, self._borders = np.zeros((3, *shown.shape), np.uint8)
        if facing is not None:
            self._limb += (LIMB_SHADE * (1 - np.sqrt(facing))).astype(np.uint8) * on_field
        if camera.scale >= GRID_FROM:
            self._grid += (_edges(shown) & on_field) * np.uint8(GRID_SHADE)
        if np.ptp(band_of_row):
            rows = self.shown // camera.lattice.width
            borders = _edges(band_of_row.astype(np.uint8).take(rows, mode="clip"))
            borders &= ~_edges(on_field)
            self._borders += (borders & on_field) * np.uint8(BORDER_SHADE)

    def fits(self, camera: Camera, band_of_row: Array) -> bool:
        return camera == self.camera and np.array_equal(band_of_row, self._band_of_row)

    def draw(self, inked: Inked) -> Array:
        """uint8[y, x, 4]: red, green, blue and an opaque alpha."""
        entries, table = self._entries(inked)
        return table.take(entries)[..., None].view(np.uint8)

    def png(self, inked: Inked) -> bytes:
        """The same picture, packed in a hurry. With a palette it is far quicker and smaller."""
        entries, table = self._entries(inked)
        is_used = np.bincount(entries.ravel(), minlength=len(table)) > 0
        if is_used.sum() > 256:
            image = Image.fromarray(table.take(entries)[..., None].view(np.uint8)).convert("RGB")
        else:
            image = Image.fromarray((is_used.cumsum() - 1).astype(np.uint8).take(entries))
            image.putpalette(table[is_used, None].view(np.uint8)[:, :3].tobytes())
        buffer = io.BytesIO()
        image.save(buffer, "PNG", compress_level=1)
        return buffer.getvalue()

    def _entries(self, inked: Inked) -> tuple[Array, Array]:
        """Each pixel's entry in a table of colours, and the table."""
        if inked.shapes is not None and self.camera.scale >= ROUNDED_FROM:
            return self._rounded(inked)
        shades = self._limb + self._grid + self._borders
        if inked.owners is not None and self.camera.scale >= OUTLINE_FROM:
            outlines = _edges(inked.owners.take(self.shown, mode="wrap"))
            shades = np.maximum(shades, outlines * np.uint8(OUTLINE_SHADE))
        inks = inked.inks.take(self.shown, mode="wrap")
        return inks * np.uint16(N_SHADES) + shades, _shaded(inked.colours)

    def _rounded(self, inked: Inked) -> tuple[Array, Array]:
        """Each ink comes in several fades, for the pixels that an edge crosses."""
        assert inked.shapes is not None and inked.grounds is not None
        firsts = inked.shapes.astype(np.int32) * rounding.N_ACROSS**2
        tones = _tones(self.camera.scale).take(firsts.take(self.shown, mode="wrap") + self._places)
        inks, grounds = (
            (each * np.uint16(N_TONES)).take(self.shown, mode="wrap")
            for each in (inked.inks, inked.grounds)
        )
        shades = self._limb + self._grid * (self.camera.scale >= GRID_AMONG_ROUNDED_FROM)
        entries = np.where(tones < N_TONES, inks + tones, grounds + self._borders)
        return entries + shades, _shaded(inked.colours, rounding.N_FADES)

    @cached_property
    def _places(self) -> Array:
        """[y, x]: where each pixel lies within its cell."""
        lattice, (x, y) = self.camera.lattice, self.camera.positions()
        cells = self.shown.astype(np.int32)
        rows = cells // lattice.width
        columns, rows = (cells - rows * lattice.width).astype(x.dtype), rows.astype(x.dtype)
        right = x + rows * lattice.lean - columns
        right -= np.rint(right / lattice.width) * lattice.width  # the map may have wrapped round
        return rounding.places_of(right, y - rows * lattice.row_height)


@lru_cache(maxsize=4)
def _tones(scale: float) -> Array:
    """uint16[shape, place]: a fade and a shade. Few shades are used, which packs better."""
    fades, darkness = rounding.looks(scale)
    shades = np.minimum(darkness * N_SHADES // 3 * 3, N_SHADES - 1 - LIMB_SHADE - GRID_SHADE)
    return (fades * N_SHADES + shades).astype(np.uint16)


def _edges(values: Array) -> Array:
    """Where a pixel differs from the one above it or the one to its left."""
    edges = np.zeros(values.shape, np.bool_)
    edges[1:] = values[1:] != values[:-1]
    edges[:, 1:] |= values[:, 1:] != values[:, :-1]
    return edges


def _shaded(colours: Array, n_fades: int = 1) -> Array:
    """uint32[ink, fade, shade], flat: the four bytes of a pixel."""
    table = np.full((len(colours), n_fades, N_SHADES, 4), 255, np.uint8)
    shaded = colours[:, None, None] * (1 - np.arange(N_SHADES) / N_SHADES)[:, None]
    fades = (np.arange(n_fades) / n_fades)[:, None, None]
    table[..., :3] = shaded + fades * (palette.rgb(palette.EMPTY) - shaded)
    return table.view(np.uint32).reshape(-1)


def map_size(lattice: Lattice, longer_side: int) -> Size:
    width, height = (side * longer_side / max(lattice.extent) for side in lattice.extent)
    return max(round(width), 1), max(round(height), 1)


def map_picture(scene: Scene, width: int, by: str | Inked | None = None) -> Array:
    """uint8[y, x, 3]: the whole field, with its longer side `width` pixels long."""
    lattice = Lattice.of(scene)
    return _picture(scene, Camera.over_map(lattice, map_size(lattice, width)), by)


def globe_picture(
    scene: Scene,
    size: int,
    turn: float = 0,
    tilt: float = USUAL_TILT,
    by: str | Inked | None = None,
) -> Array:
    """The eye is above longitude `turn` and latitude `tilt`, in degrees."""
    camera = Camera.over_globe(Lattice.of(scene), (size, size), tilt).turned(turn)
    return _picture(scene, camera, by)


def _picture(scene: Scene, camera: Camera, by: str | Inked | None) -> Array:
    return still(by if isinstance(by, Inked) else ink_scene(scene, by), camera, scene.band_of_row)


def still(
    inked: Inked, camera: Camera, band_of_row: Array, least_scale: float = SMOOTH_FROM
) -> Array:
    """uint8[y, x, 3]: a picture that need not be drawn in a hurry."""
    factor = min(ceil(least_scale / camera.scale), MAX_ENLARGED // max(camera.size))
    if inked.shapes is None or factor <= 1:
        return Lens(camera, band_of_row).draw(inked)[..., :3]
    size = camera.size[0] * factor, camera.size[1] * factor
    large = Lens(replace(camera, size=size, scale=camera.scale * factor), band_of_row).draw(inked)
    return np.array(Image.fromarray(large[..., :3]).reduce(factor))


def as_png(picture: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG")
    return buffer.getvalue()
