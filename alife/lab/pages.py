"""Pages to practise on: made-up text, and specks."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from alife.errors import InputError
from alife.lab.arguments import whole_number
from alife.lab.images import as_cells
from alife.scenario.reading.python_values import plain_scalar
from alife.terms import Array

# Repeats make the common letters of English common here too.
_LETTERS = list("eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllccuummwwffggyyppbvkjxqz")


def random_source(seed: int) -> np.random.Generator:
    seed = whole_number(seed, "the seed")
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number, 0 or more.")
    return np.random.default_rng(seed)


def sample_page(seed: int = 0, size: int = 24, width: int = 1000, height: int = 1000) -> Array:
    """A clean page of random words in type `size` pixels high: bool[row, column], true for ink."""
    size, width, height = (
        whole_number(size, "size"),
        whole_number(width, "width"),
        whole_number(height, "height"),
    )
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
