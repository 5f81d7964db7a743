"""Draw how much each sampled key matters to a measure."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from alife.figures.drawing import canvas
from alife.figures.drawing.canvas import NothingToDraw, Plot
from alife.results.reading import variants
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.results.statistics.variance_shares import variance_shares
from alife.world.pictures import palette

REST = "interactions and noise"
CLEAR_TREND = 0.3


def sensitivity(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a bar for each sampled key, with the share of a measure's variance due to it alone."""
    table, n_used = _table(request, entries)
    notes = [f"{n_used:,} variants" + f" of {len(entries):,}" * (n_used < len(entries))]
    notes += [canvas.interval_note(request), *request.measured.caveats(entries)]
    title = f'Which settings matter to "{request.measured.words}"?{canvas.in_brackets(notes)}'
    if _share_censored(request, entries) > 0.5:
        title += (
            "\nMost times were cut short by the run's end, so the bars say little about the true "
            "times. Raise `steps`."
        )
    height = 1.5 + 0.2 * canvas.wrapped(title, 7).count("\n")
    figure = canvas.blank(8, height + 1.3 * canvas.height_of_rows(len(table)), title)
    axes, places = figure.subplots(), np.arange(len(table))
    colours = [palette.distinct(4)] * (len(table) - 1) + [palette.RULE]
    axes.barh(places, table["share"], 0.65, color=colours)
    axes.hlines(places, table["share_low"], table["share_high"], palette.TEXT, linewidth=1.5)
    for place, row in enumerate(table.itertuples()):
        if row.share_low > 0 and row.key != REST:
            effect = "raises the measure" if row.trend > 0 else "lowers the measure"
            effect = effect if abs(row.trend) > CLEAR_TREND else "has no single direction"
            axes.text(row.share_high, place, f"  {effect}", va="center", fontsize=canvas.SMALL)
    canvas.name_rows(axes, shortened(table["key"], 40))
    axes.grid(False, axis="y")
    axes.set(xlim=(0, 1), ylabel="sampled key")
    axes.set_xlabel("share of the variance between variants (first-order Sobol' index)")
    figure.add_numbers(table, measure=request.measured.name)
    return figure


def _share_censored(request: Request, entries: Sequence[StoredVariant]) -> float:
    """Return the share of runs that ended too soon to show the time until something happens.

    It is 0 if the measure that the user asked for is not such a time.
    """
    if not request.measured.is_time:
        return 0
    runs = pd.concat(map(request.measured.of, entries)).dropna(subset="value")
    return runs["censored"].eq(True).mean()


def _table(request: Request, entries: Sequence[StoredVariant]) -> tuple[pd.DataFrame, int]:
    """Work out how much of a measure's variance each sampled scenario key explains.

    Return a table of these shares, largest first, and the number of sampled variants used.
    """
    measured = request.measured
    means = np.array([measured.of(entry)["value"].mean() for entry in entries], float)
    defined = [entry for entry, mean in zip(entries, means, strict=True) if not np.isnan(mean)]
    if len(defined) < len(entries) and variants.why_not_a_sample(defined):
        raise NothingToDraw(
            f"{measured.name} has a value in only {len(defined):,} of {len(entries):,} variants, "
            f"because {measured.runs['why'].mode()[0]}. Try --measure organisms, or other ranges."
        )
    means, names = means[~np.isnan(means)], [key.name for key in variants.varied_keys(defined)]
    if np.ptp(means) <= 1e-12 * np.abs(means).max():
        if _share_censored(request, entries) > 0.5:
            raise NothingToDraw(
                f"{measured.name} was cut short by the run's end, at {means[0]:g} steps, so no key "
                "can be seen to matter to it. Raise `steps`, or try wider ranges."
            )
        raise NothingToDraw(
            f"{measured.name} is {means[0]:g} in every sample, so no key matters to it. Try "
            "another --measure, or wider ranges."
        )
    points = np.array([[entry.values[name] for name in names] for entry in defined], float)
    table = variance_shares(points, means, request.confidence)
    table.insert(0, "key", [*names, REST])
    ranked = table[:-1].sort_values("share", ascending=False, kind="stable")
    return pd.concat([ranked, table[-1:]], ignore_index=True), len(defined)
