"""Figures that compare learners."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from alife.results.measures import named
from alife.results.measures.measurement import SECOND_HALF
from alife.results.plots.drawing import curves, figures, styles
from alife.results.plots.drawing.curves import Curve
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.drawing.styles import DASHED, SOLID
from alife.results.reading.names import shortened
from alife.results.reading.variants import Entry, all_labels
from alife.results.request import Request
from alife.results.statistics.estimates import FRACTION, UNBOUNDED
from alife.terms import OLD_AGE

MAX_ROWS = 120
MIN_STEPS = 20  # organism-steps in a run, for an age to be drawn
AGE_BIN = 4


def shares(request: Request, entries: Sequence[Entry]) -> Plot:
    """Mean shares with their intervals. Of many duels, only each one's first learner is drawn."""
    table = (replace(request, baseline=None) if request.baseline else request).between_learners
    keys = ["scenario", "variant", "learner"]
    table = table.drop_duplicates(keys).loc[:, :"share_high"].set_index(keys, drop=False)
    all_duels = all(len(entry.learners) == 2 for entry in entries)
    sums = table["share"].groupby(level=keys[:2]).sum(min_count=1)
    any_empty = bool((sums[[entry.key for entry in entries]] < 1 - 1e-9).any())
    # Where nobody lived for a time, one share does not give the other.
    firsts_only = all_duels and len(entries) > 1 and not request.filters.learner and not any_empty
    rows = list(styles.of_learners(request, entries))[:: 2 if firsts_only else 1]
    table = table.loc[[(*entry.key, label) for entry, label, _ in rows[:MAX_ROWS]]]
    note = figures.interval_note(request, table["share_low"].notna().any())
    title = f"Share of body cells{request.filters._replace(learner=()).words(SECOND_HALF)}"
    title += figures.in_brackets(["mean", note, "0 for all while nobody is alive" * any_empty])
    title += figures.first_few(MAX_ROWS, len(rows), "row")
    rows = rows[:MAX_ROWS]
    figure = figures.blank(9, 1.4 + figures.height_of_rows(len(rows)), title)
    axes = figure.subplots()
    for place, (_, _, (colour, dashes)) in enumerate(rows):
        figures.draw_estimate(axes, place, table.iloc[place], "share", colour, dashes == SOLID)
    if all_duels and not any_empty:
        axes.axvline(0.5, color="#555555", linewidth=0.8, zorder=0)
    titles = request.titles(entry for entry, _, _ in rows)
    figures.name_rows(axes, _row_names(titles, list(table["learner"])))
    whose = "the first learner's share" if firsts_only else "share"
    axes.set(xlim=(-0.02, 1.02), xlabel=f"{whose} of body cells")
    figure.add_numbers(table.reset_index(drop=True))
    return figure


def _row_names(titles: list[str], labels: list[str]) -> list[str]:
    if len(set(titles)) == 1:
        return shortened(labels)
    pairs = list(zip(titles, labels, strict=True))
    if len(set(titles)) == len(titles) and all(a.startswith(f"{b} ") for a, b in pairs):
        return shortened(titles)
    return list(map("{}: {}".format, shortened(titles, 45), shortened(labels, 25)))


def learners(request: Request, entries: Sequence[Entry]) -> Plot:
    drawn = curves.entries_drawn(request, entries)
    values = curves.in_window(request, named.shares(request.totals.among(drawn)))
    values = values.reindex(columns=all_labels(drawn), fill_value=0)  # for an invader yet to come
    lines = [
        Curve(entry, {"learner": label}, values[label], style, FRACTION)
        for entry, label, style in styles.of_learners(request, drawn)
    ]
    whose = request.filters._replace(learner=(), steps=None).words()
    title = f"Learners' shares{whose} over time"
    labels = "step", "share of body cells"
    figure = curves.of_variants(request, entries, title, lines, "learner", labels)
    figure.axes[0].set_ylim(-0.02, 1.02)
    return figure


def learning(request: Request, entries: Sequence[Entry]) -> Plot:
    """Learning curves. A learner's frozen copy is drawn beside it, if another variant has one."""
    reader, lines = request.reader, []
    lenders = defaultdict[str, list[Entry]](list)
    for entry in [] if request.overlay or request.filters.learner else reader.entries:
        if any(map(styles.is_frozen, entry.learners)):
            lenders[_stage(entry)].append(entry)
    twins = {entry.key: _frozen_twins(entry, lenders[_stage(entry)]) for entry in entries}
    lent = {source.key for found in twins.values() for source, _ in found}
    entries = [entry for entry in entries if entry.key not in lent] or entries
    style_of = {(e.key, label): s for e, label, s in styles.of_learners(request, reader.entries)}
    for entry in curves.entries_drawn(request, entries):
        own = [(entry, label) for label in entry.labels if (entry.key, label) in style_of]
        sources = {source.key: source for source, _ in (*own, *twins[entry.key])}
        ages = {key: reader.read("ages", None, source.runs) for key, source in sources.items()}
        for source, name in (*own, *twins[entry.key]):
            rewards, style = _rewards_by_age(ages[source.key], name), style_of[source.key, name]
            if style.dashes == DASHED and "frozen" not in name and not request.overlay:
                name += " (frozen)"
            panel, why = replace(entry, runs=source.runs), "too few lived to any age"
            lines.append(Curve(panel, {"learner": name}, rewards, style, UNBOUNDED, why))
    any_dashed = not request.overlay and any(line.style.dashes == DASHED for line in lines)
    title = "Reward by age, among survivors" + "; dashed: frozen" * any_dashed
    labels = "age (steps)", "reward per step"
    if not request.overlay and all(entry.is_trial for entry in entries):
        # Trials differ in how long anyone lives, so each panel has its own axes.
        title += figures.first_few(request.max_panels, len(entries))
        return curves.draw(request, title, lines, curves.VARIANT, "learner", labels, share=False)
    return curves.of_variants(request, entries, title, lines, "learner", labels)


def _rewards_by_age(ages: pd.DataFrame, label: str) -> pd.Series:
    """Only ages that half of the runs reach: the mean of a lucky few would swamp the scale."""
    ages = ages[(ages["learner"] == label) & (ages["age"] < OLD_AGE)]
    ages = ages.assign(
        age=ages["age"] // AGE_BIN * AGE_BIN + (AGE_BIN - 1) / 2,
        reward=ages["mean_reward"] * ages["organism_steps"],
    )
    bins = ages.groupby(["run", "age"], observed=True)[["reward", "organism_steps"]].sum()
    bins = bins[bins["organism_steps"] >= MIN_STEPS].reset_index()
    bins = bins[bins.groupby("age")["run"].transform("size") > ages["run"].nunique() / 2]
    return bins.set_index(["run", "age"]).eval("reward / organism_steps")


def _frozen_twins(entry: Entry, others: Sequence[Entry]) -> list[tuple[Entry, str]]:
    """The labels of its learners' frozen copies in these variants, which share its `_stage`."""
    wanted = {each["name"] for each in entry.learners if each["learning"]}
    wanted -= {each["name"] for each in entry.learners if not each["learning"]}
    twins = {
        each["name"]: (other, each["label"])
        for other in reversed(others)
        for each in other.learners
        if each["name"] in wanted and styles.is_frozen(each)
    }
    return list(twins.values())


def _stage(entry: Entry) -> str:
    """All about a variant but who is frozen."""
    world = entry.resolved | dict.fromkeys(("name", "description", "replicates", "organisms"))
    organisms = entry.resolved["organisms"] | dict.fromkeys(("learners", "learning"))
    names = [each["name"] for each in entry.learners]
    return json.dumps([world, organisms, names], sort_keys=True)
