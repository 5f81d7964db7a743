"""Draw how well a rule that the Life lab has bred cleans a noisy image."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy import ndimage

from alife.lab.breeding import Bred
from alife.lab.images import apply_rule
from alife.store.files import write_atomically
from alife.terms import Array

_DETAIL = (130, 260)  # rows and columns; few enough for single pixels to show


def _inkiest_part(clean: Array) -> tuple[slice, ...]:
    """Return the row and column slices of the part of a page's image to show close up.

    The part is the one that is nearest to half covered in ink, as text usually is.
    """
    coarse = ndimage.uniform_filter(clean[::3, ::3].astype(np.float32), np.floor_divide(_DETAIL, 3))
    centre = np.unravel_index(np.abs(coarse - 0.5).argmin(), coarse.shape)
    starts = np.clip(3 * np.array(centre) - np.divide(_DETAIL, 2), 0, None)
    starts = np.minimum(starts, np.maximum(np.subtract(clean.shape, _DETAIL), 0)).astype(int)
    return tuple(slice(start, start + size) for start, size in zip(starts, _DETAIL, strict=True))


def draw_breeding(bred: Bred, noisy: Array, clean: Array, path: Path) -> None:
    """Write a PNG that shows how well a rule bred in the Life lab cleans a noisy image.

    It shows the image before cleaning, after it and without noise, and plots the error of the
    fittest rule in each generation.
    """
    figure = Figure(figsize=(11, 6.6), layout="constrained")
    *pages, curve = figure.subplots(2, 2).flat
    curve.set_box_aspect(_DETAIL[0] / _DETAIL[1])
    part = _inkiest_part(clean)
    shown = {"Before": noisy, "After": apply_rule(bred.rule, noisy), "Clean": clean}
    for axes, (title, cells) in zip(pages, shown.items(), strict=True):
        axes.imshow(cells[part], cmap="binary", vmin=0, vmax=1, interpolation="nearest")
        wrong = "" if title == "Clean" else f": {(cells != clean).mean():.2%} of the page wrong"
        axes.set(title=title + wrong, xticks=[], yticks=[])
    curve.plot(100 * np.array(bred.history), label="fittest rule", zorder=3)
    curve.axhline(100 * bred.median, color="tab:orange", linestyle="--", label="median filter")
    curve.axhline(100 * bred.best_possible, color="grey", linestyle=":", label="best possible")
    curve.set(xlabel="generation", ylabel="pixels wrong (%)")
    curve.set_ylim(0, 1.1 * curve.get_ylim()[1])
    curve.legend(frameon=False, loc="lower center", ncols=3)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=100)
    write_atomically(path, content.getvalue())
