"""Draw which conversions are at work over time, in a world with substances."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.patches import Patch

from alife.figures.drawing import canvas, curves, marks
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import Curve
from alife.organisms.roles.chemistry import conversions_of
from alife.results.evolution.role_colours import role_colours
from alife.results.measures.measurement import OUTSIDE
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette


def conversions(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the share of bodies in which each conversion is at work, as stacked areas.

    The top of the stack is the mean number at work in a body. If the variants are overlaid, each
    conversion that was ever at work gets a panel instead.
    """
    drawn = curves.entries_drawn(request, entries)
    shares = _shares(request, drawn)
    title = f"Conversions at work{request.filters.words()}"
    at_work = [name for name in shares if shares[name].any()] or list(shares)[:1]
    if request.overlay:
        lines = [
            Curve(entry, {"conversion": name}, shares[name], bounds=(0, 1))
            for name in at_work
            for entry in drawn
            if name in _names([entry])
        ]
        labels = "step", "share of bodies"
        return curves.of_variants(request, entries, title, lines, "conversion", labels)
    title += f", stacked{canvas.replicates_note(entries)}"
    figure, panels = canvas.variant_panels(request, title, entries)
    colours = _colours(request, at_work)
    for entry, axes in panels:
        own = shares.loc[shares.index.isin(entry.runs, "run"), _names([entry])]
        means, n_runs = (
            own.groupby(level="step").mean(),
            own.iloc[:, 0].groupby(level="step").count(),
        )
        layers = means[[name for name in means if name in colours]].fillna(0)
        if len(layers) == 1:  # which has no length to fill
            axes.set_xticks(layers.index, [f"{layers.index[0]:,}"])
            layers = layers.iloc[[0, 0]].set_axis(layers.index[0] + np.array([-0.5, 0.5]))
        if layers.any(axis=None):
            fills = [colours[name] for name in layers]
            axes.stackplot(layers.index, layers.T, colors=fills, edgecolor="white", linewidth=0.3)
        else:
            nobody = "nobody had those levels" if request.filters.level else canvas.NOBODY_LIVED
            why = "no conversion was at work" if n_runs.any() else nobody
            canvas.explain_empty(axes, OUTSIDE if means.empty else why)
            axes.update_datalim([(step, 0) for step in means.index], updatey=False)
        axes.margins(x=0)
        counted = [Curve(entry, {}, own)], [n_runs.to_frame("runs")]
        axes.set_title("\n".join([axes.get_title(), *curves.missing_run_notes(request, *counted)]))
        rows = curves.long_form(means, "conversion")
        figure.add_numbers(rows.assign(runs=rows["step"].map(n_runs)), **entry.about)
    panels[0][1].set_ylim(0, None if shares.any(axis=None) else 1)
    canvas.label_axes(figure, "step", "conversions at work in a body")
    marks.mark_events(request, figure, {axes: [(entry, palette.TEXT)] for entry, axes in panels})
    key: dict[str, Artist] = {name: Patch(color=colours[name]) for name in reversed(colours)}
    canvas.add_legend(figure, key, "share of bodies with")
    return figure


def _names(entries: Sequence[StoredVariant]) -> list[str]:
    return [*dict.fromkeys(each.name for e in entries for each in conversions_of(e.tissues))]


def _shares(request: Request, entries: Sequence[StoredVariant]) -> pd.DataFrame:
    """Return the share of the chosen bodies in which each conversion is at work, by run and step.

    It is NaN where there are no such bodies.
    """
    totals = request.totals.among(entries)
    organisms = curves.in_window(request, totals.of("organisms"))
    counts = totals.conversions().reindex(index=organisms.index, columns=_names(entries))
    return counts.fillna(0).div(organisms.where(organisms > 0), axis=0)


def _colours(request: Request, names: list[str]) -> dict[str, str]:
    """Return the colour of each of some conversions, by name.

    Those of a chain go from pale to dark, and any other has its role's colour.
    """
    colours = role_colours(request.reader)
    of_chain = [name for name in names if name not in colours]
    colours |= zip(of_chain, palette.ramp(palette.CHAIN, len(of_chain)), strict=True)
    return {name: colours[name] for name in names}
