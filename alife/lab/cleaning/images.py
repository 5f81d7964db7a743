"""Images as fields of cells, where dark is live: from files, or made up to practise on."""

import io
import os
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps, UnidentifiedImageError

from alife.errors import InputError
from alife.files.disk import as_path, write_atomically
from alife.lab.arguments import random_source, whole_number
from alife.lab.field import automaton_for
from alife.patterns.pattern import check_size
from alife.rules.table import Rule
from alife.scenario.reading.python_values import plain_scalar
from alife.terms import Array

# JPEG is left out because it would smear the pixels that have just been cleaned.
_LOSSLESS = {".png": "PNG", ".tif": "TIFF", ".tiff": "TIFF", ".bmp": "BMP", ".pbm": "PPM"}


def read_image(path: Path | str, threshold: int = 128) -> Array:
    """The pixels darker than `threshold` (of 255) as bool[row, column], upright and on white."""
    if not 1 <= threshold <= 255:
        raise InputError(f"the threshold is {threshold}. Give a grey level from 1 to 255.")
    if isinstance(path, str | os.PathLike):  # Pillow also takes an open file
        path = as_path(path)
    try:
        # Pillow warns of large images and odd metadata. The size has its own check below.
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            check_size(*image.size, "the image")
            # A phone's JPEG (MPO) may hold a preview as a second frame.
            if image.format != "MPO" and getattr(image, "n_frames", 1) > 1:
                raise InputError("it has several pages or frames. Save each as its own image.")
            return _brightness(ImageOps.exif_transpose(image)) < threshold
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except UnidentifiedImageError:
        raise InputError(f"{path}: not an image. Use PNG, JPEG, TIFF, BMP, GIF or WebP.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(f"{path}: cannot be read as an image: {error}") from None


def _brightness(image: Image.Image) -> Array:
    """From 0 to 255. Pillow's own conversion would clip deep greys instead of scaling them."""
    if image.mode == "F" or image.mode.startswith("I"):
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


def image_format(path: Path) -> str:
    if path.suffix.lower() not in _LOSSLESS:
        raise InputError(f"{path}: end the name with one of {', '.join(_LOSSLESS)}.")
    return _LOSSLESS[path.suffix.lower()]


def write_image(cells: Array, path: Path | str) -> None:
    """Save live cells as black on white."""
    path, content = as_path(path), io.BytesIO()
    Image.fromarray(~as_cells(cells)).save(content, image_format(path))
    write_atomically(path, content.getvalue())


def as_cells(cells: Array) -> Array:
    cells = np.asarray(cells)
    if cells.ndim != 2 or not cells.size or not ((cells == 0) | (cells == 1)).all():
        raise InputError(
            "expected rows and columns of bool, true where dark. read_image makes that from a file."
        )
    return cells.astype(np.bool_, copy=False)


def apply_rule(rule: Rule, cells: Array, steps: int = 1) -> Array:
    """The cells after some steps of the table, taken literally. Beyond the edges all is dead."""
    steps = whole_number(steps, "steps")
    if steps < 0:
        raise InputError(f"cannot apply a rule {steps} times. Give 0 or more steps.")
    cells = as_cells(cells)
    automaton = automaton_for(rule, cells.shape[0], cells.shape[1])
    automaton.cells = cells
    for _ in range(steps):
        automaton.advance()
    return automaton.cells


# Repeats make the common letters of English common here too.
_LETTERS = list("eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllccuummwwffggyyppbvkjxqz")


def sample_page(seed: int = 0, size: int = 24, width: int = 1000, height: int = 1000) -> Array:
    """A clean page of random words in type `size` pixels high: bool[row, column], true for ink."""
    size = whole_number(size, "size")
    width, height = whole_number(width, "width"), whole_number(height, "height")
    rng, font = random_source(seed), ImageFont.load_default(size)
    page = Image.new("L", (width, height), "white")
    draw = ImageDraw.Draw(page)
    for y in range(size, height - 2 * size, size * 4 // 3):
        line = _word(rng).title()
        while font.getlength(longer := f"{line} {_word(rng)}") < width - 2 * size:
            line = longer
        draw.text((size, y), line, fill="black", font=font)
    return np.asarray(page) < 128


def _word(rng: np.random.Generator) -> str:
    return "".join(rng.choice(_LETTERS, rng.integers(2, 9)))


def add_noise(cells: Array, share: float = 0.05, seed: int = 0) -> Array:
    """The cells, each flipped with the chance `share`."""
    share = plain_scalar(share)
    if not 0 <= share <= 0.5:
        raise InputError(f"the noise is {share:g}. Give a share from 0 to 0.5: 5% is 0.05.")
    cells = as_cells(cells)
    return cells ^ (random_source(seed).random(cells.shape, np.float32) < share)
