"""Turns a painted picture into regions or factors."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from PIL import Image

from alife.errors import InputError
from alife.files import pictures
from alife.maps import colours
from alife.maps.raster import OFFSETS, check_size
from alife.render import palette
from alife.render.projection import Lattice
from alife.terms import Array

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")
LOSSY = (b"\xff\xd8", b"RIFF")  # how a JPEG and a WebP begin
GREY_TOLERANCE = 24  # between the channels of a grey
NEAREST = Image.Resampling.NEAREST


def read_regions(
    content: bytes,
    listed: Mapping[int, str],
    blank: int,
    lattice: Lattice,
    no_data: Array | None = None,
) -> Array:
    """Return each pixel's region, by the keys of `listed`, and `blank` where it is transparent.

    A pixel with no data counts as transparent, unless a region has exactly its colour.
    """
    table = palette.rgb(*listed.values())
    with _decoded(content) as whole:
        image = _reduced(whole, lattice)
        is_lossy = content.startswith(LOSSY) or whole.info.get("compression") == "jpeg"
        pixels = np.asarray(image.convert("RGBA"))
        rgb, is_painted = pixels[..., :3], pixels[..., 3] >= 128
        if (converted := pictures.in_srgb(image)) is not None:
            # A paint program's colour picker shows the stored numbers, which a user may copy.
            rgb = max(np.asarray(converted), rgb, key=lambda each: colours.n_exact(each, table))
    if no_data is not None:
        is_missing = np.asarray(Image.fromarray(no_data).resize(image.size, NEAREST))
        is_painted &= ~is_missing | (colours.nearest(rgb, table)[1] == 0)
    found = colours.classify(rgb, table, is_painted, is_lossy)
    return np.where(is_painted, np.array([*listed])[found], blank).astype(np.uint8)


def read_shades(content: bytes, no_data: Array | None = None) -> Array:
    """Return each pixel's factor, from 0 for black to 1 for white or for no data."""
    with _decoded(content) as image:
        if not pictures.is_deep_grey(image):
            glimpse = np.asarray(image.resize((256, 256), NEAREST).convert("RGBA"))
            is_coloured = np.ptp(glimpse[..., :3], axis=2) > GREY_TOLERANCE
            if (is_coloured & (glimpse[..., 3] > 0)).any():
                raise InputError("it has colours, and which is more? Save it in greys.")
        shades = pictures.brightness(image) / np.float32(255)
    return shades if no_data is None else np.where(no_data, 1, shades)


@contextmanager
def _decoded(content: bytes) -> Iterator[Image.Image]:
    with pictures.decoded(io.BytesIO(content), check_size, FORMATS) as image:
        if image.mode in ("F", "I"):
            raise InputError("it holds numbers, with no fixed white. Save it as a TIFF.")
        yield image


def _reduced(image: Image.Image, lattice: Lattice) -> Image.Image:
    """Return the picture with 8 bits, and with no more pixels than the cells will take samples."""
    if pictures.is_deep_grey(image):
        greys = Image.fromarray(pictures.brightness(image).round().astype(np.uint8))
        if (clear := image.info.get("transparency")) is not None:
            greys.putalpha(Image.fromarray(np.asarray(image) != clear))
        image = greys
    width = min(image.width, len(OFFSETS) * round(lattice.extent[0]))
    height = min(image.height, len(OFFSETS) * lattice.height)
    return image.resize((width, height), NEAREST)
