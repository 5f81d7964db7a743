"""Plot curves that are means over runs, with their confidence intervals.

Each variant gets a panel, or all are overlaid in one.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from alife.figures.drawing import canvas, marks, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.styles import Style
from alife.results.measures.measurement import OUTSIDE
from alife.results.measures.named import Measure
from alife.results.reading.names import counted
from alife.results.reading.totals import by_run
from alife.results.reading.variants import StoredVariant, in_order_of_values
from alife.results.request import Request
from alife.results.statistics import estimates
from alife.results.statistics.estimates import POSITIVE, Bounds
from alife.terms import Array, Arrays

VARIANT = "variant"
MAX_INTERVALS = 10  # in a panel: more would hide each other


class Curve(NamedTuple):
    """A curve holds the data for one line: a value for each run of a variant, at each x."""

    entry: StoredVariant
    about: dict[str, str]  # what else tells it from the others, like {"band": "equator"}
    values: pd.Series  # indexed by run and x. The runs of other variants are ignored.
    style: Style = Style("#000000")  # replaced if the lines are variants
    bounds: Bounds = POSITIVE
    undefined_because: str = canvas.NOBODY_LIVED
    is_proportion: bool = False  # whether each run's value is 0 or 1
    unit: str = ""  # for the y axis of its panel, if the panels differ in that

    def of(self, measure: Measure) -> "Curve":
        """Return a copy of this curve of a plot, set up to show the values of a given measure.

        The measure gives their bounds, says whether they are proportions, and has the reason to
        show if there are no values.
        """
        return self._replace(
            bounds=measure.step_bounds,
            undefined_because=measure.undefined_because,
            is_proportion=measure.summary != "mean",
        )


def entries_drawn(request: Request, entries: Sequence[StoredVariant]) -> Sequence[StoredVariant]:
    """Return the variants that a figure has room for, so that no others need be read."""
    return entries if request.overlay else entries[: request.max_panels]


def in_window(request: Request, values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    """Cut logged values down to the steps that the user chose, and thin them for plotting.

    The values are indexed by run and step.
    """
    values = values[request.totals.in_window(values.index)]
    return values[canvas.thinned_steps_mask(values.index.get_level_values("step"))]


def long_form(means: pd.DataFrame, what: str) -> pd.DataFrame:
    """Turn a table with a row for each step into one with the columns `step`, `what` and `mean`.

    The old columns' names go into the column `what`. They may be a user's, even `step` or `mean`.
    """
    rows = means.set_axis(range(means.shape[1]), axis=1).reset_index()
    rows = rows.melt("step", var_name=what, value_name="mean")
    return rows.assign(**{what: rows[what].map(dict(enumerate(means.columns)))})


def summarised(curves: Sequence[Curve], confidence: float) -> list[pd.DataFrame]:
    """Average each curve of a figure over its runs, and return a table for each curve.

    A table has the `mean` at each x, its confidence interval from `low` to `high`, and the number
    of `runs`. The interval needs two runs. All curves are grouped at once, since pandas takes as
    long over one short curve as over hundreds.
    """
    xs, ys = zip(*_own_points(curves), strict=True)
    places = np.repeat(np.arange(len(curves)), list(map(len, xs)))
    at_x = pd.Series(np.concatenate(ys)).groupby([places, np.concatenate(xs)])
    table = at_x.agg(["mean", "count", "sum", "sem", "skew"])
    place, x = map(table.index.get_level_values, (0, 1))
    columns = {name: table[name].to_numpy() for name in table}
    spans, found = pairwise(place.searchsorted(range(len(curves) + 1))), []
    for curve, (start, stop) in zip(curves, spans, strict=True):
        own = {name: column[start:stop] for name, column in columns.items()}
        low, high = _interval(curve, own, confidence)
        points = {"mean": own["mean"], "low": low, "high": high, "runs": own["count"]}
        found.append(pd.DataFrame(points, x[start:stop].rename(curve.values.index.names[1])))
    return found


def _own_points(curves: Iterable[Curve]) -> Iterator[tuple[Array, Array]]:
    """Yield the x and y values of each curve to plot, from the runs of its own variant only.

    Several curves may share one table of all variants' runs. If they are consecutive, that table is
    grouped by run only once.
    """
    index = None
    for curve in curves:
        if not curve.values.index.is_(index):
            index = curve.values.index
            x, rows_of = index.get_level_values(1).to_numpy(), by_run(curve.values).indices
        rows = [rows_of[run] for run in curve.entry.runs if run in rows_of]
        own = np.sort(np.concatenate([np.empty(0, int), *rows]))
        yield x[own], curve.values.to_numpy()[own].astype(float)


def _interval(curve: Curve, at_x: Arrays, confidence: float) -> Array:
    """Return the confidence interval of a plotted curve's mean over runs, at each x.

    The array is [2, x], with the low ends first.
    """
    n = at_x["count"]
    if not (n > 1).any():
        return np.full((2, len(n)), np.nan)
    with np.errstate(all="ignore"):  # where there are too few runs
        if curve.is_proportion:
            ends = estimates.proportion_interval(at_x["sum"], n, 1 - confidence)
        else:
            is_known = (n >= estimates.fewest_runs(confidence)) & ~np.isnan(at_x["skew"])
            skew = np.where(is_known, at_x["skew"], 0)
            ends = estimates.skewed_t_interval(at_x["mean"], at_x["sem"], skew, n, confidence)
    return np.where(n > 1, np.clip(ends, *curve.bounds), np.nan)


def draw_line(axes: Axes, points: pd.DataFrame, style: Style, interval: bool = True) -> Artist:
    """Draw a curve's mean as a line with its confidence interval shaded, and return the line.

    `points` is indexed by x, and has the columns `mean`, `low` and `high`.
    """
    x, mean = points.index.to_numpy(), points["mean"].to_numpy()
    is_known = np.pad(~np.isnan(mean), 1)
    is_alone = is_known[1:-1] & ~is_known[:-2] & ~is_known[2:]
    (line,) = axes.plot(x, mean, c=style.colour, lw=1.4, ls=style.dashes)
    if is_alone.any():  # which a line would not show
        line.set(marker="o", markevery=is_alone, markersize=6 if is_known.sum() == 1 else 2.5)
    if len(x):  # so that the axis goes on after the last run has died out
        axes.update_datalim([(x[0], 0), (x[-1], 0)], updatey=False)
    if interval and points["low"].notna().any():
        ends = points["low"], points["high"]
        axes.fill_between(x, *ends, color=style.colour, alpha=0.18, linewidth=0)
    return line


def of_variants(
    request: Request,
    entries: Sequence[StoredVariant],
    title: str,
    curves: Iterable[Curve],
    lines_by: str,
    labels: tuple[str, str],
    share: bool = True,
) -> Plot:
    """Draw a figure of curves, with a panel for each variant.

    `lines_by` says what differs between a panel's lines, such as "band". If the user asked to
    overlay the variants, each variant is a line instead, and `lines_by` picks the panels.
    """
    if request.overlay:
        return draw(request, title, curves, lines_by, VARIANT, labels, share)
    title += canvas.truncation_note(request.max_panels, len(entries))
    return draw(request, title, curves, VARIANT, lines_by, labels)


def draw(
    request: Request,
    title: str,
    curves: Iterable[Curve],
    panels_by: str,
    lines_by: str,
    labels: tuple[str, str],
    share: bool = True,
) -> Plot:
    """Draw a figure of curves, each a mean over runs, and sort them into panels and lines.

    `panels_by` and `lines_by` say what differs between panels and between lines: "variant", or a
    key of the curves' `about`, such as "band". `labels` are those of the x and y axes.
    """
    groups = _grouped(request, curves, panels_by, lines_by)
    names = list(groups)[: request.max_panels]
    shown = [groups[name] for name in names]
    has_intervals = max(map(len, shown)) <= MAX_INTERVALS
    drawn = [curve for group in shown for curve in group.values()]
    found = summarised(drawn, request.confidence)
    has_intervals &= any(points["low"].notna().any() for points in found)
    note = f", {canvas.interval_note(request)}" * has_intervals
    title += canvas.replicates_note([curve.entry for curve in drawn], note)
    title += canvas.truncation_note(len(names), len(groups), panels_by)
    figure, panels = canvas.panels(title, names, share)
    lines: dict[Axes, dict[str, Artist]] = {axes: {} for axes in panels}
    summaries, band_lines, coloured = iter(found), {}, {}
    for axes, group in zip(panels, shown, strict=True):
        own = [next(summaries) for _ in group]
        of_bands = (c for c in group.values() if c.about.get("band") in c.entry.bands)
        band_lines[axes] = [(c.entry, c.about["band"], c.style) for c in of_bands]
        coloured[axes] = [(c.entry, c.style.colour) for c in group.values()]
        for (name, curve), points in zip(group.items(), own, strict=True):
            lines[axes][name] = draw_line(axes, points, curve.style, has_intervals)
            figure.add_numbers(points.reset_index, **curve.entry.about, **curve.about)
        if not any(points["runs"].any() for points in own):
            is_outside = request.filters.steps and not any(map(len, own))
            canvas.explain_empty(axes, OUTSIDE if is_outside else curve.undefined_because)
        axes.set_title(
            "\n".join([axes.get_title(), *missing_run_notes(request, [*group.values()], own)])
        )
    canvas.label_axes(figure, *labels)
    for axes, group in zip(panels, shown, strict=True):
        if unit := next(iter(group.values())).unit:
            axes.set_ylabel(unit)
        _widen_if_flat(axes)
    if labels[0] == "step":
        marks.mark_light(request, figure, band_lines)
        marks.mark_events(request, figure, coloured)
    _add_keys(figure, lines, shown, lines_by)
    return figure


def _widen_if_flat(axes: Axes) -> None:
    """Widen a panel's y axis if its values differ only by rounding, which it would magnify."""
    low, high = axes.get_ylim()
    if high - low < 1e-5 * abs(high):
        axes.set_ylim(low - 0.05 * abs(low), high + 0.05 * abs(high))


def missing_run_notes(
    request: Request, curves: Sequence[Curve], found: Sequence[pd.DataFrame]
) -> Iterator[str]:
    """Yield warnings for a panel's title if some or all of a curve's runs have no value.

    `found` has a table for each curve, whose column `runs` counts the runs with a value at each x.
    """
    counts = [points["runs"][points["runs"] > 0] for points in found]
    partial = [
        (own.min(), n_runs)
        for curve, own in zip(curves, counts, strict=True)
        if own.min() < (n_runs := sum(run in request.reader.entry_of for run in curve.entry.runs))
    ]
    if partial:
        yield "some points rest on only {:,} of {:,} runs".format(*min(partial))
    if 0 < (n_empty := sum(own.empty for own in counts)) < len(curves):
        yield f"no run has a value for {counted(n_empty, 'line')}"


def _grouped(
    request: Request, curves: Iterable[Curve], panels_by: str, lines_by: str
) -> dict[str, dict[str, Curve]]:
    """Sort a figure's curves into a dict by panel name, and within that by line name."""
    curves = list(curves)
    entries = [*{curve.entry.key: curve.entry for curve in curves}.values()]
    if lines_by == VARIANT and len(entries) > styles.MAX_HUES:  # whose colours run dark to light
        places = {entry.key: n for n, entry in enumerate(in_order_of_values(entries))}
        curves.sort(key=lambda curve: places[curve.entry.key])
    titles = request.titles(curve.entry for curve in curves)
    style_of = dict(zip(dict.fromkeys(titles), styles.in_order(len(set(titles))), strict=True))
    groups: dict[str, dict[str, Curve]] = {}
    for title, curve in zip(titles, curves, strict=True):
        names = curve.about | {VARIANT: title}
        styled = curve._replace(style=style_of[title]) if lines_by == VARIANT else curve
        groups.setdefault(names.get(panels_by, ""), {})[names[lines_by]] = styled
    return groups


def _add_keys(
    figure: Plot, lines: dict[Axes, dict[str, Artist]], groups: list[dict[str, Curve]], title: str
) -> None:
    """Add one legend to the figure, or one to each panel if they have too few lines in common."""
    every_line = {name: line for own in lines.values() for name, line in own.items()}
    n_styles = len({(name, curve.style) for group in groups for name, curve in group.items()})
    most_in_a_panel = max(map(len, groups))
    if title == VARIANT:
        styles.add_key(figure, every_line, title, list(lines))
    elif n_styles == len(every_line) <= max(most_in_a_panel, styles.MAX_HUES):
        canvas.add_legend(figure, every_line, title)
    else:
        for axes, own in lines.items():
            axes.legend(
                list(own.values()), canvas.legend_labels(own), fontsize=canvas.SMALL, loc="best"
            )
