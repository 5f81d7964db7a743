"""Figures that compare learners."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import pandas as pd

from alife.render import palette
from alife.results.measures import named
from alife.results.measures.measurement import SECOND_HALF
from alife.results.plots.drawing import curves, figures
from alife.results.plots.drawing.curves import Curve
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.drawing.styles import DASHED, SOLID, Style
from alife.results.reading.names import shortened
from alife.results.reading.reader import Reader
from alife.results.reading.variants import Entry, all_labels
from alife.results.request import Request
from alife.results.statistics.intervals import FRACTION, UNBOUNDED
from alife.scenario.schema.code_names import BASELINES
from alife.terms import OLD_AGE

MAX_ROWS = 120
MIN_STEPS = 20  # organism-steps in a run, for an age to be drawn
AGE_BIN = 4
_YARDSTICKS = {"random": "#888888", "greedy": "#000000"}  # so that colour means a learner

Learner = dict[str, Any]  # one of `Entry.learners`


def colours_of(reader: Reader) -> dict[tuple[str, str], str]:
    """By name and label. A frozen copy has the colour of the learner that it is a copy of."""
    everyone = [each for entry in reader.entries for each in entry.learners]
    original = {each["name"]: each["label"] for each in reversed(everyone) if each["learning"]}
    unused = (c for c in map(palette.distinct, count()) if c not in _YARDSTICKS.values())
    of_label, colours = dict(_YARDSTICKS), {}
    for each in everyone:
        label = each["label"] if each["learning"] else original.get(each["name"], each["label"])
        if label not in of_label:
            of_label[label] = next(unused)
        colours[each["name"], each["label"]] = of_label[label]
    return colours


def is_frozen(learner: Learner) -> bool:
    return not learner["learning"] and learner["name"] not in BASELINES


def style_of(learner: Learner, colours: dict[tuple[str, str], str]) -> Style:
    return Style(
        colours[learner["name"], learner["label"]], DASHED if is_frozen(learner) else SOLID
    )


def chosen_learners(request: Request, entry: Entry) -> list[Learner]:
    labels = request.filters.learner or entry.labels
    return [learner for learner in entry.learners if learner["label"] in labels]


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
    rows = [
        (e, each)
        for e in entries
        for each in chosen_learners(request, e)[: 1 if firsts_only else None]
    ]
    table = table.loc[[(*e.key, each["label"]) for e, each in rows[:MAX_ROWS]]]
    note = figures.interval_note(request, table["share_low"].notna().any())
    title = f"Share of body cells{request.filters._replace(learner=()).words(SECOND_HALF)}"
    title += figures.in_brackets(["mean", note, "0 for all while nobody is alive" * any_empty])
    title += figures.first_few(MAX_ROWS, len(rows), "row")
    rows, colours = rows[:MAX_ROWS], colours_of(request.reader)
    figure = figures.blank(9, 1.4 + figures.height_of_rows(len(rows)), title)
    axes = figure.subplots()
    for place, (_, learner) in enumerate(rows):
        colour, is_filled = style_of(learner, colours).colour, not is_frozen(learner)
        figures.draw_estimate(axes, place, table.iloc[place], "share", colour, is_filled)
    if all_duels and not any_empty:
        axes.axvline(0.5, color="#555555", linewidth=0.8, zorder=0)
    titles = request.titles(entry for entry, _ in rows)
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
    drawn, colours = curves.entries_drawn(request, entries), colours_of(request.reader)
    values = curves.in_window(request, named.shares(request.totals.among(drawn)))
    values = values.reindex(
        columns=all_labels(drawn), fill_value=0
    )  # an invader may be yet to come
    lines = [
        Curve(
            entry,
            {"learner": each["label"]},
            values[each["label"]],
            style_of(each, colours),
            FRACTION,
        )
        for entry in drawn
        for each in chosen_learners(request, entry)
    ]
    title = f"Learners' shares{request.filters._replace(learner=(), steps=None).words()} over time"
    labels = "step", "share of body cells"
    figure = curves.of_variants(request, entries, title, lines, "learner", labels)
    figure.axes[0].set_ylim(-0.02, 1.02)
    return figure


def learning(request: Request, entries: Sequence[Entry]) -> Plot:
    """Learning curves. A learner's frozen copy is drawn beside it, if another variant has one."""
    reader, colours, lines = request.reader, colours_of(request.reader), []
    lenders = defaultdict[str, list[Entry]](list)
    for entry in [] if request.overlay or request.filters.learner else reader.entries:
        if any(map(is_frozen, entry.learners)):
            lenders[_stage(entry)].append(entry)
    twins = {entry.key: _frozen_twins(entry, lenders[_stage(entry)]) for entry in entries}
    lent = {source.key for found in twins.values() for source, _ in found}
    entries = [entry for entry in entries if entry.key not in lent] or entries
    for entry in curves.entries_drawn(request, entries):
        own = [(entry, learner) for learner in chosen_learners(request, entry)]
        sources = {source.key: source for source, _ in (*own, *twins[entry.key])}
        ages = {key: reader.read("ages", None, source.runs) for key, source in sources.items()}
        for source, learner in (*own, *twins[entry.key]):
            name = learner["label"]
            bins = _binned_ages(ages[source.key], name)
            rewards = bins.set_index(["run", "age"]).eval("reward / organism_steps")
            if is_frozen(learner) and "frozen" not in name and not request.overlay:
                name += " (frozen)"
            style, panel = style_of(learner, colours), replace(entry, runs=source.runs)
            about, why = {"learner": name}, "too few lived to any age"
            lines.append(Curve(panel, about, rewards, style, UNBOUNDED, False, why))
    any_dashed = not request.overlay and any(line.style.dashes == DASHED for line in lines)
    title = "Reward by age, among survivors" + "; dashed: frozen" * any_dashed
    labels = "age (steps)", "reward per step"
    return curves.of_variants(request, entries, title, lines, "learner", labels)


def _binned_ages(ages: pd.DataFrame, label: str) -> pd.DataFrame:
    """Only ages that half of the runs reach: the mean of a lucky few would swamp the scale."""
    ages = ages[(ages["learner"] == label) & (ages["age"] < OLD_AGE)]
    ages = ages.assign(
        age=ages["age"] // AGE_BIN * AGE_BIN + (AGE_BIN - 1) / 2,
        reward=ages["mean_reward"] * ages["organism_steps"],
    )
    bins = ages.groupby(["run", "age"], observed=True)[["reward", "organism_steps"]].sum()
    bins = bins[bins["organism_steps"] >= MIN_STEPS].reset_index()
    return bins[bins.groupby("age")["run"].transform("size") > ages["run"].nunique() / 2]


def _frozen_twins(entry: Entry, others: Sequence[Entry]) -> list[tuple[Entry, Learner]]:
    """Frozen copies of its learners, from these variants, which share its `_stage`."""
    wanted = {each["name"] for each in entry.learners if each["learning"]}
    wanted -= {each["name"] for each in entry.learners if not each["learning"]}
    twins = {
        each["name"]: (other, each)
        for other in reversed(others)
        for each in other.learners
        if each["name"] in wanted and is_frozen(each)
    }
    return list(twins.values())


def _stage(entry: Entry) -> str:
    """All about a variant but who is frozen."""
    world = entry.resolved | dict.fromkeys(("name", "description", "replicates", "organisms"))
    organisms = entry.resolved["organisms"] | dict.fromkeys(("learners", "learning"))
    names = [each["name"] for each in entry.learners]
    return json.dumps([world, organisms, names], sort_keys=True)
