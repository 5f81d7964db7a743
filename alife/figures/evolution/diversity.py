"""Draw how diverse a run's organisms are over time, and whether new kinds keep appearing."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm

from alife.figures.drawing import canvas, curves, styles
from alife.figures.drawing.canvas import NothingToDraw, Plot
from alife.figures.drawing.curves import VARIANT, Curve
from alife.figures.drawing.styles import Style
from alife.figures.evolution import descent
from alife.results.evolution.modes import MEASURES, modes_table
from alife.results.measures.measurement import OUTSIDE, SECOND_HALF
from alife.results.measures.named import USUAL_HEADCOUNT
from alife.results.reading.totals import Totals, mean_compactness
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import N_LEVELS
from alife.world.pictures import palette

_FORM = ["level", "mind_level", "body_rule"]
_MODES_TITLES = {
    "change": "change: forms new since the last count",
    "novelty": "novelty: forms never counted before",
    "diversity": "diversity: entropy of the forms, in bits",
    "complexity": "complexity: the highest level + mind level",
}
_MODES_UNITS = {"diversity": "bits", "complexity": "levels"}  # the others count forms or species
_UNITS = {
    "species alive": "species",
    f"species among {USUAL_HEADCOUNT} organisms": "species",
    "forms alive": "forms",
    "effective forms": "forms",
    "body rules in use": "rules",
    "compactness": "own neighbours of a cell",
}


def diversity(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw each measure of diversity over time, by variant or, if there is only one, by band."""
    by_band = len(entries) == 1
    lines = [curve for entry in entries for curve in _curves(request, entry, by_band)]
    title = f"Diversity{request.filters._replace(steps=None).words()} over time"
    lines_by = "band" if by_band else VARIANT
    return curves.draw(request, title, lines, "measure", lines_by, ("step", ""), share=False)


def _forms(request: Request, run: str, columns: Sequence[str]) -> pd.DataFrame:
    rows = request.reader.read("forms", columns, [run])
    return rows[rows["band"].isin(request.filters.band)] if request.filters.band else rows


def _curves(request: Request, entry: StoredVariant, by_band: bool) -> Iterator[Curve]:
    bands = [b for b in entry.bands if b in (request.filters.band or entry.bands)] * by_band
    places = {band: Style(palette.distinct(entry.bands.index(band))) for band in bands}
    together = "all of these" if request.filters.band else "whole world"
    found: dict[str | None, dict[str, pd.DataFrame]] = {band: {} for band in [*bands, None]}
    for run in request.reader.begun_runs(entry):
        rows = _forms(request, run, ["organisms", "size", "compactness"])
        for band, of_runs in found.items():
            of_runs[run] = _measures(rows[rows["band"] == band] if band else rows)
    for band, of_runs in found.items():
        if band or len(bands) != 1:
            values = _with_extinct_steps(request, entry, band, pd.concat(of_runs, names=["run"]))
            if entry.has_species:
                values = _with_species(request, entry, band, values)
            values = curves.in_window(request, values)
            for name in values:
                about = {"measure": name, "band": band or together}
                style = places.get(band or "", Style("#000000"))
                yield Curve(entry, about, values[name], style, unit=_UNITS[name])


def _with_species(
    request: Request, entry: StoredVariant, band: str | None, values: pd.DataFrame
) -> pd.DataFrame:
    """Add columns that count species to the front of a table of diversity by step."""
    filters = request.filters._replace(band=(band,)) if band else request.filters
    totals = Totals(request.reader, filters).among([entry])
    richness = {
        "species alive": totals.richness(),
        f"species among {USUAL_HEADCOUNT} organisms": totals.richness(USUAL_HEADCOUNT),
    }
    if not entry.resolved["organisms"]["body_rule"]:  # so a form is little more than a level
        values = values.drop(columns=["body rules in use", "effective forms"])
    return pd.DataFrame(richness).reindex(values.index).join(values)


def _with_extinct_steps(
    request: Request, entry: StoredVariant, band: str | None, values: pd.DataFrame
) -> pd.DataFrame:
    """Add rows to a table of diversity by step, for the steps at which nobody lived.

    The log `forms`, which it is made from, lacks those steps. At them every count is 0, and the
    compactness of bodies is undefined.
    """
    alive = request.totals.among([entry]).by("band", "organisms")
    alive = alive[band] if band else alive.sum(axis=1)
    # Format 1 did not log forms, and its dead runs must not stand for its living ones.
    is_unlogged = (alive > 0) & ~alive.index.isin(values.index)
    is_known = alive.index.isin(values.index) | ~is_unlogged.groupby("step").transform("any")
    values = values.reindex(alive.index[is_known])
    return values.fillna(dict.fromkeys(values.columns.drop("compactness"), 0))


def _measures(rows: pd.DataFrame) -> pd.DataFrame:
    """Measure how diverse one run's organisms are at each step, from its table `forms`.

    A form is a combination of level, mind level and body rule.
    """
    counts = rows.groupby(["step", *_FORM], observed=True, dropna=False)["organisms"].sum()
    shares = counts / counts.groupby("step").transform("sum")
    return pd.DataFrame(
        {
            "forms alive": counts.groupby("step").size(),
            "effective forms": np.exp(-(shares * np.log(shares)).groupby("step").sum()),
            "body rules in use": rows.groupby("step")["body_rule"].nunique(),
            "compactness": mean_compactness(rows, ["step"]),
        }
    )


def ladders(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a heat map of the share of organisms at each level and mind level."""
    if not request.filters.steps:
        request.reader.check_whole("the second half")
    title = "Organisms by level and mind level" + request.filters.words(SECOND_HALF)
    figure, panels = canvas.variant_panels(request, title, entries, aspect=0.85)
    every_level, norm = range(1, N_LEVELS + 1), LogNorm(0.01, 100)
    for entry, axes in panels:
        runs = request.reader.begun_runs(entry)
        logged = request.totals.among([entry]).logged()
        chosen = logged[request.totals.in_window(logged, second_half=True)]
        rows = pd.concat([_forms(request, run, ["organisms"]) for run in runs])
        rows = rows.set_index(["run", "step"])
        rows = rows[rows.index.isin(chosen)]
        n_runs = len(rows.index.unique("run"))
        if not n_runs:
            canvas.explain_empty(axes, canvas.NOBODY_LIVED if len(chosen) else OUTSIDE)
        elif n_runs < len(runs):
            axes.set_title(f"{axes.get_title()}\nfrom {n_runs:,} of {len(runs):,} runs")
        counts = rows.groupby(["mind_level", "level"])["organisms"].sum()
        shares = (100 * counts / counts.sum()).rename("percent")
        figure.add_numbers(shares.reset_index().assign(runs=n_runs), **entry.about)
        grid = shares.unstack().reindex(index=every_level, columns=every_level).astype(float)
        heat = axes.pcolormesh(every_level, every_level, grid, norm=norm, cmap="viridis_r")
        axes.axline((1, 1), slope=1, color="white", linewidth=0.8)
        axes.set(xticks=every_level, yticks=every_level, aspect=1)
    canvas.label_axes(figure, "level", "mind level")
    bar = canvas.add_colour_bar(figure, heat, "% of organisms", [axes for _, axes in panels])
    bar.ax.yaxis.set_major_formatter("{x:g}")
    return figure


def modes(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the MODES measures of open-ended evolution over time, each with its neutral control."""
    table, lines = modes_table(request.reader, entries, None), []
    what = descent.components(entries)
    title = f"Evolution among the {what} whose lineages last {table.attrs['persistence']:,} steps"
    last, table = table["step"].max(), table.set_index(["run", "step"])
    if (table := curves.in_window(request, table)).empty:
        raise NothingToDraw(
            f"the MODES measures have no count {request.filters.steps}. They are taken every "
            f"{table.attrs['persistence']:,} steps, the last at {last:,}: widen --steps."
        )
    for entry, style in zip(entries, styles.in_order(len(entries)), strict=True):
        (name,) = request.titles([entry])
        dashed = Style(style.colour if len(entries) > 1 else "#888888", styles.DASHED)
        for measure in MEASURES:
            for neutral, own in table.groupby("neutral")[measure]:
                heading = _MODES_TITLES[measure].replace("forms", what)
                about = {"measure": heading, what: name + ": neutral" * neutral}
                unit = _MODES_UNITS.get(measure, what)
                lines.append(Curve(entry, about, own, dashed if neutral else style, unit=unit))
    return curves.draw(request, title, lines, "measure", what, ("step", ""), share=False)
