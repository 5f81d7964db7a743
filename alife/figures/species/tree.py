"""Draw the tree of species, in which each is a spindle whose width shows its numbers over time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from alife.figures.drawing import bodies, canvas, marks
from alife.figures.drawing.canvas import Plot
from alife.figures.species import colours, sheet
from alife.results.evolution.species import RunSpecies
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette

MAX_SPECIES = 40  # in a lone panel, and otherwise half as many
LANE = 0.25  # inches: the least that a species takes, for its name and its body
WIDEST = 8  # lanes, for the most organisms that any species had
SHORTEST = 6  # lanes, for a panel


def species(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the tree of a run's main species against time.

    Each species is a branch that is joined to its ancestor, and whose width shows its numbers.
    """
    shown = entries[: min(request.max_panels, sheet.MAX_VARIANTS)]
    runs = [RunSpecies(request.totals, entry) for entry in shown]
    counts = [each.organisms.iloc[:, : MAX_SPECIES // min(len(shown), 2)] for each in runs]
    peaks = [peak for own in counts for peak in own.max()] or [1]
    per_lane = max(max(peaks) / WIDEST, float(np.median(peaks)))
    widths = [np.maximum(own.max() / per_lane + 0.15, 1) for own in counts]
    n_lanes = max(SHORTEST, *(own.sum() + 1 for own in widths))
    title = f"The tree of species{request.filters.words()}{sheet.which_runs(shown, entries)}"
    figure, panels = canvas.panels(title, request.titles(shown), share=False, are_wide=True)
    n_rows, n_columns = figure.grid_around(panels[0])
    inches = canvas.fitted_width(max(6 * n_columns, 10.5) + 1.5)
    figure.set_size_inches(inches, (n_lanes * LANE + 0.9) * n_rows + 0.2)
    colour_of = colours.of_species(request, shown)
    for run, own, width, axes in zip(runs, counts, widths, panels, strict=True):
        tree = run.tree.among(own.columns)
        sources, order = tree.parents, tree.drawing_order()
        middles = width[order].cumsum() - width[order] / 2
        axes.set(ylim=(n_lanes - 0.5, -0.5), yticks=[])
        axes.spines["left"].set_visible(False)
        if len(run.steps):
            axes.set_xlim(run.steps[0], max(run.steps[-1], run.steps[0] + 1))
        if order:
            _draw(axes, run, own / per_lane, middles, sources, colour_of)
            _name(axes, run, middles, colour_of)
            if len(order) < len(run.shares):
                most = f"the {len(order)} of {len(run.shares):,} species with most body cells"
                axes.set_title(f"{axes.get_title()}\n{most}")
        else:
            canvas.explain_empty(axes, sheet.why_empty(run))
        rows = own.melt(value_name="organisms", ignore_index=False).reset_index()
        rows = rows.assign(ancestor=rows["species"].map(sources))
        figure.add_numbers(rows[rows["organisms"] > 0], **run.about)
    canvas.label_axes(figure, "step", "")
    if any(own.size for own in counts):
        _add_scale(next(a for a, own in zip(panels, counts, strict=True) if own.size), per_lane)
        key = (
            bodies.role_patches(request, shown) if any(entry.has_tissues for entry in shown) else {}
        )
        for name, dashes in (("from a parent", "-"), ("from an earlier ancestor", "--")):
            key[name] = Line2D([], [], c=palette.FAINT_TEXT, lw=0.7, ls=dashes)
        canvas.add_legend(figure, key, "faint names are extinct")
    variants = {axes: [(e, palette.TEXT)] for e, axes in zip(shown, panels, strict=True)}
    marks.mark_events(request, figure, variants, shade=False)
    return figure


def _draw(
    axes: Axes,
    run: RunSpecies,
    widths: pd.DataFrame,
    middles: pd.Series,
    sources: dict[str, str | None],
    colour_of: dict[str, str],
) -> None:
    widths, last = widths[canvas.thinned_steps_mask(widths.index)], run.every_step[-1]
    ends = run.last_seen.fillna(last)
    for name, y in middles.items():
        colour, half = colour_of[name], widths[name] / 2
        begun = run.types.loc[name, "counted"]
        axes.plot([ends[name], last], [y, y], c=palette.RULE, lw=0.6, ls=":", zorder=0)
        axes.plot([begun, ends[name]], [y, y], c=colour, lw=0.8)
        axes.fill_between(widths.index, y - half, y + half, fc=colour, lw=0, zorder=3)
        if len(widths) == 1:  # which has no length to fill
            axes.vlines(widths.index, y - half, y + half, colour, lw=12, zorder=3)
        if source := sources[name]:
            is_direct = run.types.loc[name, "parent"] == source
            fork = min(begun, ends[source])
            line = [fork, fork, begun], [middles[source], y, y]
            axes.plot(*line, c=palette.FAINT_TEXT, lw=0.7, ls="-" if is_direct else "--", zorder=1)


def _name(axes: Axes, run: RunSpecies, middles: pd.Series, colour_of: dict[str, str]) -> None:
    """Write the species' names down the right side of their tree, beside drawings of bodies.

    The names of extinct species are faint.
    """
    strip = axes.inset_axes((1, 0, 0.06, 1), xlim=(-1, 1), ylim=axes.get_ylim(), xticks=[])
    strip.set_frame_on(False)
    strip.yaxis.tick_right()
    strip.tick_params(length=0)
    strip.set_yticks(middles, middles.index, fontsize=canvas.SMALL, style="italic")
    for label, (name, y) in zip(strip.get_yticklabels(), middles.items(), strict=True):
        label.set_color(palette.TEXT if pd.isna(run.last_seen[name]) else "#868C95")
        cell = min(0.95 * LANE / bodies.span(run.types.loc[name, "body"]), 0.05)
        sheet.draw_type(strip, run, name, (0, y), cell, colour_of[name])


def _add_scale(axes: Axes, per_lane: float) -> None:
    """Draw a scale bar that shows how many organisms a branch's width means in a species tree."""
    n = MaxNLocator(3, steps=[1, 2, 5, 10], integer=True).tick_values(0, 4 * per_lane)[1]
    bottom, at = axes.get_ylim()[0] - 0.3, axes.get_yaxis_transform()
    ends = [bottom - n / per_lane, bottom]
    axes.plot([-0.012] * 2, ends, c=palette.TEXT, lw=4, solid_capstyle="butt", transform=at)
    axes.lines[-1].set_clip_on(False)
    text = f"width of {n:,.0f} alive"
    axes.text(-0.022, bottom, text, rotation=90, ha="right", fontsize=canvas.SMALL, transform=at)
