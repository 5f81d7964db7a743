"""Opening pictures as people save them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from alife.errors import InputError
from alife.terms import Array


@contextmanager
def opened(
    path: Path, check_size: Callable[[int, int], None], formats: tuple[str, ...] | None = None
) -> Iterator[Image.Image]:
    """Upright. `check_size` gets its width and height before it is decoded."""
    try:
        # Pillow warns of large images and odd metadata. The size has its own check.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=formats) as image,
        ):
            check_size(*image.size)
            # A phone's JPEG (MPO) may hold a preview as a second frame.
            if image.format != "MPO" and getattr(image, "n_frames", 1) > 1:
                raise InputError("it has several pages or frames. Save each as its own image.")
            yield ImageOps.exif_transpose(image)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except UnidentifiedImageError:
        raise InputError(f"{path}: not an image. Use PNG, JPEG, TIFF, BMP, GIF or WebP.") from None
    except Image.DecompressionBombError:
        raise InputError(f"{path}: it has too many pixels to be read. Make it smaller.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(f"{path}: cannot be read as an image: {error}") from None


def is_deep_grey(image: Image.Image) -> bool:
    return image.mode == "F" or image.mode.startswith("I")


def brightness(image: Image.Image) -> Array:
    """From 0 to 255, on white. Pillow's own conversion would clip deep greys, not scale them."""
    if is_deep_grey(image):
        values = np.asarray(image)
        if image.mode.startswith("I;16"):
            white = 65535
        else:  # these modes fix no scale
            white = next((top for top in (1, 255, 65535) if values.max() <= top), 2**31 - 1)
        return np.where(values == image.info.get("transparency"), 255, values * (255 / white))
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("L"))
