"""Draw any kind of figure into axes of the user's own, in place of a figure of its own.

The kinds know nothing of this. Each is first drawn as usual, as a model, which tells how many
panels it has and raises any error while the user's axes are untouched. It is then drawn again, into
a `StandIn` that hands it the user's axes.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.gridspec import SubplotSpec
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from alife.errors import InputError
from alife.figures.drawing import canvas, fitting, fonts
from alife.figures.drawing.canvas import Plot
from alife.results.reading.names import counted, listing, with_short_keys

MAX_IN_ONE = 6  # panels that a single axes may be divided into
ROOMY = 0.7  # of a figure's own width and height, which also hold its labels
LEGEND_LINE = 0.18  # inches

# The rest of the style is the user's, so that the panel matches its neighbours.
_STYLE = {"legend.frameon": False, "text.parse_math": False, "text.usetex": False}

OwnAxes = Axes | Iterable[Axes]


@dataclass
class Drawn:
    """This describes what `Results.plot` drew into a user's axes.

    `axes` lists the panels in reading order. `title` has the heading with its caveats, on one line
    for a caption, and `numbers` is the table of what was drawn.
    """

    axes: list[Axes]
    title: str
    _plot: Plot = field(repr=False)

    @cached_property
    def numbers(self) -> pd.DataFrame:
        return self._plot.numbers


def checked(given: Any) -> list[Axes]:
    """Return the user's `ax` as a list, or refuse it if a plot cannot be drawn there."""
    is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    found: list[Any] = [*np.array([*given] if is_several else [given], object).flat]
    for each in found:
        if not isinstance(each, Axes):
            raise InputError(
                f"ax takes Matplotlib axes or a list of them, not a {type(each).__name__}. Make "
                "some with `figure, (left, right) = plt.subplots(1, 2)`."
            )
        if each.name != "rectilinear":
            raise InputError(f'ax takes ordinary axes, not "{each.name}" ones. Leave that out.')
    if len(set(found)) < len(found):
        raise InputError("ax lists the same axes twice. Give each panel its own.")
    if len({fitting.root_of(each) for each in found}) > 1:
        raise InputError("ax lists axes of several figures. Give those of one.")
    return found


def draw_into(
    given: list[Axes], is_lone: bool, draw: Callable[[], Plot], hint: str, is_to_scale: bool
) -> Drawn:
    """Draw a figure into a user's axes, or refuse without touching them.

    `draw` makes the figure. Axes that `is_lone`, and were not given in a list, are divided among a
    few panels. `hint` says how to get fewer panels, for the error. A figure that `is_to_scale`
    cannot shrink, so small axes get a warning.
    """
    with canvas.styled():
        model = draw()
    rows = _rows_of(model)
    is_divided = _check_count(rows, len(given), is_lone, hint)
    if is_to_scale:
        _warn_if_cramped(model, given)
    rooms = {axes: fitting.room_around(axes) for axes in given}
    with canvas.styled(_STYLE):
        panels = _panels(rows, given, is_divided)
        stand_in = StandIn(model, panels, given[0] if is_divided else None)
        with canvas.drawing_into(stand_in):
            draw()
        title = stand_in.finish(rooms)
    return Drawn(list(panels.values()), title, model)


def _place(axes: Axes) -> SubplotSpec:
    place = axes.get_subplotspec()
    assert place is not None
    return place


def _rows_of(model: Plot) -> list[list[Axes]]:
    """Return a figure's panels in reading order, as a list for each row."""
    rows: dict[int, list[Axes]] = {}
    for axes in model.axes:
        if axes.get_subplotspec():
            owner: Any = axes.figure
            box = _place(axes).get_position(owner).transformed(owner.transSubfigure)
            rows.setdefault(-round(box.y1), []).append(axes)
    return [rows[top] for top in sorted(rows)]


def _check_count(rows: list[list[Axes]], n_given: int, is_lone: bool, hint: str) -> bool:
    """Refuse the wrong number of axes for a figure, and tell whether one is to be divided."""
    if not (n := sum(map(len, rows))):
        raise InputError(
            "this figure is a whole page, and has no panels to draw into your axes. Leave `ax` out."
        )
    if n == n_given or (is_lone and n <= MAX_IN_ONE):
        return n > n_given
    titles = [" ".join(axes.get_title().split()) for row in rows for axes in row]
    names = f" ({listing(titles, 3)})" if n > 1 and all(titles) else ""
    lone = ", or one axes outside a list to have it divided" * (1 < n <= MAX_IN_ONE)
    raise InputError(
        f"this figure has {counted(n, 'panel')}{names}, and ax has {n_given:,}. "
        f"Give {n:,} axes{lone}.{f' {hint}' * (n > n_given and bool(hint))}"
    )


def _warn_if_cramped(model: Plot, given: list[Axes]) -> None:
    has = fitting.inches(given[0], Bbox.union([axes.bbox for axes in given]))
    needs = model.get_size_inches()
    if (has < ROOMY * needs).any():
        warnings.warn(
            "this figure's bodies and names have a fixed size, and may overlap in axes of "
            "{:.1f} by {:.1f} inches. On its own it takes {:.1f} by {:.1f}.".format(*has, *needs),
            stacklevel=5,
        )


def _panels(rows: list[list[Axes]], given: list[Axes], is_divided: bool) -> dict[Axes, Axes]:
    """Map each panel of the model to the axes that take its place, and share them alike."""
    models = [axes for row in rows for axes in row]
    if is_divided:
        given = fitting.divide(given[0], [[*map(_place, row)] for row in rows])
    panels = dict(zip(models, given, strict=True))
    for side in "xy":
        # Linking axes that the user has linked already would reach the user's other axes.
        may_link = all(len(_sharing(axes, side)) == 1 for axes in given)
        for model, axes in panels.items():
            first = min(_sharing(model, side) & panels.keys(), key=models.index)
            if may_link and first is not model:
                getattr(axes, f"share{side}")(panels[first])
    return panels


def _sharing(axes: Axes, side: str) -> set[Axes]:
    """Return the axes that have their x or y axis in common with these, including themselves."""
    return set(getattr(axes, f"get_shared_{side}_axes")().get_siblings(axes))


class StandIn(Plot):
    """A stand-in is a figure that is never shown, and whose panels are axes of the user's.

    A change to its size does nothing to them. Its title, legends and colour bars go to those axes.
    `panels` maps the model's panels to them, and `host` is the axes that were divided, if any.
    """

    def __init__(self, model: Plot, panels: dict[Axes, Axes], host: Axes | None) -> None:
        self._models: dict[Axes, Axes] = {}  # for each panel that has been handed out
        super().__init__(tuple(model.get_size_inches()))
        self._panels, self._host = panels, host
        self._waiting = [axes for axes in model.axes if axes in panels]  # in the order of making
        self._heading = self._footnote = ""
        self._keys: list[Legend | Colorbar] = []
        self._beside = host or max(panels.values(), key=lambda a: (round(a.bbox.x1), a.bbox.y1))
        self.dpi_scale_trans = self._beside.figure.dpi_scale_trans

    @property  # type: ignore[misc]
    def axes(self) -> list[Axes]:  # type: ignore[override]
        return list(self._models)

    def as_laid_out(self, panel: Axes) -> Axes:
        return self._models[panel]

    def subplots(self, *args: Any, squeeze: bool = True, **kwargs: Any) -> Any:
        """Return the user's axes for a grid of panels, and unseen ones where the model has gaps."""
        grid = super().subplots(*args, squeeze=False, **kwargs)
        for index, unseen in np.ndenumerate(grid):
            place = _place(unseen)
            if self._waiting and _place(self._waiting[0]).get_geometry() == place.get_geometry():
                grid[index] = self._panels[self._waiting[0]]
                self._models[grid[index]] = self._waiting.pop(0)
        return grid if not squeeze else grid.item() if grid.size == 1 else grid.squeeze()

    def subfigures(self, *args: Any, **kwargs: Any) -> Any:
        """Return this stand-in for each part of the figure, since the user has laid them out."""
        parts = super().subfigures(*args, **kwargs)
        return np.full(parts.shape, self) if isinstance(parts, np.ndarray) else self

    def suptitle(self, t: str, **style: Any) -> Any:
        self._heading = t

    def supxlabel(self, t: str, **style: Any) -> Any:
        self._footnote = t

    def legend(self, handles: Any, labels: Any, title: str = "", **style: Any) -> Any:  # type: ignore[override]
        """Add a legend at the right of the user's axes."""
        axes, labels = self._beside, list(labels)
        n_lines = sum(label.count("\n") + 1 for label in labels)
        size = fitting.lesser_size()
        legend = Legend(
            axes,
            list(handles),
            labels,
            title=title,
            loc="center left",
            ncols=max(ceil(n_lines * LEGEND_LINE / max(fitting.inches(axes)[1], 2)), 1),
            fontsize=size,
            title_fontsize=size,
            handlelength=1.6,
            borderaxespad=0,
        )
        if axes.get_legend() is None:  # so that the user finds it in the usual place
            axes.legend_ = legend
            legend._remove_method = axes._remove_legend  # type: ignore[attr-defined]
        else:
            axes.add_artist(legend).set_clip_on(False)
        self._keys.append(legend)
        return legend

    def colorbar(self, mappable: Any, label: str = "", **style: Any) -> Colorbar:  # type: ignore[override]
        """Add a colour bar at the right of the user's axes."""
        bar = Colorbar(self._beside.inset_axes((1, 0, 0.05, 1)), mappable, label=label)
        bar.ax.tick_params(labelsize=fitting.lesser_size())
        bar.ax.yaxis.label.set_fontsize(fitting.lesser_size())
        self._keys.append(bar)
        return bar

    def finish(self, rooms: dict[Axes, fitting.Sides]) -> str:
        """Fit what was drawn to the user's axes, and return the figure's title on one line.

        `rooms` has the free space that was around each of those axes.
        """
        panels = list(self._panels.values())
        title = " ".join((self._heading or panels[0].get_title()).split())
        self._match_model()
        if self._footnote:
            panels[0].set_xlabel(f"{panels[0].get_xlabel()}\n{self._footnote}".strip())
        if self._host:
            short = with_short_keys([axes.get_title() for axes in panels])
            for axes, name in zip(panels, short, strict=True):
                axes.set_title(name)
                fitting.make_text_small(axes)
            self._host.set_title(self._heading)
        elif self._heading:
            panels[0].set_title(f"{self._heading}\n{panels[0].get_title()}".strip())
        for axes in rooms:
            fitting.keep_text_plain(axes)
        fonts.supply_letters(*rooms)
        for axes, room in rooms.items():
            fitting.fit(axes, room, self._keys if axes is self._beside else [])
        return title

    def _match_model(self) -> None:
        """Give panels that could not be linked the model's limits, and label each as it needs.

        The model labels only its outer panels, but the user's axes may be laid out in any way.
        """
        before = None
        for model, axes in self._panels.items():
            for side in "xy":
                if len(others := _sharing(model, side) & self._panels.keys()) == 1:
                    continue
                if not {self._panels[each] for each in others} <= _sharing(axes, side):
                    axes.set(**{f"{side}lim": getattr(model, f"get_{side}lim")()})
                own = getattr(axes, f"{side}axis")
                if self._host:
                    is_inner = not any(
                        tick.label1.get_visible()
                        for tick in getattr(model, f"{side}axis").get_major_ticks(1)
                    )
                else:
                    is_inner = side == "y" and before in others and self._is_after(before, axes)
                if is_inner:
                    own.set_tick_params(which="both", label1On=False)
                    own.set_label_text("")
                elif not own.get_label_text() and not self._host:
                    labels = (getattr(self._panels[each], f"get_{side}label")() for each in others)
                    if len(known := set(labels) - {""}) == 1:
                        own.set_label_text(known.pop())
            before = model

    def _is_after(self, model: Any, axes: Axes) -> bool:
        """Tell whether some axes are level with those that stand for `model`, and to the right."""
        left = self._panels[model].bbox
        return bool(np.allclose(left.intervaly, axes.bbox.intervaly) and left.x0 < axes.bbox.x0)
