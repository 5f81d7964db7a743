"""Give every figure its style, panels, titles and legends, and keep the numbers behind it."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from alife.errors import InputError
from alife.results.reading.names import shortened, with_short_keys
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette

LEGEND_LETTERS = 28  # in a line
MAX_POINTS = 1000  # along a time axis
LONG_STEP = 50_000  # from which the usual number of labels would overlap
DPI = 130
LETTERS_PER_INCH = 11
SMALL = 9  # points, for the lesser text
COLUMN = 9.8  # inches: the widest figure whose lesser text can be read on a tablet
NOBODY_LIVED = "nobody lived"

_is_narrow = ContextVar("is_narrow", default=False)
_stand_in: ContextVar["Plot | None"] = ContextVar("stand_in", default=None)

_STYLE = {
    "text.parse_math": False,  # a `$` in a user's name is only a dollar
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",  # these two keep text as text, to be searched and edited
    "pdf.fonttype": 42,
}


class NothingToDraw(InputError):
    """This error means that a request is valid, but the runs left nothing to draw."""


@contextmanager
def styled(style: Any = _STYLE) -> Iterator[None]:
    """Apply Matplotlib settings, by default the project's, within this block."""
    with mpl.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `fonts` says so once
        yield


@contextmanager
def narrow() -> Iterator[None]:
    """Within this block, lay figures out for a page's column: narrower, and so taller."""
    token = _is_narrow.set(True)
    try:
        yield
    finally:
        _is_narrow.reset(token)


@contextmanager
def drawing_into(stand_in: "Plot") -> Iterator[None]:
    """Within this block, a new figure is `stand_in`, whose panels are a user's own axes."""
    token = _stand_in.set(stand_in)
    try:
        yield
    finally:
        _stand_in.reset(token)


def is_narrow() -> bool:
    return _is_narrow.get()


def fitted_width(width: float) -> float:
    """Return a figure's width in inches, cut to fit the report's column if it is drawn for that.

    Figures are drawn for that column inside a `with narrow()` block.
    """
    return min(width, COLUMN) if is_narrow() else width


class Plot(Figure):
    """A plot is a Matplotlib figure that also holds its data, as the table `numbers`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._numbers: list[tuple[pd.DataFrame | Callable[[], pd.DataFrame], dict[str, Any]]] = []

    def add_numbers(self, rows: pd.DataFrame | Callable[[], pd.DataFrame], **about: Any) -> None:
        """Add rows to the table of data that a figure keeps of what it shows.

        Each keyword in `about` becomes a column in front of the rows. Rows that are slow to compute
        can be given as a function, which is called only on demand.
        """
        self._numbers.append((rows, about))

    @property
    def numbers(self) -> pd.DataFrame:
        """Return the data that the figure shows, as one table."""
        parts, first = [], dict[str, Any]()
        for rows, about in self._numbers:
            parts.append((rows() if callable(rows) else rows).assign(**about))
            first |= about
        table = pd.concat(parts or [pd.DataFrame()], ignore_index=True)
        return table[[*first, *(name for name in table if name not in first)]]

    def as_laid_out(self, panel: Axes) -> Axes:
        """Return the axes that have a panel's place in the figure's grid, which a user's lack."""
        return panel

    def grid_around(self, panel: Axes) -> tuple[int, int]:
        """Return the numbers of rows and columns in the grid that a panel is in."""
        place = self.as_laid_out(panel).get_subplotspec()
        assert place is not None
        return place.get_geometry()[:2]

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save the figure as Matplotlib does, but keep text as text in an SVG or a PDF."""
        with styled():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        """Return a PNG for a notebook, which otherwise shows figures only once pyplot is used."""
        return as_bytes(self)


def blank(width: float, height: float, title: str = "") -> Plot:
    """Return a figure with a title and no panels. Its size is in inches."""
    figure = _stand_in.get() or Plot((width, height), layout="constrained")
    if title:
        figure.suptitle(wrapped(title, width * 0.92))
    return figure


def wrapped(text: str, inches: float) -> str:
    """Return the text, broken into lines that fit this width."""
    if _stand_in.get():  # whose text is wrapped afterwards, to the size of the user's axes
        return text
    n_letters = round(inches * LETTERS_PER_INCH)
    return "\n".join(textwrap.fill(line, n_letters) for line in text.split("\n"))


def with_whole_keys(names: Sequence[str], n_letters: float) -> Sequence[str]:
    """Shorten the keys in variants' names if lines of `n_letters` would break one in the middle."""
    is_broken = any(len(word) > n_letters for name in names for word in name.split())
    return with_short_keys(names) if is_broken else names


def _n_columns(n: int) -> int:
    """Return how many columns to arrange a figure's `n` panels in.

    Rows are full where possible, which lines up the values of a sweep's last key in columns.
    """
    if n <= 4:
        return 2 if n == 4 else n
    if is_narrow():
        return 3 if n % 3 == 0 or n > 9 else 2
    return 3 if n <= 6 or (n % 3 == 0 and n % 4) else 4


def panels(
    title: str,
    titles: Sequence[str],
    share: bool = True,
    aspect: float = 0.62,
    are_wide: bool = False,
) -> tuple[Plot, list[Axes]]:
    """Return a figure and its panels, one for each of `titles`.

    With `share`, the panels have the same axes. `aspect` is a panel's height over its width. In a
    report's narrow column, panels that `are_wide` are stacked.
    """
    n = len(titles)
    n_columns = 1 if are_wide and is_narrow() else _n_columns(n)
    n_rows = ceil(n / n_columns)
    width = 7.2 if n == 1 else 4.2 if n <= 9 else 3.3
    whole = fitted_width(width * n_columns + 1.6)
    figure = blank(whole, width * aspect * n_rows + 0.7, title * (n > 1))
    if whole == COLUMN:
        width = (whole - 1.6) / n_columns
    titles = shortened(with_whole_keys(titles, width * 0.98 * LETTERS_PER_INCH), round(width * 18))
    if n == 1:
        titles = [f"{titles[0]}: {title[0].lower()}{title[1:]}" if titles[0] else title]
    grid = figure.subplots(n_rows, n_columns, sharex=share, sharey=share, squeeze=False).ravel()
    for place in range(n, len(grid)):
        grid[place].remove()
        grid[place - n_columns].tick_params(labelbottom=True)
    for axes, text in zip(grid, titles, strict=False):
        axes.set_title(wrapped(text, width * (1.08 if n == 1 else 0.98)))
    return figure, list(grid[:n])


def truncation_note(n_shown: int, n: int, of: str = "variant") -> str:
    """Return a note for a figure's title, like ` (the first 12 of 40 variants)`.

    The note is empty if the figure has room to show them all.
    """
    how = f"; choose with --{of}" * (of in ("variant", "band", "region", "learner"))
    return f" (the first {n_shown} of {n:,} {of}s{how})" * (n > n_shown)


def variant_panels(
    request: Request,
    title: str,
    entries: Sequence[StoredVariant],
    share: bool = True,
    aspect: float = 0.62,
) -> tuple[Plot, list[tuple[StoredVariant, Axes]]]:
    """Make a figure with a panel for each variant, up to the user's limit on panels.

    Return the figure, and a list that pairs each variant shown with its panel.
    """
    shown = entries[: request.max_panels]
    title += truncation_note(len(shown), len(entries))
    figure, axes = panels(title, request.titles(shown), share, aspect)
    return figure, list(zip(shown, axes, strict=True))


def label_axes(figure: Plot, x: str, y: str) -> None:
    """Label the x axes along the bottom of a figure, and the y axes down its left side."""
    for axes in figure.axes:
        place = (laid_out := figure.as_laid_out(axes)).get_subplotspec()
        if place and (place.is_last_row() or laid_out.xaxis.get_tick_params().get("labelbottom")):
            axes.set_xlabel(x)
        if x == "step" and axes.get_xlim()[1] >= LONG_STEP:
            axes.locator_params("x", nbins=4)
        if place and place.is_first_col():
            axes.set_ylabel(wrapped(y, figure.get_figheight() / place.get_geometry()[0]))


def explain_empty(axes: Axes, text: str) -> None:
    """Write in the middle of an empty panel why it is empty."""
    axes.text(
        0.5,
        0.5,
        textwrap.fill(text, 32),
        color=palette.FAINT_TEXT,
        ha="center",
        va="center",
        transform=axes.transAxes,
        bbox={"facecolor": "white", "linewidth": 0},
    )


def notice(text: str) -> Plot:
    """Return a figure that has only this text, to stand in for one with nothing to draw."""
    return blank(8, 0.3 + 0.2 * (wrapped(text, 7).count("\n") + 1), text)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label a panel's y axis with one name for each row of the chart, the first on top."""
    axes.set_yticks(range(len(names)), names, fontsize=10 if len(names) <= 30 else SMALL)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(alpha=0.25)


def draw_estimate(
    axes: Axes, place: int, row: Any, name: str, colour: str, filled: bool = True
) -> None:
    """Draw an estimate as a dot, on a horizontal line that shows its confidence interval.

    `row` holds the estimate in the columns `name`, `name_low` and `name_high`. `place` is the y
    coordinate to draw it at.
    """
    axes.plot([row[f"{name}_low"], row[f"{name}_high"]], [place, place], c=colour, linewidth=2)
    axes.plot(row[name], place, "o", c=colour, mfc=colour if filled else "w")


def height_of_rows(n: int) -> float:
    """Return the height in inches of a panel that lists `n` rows."""
    return min(0.28 * n, 2.4 + 0.14 * n)


def legend_labels(names: Iterable[str]) -> list[str]:
    """Return the names, shortened and wrapped to fit a legend."""
    names = with_whole_keys(list(names), LEGEND_LETTERS)
    # Matplotlib would hide a label that starts with an underscore.
    visible = (
        "\N{ZERO WIDTH SPACE}" * name.startswith("_") + name for name in shortened(names, 48)
    )
    return [textwrap.fill(name, LEGEND_LETTERS) for name in visible]


def add_legend(figure: Figure, handles: dict[str, Artist], title: str) -> None:
    """Add a legend at the right of a figure, and widen the figure to make room for it."""
    labels, height = legend_labels(handles), figure.get_figheight()
    n_columns = max(ceil(sum(label.count("\n") + 1 for label in labels) / (4 * height)), 1)
    widest = max((len(line) for label in labels for line in label.split("\n")), default=0)
    more = max(n_columns * (0.6 + widest / 13) - 1.8, 0)
    wanted = figure.get_figwidth() + more
    figure.set_figwidth(max(fitted_width(wanted), figure.get_figwidth(), wanted - 1.2))
    figure.legend(
        list(handles.values()),
        labels,
        title=textwrap.fill(title, LEGEND_LETTERS),
        loc="outside right center",
        ncols=n_columns,
    )


def add_colour_bar(figure: Figure, colours: Any, label: str, beside: Sequence[Axes]) -> Any:
    shrink = min(5 / figure.get_figheight(), 1)
    label = wrapped(label, shrink * figure.get_figheight())
    return figure.colorbar(colours, ax=list(beside), label=label, shrink=shrink)


def thinned_steps_mask(steps: pd.Series | pd.Index) -> Any:
    """Return a mask that thins a run's steps to few enough to plot.

    It keeps up to MAX_POINTS evenly spaced steps, including the last.
    """
    distinct = np.sort(steps.unique())
    return steps.isin(distinct[:: -max(ceil(len(distinct) / MAX_POINTS), 1)])


def replicates_note(entries: Sequence[StoredVariant], more: str = "") -> str:
    """Return a note for a title that says that replicates are averaged, or "" if none are."""
    return f" (mean of replicates{more})" if any(len(entry.runs) > 1 for entry in entries) else ""


def interval_note(request: Request, has_any: bool = True) -> str:
    """Return the words that name a figure's intervals, such as "95% interval"."""
    return f"{request.confidence * 100:g}% interval" if has_any else "too few runs for an interval"


def in_brackets(notes: Iterable[str]) -> str:
    """Return the notes that are not empty, in brackets to end a title, or "" if all are."""
    text = "; ".join(filter(None, notes))
    return f" ({text})" * bool(text)


def as_bytes(figure: Figure, kind: str = "png") -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=DPI)
    return buffer.getvalue()
