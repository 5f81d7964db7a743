"""A measure against a swept key, or a phase diagram of two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import Normalize
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import ScaledTranslation

from alife.errors import InputError
from alife.render import palette
from alife.results.plots.drawing import curves, figures, styles
from alife.results.plots.drawing.figures import NothingToDraw, Plot
from alife.results.plots.drawing.styles import DASHED, Style
from alife.results.reading import design
from alife.results.reading.design import Key, as_text
from alife.results.reading.names import decimals_for, short_keys, shortened
from alife.results.reading.variants import Entry
from alife.results.request import Request
from alife.results.statistics import estimates
from alife.terms import Array

MAX_TICKS = 12
NEIGHBOURS, MAX_GROUPS = 12, 8  # samples in each point of a line through them, and its points
MAX_CELLS_NUMBERED = 120
_PLAIN = FuncFormatter(lambda value, _: f"{value:g}")


def response(request: Request, entries: Sequence[Entry]) -> Plot:
    keys, measured = design.varied_keys(entries), request.measured
    table = pd.DataFrame([measured.estimate(entry, request.confidence) for entry in entries])
    if table["mean"].isna().all():
        why = measured.runs["why"].mode()[0]
        raise NothingToDraw(f"{measured.name} is undefined in every run, because {why}.")
    chosen = list({k.name: k for k in (design.find_key(keys, n) for n in request.against)}.values())
    if len(chosen) > 2 - request.overlay:
        raise InputError("give --against once for lines, or twice for a phase diagram.")
    is_sample = design.is_sample(entries)
    if not chosen and not is_sample:
        finest = sorted(keys, key=lambda key: (not key.is_numeric, -len(key.values)))
        is_plane = len(keys) > 1 and finest[1].is_numeric and not request.overlay
        chosen = finest[: 1 + is_plane]
        if is_plane and not _fills_a_plane(entries, chosen):
            chosen.pop()
    if len(chosen) == 2:
        figure = _phase_diagram(request, entries, table, chosen, is_sample)
    elif is_sample:
        figure = _scatters(request, entries, table, chosen or keys)
    else:
        figure = _lines(request, entries, table, chosen[0])
    figure.add_numbers(table)
    return figure


def _title(
    request: Request, entries: Sequence[Entry], table: pd.DataFrame, with_intervals: bool
) -> str:
    notes = ["mean of replicates"] * bool(table["runs"].max() > 1)
    if with_intervals and notes:
        notes.append(figures.interval_note(request, table["mean_low"].notna().any()))
    return request.measured.words + figures.in_brackets(notes + request.measured.caveats(entries))


def _fills_a_plane(entries: Sequence[Entry], keys: Sequence[Key]) -> bool:
    points = {tuple(entry.values.get(key.name) for key in keys) for entry in entries}
    return len(points) > len(keys[0].values) * len(keys[1].values) / 2 + 1


def _groups(
    request: Request, entries: Sequence[Entry], axes: Sequence[Key]
) -> dict[str, list[int]]:
    """The places of the variants that have these keys, by what else tells them apart."""
    names = [key.name for key in axes]
    having = {i: e for i, e in enumerate(entries) if None not in map(e.values.get, names)}
    others = short_keys(
        k.name for k in design.varied_keys([*having.values()]) if k.name not in names
    )
    several = len({entry.scenario for entry in having.values()}) > 1
    groups: dict[str, list[int]] = {}
    taken = set[object]()
    for place, entry in having.items():
        words = [f"{short}={as_text(entry.values.get(key))}" for key, short in others.items()]
        name = ", ".join([entry.scenario] * several + words)
        point = tuple(entry.values[key] for key in names)
        if (name, point) in taken:
            (name,) = request.titles([entry])
        taken.add((name, point))
        groups.setdefault(name, []).append(place)
    return groups


def _positions(key: Key, entries: Sequence[Entry]) -> Array:
    values = [entry.values.get(key.name) for entry in entries]
    if not key.is_numeric:
        values = [None if value is None else key.values.index(value) for value in values]
    return np.array(values, float)


def _scale(axes: Axes, key: Key, side: str = "x") -> None:
    axis: Axis = getattr(axes, f"{side}axis")
    axis.set_label_text(figures.wrapped(key.name + " (log scale)" * key.is_logarithmic, 4.2))
    if key.is_logarithmic:
        axes.set(**{f"{side}scale": "log"})
        decades = np.log10(key.values[-1] / key.values[0])
        axis.set_major_locator(LogLocator(subs=(1,) if decades > 2 else (1, 2, 5)))
        if decades < 0.8:
            axis.set_ticks(
                [float(f"{v:.3g}") for v in np.geomspace(key.values[0], key.values[-1], 3)]
            )
        if len(key.values) <= 7 and all(float(f"{v:.2g}") == v for v in key.values):
            axis.set_ticks(key.values)
        axis.set_major_formatter(_PLAIN)
        axis.set_minor_formatter(NullFormatter())
    elif not key.is_numeric:
        _name_places(axis, key, len(key.values))
        axes.set_xlim(-0.5, len(key.values) - 0.5)
    elif all(isinstance(value, int) for value in key.values):
        axis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]


def _name_places(axis: Axis, key: Key, most: int) -> None:
    """A tick for each of the key's values or, of more than `most`, for evenly spaced ones."""
    stride, names = -(-len(key.values) // most), shortened(map(as_text, key.values), 30)
    axis.set_ticks(range(0, len(names), stride), names[::stride])
    if isinstance(axis, XAxis) and max(map(len, names)) * len(names[::stride]) > 30:
        axis.set_tick_params(labelsize=8 if len(names) <= 40 or stride > 1 else 5)
        for label in axis.get_ticklabels():
            label.set(
                rotation=45 if len(names[::stride]) <= 20 else 90,
                ha="right",
                va="center",
                rotation_mode="anchor",
            )


def _lines(request: Request, entries: Sequence[Entry], table: pd.DataFrame, key: Key) -> Plot:
    """A line for each value of the other keys. A variant without this key is a level line."""
    groups, x = _groups(request, entries, [key]), _positions(key, entries)
    controls = np.flatnonzero(np.isnan(x)).tolist()
    looks = styles.in_order(len(groups) + len(controls))
    has_intervals = len(looks) <= curves.MAX_INTERVALS
    figure, (axes,) = figures.panels(_title(request, entries, table, has_intervals), [""])
    lines: dict[str, Artist] = {}
    for n, (name, places) in enumerate(groups.items()):
        nudge = 0 if key.is_numeric else 0.5 * ((n + 0.5) / len(groups) - 0.5)
        points = table.iloc[places].set_index(x[places] + nudge).sort_index()
        lines[name] = _draw_points(axes, points, looks[n], key.is_numeric, has_intervals)
        for place in places if len(groups) == 1 else ():
            runs = request.measured.values(entries[place])
            (dots,) = axes.plot(
                np.full(len(runs), x[place]), runs, ".", c=looks[n].colour, ms=3, alpha=0.5
            )
            dots.set_transform(axes.transData + ScaledTranslation(0.07, 0, figure.dpi_scale_trans))
    for place, style in zip(controls, looks[len(groups) :], strict=True):
        row, (name,) = table.iloc[place], request.titles([entries[place]])
        lines[name] = axes.axhline(row["mean"], c=style.colour, ls=DASHED, linewidth=1.2)
        if has_intervals and pd.notna(row["mean_low"]):
            axes.axhspan(row["mean_low"], row["mean_high"], color=style.colour, alpha=0.1, lw=0)
    _scale(axes, key)
    axes.set_ylabel(
        figures.wrapped(
            request.measured.measure.axis_label + "; a dot for each run" * (len(groups) == 1), 4
        )
    )
    if len(lines) > 1:
        styles.add_key(
            figure, {name or "the others": line for name, line in lines.items()}, "variants", [axes]
        )
    return figure


def _draw_points(
    axes: Axes, points: pd.DataFrame, style: Style, joined: bool, with_intervals: bool
) -> Artist:
    if with_intervals:
        axes.vlines(points.index, points["mean_low"], points["mean_high"], style.colour, lw=1.6)
    dashes = style.dashes if joined else "none"
    return axes.plot(points["mean"], c=style.colour, ls=dashes, lw=1.2, marker="o", ms=5)[0]


def _scatters(
    request: Request, entries: Sequence[Entry], table: pd.DataFrame, keys: Sequence[Key]
) -> Plot:
    """In a sample all keys vary at once, so each gets a panel with a dot for every variant."""
    shown = keys[: request.max_panels]
    means = table["mean"].to_numpy()
    dots = [pd.Series(means, _positions(key, entries)).dropna().sort_index() for key in shown]
    lines = [_means_of_neighbours(request, own) for own in dots]
    title = _title(request, entries, table, False) + figures.first_few(len(shown), len(keys), "key")
    title += ". Dots: samples"
    if drawn := [line for line in lines if len(line)]:
        has_intervals = any(line["mean_low"].notna().any() for line in drawn)
        title += f". Line: means of neighbours, {figures.interval_note(request, has_intervals)}"
    figure, panels = figures.panels(title, [""] * len(shown), share=False)
    for axes, own, line in zip(panels, dots, lines, strict=True):
        axes.plot(own, ".", c=palette.distinct(0), ms=4 if drawn else 8, alpha=0.5)
        if len(line):
            _draw_points(axes, line, Style(palette.TEXT), True, True)
    figures.label_axes(figure, "", request.measured.measure.axis_label)
    for axes, key in zip(panels, shown, strict=True):
        _scale(axes, key)
    return figure


def _means_of_neighbours(request: Request, dots: pd.Series) -> pd.DataFrame:
    """The points of a line, or none if the samples do not make two."""
    if len(dots) < NEIGHBOURS:
        return pd.DataFrame()
    n_groups = int(np.clip(len(dots) // NEIGHBOURS, 2, MAX_GROUPS))
    groups = dots.groupby(pd.qcut(dots.index, n_groups, duplicates="drop"), observed=True)
    means = {
        np.median(part.index): estimates.mean(
            "mean", part.to_numpy(), request.confidence, request.measured.bounds
        )
        for _, part in groups
    }
    return pd.DataFrame(means if len(means) > 1 else {}).T


def _phase_diagram(
    request: Request,
    entries: Sequence[Entry],
    table: pd.DataFrame,
    keys: Sequence[Key],
    is_sample: bool,
) -> Plot:
    """A panel for each value of the other keys."""
    groups = {"": list(range(len(entries)))} if is_sample else _groups(request, entries, keys)
    if not groups:
        raise InputError(f"no variant has both {keys[0].name} and {keys[1].name}. Choose one.")
    names = list(groups)[: request.max_panels]
    title = _title(request, entries, table, False)
    title += figures.first_few(len(names), len(groups), "panel")
    figure, panels = figures.panels(title, names, aspect=0.72)
    means = table["mean"].to_numpy()
    low, high = np.nanmin(means), np.nanmax(means)
    colouring: dict[str, Any] = {
        "cmap": "viridis",
        "norm": Normalize(low, high if high > low else low + 1),
    }
    for axes, name in zip(panels, names, strict=True):
        if is_sample:
            x, y = (_positions(key, entries) for key in keys)
            colours: Any = axes.scatter(x, y, c=means, s=45, **colouring)
            axes.plot(x[np.isnan(means)], y[np.isnan(means)], "x", c=palette.FAINT_TEXT)
            _scale(axes, keys[0])
            _scale(axes, keys[1], "y")
            continue
        grid = np.full([len(key.values) for key in keys], np.nan)
        for place in groups[name]:
            grid[tuple(k.values.index(entries[place].values[k.name]) for k in keys)] = means[place]
        colours = axes.imshow(grid.T, origin="lower", aspect="auto", **colouring)
        _name_places(axes.xaxis, keys[0], MAX_TICKS)
        _name_places(axes.yaxis, keys[1], MAX_TICKS)
        if grid.size * (1 if len(panels) == 1 else 4) <= MAX_CELLS_NUMBERED:
            _number_cells(axes, grid, colouring["norm"])
    if not is_sample:
        figures.label_axes(figure, keys[0].name, keys[1].name)
    figures.add_colour_bar(figure, colours, request.measured.measure.axis_label, panels)
    return figure


def _number_cells(axes: Axes, grid: Array, norm: Normalize) -> None:
    decimals = decimals_for(list(grid.ravel()))
    for (x, y), mean in np.ndenumerate(grid):
        if not np.isnan(mean):
            ink = "white" if norm(mean) < 0.55 else "black"
            axes.text(x, y, f"{mean:,.{decimals}f}", c=ink, fontsize=8, ha="center", va="center")
