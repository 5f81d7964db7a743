"""Figures of trials: the report card, scores over time, and recovery from a reversal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from alife.results.measures import named
from alife.results.plots.drawing import curves, figures, styles
from alife.results.plots.drawing.curves import Curve
from alife.results.plots.drawing.figures import Plot
from alife.results.reading.design import no_reversals, reversals
from alife.results.reading.names import shortened
from alife.results.reading.totals import steps_of
from alife.results.reading.variants import Entry, all_labels
from alife.results.request import Request
from alife.results.statistics.estimates import UNBOUNDED
from alife.scenario.schema.code_names import RANDOM, REFERENCE

MAX_TRIALS = 8
LOWEST = -0.6  # of an axis, or standing still would squeeze the learners together
MAX_POINTS = 60  # of a curve. Neighbouring rows are pooled, since each is noisy.


def card(request: Request, entries: Sequence[Entry]) -> Plot:
    """A panel for each trial, and a row for each learner."""
    trials = [entry for entry in entries if entry.is_trial]
    shown = trials[:MAX_TRIALS]
    table = (replace(request, baseline=None) if request.baseline else request).report_card
    labels = [label for label in all_labels(shown) if label in set(table["learner"])]
    labels = [label for label in labels if label not in (RANDOM, REFERENCE)] or labels
    title = f"{table.attrs['words'].capitalize()}: 0 is random, 1 the reference"
    table = table.set_index(["scenario", "variant", "learner"], drop=False)
    table = table[table.index.droplevel("learner").isin([entry.key for entry in shown])]
    drawn, notes = table[table["learner"].isin(labels)], ["mean"]
    if drawn["runs"].any():
        notes.append(figures.interval_note(request, drawn["score_low"].notna().any()))
    if n_undefined := drawn["undefined"].sum():
        notes.append(f"{n_undefined:,} of {n_undefined + drawn['runs'].sum():,} scores undefined")
    title += figures.in_brackets(notes)
    title += figures.first_few(len(shown), len(trials))
    width = figures.fitted(max(1.6 + 2.1 * len(shown), 7))
    figure = figures.blank(width, 1.5 + figures.height_of_rows(len(labels)), title)
    panels = figure.subplots(1, len(shown), sharex=True, sharey=True, squeeze=False)[0]
    for axes, entry, name in zip(panels, shown, shortened(request.titles(shown), 40), strict=True):
        for _, label, (colour, dashes) in styles.of_learners(request, [entry]):
            if (key := (*entry.key, label)) in table.index and label in labels:
                row, place = table.loc[key], labels.index(label)
                figures.draw_estimate(axes, place, row, "score", colour, dashes == styles.SOLID)
                if (score := row["score"]) < LOWEST:
                    arrow = f"\N{LEFTWARDS ARROW}{score:.2f}"
                    axes.annotate(arrow, (LOWEST, place), va="center", size=figures.SMALL)
                figure.add_numbers(table.loc[[key]].reset_index(drop=True))
        for end in (0, 1):
            axes.axvline(end, color="#555555", linewidth=0.8, zorder=0)
        figures.name_rows(axes, shortened(labels))
        axes.set(title=figures.wrapped(name, min((width - 1.6) / len(shown), 2)), xlabel="score")
    panels[0].set_xlim(left=max(panels[0].get_xlim()[0], LOWEST))
    return figure


def over_time(request: Request, entries: Sequence[Entry]) -> Plot:
    """Learning curves. Dotted lines mark reversals."""
    trials = curves.entries_drawn(request, [entry for entry in entries if entry.is_trial])
    lines = [line for entry in trials for line in _curves(request, entry, _ends_of_pools)]
    figure = _drawn(request, "Scores as the learners learn", lines, "step")
    for axes, entry in zip(figure.axes, trials, strict=False):
        for step in reversals(entry)[:MAX_POINTS]:
            if axes.get_xlim()[0] <= step <= axes.get_xlim()[1]:
                axes.axvline(step, color="#555555", linewidth=0.8, linestyle=":", zorder=0)
    return figure


def recovery(request: Request, entries: Sequence[Entry]) -> Plot:
    """Scores by the time since the food last changed places, as a mean over all reversals."""
    trials = curves.entries_drawn(request, [e for e in entries if not no_reversals([e])])
    lines = [line for entry in trials for line in _curves(request, entry, _since_reversal)]
    return _drawn(request, "Recovery after a reversal", lines, "steps since the reversal")


def _ends_of_pools(entry: Entry, steps: pd.Series) -> pd.Series:
    span = entry.resolved["log"]["every"] * max(steps.nunique() // MAX_POINTS, 1)
    return steps.groupby((steps - 1) // span).transform("max")


def _since_reversal(entry: Entry, steps: pd.Series) -> pd.Series:
    every = reversals(entry).step
    return ((steps - 1) % every + 1).where(steps > every).rename("since")


def _curves(
    request: Request, entry: Entry, x_of: Callable[[Entry, pd.Series], pd.Series]
) -> Iterator[Curve]:
    """Food comes and goes, so each x has a scale of its own, from the mean of all runs."""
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


def _drawn(request: Request, title: str, lines: list[Curve], x: str) -> Plot:
    """Trials differ in length, so each panel has its own steps."""
    figure = curves.draw(request, title, lines, curves.VARIANT, "learner", (x, "score"), False)
    highest = figure.numbers["mean"].fillna(0).quantile(0.99)
    lowest = figure.numbers.query("learner != 'still'")["mean"].fillna(0).to_numpy().min(initial=0)
    for axes in figure.axes:
        for end in (0, 1):
            axes.axhline(end, color="#555555", linewidth=0.8, zorder=0)
        axes.set_ylim(min(LOWEST, lowest - 0.05), max(highest, 1) + 0.1)
    return figure
