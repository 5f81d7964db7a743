"""Fit a plot's panels, titles and keys into the place that a user's axes have in their figure.

Text keeps its size when a figure is resized, so all margins here are in inches.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.gridspec import SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox, BboxBase, ScaledTranslation

from alife.terms import Array

PAD, BAR = 0.08, 0.13  # inches: between neighbours, and across a colour bar
LETTER = 0.56 / 72  # the mean width of a letter, in inches for each point of its font's size
FEWEST_LETTERS = 14  # in a line that is wrapped
LEAST_SHARE = 0.3  # of their width or height that axes keep, however much is beside them


class Sides(NamedTuple):
    """Sides hold a distance in inches from each edge of some axes."""

    left: float
    bottom: float
    right: float
    top: float


def root_of(axes: Axes) -> Any:
    """Return the whole figure that some axes are in, though they may be in a subfigure of it."""
    return axes.figure.figure


def lesser_size() -> float:
    """Return the size in points for a key or a small panel's text, which follows the user's."""
    return 0.8 * mpl.rcParams["font.size"]


def inches(axes: Axes, box: BboxBase | None = None) -> Array:
    """Return the width and height of some axes, or of a box in their figure's pixels."""
    return np.divide((box or axes.bbox).size, axes.figure.dpi)


def _between(inner: BboxBase, outer: BboxBase, dpi: float) -> Sides:
    return Sides(*np.maximum(np.subtract(outer.extents, inner.extents) * (-1, -1, 1, 1) / dpi, 0))


def _extent(axes: Axes) -> Bbox:
    """Return the box in pixels around some axes with their labels, titles and keys."""
    return axes.get_tightbbox(for_layout_only=True) or axes.bbox


def _frame(axes: Axes) -> Bbox:
    """Return the place of some axes in pixels, before a map's fixed shape takes a part of it."""
    return axes.get_position(original=True).transformed(axes.figure.transSubfigure)


def room_around(axes: Axes) -> Sides:
    """Return how far the labels of some axes may reach without meeting those of their neighbours.

    Labels are mostly at the left and below, so these sides get most of a gap.
    """
    own, dpi = _frame(axes), axes.figure.dpi
    room = np.array([*_between(own, axes.figure.bbox, dpi)]) - 1.5 * PAD
    room[3] = min(room[3], 0.3)  # which leaves a figure's own title clear
    for other in map(_frame, axes.figure.axes):
        gaps = np.subtract([own.min, other.min], [other.max, own.max]).ravel() / dpi
        if (gaps > -1e-6).sum() == 1:  # it is straight to one side
            side = gaps.argmax()
            room[side] = min(room[side], gaps[side] * (0.9, 0.6, 0.05, 0.35)[side])
    return Sides(*np.maximum(room, 0))


class _Division:
    """A division lays panels out in rows within a user's axes, with room for their labels."""

    def __init__(self, host: Axes, rows: Sequence[Sequence[SubplotSpec]]) -> None:
        self.host, self.gap, self.top = host, np.zeros(2), 0.0  # in inches
        self.cells: dict[Axes, tuple[int, int, Any]] = {}  # a row, a column and the row's widths
        self.n_rows = len(rows)
        for row, places in enumerate(rows):
            for place in places:
                panel = host.inset_axes((0, 0, 1, 1))
                panel.set_axes_locator(_PanelPlace(self, panel))
                widths = np.array(place.get_gridspec().get_width_ratios())
                self.cells[panel] = row, place.colspan.start, widths / widths.sum()

    def place_of(self, panel: Axes) -> Bbox:
        """Return a panel's place in its figure, for the size that the host has now."""
        row, column, widths = self.cells[panel]
        box, dpi = self.host.bbox, self.host.figure.dpi
        (across, down), top = self.gap * dpi, self.top * dpi
        width = max(box.width - across * (len(widths) - 1), LEAST_SHARE * box.width)
        height = max(box.height - top - down * (self.n_rows - 1), LEAST_SHARE * box.height)
        height /= self.n_rows
        x = box.x0 + width * widths[:column].sum() + across * column
        y = box.y1 - top - height - row * (height + down)
        place = Bbox.from_bounds(x, y, width * widths[column], height)
        return place.transformed(self.host.figure.transSubfigure.inverted())

    def make_room(self) -> None:
        """Part the panels by as much as their labels need."""
        across, down, top = np.zeros(2), np.zeros(2), 0.0
        for panel, (row, column, widths) in self.cells.items():
            reach = _between(panel.bbox, _extent(panel), panel.figure.dpi)
            is_inner = column > 0, column < len(widths) - 1, row > 0, row < self.n_rows - 1
            needs = np.multiply((reach.left, reach.right, reach.top, reach.bottom), is_inner)
            across, down = np.maximum(across, needs[:2]), np.maximum(down, needs[2:])
            top = max(top, reach.top * (row == 0))
        self.gap, self.top = np.array([across.sum(), down.sum()]) + 1.5 * PAD, top


@dataclass
class _PanelPlace:
    """This tells Matplotlib where a panel of a division lies, at each drawing."""

    division: _Division
    panel: Axes

    def __call__(self, axes: Any, renderer: Any, /) -> Bbox:
        return self.division.place_of(self.panel)


def divide(host: Axes, rows: Sequence[Sequence[SubplotSpec]]) -> list[Axes]:
    """Hide a user's axes, and return panels that fill their place, in rows as given."""
    host.set_axis_off()
    panels = list(_Division(host, rows).cells)
    for panel in panels:
        for name, spine in panel.spines.items():
            spine.set_visible(host.spines[name].get_visible())
    return panels


def make_text_small(panel: Axes) -> None:
    """Shrink the text of one of the panels that a user's axes were divided into."""
    size = lesser_size()
    panel.tick_params(labelsize=size)
    for text in (panel.title, panel.xaxis.label, panel.yaxis.label, *panel.texts):
        text.set_fontsize(min(float(text.get_fontsize()), size))
    for text in legend.get_texts() if (legend := panel.get_legend()) else ():
        text.set_fontsize(0.8 * size)


def keep_text_plain(axes: Axes) -> None:
    """Stop Matplotlib from reading the names in a user's axes as mathematics or as TeX.

    Only labels with such signs are changed, so that the user can still write formulas in the rest.
    """
    texts = [axes.title, axes.xaxis.label, axes.yaxis.label]
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_locator(), FixedLocator):
            texts += axis.get_majorticklabels()
    for text in texts:
        if "$" in text.get_text():
            text.set_parse_math(False)
        if set(text.get_text()) & set("$%_&#^{}<>~\\"):
            text.set_usetex(False)
    for child in axes.child_axes:
        keep_text_plain(child)  # type: ignore[arg-type]


class _Wrapper:
    """A wrapper breaks a label into lines, and can do so again for another width."""

    def __init__(self, text: Text) -> None:
        self._text, self._lines = text, text.get_text().split("\n")

    def to(self, width: float) -> None:
        n = max(int(width / (LETTER * float(self._text.get_fontsize()))), FEWEST_LETTERS)
        lines = (
            textwrap.fill(line, n, break_long_words=False, break_on_hyphens=False)
            for line in self._lines
        )
        self._text.set_text("\n".join(lines))


def fit(axes: Axes, room: Sides, keys: Sequence[Legend | Colorbar]) -> None:
    """Wrap the labels of a user's axes, put the keys at their right, and make room for it all.

    A layout engine makes the room itself. Without one the axes shrink, until all that belongs to
    them is within the `room` around their old place.
    """
    frame, dpi = _frame(axes), axes.figure.dpi
    engine = root_of(axes).get_layout_engine()
    is_managed = isinstance(engine, ConstrainedLayoutEngine | TightLayoutEngine)
    is_managed &= bool(axes.get_subplotspec()) and axes.get_in_layout()
    places = (each.get_axes_locator() for each in axes.child_axes)
    divisions = {each.division for each in places if isinstance(each, _PanelPlace)}
    bars = [key.ax for key in keys if isinstance(key, Colorbar)]
    wrappers = {
        each: [_Wrapper(text) for text in (each.title, each.xaxis.label, each.yaxis.label)]
        for each in (axes, *axes.child_axes)
    }
    if is_managed:
        room = Sides(0.65, 0.5, 0.1, 0.3)  # about what an engine leaves for plain axes
    old = axes.get_position(original=True)
    reach = Sides(0, 0, 0, 0)
    for _ in range(3):  # since the labels' lines and the axes' size depend on each other
        for division in divisions:
            for panel in division.cells:
                panel.apply_aspect(division.place_of(panel))
                _wrap(wrappers[panel], *inches(panel))
            division.make_room()
        width, height = inches(axes, _frame(axes))
        spare = np.clip(min(reach.left, reach.right), 0.2, 0.6)  # at each side of a title
        _wrap(wrappers[axes], width + 2 * spare, height + 0.2)
        for bar in bars:
            _wrap(wrappers[bar], width, height)
        _place_keys(axes, keys)
        reach = _between(_frame(axes), _extent(axes), dpi)
        excess = np.maximum(np.subtract(reach, room), 0).reshape(2, 2) * dpi
        excess *= np.minimum(
            (1 - LEAST_SHARE) * np.array(frame.size) / (excess.sum(axis=0) + 1e-9), 1
        )
        smaller = Bbox([frame.min + excess[0], frame.max - excess[1]])
        _move(axes, smaller.transformed(axes.figure.transSubfigure.inverted()))
    if is_managed:
        _move(axes, old)


def _move(axes: Axes, place: Bbox) -> None:
    """Move some axes, and leave them in the care of any layout engine that runs later."""
    is_in_layout = axes.get_in_layout()
    axes.set_position(place)
    axes.set_in_layout(is_in_layout)


def _wrap(labels: Sequence[_Wrapper], width: float, height: float) -> None:
    """Wrap a panel's title, x label and y label to its size in inches."""
    for label, length in zip(labels, (width, width, height), strict=True):
        label.to(length)


@dataclass
class _BarPlace:
    """This places a colour bar `offset` inches to the right of some axes, at each drawing."""

    beside: Axes
    offset: float

    def __call__(self, bar: Any, renderer: Any, /) -> Bbox:
        box, owner = self.beside.bbox, self.beside.figure
        x = box.x1 + self.offset * owner.dpi
        place = Bbox.from_bounds(x, box.y0, BAR * owner.dpi, box.height)
        return place.transformed(owner.transSubfigure.inverted())


def _place_keys(axes: Axes, keys: Sequence[Legend | Colorbar]) -> None:
    """Line legends and colour bars up at the right of some axes, beyond any labels there."""
    artists = [key.ax if isinstance(key, Colorbar) else key for key in keys]
    for artist in artists:
        artist.set_in_layout(False)
    for artist in artists:
        offset = _between(axes.bbox, _extent(axes), axes.figure.dpi).right + PAD
        if isinstance(artist, Legend):
            shift = ScaledTranslation(offset, 0, axes.figure.dpi_scale_trans)
            artist.set_bbox_to_anchor((1, 0.5), axes.transAxes + shift)
        else:
            artist.set_axes_locator(_BarPlace(axes, offset))
        artist.set_in_layout(True)
