"""Draw one measure for each variant, over time and against a baseline."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.markers import CARETRIGHTBASE

from alife.figures.drawing import canvas, curves, marks, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import VARIANT, Curve
from alife.figures.drawing.styles import Style
from alife.results.reading.names import counted, short_keys, shortened
from alife.results.reading.totals import steps_of
from alife.results.reading.variants import MAX_SETTINGS, StoredVariant, as_setting
from alife.results.request import Request
from alife.results.statistics.estimates import fewest_runs
from alife.results.statistics.verdicts import BASELINE, HIGHER, LOWER
from alife.scenario.design.sample import is_sampled
from alife.world.pictures import palette

MAX_ROWS = 120


def series(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the measure that the user asked for against time, with a line for each variant."""
    measured = request.measured
    values = curves.in_window(request, measured.at_steps(entries))
    lines = [Curve(e, {}, values).of(measured.measure) for e in entries]
    title = f"{measured.name}{request.filters._replace(steps=None).words()} over time"
    return curves.draw(request, title, lines, "", VARIANT, ("step", measured.measure.step_label))


def comparison(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the figure that compares a batch's variants by one measure.

    Its panels show the measure over time, each variant's mean over its runs, and each variant's
    difference from the baseline variant.
    """
    measured, shown = request.measured, entries[:MAX_ROWS]
    table = request.between_variants.set_index(["scenario", "variant"], drop=False)
    table, line_styles = table.loc[[entry.key for entry in shown]], styles.in_order(len(shown))
    has_intervals = table["mean_low"].notna().any()
    note = canvas.interval_note(request, has_intervals)
    notes = ["mean", note if table["mean"].notna().any() else "", *measured.caveats(shown)]
    title = measured.words + canvas.in_brackets(notes)
    title += canvas.truncation_note(len(shown), len(entries))
    heights = [2.8] * (not measured.measure.function) + [0.5 + canvas.height_of_rows(len(shown))]
    figure = canvas.blank(canvas.COLUMN, sum(heights) + 1.7, title)
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=np.add(heights, 0.7))
    means, differences = parts[-1, 0].subplots(1, 2, sharey=True)
    for place, (entry, row) in enumerate(zip(shown, table.to_dict("records"), strict=True)):
        colour, values = line_styles[place].colour, measured.values(entry)
        means.plot(values, np.full(len(values), place + 0.25), "|", c=colour, ms=4, alpha=0.6)
        if np.isinf(row["mean_high"]):  # a censored time, whose mean is only a lower bound
            means.plot(row["mean"], place, marker=CARETRIGHTBASE, c=colour, ms=12)
            row["mean_high"] = row["mean"]
        canvas.draw_estimate(means, place, row, "mean", colour)
        is_established = row["corrected_verdict"] in (HIGHER, LOWER)
        differences.hlines(place, row["corrected_low"], row["corrected_high"], colour, lw=0.8)
        canvas.draw_estimate(differences, place, row, "difference", colour, is_established)
        if row["undefined"]:
            told = f"{row['runs']:,} of {counted(row['runs'] + row['undefined'], 'run')}"
            at_the_side = means.get_yaxis_transform()
            means.text(
                0.99, place - 0.1, told, ha="right", fontsize=canvas.SMALL, transform=at_the_side
            )
        if row["verdict"] == BASELINE:
            differences.text(0, place, " baseline", va="center", fontsize=canvas.SMALL)
    differences.axvline(0, color=palette.FAINT_TEXT, linewidth=0.8, zorder=0)
    for axes in (means, differences):
        canvas.name_rows(axes, _row_names(request, shown))
    means.set_xlabel(f"{canvas.wrapped(measured.measure.axis_label, 3.5)}\na tick for each run")
    differences.set_xlabel(
        "difference from the baseline\nthin line: corrected; filled dot: established"
    )
    if not measured.measure.function:
        variants = list(zip(shown, line_styles, strict=True))
        _draw_time_series(request, figure, parts[0, 0].subplots(), variants, has_intervals)
    figure.add_numbers(table.reset_index(drop=True))
    return figure


def _row_names(request: Request, entries: Sequence[StoredVariant]) -> list[str]:
    """Return a label for each variant's row in a chart that compares variants.

    The label is the variant's title. If its settings were sampled, and are few, they follow.
    """
    keys = short_keys(key for e in entries if is_sampled(e.variant) for key in e.values)
    names = shortened(request.titles(entries), 40)
    for place, entry in enumerate(entries):
        if is_sampled(entry.variant) and len(keys) <= MAX_SETTINGS:
            told = (f"{keys[key]}={as_setting(value)}" for key, value in entry.values.items())
            names[place] += f": {', '.join(told)}"
    return names


def _draw_time_series(
    request: Request,
    figure: Plot,
    axes: Axes,
    variants: list[tuple[StoredVariant, Style]],
    has_intervals: bool,
) -> None:
    """Draw a panel of a measure against time, with a line for each variant.

    The lines cover the whole run. If runs are compared by their mean, the steps that go into that
    mean are marked.
    """
    measured, entries = request.measured, [entry for entry, _ in variants]
    values = measured.at_steps(entries)
    is_mean = measured.measure.summary == "mean"
    taken = steps_of(values.index)[request.totals.in_window(values.index, second_half=is_mean)]
    values = values[canvas.thinned_steps_mask(values.index.get_level_values("step"))]
    courses = [Curve(e, {}, values).of(measured.measure) for e in entries]
    summaries, lines = curves.summarised(courses, request.confidence), []
    for (_, style), points in zip(variants, summaries, strict=True):
        # The figure's title speaks for these intervals too, so they take as many runs as the rest.
        points.loc[points["runs"] < fewest_runs(request.confidence), ["low", "high"]] = np.nan
        has_interval = has_intervals and len(variants) <= curves.MAX_INTERVALS
        lines.append(curves.draw_line(axes, points, style, has_interval))
    if not any(points["runs"].any() for points in summaries):
        canvas.explain_empty(axes, measured.measure.undefined_because)
    axes.set_title(
        "; ".join(curves.missing_run_notes(request, courses, summaries)),
        loc="right",
        fontsize=canvas.SMALL,
    )
    if is_mean and len(taken):
        _mark_window(axes, taken)
    if len(lines) <= styles.MAX_HUES:
        axes.legend(lines, canvas.legend_labels(request.titles(entries)), fontsize=canvas.SMALL)
    axes.set(xlabel="step", ylabel=canvas.wrapped(measured.measure.step_label, 2.6))
    marks.mark_events(request, figure, {axes: [(entry, style.colour) for entry, style in variants]})


def _mark_window(axes: Axes, steps: pd.Series) -> None:
    ends, along_the_foot = (steps.min(), steps.max()), axes.get_xaxis_transform()
    low, high = axes.get_ylim()
    axes.set_ylim(low - 0.1 * (high - low), high)
    axes.plot(ends, (0.02, 0.02), "|-", c=palette.TEXT, linewidth=1.5, transform=along_the_foot)
    axes.text(
        sum(ends) / 2,
        0.04,
        "steps measured",
        ha="center",
        fontsize=canvas.SMALL,
        transform=along_the_foot,
    )
