"""Choose the colours and dashes that tell a figure's lines apart."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap, to_hex
from matplotlib.figure import Figure

from alife.figures.drawing import canvas
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.scenario.keys.code import BASELINES
from alife.world.pictures import palette

_HUES = (0, 2, 1, 5, 3, 4, 6)  # Okabe and Ito's, with the first two far apart
MAX_HUES = len(_HUES)
MAX_IN_LEGEND = 24
SOLID, DASHED = "-", (0, (4, 1.5))
_DASHES = (SOLID, DASHED, (0, (1, 1)), (0, (4, 1.2, 1, 1.2)))


class Style(NamedTuple):
    """A style is the colour and the dash pattern of a line."""

    colour: str
    dashes: Any = SOLID


def in_order(n: int) -> list[Style]:
    """Return the styles of `n` lines.

    A few lines get hues of their own. More run from dark to light, and neighbours differ in dashes.
    """
    if n <= MAX_HUES:
        return [Style(palette.distinct(place)) for place in _HUES[:n]]
    colours = colormaps["viridis"](np.linspace(0, 0.9, n))
    dashes = _DASHES if n <= MAX_IN_LEGEND else [SOLID]
    return [Style(to_hex(colour), dashes[i % len(dashes)]) for i, colour in enumerate(colours)]


def add_key(figure: Figure, lines: dict[str, Artist], title: str, beside: Sequence[Axes]) -> None:
    """Add a legend for a figure's lines or, if there are very many, a colour bar.

    The bar names only some of the lines, and assumes that `in_order` chose their colours.
    """
    if (n := len(lines)) <= MAX_IN_LEGEND:
        canvas.add_legend(figure, lines, title)
        return
    colours = ListedColormap([style.colour for style in in_order(n)])
    scale = ScalarMappable(BoundaryNorm(np.arange(n + 1) - 0.5, n), colours)
    bar = canvas.add_colour_bar(figure, scale, f"{title}, all {n:,} in order", beside)
    places, names = np.linspace(0, n - 1, 8).round().astype(int), canvas.legend_labels(lines)
    bar.set_ticks(places, labels=[names[place] for place in places], fontsize=canvas.SMALL)
    bar.minorticks_off()
    bar.ax.invert_yaxis()
    figure.set_figwidth(figure.get_figwidth() + 1.2)


def _colours_of(reader: Reader) -> dict[tuple[tuple[str, str], str], str]:
    """Choose a colour for each learner of a batch, keyed by its variant's key and its label.

    A copy of a learner with learning turned off has its original's colour, unless both are in one
    variant.
    """
    everyone = [each for entry in reader.entries for each in entry.learners]
    originals = {each["name"]: each["label"] for each in reversed(everyone) if each["learning"]}
    coloured_as = {}
    for entry in reader.entries:
        for each in entry.learners:
            label = each["label"]
            original = originals.get(each["name"], label)
            borrows = is_frozen(each) and original not in entry.labels
            coloured_as[entry.key, label] = original if borrows else label
    colours = palette.of_learners(coloured_as.values())
    return {key: colours[label] for key, label in coloured_as.items()}


def is_frozen(learner: dict[str, Any]) -> bool:
    """Tell whether a learner is frozen, which means that its learning is turned off.

    A baseline learner, such as `random`, never counts as frozen.
    """
    return not learner["learning"] and learner["name"] not in BASELINES


def of_learners(
    request: Request, entries: Iterable[StoredVariant]
) -> Iterator[tuple[StoredVariant, str, Style]]:
    """Yield the variant, label and line style of each learner that the user chose to plot.

    A learner whose learning is turned off gets a dashed line.
    """
    colours = _colours_of(request.reader)
    for entry in entries:
        for label, each in zip(entry.labels, entry.learners, strict=True):
            if label in (request.filters.learner or [label]):
                dashes = DASHED if is_frozen(each) else SOLID
                yield entry, label, Style(colours[entry.key, label], dashes)
