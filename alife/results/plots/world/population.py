"""Figures of who lives where, and when."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from alife.render import palette
from alife.results.measures.measurement import OUTSIDE, Measurement
from alife.results.measures.named import MEASURES, PER_CELLS, by_level
from alife.results.plots.drawing import curves, figures, marks
from alife.results.plots.drawing.curves import Curve
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.drawing.styles import DASHED, SOLID, Style
from alife.results.reading.totals import RUN_AND_STEP, Totals
from alife.results.reading.variants import Entry, bands_north_to_south
from alife.results.request import Request

LATITUDE = FuncFormatter(lambda y, _: f"{abs(y):g}°{'N' if y > 0 else 'S' if y < 0 else ''}")


def _counted(entries: Sequence[Entry]) -> str:
    return "organisms" if any(entry.learners for entry in entries) else "wild_cells"


def _axis_label(column: str, per_area: bool) -> str:
    return column.replace("wild_", "live ") + f" per {PER_CELLS:,} cells" * per_area


def bands(request: Request, entries: Sequence[Entry]) -> Plot:
    drawn = curves.entries_drawn(request, entries)
    order = bands_north_to_south(request.reader.entries)
    names = [name for name in order if name in (request.filters.band or order)]
    if request.measure:
        measure, values = request.measured.measure, _measure_by_band(request, drawn, names)
        subject, label = measure.name, measure.step_label
    else:  # a count has the bounds and the gaps of a density
        measure, values = MEASURES["density"], _count_by_band(request, drawn)
        subject, label = "Population", _axis_label(_counted(drawn), request.per_area)
    bounds, lines = measure.bounds_of(values), []
    of_band = dict(curves.in_window(request, values).items())
    for entry in drawn:
        for name in filter(entry.bands.__contains__, names):
            is_southern = entry.bands.index(name) > (len(entry.bands) - 1) / 2
            dashes = DASHED if is_southern else SOLID  # to show both where twins overlap
            style = Style(palette.distinct(order.index(name)), dashes)
            lines.append(Curve(entry, {"band": name}, of_band[name], style).of(measure, bounds))
    title = f"{subject}{request.filters._replace(band=(), steps=None).words()} by latitude band"
    figure = curves.of_variants(request, entries, title, lines, "band", ("step", label))
    if bounds[0] == 0:
        figure.axes[0].set_ylim(bottom=0)
    return figure


def _count_by_band(request: Request, entries: Sequence[Entry]) -> pd.DataFrame:
    totals = request.totals.among(entries)
    counts = totals.by("band", _counted(entries))
    if not request.per_area:
        return counts
    area = totals.by("band", "area").reindex_like(counts)
    return PER_CELLS * counts / area.where(area > 0)


def _measure_by_band(request: Request, entries: Sequence[Entry], names: list[str]) -> pd.DataFrame:
    found = {}
    for name in names:
        totals = Totals(request.reader, request.filters._replace(band=(name,)))
        if fitting := [entry for entry in entries if name in entry.bands]:
            assert request.measure is not None
            found[name] = Measurement(totals, request.measure).at_steps(fitting)
    return pd.DataFrame(found)


def latitudes(request: Request, entries: Sequence[Entry]) -> Plot:
    title = f"Population by latitude over time{figures.replicates_note(entries)}"
    figure, panels = figures.variant_panels(request, title, entries)
    column, meshes = _counted(entries), []
    for entry, axes in panels:
        rows = request.reader.read("latitudes", [column, "area"], entry.runs)
        rows = curves.in_window(request, rows.set_index(RUN_AND_STEP)).reset_index()
        if rows.empty:
            figures.say(axes, OUTSIDE)
            continue
        # Bins hold whole rows, so some are larger. Unless evened out they would show as stripes.
        scale = PER_CELLS if request.per_area else rows["area"].mean()
        rows = rows.assign(mean=rows[column] / rows["area"] * scale)
        grid = rows.pivot_table("mean", "latitude", "step", "mean")
        edges = marks.cell_edges(grid)
        meshes.append(axes.pcolormesh(*edges, grid, cmap="cividis", rasterized=True))
        axes.set_yticks(range(-90, 91, 30))
        axes.yaxis.set_major_formatter(LATITUDE)
        figure.add_numbers(grid.unstack().reset_index(name="mean"), **entry.about)
    if not meshes:
        return figure
    top = max(mesh.get_clim()[1] for mesh in meshes)
    for mesh in meshes:
        mesh.set_clim(0, top or 1)
    figures.label_axes(figure, "step", "latitude")
    marks.mark_heat_maps(request, figure, panels)
    variants = {axes: [(entry, palette.TEXT)] for entry, axes in panels}
    marks.mark_events(request, figure, variants, shade=False)
    label = _axis_label(column, request.per_area) + " in a bin of latitude" * (not request.per_area)
    figures.add_colour_bar(figure, meshes[0], label, list(variants))
    return figure


def level_patches(levels: Sequence[int] = ()) -> dict[str, Artist]:
    colours = reversed(list(enumerate(palette.LEVELS, start=1)))
    return {str(n): Patch(color=colour) for n, colour in colours if n in levels or not levels}


def levels(request: Request, entries: Sequence[Entry]) -> Plot:
    drawn = curves.entries_drawn(request, entries)
    totals = request.totals.among(drawn)
    counts = by_level(totals)
    if request.per_area:
        counts = PER_CELLS * counts.div(totals.of("area").reindex(counts.index), axis=0)
    counts = curves.in_window(request, counts)
    labels = "step", _axis_label("organisms", request.per_area)
    title = f"Organisms{request.filters._replace(level=(), steps=None).words()} by level"
    if request.overlay:
        alive = [level for level in counts if counts[level].any()] or list(counts)[:1]
        lines = [Curve(e, {"level": f"level {n}"}, counts[n]) for e in drawn for n in alive]
        return curves.of_variants(request, entries, title, lines, "level", labels, share=False)
    title += f", stacked{figures.replicates_note(entries)}"
    figure, panels = figures.variant_panels(request, title, entries)
    colours = [palette.LEVELS[level - 1] for level in counts]
    for entry, axes in panels:
        means = counts[counts.index.isin(entry.runs, "run")].groupby("step").mean()
        axes.stackplot(means.index, means.T, colors=colours, edgecolor="white", linewidth=0.2)
        axes.margins(x=0)
        if not means.any(axis=None):
            figures.say(axes, OUTSIDE if means.empty else figures.NOBODY_LIVED)
        rows = means.reset_index().melt("step", var_name="level", value_name="mean")
        figure.add_numbers(rows, **entry.about)
    panels[0][1].set_ylim(0, None if counts.any(axis=None) else 1)
    figures.label_axes(figure, *labels)
    marks.mark_events(request, figure, {axes: [(entry, palette.TEXT)] for entry, axes in panels})
    figures.add_legend(figure, level_patches(request.filters.level), "level")
    return figure
