"""Draw the population over time: by band, by region, by latitude and by level."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from alife.figures.drawing import canvas, curves, marks, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import Curve
from alife.figures.drawing.styles import DASHED, SOLID, Style
from alife.logs.table import HABITABLE
from alife.results.measures.measurement import OUTSIDE, Measurement
from alife.results.measures.named import MEASURES, PER_CELLS, by_level, per_area
from alife.results.reading.totals import RUN_AND_STEP, Totals
from alife.results.reading.variants import StoredVariant, all_regions, bands_north_to_south
from alife.results.request import Request
from alife.world.pictures import palette

LATITUDE = FuncFormatter(lambda y, _: f"{abs(y):g}°{'N' if y > 0 else 'S' if y < 0 else ''}")


def _count_column(entries: Sequence[StoredVariant]) -> str:
    """Return the log column to plot as the population: `organisms`, or else `wild_cells`.

    Wild cells are counted only if no variant has organisms.
    """
    return "organisms" if any(entry.learners for entry in entries) else "wild_cells"


def _axis_label(column: str, is_per_area: bool) -> str:
    return column.replace("wild_", "live ") + f" per {PER_CELLS:,} habitable cells" * is_per_area


def bands(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the population, or the requested measure, over time with a line for each band."""
    order = bands_north_to_south(request.reader.entries)

    def lines_of(entry: StoredVariant) -> Iterator[tuple[str, Style]]:
        for name in filter(entry.bands.__contains__, request.filters.band or order):
            is_southern = entry.bands.index(name) > (len(entry.bands) - 1) / 2
            dashes = DASHED if is_southern else SOLID  # to show both where twins overlap
            yield name, Style(palette.distinct(order.index(name)), dashes)

    return _by_place(request, entries, "band", order, lines_of)


def regions(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the population, or the requested measure, over time with a line for each region."""
    order = all_regions(request.reader.entries)
    counts = request.totals.among(entries).by("region", HABITABLE)
    wanted = request.filters.region or [name for name in counts if counts[name].any()]
    names = [name for name in order if name in wanted and name in counts]
    if not names:
        raise canvas.NothingToDraw("these regions have no cells on which anything can live.")
    style_of = dict(zip(names, styles.in_order(len(names)), strict=True))

    def lines_of(entry: StoredVariant) -> Iterator[tuple[str, Style]]:
        return ((name, style_of[name]) for name in names if name in all_regions([entry]))

    return _by_place(request, entries, "region", order, lines_of)


def _by_place(
    request: Request,
    entries: Sequence[StoredVariant],
    place: str,
    order: list[str],
    lines_of: Callable[[StoredVariant], Iterable[tuple[str, Style]]],
) -> Plot:
    """Plot the population or a chosen measure over time, with a line for each band or region.

    `place` is "band" or "region". `lines_of` gives the names and line styles of a variant's places,
    and `order` lists all their names in the order to draw them.
    """
    drawn = curves.entries_drawn(request, entries)
    wanted = [
        (entry, *line)
        for entry in drawn
        for line in sorted(lines_of(entry), key=lambda line: order.index(line[0]))
    ]
    if request.measure:
        measure, values = request.measured.measure, _measure_by(place, request, wanted)
        subject, label = measure.name, measure.step_label
    else:  # a count has the bounds and the gaps of a density
        measure, values = MEASURES["density"], _count_by(place, request, drawn)
        subject, label = "Population", _axis_label(_count_column(drawn), request.per_area)
    values = values.reindex(columns=order, fill_value=0)  # where nobody ever lived
    of_place = dict(curves.in_window(request, values).items())
    lines = [
        Curve(entry, {place: name}, of_place[name], style).of(measure)
        for entry, name, style in wanted
    ]
    whose = request.filters._replace(band=(), region=(), steps=None).words()
    title = f"{subject}{whose} by {'latitude band' if place == 'band' else place}"
    figure = curves.of_variants(request, entries, title, lines, place, ("step", label))
    if measure.step_bounds[0] == 0:
        figure.axes[0].set_ylim(bottom=0)
    return figure


def _count_by(place: str, request: Request, entries: Sequence[StoredVariant]) -> pd.DataFrame:
    totals = request.totals.among(entries)
    counts = totals.by(place, _count_column(entries))
    if not request.per_area:
        return counts
    habitable = totals.by(place, HABITABLE)
    return per_area(counts.reindex(columns=habitable.columns, fill_value=0), habitable)


def _measure_by(
    place: str, request: Request, lines: list[tuple[StoredVariant, str, Style]]
) -> pd.DataFrame:
    assert request.measure is not None
    found = {}
    for name in dict.fromkeys(name for _, name, _ in lines):
        only: dict[str, Any] = {place: (name,)}
        totals = Totals(request.reader, request.filters._replace(**only))
        fitting = [entry for entry, own, _ in lines if own == name]
        found[name] = Measurement(totals, request.measure).at_steps(fitting)
    return pd.DataFrame(found)


def latitudes(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the population as a heat map of latitude against time."""
    title = f"Population by latitude over time{canvas.replicates_note(entries)}"
    figure, panels = canvas.variant_panels(request, title, entries)
    column, meshes = _count_column(entries), []
    for entry, axes in panels:
        rows = request.reader.read("latitudes", [column, "area", HABITABLE], entry.runs)
        rows = curves.in_window(request, rows.set_index(RUN_AND_STEP)).reset_index()
        if rows.empty:
            canvas.explain_empty(axes, OUTSIDE)
            continue
        if request.per_area:
            rows["mean"] = per_area(rows[column], rows[HABITABLE])
        else:  # bins hold whole rows, so some are larger, and would show as stripes
            rows["mean"] = rows[column] / rows["area"] * rows["area"].mean()
        grid = rows.pivot_table("mean", "latitude", "step", "mean", dropna=False)
        edges = marks.cell_edges(grid, entry.projection)
        meshes.append(axes.pcolormesh(*edges, grid, cmap="cividis", rasterized=True))
        axes.set_yticks(range(-90, 91, 30))
        axes.yaxis.set_major_formatter(LATITUDE)
        figure.add_numbers(grid.unstack().reset_index(name="mean"), **entry.about)
    if not meshes:
        return figure
    top = max(mesh.get_clim()[1] or 0 for mesh in meshes)
    for mesh in meshes:
        mesh.set_clim(0, top or 1)
    canvas.label_axes(figure, "step", "latitude")
    marks.mark_heat_maps(request, figure, panels)
    variants = {axes: [(entry, palette.TEXT)] for entry, axes in panels}
    marks.mark_events(request, figure, variants, shade=False)
    label = _axis_label(column, request.per_area) + " in a bin of latitude" * (not request.per_area)
    canvas.add_colour_bar(figure, meshes[0], label, list(variants))
    return figure


def level_patches(levels: Sequence[int] = ()) -> dict[str, Artist]:
    """Return a legend's patch for each of these levels, or for all, with the highest first."""
    colours = reversed(list(enumerate(palette.LEVELS, start=1)))
    return {str(n): Patch(color=colour) for n, colour in colours if n in levels or not levels}


def levels(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the number of organisms at each level over time, as stacked areas."""
    drawn = curves.entries_drawn(request, entries)
    totals = request.totals.among(drawn)
    counts = by_level(totals)
    if request.per_area:
        counts = per_area(counts, totals.of(HABITABLE))
    counts = curves.in_window(request, counts)
    labels = "step", _axis_label("organisms", request.per_area)
    title = f"Organisms{request.filters._replace(level=(), steps=None).words()} by level"
    if request.overlay:
        alive = [level for level in counts if counts[level].any()] or list(counts)[:1]
        lines = [Curve(e, {"level": f"level {n}"}, counts[n]) for e in drawn for n in alive]
        return curves.of_variants(request, entries, title, lines, "level", labels, share=False)
    title += f", stacked{canvas.replicates_note(entries)}"
    figure, panels = canvas.variant_panels(request, title, entries)
    colours = [palette.LEVELS[level - 1] for level in counts]
    for entry, axes in panels:
        means = counts[counts.index.isin(entry.runs, "run")].groupby("step").mean()
        axes.stackplot(means.index, means.T, colors=colours, edgecolor="white", linewidth=0.2)
        axes.margins(x=0)
        if not means.any(axis=None):
            canvas.explain_empty(axes, OUTSIDE if means.empty else canvas.NOBODY_LIVED)
        rows = means.reset_index().melt("step", var_name="level", value_name="mean")
        figure.add_numbers(rows, **entry.about)
    panels[0][1].set_ylim(0, None if counts.any(axis=None) else 1)
    canvas.label_axes(figure, *labels)
    marks.mark_events(request, figure, {axes: [(entry, palette.TEXT)] for entry, axes in panels})
    canvas.add_legend(figure, level_patches(request.filters.level), "level")
    return figure
