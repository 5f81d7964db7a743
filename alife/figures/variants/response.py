"""Draw a measure against one swept key, or as a phase diagram against two."""

from collections.abc import Sequence
from dataclasses import replace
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
from alife.figures.drawing import canvas, curves, styles
from alife.figures.drawing.canvas import NothingToDraw, Plot
from alife.figures.drawing.styles import DASHED, Style
from alife.results.reading import variants
from alife.results.reading.names import decimals_for, short_keys, shortened
from alife.results.reading.variants import StoredVariant, SweptKey, as_text
from alife.results.request import Request
from alife.results.statistics import estimates
from alife.terms import Array
from alife.world.pictures import palette

MAX_TICKS = 12
NEIGHBOURS, MAX_GROUPS = 12, 8  # samples in each point of a line through them, and its points
MAX_CELLS_NUMBERED = 120
_PLAIN = FuncFormatter(lambda value, _: f"{value:g}")


def response(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw how a measure depends on the scenario keys that vary across a batch.

    The figure has lines, scatter plots or a phase diagram, as suits those keys.
    """
    is_sample, n_variants = variants.is_sample(entries), len(entries)
    if len(entries := variants.with_seeds_pooled(entries)) < n_variants:
        request = replace(request, totals=request.totals.among(entries))
    keys, measured = variants.varied_keys(entries), request.measured
    table = pd.DataFrame([measured.estimate(entry, request.confidence) for entry in entries])
    if table["mean"].isna().all():
        why = measured.runs["why"].mode()[0]
        raise NothingToDraw(f"{measured.name} is undefined in every run, because {why}.")
    chosen = list(
        {k.name: k for k in (variants.find_key(keys, n) for n in request.against)}.values()
    )
    if len(chosen) > 2 - request.overlay:
        raise InputError("give --against once for lines, or twice for a phase diagram.")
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
    request: Request, entries: Sequence[StoredVariant], table: pd.DataFrame, with_intervals: bool
) -> str:
    notes = ["mean of replicates"] * bool(table["runs"].max() > 1)
    if with_intervals and notes:
        notes.append(canvas.interval_note(request, table["mean_low"].notna().any()))
    return request.measured.words + canvas.in_brackets(notes + request.measured.caveats(entries))


def _fills_a_plane(entries: Sequence[StoredVariant], keys: Sequence[SweptKey]) -> bool:
    """Tell whether a sweep tried over half of all the combinations of two keys' values."""
    points = {tuple(entry.values.get(key.name) for key in keys) for entry in entries}
    return len(points) > len(keys[0].values) * len(keys[1].values) / 2 + 1


def _groups(
    request: Request, entries: Sequence[StoredVariant], axes: Sequence[SweptKey]
) -> dict[str, list[int]]:
    """Group a sweep's variants into the lines or panels of a plot against some swept keys.

    `axes` are the keys on the plot's axes, and a group's variants agree in all other keys. Return
    each group's label with its variants' indices in `entries`. A variant that lacks a key of `axes`
    is left out. The groups are in the order of their values.
    """
    names = [key.name for key in axes]
    having = {i: e for i, e in enumerate(entries) if None not in map(e.values.get, names)}
    others = short_keys(
        k.name for k in variants.varied_keys([*having.values()]) if k.name not in names
    )
    several = len({entry.scenario for entry in having.values()}) > 1
    groups: dict[str, list[int]] = {}
    taken = set[object]()
    places = {entry.key: place for place, entry in having.items()}
    for entry in variants.in_order_of_values([*having.values()], skipping=names):
        words = [f"{short}={as_text(entry.values.get(key))}" for key, short in others.items()]
        name = ", ".join([entry.scenario] * several + words)
        point = tuple(entry.values[key] for key in names)
        if (name, point) in taken:
            (name,) = request.titles([entry])
        taken.add((name, point))
        groups.setdefault(name, []).append(places[entry.key])
    return groups


def _positions(key: SweptKey, entries: Sequence[StoredVariant]) -> Array:
    """Return where each variant lies on the axis of a swept key, or NaN if it lacks the key."""
    values = [entry.values.get(key.name) for entry in entries]
    if not key.is_numeric:
        values = [None if value is None else key.values.index(value) for value in values]
    return np.array(values, float)


def _set_axis(axes: Axes, key: SweptKey, side: str = "x") -> None:
    """Give a panel's x or y axis the label, scale and ticks that suit a swept key's values."""
    axis: Axis = getattr(axes, f"{side}axis")
    axis.set_label_text(canvas.wrapped(key.name + " (log scale)" * key.is_logarithmic, 4.2))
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
        _label_ticks(axis, key, len(key.values))
        axes.set_xlim(-0.5, len(key.values) - 0.5)
    elif all(isinstance(value, int) for value in key.values):
        axis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]


def _label_ticks(axis: Axis, key: SweptKey, most: int) -> None:
    """Label an axis with the values of a swept key, one at each tick.

    If there are more than `most` values, only evenly spaced ones get a tick.
    """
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


def _lines(
    request: Request, entries: Sequence[StoredVariant], table: pd.DataFrame, key: SweptKey
) -> Plot:
    """Plot a measure against one swept key, with a line for each setting of the other keys.

    A variant that lacks this key is drawn as a horizontal line.
    """
    groups, x = _groups(request, entries, [key]), _positions(key, entries)
    controls = np.flatnonzero(np.isnan(x)).tolist()
    line_styles = styles.in_order(len(groups) + len(controls))
    has_intervals = len(line_styles) <= curves.MAX_INTERVALS
    figure, (axes,) = canvas.panels(_title(request, entries, table, has_intervals), [""])
    lines: dict[str, Artist] = {}
    for n, (name, places) in enumerate(groups.items()):
        nudge = 0 if key.is_numeric else 0.5 * ((n + 0.5) / len(groups) - 0.5)
        points = table.iloc[places].set_index(x[places] + nudge).sort_index()
        drawn = _draw_points(axes, points, line_styles[n], key.is_numeric, has_intervals)
        lines[name] = drawn[-1]
        if key.is_numeric and has_intervals:  # so that no bar hides another
            _shift(axes, drawn, 0.05 * (n - (len(groups) - 1) / 2))
        for place in places if len(groups) == 1 else ():
            runs = request.measured.values(entries[place])
            dots = axes.plot(
                np.full(len(runs), x[place]), runs, ".", c=line_styles[n].colour, ms=3, alpha=0.5
            )
            _shift(axes, dots, 0.07)
    for place, style in zip(controls, line_styles[len(groups) :], strict=True):
        row, (name,) = table.iloc[place], request.titles([entries[place]])
        lines[name] = axes.axhline(row["mean"], c=style.colour, ls=DASHED, linewidth=1.2)
        if has_intervals and pd.notna(row["mean_low"]):
            axes.axhspan(row["mean_low"], row["mean_high"], color=style.colour, alpha=0.1, lw=0)
    _set_axis(axes, key)
    axes.set_ylabel(
        canvas.wrapped(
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
) -> list[Artist]:
    """Draw means and their intervals, and return what was drawn, with the means' line last."""
    ends = points["mean_low"], points["mean_high"]
    bars = [axes.vlines(points.index, *ends, style.colour, lw=1.6)] if with_intervals else []
    dashes = style.dashes if joined else "none"
    return [*bars, *axes.plot(points["mean"], c=style.colour, ls=dashes, lw=1.2, marker="o", ms=5)]


def _shift(axes: Axes, artists: Sequence[Artist], inches: float) -> None:
    """Move what was drawn to the right on the page, without changing its data."""
    for artist in artists if inches else ():
        artist.set_transform(
            axes.transData + ScaledTranslation(inches, 0, axes.figure.dpi_scale_trans)
        )


def _scatters(
    request: Request,
    entries: Sequence[StoredVariant],
    table: pd.DataFrame,
    keys: Sequence[SweptKey],
) -> Plot:
    """Draw a scatter plot of a measure against each sampled key, with a dot for each variant.

    This suits a batch whose settings were sampled, so that all the keys vary at once.
    """
    shown = keys[: request.max_panels]
    means = table["mean"].to_numpy()
    dots = [pd.Series(means, _positions(key, entries)).dropna().sort_index() for key in shown]
    lines = [_means_of_neighbours(request, own) for own in dots]
    title = _title(request, entries, table, False) + canvas.truncation_note(
        len(shown), len(keys), "key"
    )
    title += ". Each dot is a variant"
    if drawn := [line for line in lines if len(line)]:
        has_intervals = any(line["mean_low"].notna().any() for line in drawn)
        title += f". Line: means of nearby variants, {canvas.interval_note(request, has_intervals)}"
    figure, panels = canvas.panels(title, [""] * len(shown), share=False)
    for axes, own, line in zip(panels, dots, lines, strict=True):
        axes.plot(own, ".", c=palette.distinct(0), ms=4 if drawn else 8, alpha=0.5)
        if len(line):
            _draw_points(axes, line, Style(palette.TEXT), True, True)
    canvas.label_axes(figure, "", request.measured.measure.axis_label)
    for axes, key in zip(panels, shown, strict=True):
        _set_axis(axes, key)
    return figure


def _means_of_neighbours(request: Request, dots: pd.Series) -> pd.DataFrame:
    """Return a trend line for a scatter plot of a measure against a sampled key.

    `dots` has the measure, indexed by the key's value. The dots are binned by quantile of that
    value, and each bin gives its mean and confidence interval, placed at its median. If there would
    be under two bins, the table is empty.
    """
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
    entries: Sequence[StoredVariant],
    table: pd.DataFrame,
    keys: Sequence[SweptKey],
    is_sample: bool,
) -> Plot:
    """Draw a phase diagram, which shows a measure as colour against two swept keys.

    Each setting of the other swept keys gets a panel.
    """
    groups = {"": list(range(len(entries)))} if is_sample else _groups(request, entries, keys)
    if not groups:
        raise InputError(f"no variant has both {keys[0].name} and {keys[1].name}. Choose one.")
    names = list(groups)[: request.max_panels]
    title = _title(request, entries, table, False)
    title += canvas.truncation_note(len(names), len(groups), "panel")
    figure, panels = canvas.panels(title, names, aspect=0.72)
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
            _set_axis(axes, keys[0])
            _set_axis(axes, keys[1], "y")
            continue
        grid = np.full([len(key.values) for key in keys], np.nan)
        for place in groups[name]:
            grid[tuple(k.values.index(entries[place].values[k.name]) for k in keys)] = means[place]
        colours = axes.imshow(grid.T, origin="lower", aspect="auto", **colouring)
        _label_ticks(axes.xaxis, keys[0], MAX_TICKS)
        _label_ticks(axes.yaxis, keys[1], MAX_TICKS)
        if grid.size * (1 if len(panels) == 1 else 4) <= MAX_CELLS_NUMBERED:
            _number_cells(axes, grid, colouring["norm"])
    if not is_sample:
        canvas.label_axes(figure, keys[0].name, keys[1].name)
    canvas.add_colour_bar(figure, colours, request.measured.measure.axis_label, panels)
    return figure


def _number_cells(axes: Axes, grid: Array, norm: Normalize) -> None:
    decimals = decimals_for(list(grid.ravel()))
    for (x, y), mean in np.ndenumerate(grid):
        if not np.isnan(mean):
            ink = "white" if norm(mean) < 0.55 else "black"
            axes.text(x, y, f"{mean:,.{decimals}f}", c=ink, fontsize=8, ha="center", va="center")
