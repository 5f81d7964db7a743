"""Draw a scene as a map or a globe."""

import io
from dataclasses import replace
from functools import cached_property, lru_cache
from math import ceil

import numpy as np
from PIL import Image

from alife.automaton.projection import NO_CELL, Lattice
from alife.terms import Array
from alife.world.pictures import palette, rounded_bodies
from alife.world.pictures.camera import USUAL_TILT, Camera, Size
from alife.world.pictures.colouring import Inked, ink_scene
from alife.world.pictures.scene import Scene

OUTLINE_FROM = 4  # pixels to a cell
GRID_FROM, GRID_AMONG_ROUNDED_FROM = 9, 24
ROUNDED_FROM = 3
SMOOTH_FROM = 4.5  # a still of rounded bodies is drawn larger, up to this, and then shrunk
MAX_ENLARGED = 3000  # pixels to its longer side

# A pixel is an ink in some depth of shade, so that drawing is one look-up in a table of both.
N_SHADES = 64
GRID_SHADE, BORDER_SHADE, LIMB_SHADE, OUTLINE_SHADE = 5, 18, 24, 28
N_TONES = rounded_bodies.N_FADES * N_SHADES


class Renderer:
    """A renderer draws coloured scenes through one camera, and caches what all frames share."""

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
        """Return whether this renderer can be reused, as it has this camera and these bands."""
        return camera == self.camera and np.array_equal(band_of_row, self._band_of_row)

    def draw(self, inked: Inked) -> Array:
        """Draw a coloured scene, as uint8[y, x, 4]: red, green, blue and an opaque alpha."""
        entries, table = self._entries(inked)
        return table.take(entries)[..., None].view(np.uint8)

    def png(self, inked: Inked) -> bytes:
        """Draw a coloured scene as a lightly compressed PNG, with a palette if it can have one."""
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
        """Draw a coloured scene, and return each pixel's colour index and the colour table."""
        if inked.shapes is not None and self.camera.scale >= ROUNDED_FROM:
            return self._rounded(inked)
        shades = self._limb + self._grid + self._borders
        if inked.owners is not None and self.camera.scale >= OUTLINE_FROM:
            outlines = _edges(inked.owners.take(self.shown, mode="wrap"))
            shades = np.maximum(shades, outlines * np.uint8(OUTLINE_SHADE))
        inks = inked.inks.take(self.shown, mode="wrap")
        return inks * np.uint16(N_SHADES) + shades, _shaded(inked.colours)

    def _rounded(self, inked: Inked) -> tuple[Array, Array]:
        """Draw a scene with rounded bodies, and return the pixels' indices and the colour table.

        A body's colour fades where its edge crosses a pixel.
        """
        assert inked.shapes is not None and inked.background is not None
        firsts = inked.shapes.astype(np.int32) * rounded_bodies.N_ACROSS**2
        tones = _tones(self.camera.scale).take(firsts.take(self.shown, mode="wrap") + self._places)
        inks, background = (
            (each * np.uint16(N_TONES)).take(self.shown, mode="wrap")
            for each in (inked.inks, inked.background)
        )
        shades = self._limb + self._grid * (self.camera.scale >= GRID_AMONG_ROUNDED_FROM)
        entries = np.where(tones < N_TONES, inks + tones, background + self._borders)
        return entries + shades, _shaded(inked.colours, rounded_bodies.N_FADES)

    @cached_property
    def _places(self) -> Array:
        """Return where each pixel lies within the cell that it shows, as an array [y, x].

        For drawing rounded bodies, a cell is cut into small numbered squares. Each entry is such a
        number.
        """
        lattice, (x, y) = self.camera.lattice, self.camera.positions()
        cells = self.shown.astype(np.int32)
        rows = cells // lattice.width
        columns, rows = (cells - rows * lattice.width).astype(x.dtype), rows.astype(x.dtype)
        right = x + rows * lattice.lean - columns
        right -= np.rint(right / lattice.width) * lattice.width  # the map may have wrapped round
        return rounded_bodies.places_of(right, y - rows * lattice.row_height)


@lru_cache(maxsize=4)
def _tones(scale: float) -> Array:
    """Return how pale and how dark to draw each part of a cell, so that bodies look rounded.

    The result is uint16[shape, place]. A shape says which of a cell's neighbours are in its body,
    and a place is a small square of the cell. Each entry is paleness * N_SHADES + darkness. Only
    every third degree of darkness is used, so that pictures compress better.
    """
    fades, darkness = rounded_bodies.fades_and_darkness(scale)
    shades = np.minimum(darkness * N_SHADES // 3 * 3, N_SHADES - 1 - LIMB_SHADE - GRID_SHADE)
    return (fades * N_SHADES + shades).astype(np.uint16)


def _edges(values: Array) -> Array:
    """Return the outlines in an image: the pixels that differ from the one above or to the left."""
    edges = np.zeros(values.shape, np.bool_)
    edges[1:] = values[1:] != values[:-1]
    edges[:, 1:] |= values[:, 1:] != values[:, :-1]
    return edges


def _shaded(colours: Array, n_fades: int = 1) -> Array:
    """Return every paler and darker version of these colours that a picture may need.

    The result is a flat table of RGBA packed in uint32, in the order [colour, paleness, darkness].
    """
    table = np.full((len(colours), n_fades, N_SHADES, 4), 255, np.uint8)
    shaded = colours[:, None, None] * (1 - np.arange(N_SHADES) / N_SHADES)[:, None]
    fades = (np.arange(n_fades) / n_fades)[:, None, None]
    table[..., :3] = shaded + fades * (palette.rgb(palette.EMPTY) - shaded)
    return table.view(np.uint32).reshape(-1)


def map_size(lattice: Lattice, longer_side: int) -> Size:
    """Return the width and height in pixels of a map of the whole field."""
    width, height = (side * longer_side / max(lattice.extent) for side in lattice.extent)
    return max(round(width), 1), max(round(height), 1)


def map_picture(scene: Scene, width: int, by: str | Inked | None = None) -> Array:
    """Return a map of the whole field as uint8[y, x, 3], with a longer side of `width` pixels."""
    return _picture(scene, Camera.over_map(scene.lattice, map_size(scene.lattice, width)), by)


def globe_picture(
    scene: Scene,
    size: int,
    turn: float = 0,
    tilt: float = USUAL_TILT,
    by: str | Inked | None = None,
) -> Array:
    """Return the globe as uint8[size, size, 3], seen from above a longitude and a latitude.

    Those are `turn` and `tilt`, in degrees.
    """
    camera = Camera.over_globe(scene.lattice, (size, size), tilt).turned(turn)
    return _picture(scene, camera, by)


def _picture(scene: Scene, camera: Camera, by: str | Inked | None) -> Array:
    return still_picture(
        by if isinstance(by, Inked) else ink_scene(scene, by), camera, scene.band_of_row
    )


def still_picture(
    inked: Inked, camera: Camera, band_of_row: Array, least_scale: float = SMOOTH_FROM
) -> Array:
    """Return a picture as uint8[y, x, 3], drawn large and then shrunk to smooth rounded bodies."""
    factor = min(ceil(least_scale / camera.scale), MAX_ENLARGED // max(camera.size))
    if inked.shapes is None or factor <= 1:
        return Renderer(camera, band_of_row).draw(inked)[..., :3]
    size = camera.size[0] * factor, camera.size[1] * factor
    enlarged = replace(camera, size=size, scale=camera.scale * factor)
    large = Renderer(enlarged, band_of_row).draw(inked)
    return np.array(Image.fromarray(large[..., :3]).reduce(factor))


def as_png(picture: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG")
    return buffer.getvalue()
