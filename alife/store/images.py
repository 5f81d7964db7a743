"""Open pictures in the formats, orientations and colour profiles that people save them in."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageCms, ImageOps, TiffImagePlugin, UnidentifiedImageError

from alife.errors import InputError
from alife.terms import Array

MAX_DIRECTORIES = 100  # in a TIFF, far more than one picture has with its overviews and masks
NEW_SUBFILE_TYPE, OVERVIEW_OR_MASK = 254, 0b101
SEVERAL_PAGES = "it has several pages or frames. Save each as its own image."


@contextmanager
def opened(path: Path, check_size: Callable[[int, int], None]) -> Iterator[Image.Image]:
    """Yield the picture in a file, decoded and turned upright. Any error names the path."""
    try:
        with (
            path.open("rb") if isinstance(path, Path) else nullcontext(path) as file,
            decoded(file, check_size) as image,
        ):
            yield image
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as an image: {error}") from None


@contextmanager
def decoded(
    file: IO[bytes], check_size: Callable[[int, int], None], formats: tuple[str, ...] | None = None
) -> Iterator[Image.Image]:
    """Yield a picture, decoded and turned upright.

    `check_size` is called with the width and height before any pixel is decoded. The file must be
    open already, because Pillow scrambles a turned TIFF that it opens by name.
    """
    try:
        # Pillow warns of large images and odd metadata. The size has its own check.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(file, formats=formats) as image,
        ):
            check_size(*image.size)
            if image.format == "TIFF":
                only_page(file)
            # A phone's JPEG (MPO) may hold a preview as a second frame.
            elif image.format != "MPO" and getattr(image, "n_frames", 1) > 1:
                raise InputError(SEVERAL_PAGES)
            image.load()
            upright = ImageOps.exif_transpose(image)
            if image.mode == "I" and image.format != "TIFF":  # 16 bits, which Pillow has widened
                upright = upright.convert("I;16")
            yield upright
    except UnidentifiedImageError:
        raise InputError("not an image. Use PNG, JPEG, TIFF, BMP, GIF or WebP.") from None
    except Image.DecompressionBombError:
        raise InputError("it has too many pixels to be read. Make it smaller.") from None
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(f"cannot be read as an image: {error}") from None


def only_page(file: IO[bytes]) -> TiffImagePlugin.ImageFileDirectory_v2:
    """Return the tags of a TIFF's picture, and refuse a TIFF that has more than one.

    Overviews and masks are stored like pages, but belong to the first.
    """
    file.seek(0)
    header = file.read(16)
    header = header if header[2:3] == b"+" else header[:8]  # that of a BigTIFF is longer
    pages, offset = [], TiffImagePlugin.ImageFileDirectory_v2(header).next
    while offset:
        file.seek(offset)
        pages.append(tags := TiffImagePlugin.ImageFileDirectory_v2(header))
        tags.load(file)
        is_another = len(pages) > 1 and not tags.get(NEW_SUBFILE_TYPE, 0) & OVERVIEW_OR_MASK
        if is_another or len(pages) > MAX_DIRECTORIES:
            raise InputError(SEVERAL_PAGES)
        offset = tags.next if tags else 0
    return pages[0]


def in_srgb(image: Image.Image) -> Image.Image | None:
    """Return a picture converted to sRGB, or None if it has no usable colour profile."""
    if not (profile := image.info.get("icc_profile")):
        return None
    mode = {"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB")
    source, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
    try:
        return ImageCms.profileToProfile(
            image.convert(mode), source, srgb, ImageCms.Intent.RELATIVE_COLORIMETRIC, "RGB"
        )
    except ImageCms.PyCMSError:  # a viewer also shows such a picture as sRGB
        return None


def is_deep_grey(image: Image.Image) -> bool:
    """Say whether a picture is grey with more than 8 bits to a pixel."""
    return image.mode == "F" or image.mode.startswith("I")


def brightness(image: Image.Image) -> Array:
    """Return each pixel's brightness from 0 to 255, with transparent pixels shown over white.

    Pillow's own conversion would clip greys of more than 8 bits, and not scale them.
    """
    if is_deep_grey(image):
        values = np.asarray(image)
        if image.mode.startswith("I;16"):
            white = 65535
        elif image.mode == "F" and not ((values < -1) | (values > 2)).any():
            white = 1  # as paint programs have it, and their filters may overshoot
        else:
            raise InputError("its numbers have no fixed white. Save it with 8 or 16 bits.")
        is_clear = (values == image.info.get("transparency")) | np.isnan(values)
        return np.where(is_clear, 255, values * (255 / white))
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("L"))
