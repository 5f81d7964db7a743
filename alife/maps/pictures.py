"""Maps that are painted."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from alife.errors import InputError
from alife.files import pictures
from alife.maps.raster import MAX_PIXELS, OFFSETS, Raster
from alife.render import palette
from alife.render.projection import Lattice
from alife.terms import Array

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")
TOLERANCE = 60  # how far a pixel may be from its region's colour, where a channel goes up to 255
BLUR = 17  # pixels across which two colours may run into each other, as in a block of a JPEG
GREY_TOLERANCE = 24  # between the channels of a grey


def read_regions(path: Path, colours: Mapping[int, str], blank: int, lattice: Lattice) -> Raster:
    """Each pixel's region, by the keys of `colours`. One that is transparent gets `blank`."""
    with _opened(path) as image:
        pixels = _as_rgba(image, lattice)
        table, rgb = palette.rgb(*colours.values()), pixels[..., :3].astype(np.int16)
        nearest, distance = _nearest(rgb, table)
        is_painted = pixels[..., 3] >= 128
        if (is_doubtful := is_painted & (distance > TOLERANCE)).any():
            is_sure = is_painted & ~is_doubtful
            _check_strays(rgb, is_doubtful & ~_is_a_blend(rgb, table[nearest], is_sure))
            beside = ndimage.distance_transform_edt(~is_sure, None, False, return_indices=True)
            nearest = nearest[tuple(beside)]
    return Raster(np.where(is_painted, np.array([*colours])[nearest], blank).astype(np.uint8))


def read_shades(path: Path) -> Raster:
    """From 0 for black to 1 for white."""
    with _opened(path) as image:
        if not pictures.is_deep_grey(image):
            glimpse = np.asarray(image.resize((256, 256), Image.Resampling.NEAREST).convert("RGBA"))
            is_coloured = np.ptp(glimpse[..., :3], axis=2) > GREY_TOLERANCE
            if (is_coloured & (glimpse[..., 3] > 0)).any():
                raise InputError("it has colours, and which is more? Save it in greys.")
        return Raster(pictures.brightness(image) / np.float32(255))


def _opened(path: Path) -> AbstractContextManager[Image.Image]:
    def check_size(width: int, height: int) -> None:
        if width * height > MAX_PIXELS:
            raise InputError(
                f"it has {width:,} x {height:,} pixels, and the limit is {MAX_PIXELS:,} in all. "
                "Make it smaller."
            )

    return pictures.opened(path, check_size, FORMATS)


def _as_rgba(image: Image.Image, lattice: Lattice) -> Array:
    """With no more pixels than the cells will take samples."""
    if pictures.is_deep_grey(image):
        image = Image.fromarray(pictures.brightness(image).round().clip(0, 255).astype(np.uint8))
    width = min(image.width, len(OFFSETS) * round(lattice.extent[0]))
    height = min(image.height, len(OFFSETS) * lattice.height)
    return np.asarray(image.resize((width, height), Image.Resampling.NEAREST).convert("RGBA"))


def _nearest(rgb: Array, table: Array) -> tuple[Array, Array]:
    """For each pixel, the index of the nearest colour, and how far that is."""
    nearest, least = np.zeros(rgb.shape[:2], np.uint8), np.full(rgb.shape[:2], 2**30, np.int32)
    for index, colour in enumerate(table):
        squared = np.square(rgb - colour, dtype=np.int32).sum(axis=2, dtype=np.int32)
        nearest[squared < least] = index
        np.minimum(least, squared, out=least)
    return nearest, np.sqrt(least, dtype=np.float32)


def _is_a_blend(rgb: Array, snapped: Array, is_sure: Array) -> Array:
    """Whether each pixel lies, in every channel, between the regions that are around it."""
    sure, around = is_sure[..., None], (BLUR, BLUR, 1)
    lowest = ndimage.minimum_filter(np.where(sure, snapped, np.int16(999)), around)
    highest = ndimage.maximum_filter(np.where(sure, snapped, np.int16(-999)), around)
    slack = TOLERANCE + np.maximum(highest - lowest, 0) // 3  # a JPEG overshoots at an edge
    return ((rgb >= lowest - slack) & (rgb <= highest + slack)).all(axis=2)


def _check_strays(rgb: Array, is_stray: Array) -> None:
    if not is_stray.any():
        return
    strays = rgb[is_stray].astype(np.int32) @ np.array([1 << 16, 1 << 8, 1])
    colours, firsts, counts = np.unique(strays, return_index=True, return_counts=True)
    down, across = (np.argwhere(is_stray)[firsts[counts.argmax()]] + 0.5) / is_stray.shape
    raise InputError(
        f'the colour "#{colours[counts.argmax()]:06x}" is far from every region\'s. It is '
        f"{across:.0%} across and {down:.0%} down. Add a region with that colour, or paint over it."
    )
