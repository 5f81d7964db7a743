"""Draw the figures of trials: the report card, scores over time, and recovery from a reversal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from alife.figures.drawing import canvas, curves, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import Curve
from alife.results.measures import named
from alife.results.reading.names import shortened
from alife.results.reading.totals import steps_of
from alife.results.reading.variants import StoredVariant, all_labels, reversals, why_no_reversals
from alife.results.request import Request
from alife.results.statistics.estimates import UNBOUNDED
from alife.scenario.keys.code import RANDOM, REFERENCE

MAX_TRIALS = 8
LOWEST = -0.6  # score on an axis. The far lower score of `still` would squeeze the rest together.
MAX_POINTS = 60  # of a curve. Neighbouring rows are pooled, since each is noisy.


def card(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the learners' scores, with a panel for each trial and a row for each learner."""
    trials = [entry for entry in entries if entry.is_trial]
    shown = trials[:MAX_TRIALS]
    table = (replace(request, baseline=None) if request.baseline else request).report_card
    labels = [label for label in all_labels(shown) if label in set(table["learner"])]
    labels = [label for label in labels if label not in (RANDOM, REFERENCE)] or labels
    title = f"{table.attrs['words'].capitalize()}: the random learner scores 0, the reference 1"
    table = table.set_index(["scenario", "variant", "learner"], drop=False)
    table = table[table.index.droplevel("learner").isin([entry.key for entry in shown])]
    drawn, notes = table[table["learner"].isin(labels)], ["mean"]
    if drawn["runs"].any():
        notes.append(canvas.interval_note(request, drawn["score_low"].notna().any()))
    if n_undefined := drawn["undefined"].sum():
        notes.append(f"{n_undefined:,} of {n_undefined + drawn['runs'].sum():,} scores undefined")
    title += canvas.in_brackets(notes)
    title += canvas.truncation_note(len(shown), len(trials))
    width = canvas.fitted_width(max(1.6 + 2.1 * len(shown), 7))
    figure = canvas.blank(width, 1.5 + canvas.height_of_rows(len(labels)), title)
    panels = figure.subplots(1, len(shown), sharex=True, sharey=True, squeeze=False)[0]
    for axes, entry, name in zip(panels, shown, shortened(request.titles(shown), 40), strict=True):
        for _, label, (colour, dashes) in styles.of_learners(request, [entry]):
            if (key := (*entry.key, label)) in table.index and label in labels:
                row, place = table.loc[key], labels.index(label)
                canvas.draw_estimate(axes, place, row, "score", colour, dashes == styles.SOLID)
                if (score := row["score"]) < LOWEST:
                    arrow = f"\N{LEFTWARDS ARROW}{score:.2f}"
                    axes.annotate(arrow, (LOWEST, place), va="center", size=canvas.SMALL)
                figure.add_numbers(table.loc[[key]].reset_index(drop=True))
        for end in (0, 1):
            axes.axvline(end, color="#555555", linewidth=0.8, zorder=0)
        canvas.name_rows(axes, shortened(labels))
        axes.set(title=canvas.wrapped(name, min((width - 1.6) / len(shown), 2)), xlabel="score")
    panels[0].set_xlim(left=max(panels[0].get_xlim()[0], LOWEST))
    return figure


def over_time(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the learners' scores by step, with a dotted line at each reversal of the food."""
    trials = curves.entries_drawn(request, [entry for entry in entries if entry.is_trial])
    lines = [line for entry in trials for line in _curves(request, entry, _ends_of_pools)]
    figure = _draw_scores(request, "Learners' scores over time", lines, "step")
    for axes, entry in zip(figure.axes, trials, strict=False):
        for step in reversals(entry)[:MAX_POINTS]:
            if axes.get_xlim()[0] <= step <= axes.get_xlim()[1]:
                axes.axvline(step, color="#555555", linewidth=0.8, linestyle=":", zorder=0)
    return figure


def recovery(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw how learners' scores recover after food and poison change places in a trial.

    The x axis is the time since the latest such change, so all the changes are averaged together.
    """
    trials = curves.entries_drawn(request, [e for e in entries if not why_no_reversals([e])])
    lines = [line for entry in trials for line in _curves(request, entry, _since_reversal)]
    return _draw_scores(
        request,
        "Learners' scores after food and poison change places",
        lines,
        "steps since the reversal",
    )


def _ends_of_pools(entry: StoredVariant, steps: pd.Series) -> pd.Series:
    """Group a run's steps into bins of equal length, and map each step to its bin's last.

    Averaging over such bins smooths a noisy curve.
    """
    span = entry.resolved["log"]["every"] * max(steps.nunique() // MAX_POINTS, 1)
    return steps.groupby((steps - 1) // span).transform("max")


def _since_reversal(entry: StoredVariant, steps: pd.Series) -> pd.Series:
    """Return, for each step, how many steps ago food and poison last changed places.

    The result is NaN before they first do.
    """
    every = reversals(entry).step
    return ((steps - 1) % every + 1).where(steps > every).rename("since")


def _curves(
    request: Request, entry: StoredVariant, x_of: Callable[[StoredVariant, pd.Series], pd.Series]
) -> Iterator[Curve]:
    """Yield a curve to plot for each learner in a trial, which shows its score.

    `x_of` turns steps into x values. A score is a rescaled reward. Food comes and goes, so each x
    has its own scale: 0 is the mean reward of the learner `random` over all runs at that x, and 1
    is that of the trial's reference learner.
    """
    totals = request.totals.among([entry])
    sums = [totals.by("learner", name) for name in ("reward", "organism_steps")]
    sums = [each[totals.in_window(each.index)].reindex(columns=entry.labels) for each in sums]
    x = x_of(entry, steps_of(sums[0].index))
    paid, n_steps = (each.groupby(["run", x], observed=True).sum() for each in sums)
    rewards = paid / n_steps
    values = named.as_scores(rewards, rewards.groupby(level=1).transform("mean"))
    why = "nobody lived, or the reference did no better than random"
    for _, label, style in styles.of_learners(request, [entry]):
        if label not in (RANDOM, REFERENCE) or request.filters.learner or len(entry.labels) == 2:
            yield Curve(entry, {"learner": label}, values[label], style, UNBOUNDED, why)


def _draw_scores(request: Request, title: str, lines: list[Curve], x: str) -> Plot:
    """Draw curves of learners' scores, with a panel for each trial.

    The panels do not share an x axis, since trials differ in length.
    """
    labels = x, "score (random 0, reference 1)"
    figure = curves.draw(request, title, lines, curves.VARIANT, "learner", labels, share=False)
    highest = figure.numbers["mean"].fillna(0).quantile(0.99)
    lowest = figure.numbers.query("learner != 'still'")["mean"].fillna(0).to_numpy().min(initial=0)
    for axes in figure.axes:
        for end in (0, 1):
            axes.axhline(end, color="#555555", linewidth=0.8, zorder=0)
        axes.set_ylim(min(LOWEST, lowest - 0.05), max(highest, 1) + 0.1)
    return figure
