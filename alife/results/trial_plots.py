"""Figures of trials: the report card, scores over time, and recovery from a reversal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from alife.results import curves, figures, scores
from alife.results.catalogue import Entry, all_labels
from alife.results.curves import Curve
from alife.results.design import no_reversals, reversals
from alife.results.figures import Plot
from alife.results.intervals import UNBOUNDED
from alife.results.labels import shortened
from alife.results.learner_plots import chosen_learners, colours_of, is_frozen, style_of
from alife.results.request import Request
from alife.results.totals import steps_of
from alife.scenario.built_in import RANDOM, REFERENCE

MAX_TRIALS = 8
MAX_POINTS = 40  # of a curve. Neighbouring rows are pooled, since each is noisy.


def card(request: Request, entries: Sequence[Entry]) -> Plot:
    """A panel for each trial, and a row for each learner."""
    trials = [entry for entry in entries if entry.is_trial]
    shown, colours = trials[:MAX_TRIALS], colours_of(request.reader)
    table = (replace(request, baseline=None) if request.baseline else request).report_card
    labels = [label for label in all_labels(shown) if label in set(table["learner"])]
    labels = [label for label in labels if label not in (RANDOM, REFERENCE)] or labels
    note = figures.interval_note(request, table["score_low"].notna().any())
    title = f"{table.attrs['words'].capitalize()}: 0 is random, 1 the reference (mean; {note})"
    title += figures.first_few(len(shown), len(trials))
    size = max(1.6 + 2.1 * len(shown), 7), 1.5 + figures.height_of_rows(len(labels))
    figure = figures.blank(*size, title)
    panels = figure.subplots(1, len(shown), sharex=True, sharey=True, squeeze=False)[0]
    table = table.set_index(["scenario", "variant", "learner"], drop=False)
    for axes, entry, name in zip(panels, shown, shortened(request.titles(shown), 40), strict=True):
        for learner in chosen_learners(request, entry):
            if (key := (*entry.key, learner["label"])) in table.index and key[2] in labels:
                look = style_of(learner, colours).colour, not is_frozen(learner)
                figures.draw_estimate(axes, labels.index(key[2]), table.loc[key], "score", *look)
                figure.add_numbers(table.loc[[key]].reset_index(drop=True))
        for end in (0, 1):
            axes.axvline(end, color="#555555", linewidth=0.8, zorder=0)
        figures.name_rows(axes, shortened(labels))
        axes.set(title=figures.wrapped(name, 2), xlabel="score")
    return figure


def over_time(request: Request, entries: Sequence[Entry]) -> Plot:
    """Learning curves. Dotted lines mark reversals."""
    trials = curves.entries_drawn(request, [entry for entry in entries if entry.is_trial])
    lines = [line for entry in trials for line in _curves(request, entry, _pooled(request, entry))]
    figure = _drawn(request, "Scores as the learners learn", lines, "step")
    for axes, entry in zip(figure.axes, trials, strict=False):
        for step in reversals(entry)[:MAX_POINTS]:
            if axes.get_xlim()[0] <= step <= axes.get_xlim()[1]:
                axes.axvline(step, color="#555555", linewidth=0.8, linestyle=":", zorder=0)
    return figure


def recovery(request: Request, entries: Sequence[Entry]) -> Plot:
    """Scores by the time since the food last changed places, as a mean over all reversals."""
    lines: list[Curve] = []
    for entry in curves.entries_drawn(request, [e for e in entries if not no_reversals([e])]):
        values, every = _scores(request, entry), reversals(entry).step
        steps = steps_of(values.index)
        since = ((steps - 1) % every + 1).where(steps > every).rename("since")
        lines += _curves(request, entry, values.groupby(["run", since], observed=True).mean())
    return _drawn(request, "Recovery after a reversal", lines, "steps since the reversal")


def _scores(request: Request, entry: Entry) -> pd.DataFrame:
    values = scores.at_steps(request.totals.among([entry])).reindex(columns=entry.labels)
    return values[request.totals.in_window(values.index)].dropna(how="all")


def _pooled(request: Request, entry: Entry) -> pd.DataFrame:
    values = _scores(request, entry)
    steps = steps_of(values.index)
    span = entry.resolved["log"]["every"] * max(steps.nunique() // MAX_POINTS, 1)
    last_of_pool = steps.groupby((steps - 1) // span).transform("max")
    return values.groupby(["run", last_of_pool], observed=True).mean()


def _curves(request: Request, entry: Entry, values: pd.DataFrame) -> Iterator[Curve]:
    colours = colours_of(request.reader)
    for learner in chosen_learners(request, entry):
        label, style = learner["label"], style_of(learner, colours)
        yield Curve(entry, {"learner": label}, values[label], style, UNBOUNDED)


def _drawn(request: Request, title: str, lines: list[Curve], x: str) -> Plot:
    """Trials differ in length, so each panel has its own steps."""
    figure = curves.draw(request, title, lines, curves.VARIANT, "learner", (x, "score"), False)
    low, high = figure.numbers["mean"].quantile([0.005, 0.995]).fillna(0)
    for axes in figure.axes:
        axes.set_ylim(min(low, 0) - 0.1, max(high, 1) + 0.1)
    return figure
