"""Draw the roles of body cells over time, in the whole world and in each band."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from alife.figures.drawing import bodies, canvas, curves, marks
from alife.figures.drawing.canvas import Plot
from alife.results.evolution.role_colours import role_colours
from alife.results.measures.measurement import OUTSIDE
from alife.results.reading.names import shortened
from alife.results.reading.totals import RUN_AND_STEP
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette

MAX_VARIANTS, MAX_BANDS = 12, 11


def tissues(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw each role's share of the body cells over time, as stacked areas."""
    shown = entries[: min(request.max_panels, MAX_VARIANTS)]
    bands = [[b for b in e.bands if b in (request.filters.band or e.bands)] for e in shown]
    together = "all of these" if request.filters.band else "whole world"
    places = [
        ({together: own} if len(own) > 1 else {}) | {band: [band] for band in own[:MAX_BANDS]}
        for own in bands
    ]
    title = f"Body cells by role{request.filters._replace(band=()).words()}"
    title += canvas.replicates_note(shown, " with anyone alive")
    title += canvas.truncation_note(len(shown), len(entries))
    title += canvas.truncation_note(MAX_BANDS, max(map(len, bands)), "band")
    figure, grid = _panels(title, request.titles(shown), [list(own) for own in places])
    variants = {}
    for entry, own, panels in zip(shown, places, grid, strict=True):
        rows = request.reader.read("roles", ["body_cells"], entry.runs).set_index(RUN_AND_STEP)
        rows, colours = curves.in_window(request, rows), role_colours(request.reader, [entry])
        for (name, chosen), axes in zip(own.items(), panels, strict=True):
            means = _mean_shares(rows[rows["band"].isin(chosen)], [*colours])
            if means.any(axis=None):
                axes.stackplot(means.index, means.T, colors=colours.values(), linewidth=0)
            else:
                canvas.explain_empty(axes, OUTSIDE if means.empty else canvas.NOBODY_LIVED)
            axes.set(ylim=(0, 1), xmargin=0)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            figure.add_numbers(curves.long_form(means, "role"), **entry.about, band=name)
            variants[axes] = [(entry, palette.TEXT)]
    canvas.label_axes(figure, "step", "share of body cells")
    marks.mark_events(request, figure, variants, shade=False)
    canvas.add_legend(figure, dict(reversed(bodies.role_patches(request, shown).items())), "role")
    return figure


def _mean_shares(rows: pd.DataFrame, roles: list[str]) -> pd.DataFrame:
    """Return each role's share of the body cells at each step, averaged over runs.

    A run with nobody alive is left out. If that leaves no run, every share is 0.
    """
    cells = rows.groupby([*RUN_AND_STEP, "role"], observed=True)["body_cells"].sum().unstack()
    cells = cells.set_axis(list(cells.columns), axis=1).reindex(columns=roles, fill_value=0)
    return cells.div(cells.sum(axis=1), axis=0).groupby(level="step").mean().fillna(0)


def _panels(title: str, names: list[str], places: list[list[str]]) -> tuple[Plot, list[list[Axes]]]:
    """Make a figure with a panel for each variant and place, such as a band or the whole world.

    Return the figure and a list of each variant's panels. If there are several variants, each has
    one row of panels.
    """
    if len(names) == 1:
        figure, panels = canvas.panels(f"{names[0]}: {title[0].lower()}{title[1:]}", places[0])
        return figure, [panels]
    n_columns = max(map(len, places))
    figure = canvas.blank(max(2.4 * n_columns, 6) + 1.6, 2.1 * len(names) + 0.7, title)
    grid = figure.subplots(len(names), n_columns, sharex=True, sharey=True, squeeze=False)
    short = shortened(canvas.with_whole_keys(names, 2.4 * canvas.LETTERS_PER_INCH), 48)
    for name, own, row in zip(short, places, grid, strict=True):
        for axes, place in zip(row, shortened(own, 26), strict=False):
            axes.set_title(f"{canvas.wrapped(name, 2.4)}\n{place}", fontsize=canvas.SMALL)
        for axes in row[len(own) :]:
            axes.remove()
    return figure, [list(row[: len(own)]) for own, row in zip(places, grid, strict=True)]
