"""Figures of lines with intervals: a panel for each variant, or the variants overlaid."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from alife.results.measures.measurement import OUTSIDE
from alife.results.measures.named import Measure
from alife.results.plots.drawing import figures, marks, styles
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.drawing.styles import Style
from alife.results.reading.names import counted
from alife.results.reading.totals import by_run
from alife.results.reading.variants import Entry
from alife.results.request import Request
from alife.results.statistics import estimates
from alife.results.statistics.estimates import POSITIVE, Bounds
from alife.terms import Array, Arrays

VARIANT = "variant"
MAX_INTERVALS = 10  # in a panel: more would hide each other


class Curve(NamedTuple):
    entry: Entry
    about: dict[str, str]  # what else tells it from the others, like {"band": "equator"}
    values: pd.Series  # by run and by what the x axis shows. Other variants' runs are left out.
    style: Style = Style("#000000")  # unless the lines are variants
    bounds: Bounds = POSITIVE
    undefined_because: str = figures.NOBODY_LIVED
    is_proportion: bool = False  # of runs, each of which is 0 or 1
    unit: str = ""  # for the y axis of its panel, if the panels differ in that

    def of(self, measure: Measure, bounds: Bounds) -> "Curve":
        why, is_proportion = measure.undefined_because, measure.summary != "mean"
        return self._replace(bounds=bounds, undefined_because=why, is_proportion=is_proportion)


def entries_drawn(request: Request, entries: Sequence[Entry]) -> Sequence[Entry]:
    """No others need be read."""
    return entries if request.overlay else entries[: request.max_panels]


def in_window(request: Request, values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    """By run and step: the rows to draw."""
    values = values[request.totals.in_window(values.index)]
    return values[figures.among_few_steps(values.index.get_level_values("step"))]


def summarised(curves: Sequence[Curve], confidence: float) -> list[pd.DataFrame]:
    """For each, at each x: the `mean` of its `runs`, and from two up an interval, `low` to `high`.

    They are grouped in one go, since pandas takes as long over one short curve as over hundreds.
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
    """Each one's x and y. Many share an index, which is gone through only once."""
    index = None
    for curve in curves:
        if not curve.values.index.is_(index):
            index = curve.values.index
            x, rows_of = index.get_level_values(1).to_numpy(), by_run(curve.values).indices
        rows = [rows_of[run] for run in curve.entry.runs if run in rows_of]
        own = np.sort(np.concatenate([np.empty(0, int), *rows]))
        yield x[own], curve.values.to_numpy()[own].astype(float)


def _interval(curve: Curve, at_x: Arrays, confidence: float) -> Array:
    n = at_x["count"]
    if not (n > 1).any():
        return np.full((2, len(n)), np.nan)
    with np.errstate(all="ignore"):  # where there are too few runs
        if curve.is_proportion:
            ends = estimates.of_proportion(at_x["sum"], n, confidence)
        else:
            is_known = (n >= estimates.fewest_runs(confidence)) & ~np.isnan(at_x["skew"])
            skew = np.where(is_known, at_x["skew"], 0)
            ends = estimates.stretched_t(at_x["mean"], at_x["sem"], skew, n, confidence)
    return np.where(n > 1, np.clip(ends, *curve.bounds), np.nan)


def draw_line(axes: Axes, points: pd.DataFrame, style: Style, interval: bool = True) -> Artist:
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
    entries: Sequence[Entry],
    title: str,
    curves: Iterable[Curve],
    lines_by: str,
    labels: tuple[str, str],
    share: bool = True,
) -> Plot:
    """A panel for each variant. If they are to be overlaid, panels and lines change places."""
    if request.overlay:
        return draw(request, title, curves, lines_by, VARIANT, labels, share)
    title += figures.first_few(request.max_panels, len(entries))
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
    """Panels and lines go by VARIANT or a key of the curves' `about`. `labels` are for x and y."""
    groups = _grouped(request, curves, panels_by, lines_by)
    names = list(groups)[: request.max_panels]
    shown = [groups[name] for name in names]
    has_intervals = max(map(len, shown)) <= MAX_INTERVALS
    drawn = [curve for group in shown for curve in group.values()]
    found = summarised(drawn, request.confidence)
    has_intervals &= any(points["low"].notna().any() for points in found)
    note = f", {figures.interval_note(request)}" * has_intervals
    title += figures.replicates_note([curve.entry for curve in drawn], note)
    title += figures.first_few(len(names), len(groups), panels_by)
    figure, panels = figures.panels(title, names, share)
    lines: dict[Axes, dict[str, Artist]] = {axes: {} for axes in panels}
    summaries, lit, coloured = iter(found), {}, {}
    for axes, group in zip(panels, shown, strict=True):
        own = [next(summaries) for _ in group]
        of_bands = (c for c in group.values() if c.about.get("band") in c.entry.bands)
        lit[axes] = [(c.entry, c.about["band"], c.style) for c in of_bands]
        coloured[axes] = [(c.entry, c.style.colour) for c in group.values()]
        for (name, curve), points in zip(group.items(), own, strict=True):
            lines[axes][name] = draw_line(axes, points, curve.style, has_intervals)
            figure.add_numbers(points.reset_index, **curve.entry.about, **curve.about)
        if not any(points["runs"].any() for points in own):
            is_outside = request.filters.steps and not any(map(len, own))
            figures.say(axes, OUTSIDE if is_outside else curve.undefined_because)
        axes.set_title("\n".join([axes.get_title(), *gaps(request, [*group.values()], own)]))
    figures.label_axes(figure, *labels)
    for axes, group in zip(panels, shown, strict=True):
        if unit := next(iter(group.values())).unit:
            axes.set_ylabel(unit)
    if labels[0] == "step":
        marks.mark_light(request, figure, lit)
        marks.mark_events(request, figure, coloured)
    _add_keys(figure, lines, shown, lines_by)
    return figure


def gaps(request: Request, curves: Sequence[Curve], found: Sequence[pd.DataFrame]) -> Iterator[str]:
    """For a title: where the `summarised` curves lack some of their runs, or all."""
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
    curves = list(curves)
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
    """One for the figure, unless its panels have too little in common."""
    every_line = {name: line for own in lines.values() for name, line in own.items()}
    n_looks = len({(name, curve.style) for group in groups for name, curve in group.items()})
    most_in_a_panel = max(map(len, groups))
    if title == VARIANT:
        styles.add_key(figure, every_line, title, list(lines))
    elif n_looks == len(every_line) <= max(most_in_a_panel, styles.MAX_HUES):
        figures.add_legend(figure, every_line, title)
    else:
        for axes, own in lines.items():
            axes.legend(
                list(own.values()), figures.legend_labels(own), fontsize=figures.SMALL, loc="best"
            )
