"""Read, write and make images as fields of cells, in which a dark pixel is a live cell."""

import io
import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from alife.automaton.patterns.pattern import check_size
from alife.automaton.rules.table import Rule
from alife.errors import InputError
from alife.lab.arguments import random_source, whole_number
from alife.lab.running import automaton_for
from alife.scenario.reading.python_values import plain_scalar
from alife.store.files import as_path, write_atomically
from alife.store.images import brightness, opened
from alife.terms import Array

# JPEG is left out because it would smear the pixels that have just been cleaned.
_LOSSLESS = {".png": "PNG", ".tif": "TIFF", ".tiff": "TIFF", ".bmp": "BMP", ".pbm": "PPM"}

# Repeats make the common letters of English common here too.
_LETTERS = list("eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllccuummwwffggyyppbvkjxqz")


def read_image(path: Path | str, threshold: int = 128) -> Array:
    """Read the image file at `path`, and return it as `bool[row, column]`, true where it is dark.

    A pixel is dark if its grey level, from 0 to 255, is below `threshold`. The image is turned
    upright, and transparency counts as white.
    """
    if not 1 <= threshold <= 255:
        raise InputError(f"the threshold is {threshold}. Give a grey level from 1 to 255.")
    if isinstance(path, str | os.PathLike):  # Pillow also takes an open file
        path = as_path(path)
    with opened(path, lambda width, height: check_size(width, height, "the image")) as image:
        return brightness(image) < threshold


def image_format(path: Path) -> str:
    """Return Pillow's name for the format of a file, or refuse one that is not lossless."""
    if path.suffix.lower() not in _LOSSLESS:
        raise InputError(f"{path}: end the name with one of {', '.join(_LOSSLESS)}.")
    return _LOSSLESS[path.suffix.lower()]


def write_image(cells: Array, path: Path | str) -> None:
    """Write `cells`, which is `bool[row, column]`, as an image with the live ones black on white.

    The ending of `path` chooses the format: `.png`, `.tif`, `.tiff`, `.bmp` or `.pbm`.
    """
    path, content = as_path(path), io.BytesIO()
    Image.fromarray(~as_cells(cells)).save(content, image_format(path))
    write_atomically(path, content.getvalue())


def as_cells(cells: Array) -> Array:
    """Return a black-and-white image as bool[row, column]. Refuse values other than 0 and 1."""
    cells = np.asarray(cells)
    if cells.ndim != 2 or not cells.size or not ((cells == 0) | (cells == 1)).all():
        raise InputError(
            "expected rows and columns of bool, true where dark. read_image makes that from a file."
        )
    return cells.astype(np.bool_, copy=False)


def apply_rule(rule: Rule, cells: Array, steps: int = 1) -> Array:
    """Apply a Rule to an array of cells, such as an image, and return the new array.

    `cells` is `bool[row, column]`, and `steps` is the number of times to apply `rule`. The result
    has the same shape, and everything beyond the edges counts as dead. The rule's table is taken
    literally, even if it has B0 and so brings empty ground to life.
    """
    steps = whole_number(steps, "steps")
    if steps < 0:
        raise InputError(f"cannot apply a rule {steps} times. Give 0 or more steps.")
    cells = as_cells(cells)
    automaton = automaton_for(rule, cells.shape[0], cells.shape[1])
    automaton.cells = cells
    for _ in range(steps):
        automaton.advance()
    return automaton.cells


def sample_page(seed: int = 0, size: int = 24, width: int = 1000, height: int = 1000) -> Array:
    """Return an image of random words, on which to practise removing specks.

    It is `bool[row, column]`, true where there is ink.

    - `seed` is the seed of the words.
    - `size` is the height of the type, in pixels.
    - `width` and `height` are the size of the page, in pixels.
    """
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
    """Return a copy of `cells`, which is `bool[row, column]`, with some flipped at random.

    - `share` is the chance that each cell is flipped, from 0 to 0.5.
    - `seed` is the seed of the random numbers.
    """
    share = plain_scalar(share)
    if not 0 <= share <= 0.5:
        raise InputError(f"the noise is {share:g}. Give a share from 0 to 0.5: 5% is 0.05.")
    cells = as_cells(cells)
    return cells ^ (random_source(seed).random(cells.shape, np.float32) < share)
