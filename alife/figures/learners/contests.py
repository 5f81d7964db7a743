"""Draw the figures of learners that compete: their ranking, shares and learning curves."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from alife.figures.drawing import canvas, curves, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import Curve
from alife.figures.drawing.styles import DASHED, SOLID
from alife.results.measures import named
from alife.results.measures.comparison import mean_shares
from alife.results.measures.measurement import SECOND_HALF, finished_entries
from alife.results.reading import variants
from alife.results.reading.names import shortened
from alife.results.reading.totals import for_each_variant
from alife.results.reading.variants import StoredVariant, all_labels
from alife.results.request import Request
from alife.results.statistics.estimates import FRACTION, UNBOUNDED
from alife.results.statistics.standings import Standings, standings
from alife.terms import OLD_AGE
from alife.world.pictures import palette

MAX_ROWS = 120
MIN_STEPS = 20  # organism-steps in a run, for an age to be drawn
AGE_BIN = 4  # steps
MAX_CYCLES_LISTED = 4
MAX_LEARNERS_NUMBERED = 24
_KEY = (
    "Each square has the seeds won-lost, or won-tied-lost.",
    "A star marks a win that a corrected sign test establishes.",
)


def ranking(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a matrix of who beat whom in runs of two learners, beside each learner's rank."""
    found = standings(_duels(request, variants.duels(entries)), request.confidence)
    names, n = shortened(found.order["learner"], 24), len(found.order)
    side = min(2.2 + 0.45 * n, 13)
    notes = canvas.wrapped("\n".join([*_KEY, *_cycles_in_words(found, names)]), side + 5)
    words = request.filters.words(SECOND_HALF)
    title = f"Learners ranked by who had more body cells{words}"
    figure = canvas.blank(side + 5, side + 0.93 + 0.17 * notes.count("\n"), title)
    matrix, ranks = figure.subplots(1, 2, sharey=True, width_ratios=(side, 2.4))
    _draw_matrix(figure, matrix, found, names)
    for place, row in enumerate(found.order.to_dict("records")):
        canvas.draw_estimate(ranks, place, row, "rank", palette.TEXT)
    note = canvas.interval_note(request, found.order["rank_low"].notna().any())
    ranks.set(xlim=(0.5, n + 0.5), ylim=(n - 0.5, -0.5), xlabel=f"rank\n({note})")
    ranks.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ranks.grid(alpha=0.25)
    figure.supxlabel(notes, fontsize=9, x=0.02, ha="left")
    figure.add_numbers(_numbers(found))
    return figure


def _duels(request: Request, entries: Sequence[StoredVariant]) -> pd.DataFrame:
    """Return a row for each finished run of two learners: `seed`, `lead`, `learner` and `rival`.

    `lead` is the learner's mean share of the body cells less the rival's.
    """
    totals = request.totals.among(entries)
    shares, seeds = mean_shares(totals), request.reader.runs.set_index("run")["seed"]
    duels, finished = [], finished_entries(totals)
    for entry, own in zip(finished, for_each_variant(finished, shares, shares.index), strict=True):
        learner, rival = entry.labels
        runs = {"seed": seeds[list(own.index)].to_numpy(), "lead": own[learner] - own[rival]}
        duels.append(pd.DataFrame(runs).assign(learner=learner, rival=rival))
    return pd.concat(duels)


def _pairs_in(cycle: list[int]) -> list[tuple[int, int]]:
    """Turn a cycle of wins, such as [A, B, C], into the pairs (A, B), (B, C) and (C, A)."""
    return list(pairwise([*cycle, cycle[0]]))


def _cycles_in_words(found: Standings, names: Sequence[str]) -> list[str]:
    lines = []
    for cycle in found.cycles[:MAX_CYCLES_LISTED]:
        is_sure = all(found.established[pair] for pair in _pairs_in(cycle))
        chain = " beats ".join(names[place] for place in (*cycle, cycle[0]))
        lines.append(f"Cycle, outlined ({'established' if is_sure else 'may be chance'}): {chain}.")
    if n_more := len(found.cycles[MAX_CYCLES_LISTED:]):
        lines.append(f"More cycles, outlined too: {n_more:,}.")
    return lines or ["There is no cycle among the pairs that met."]


def _draw_matrix(figure: Plot, axes: Axes, found: Standings, names: Sequence[str]) -> None:
    wins, ties, n = found.wins, found.ties, len(names)
    games = wins + wins.T + ties
    won = (wins + ties / 2) / np.where(games, games, np.nan)
    colours = axes.imshow(won, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    for at in map(tuple, np.argwhere(games) if n <= MAX_LEARNERS_NUMBERED else ()):
        counts = (wins[at], *[ties[at]] * bool(ties[at]), wins.T[at])
        text = "-".join(map(str, counts)) + "*" * bool(
            found.established[at] | found.established.T[at]
        )
        ink = "white" if abs(won[at] - 0.5) > 0.3 else "black"
        axes.text(at[1], at[0], text, c=ink, fontsize=9 if n <= 8 else 7, ha="center", va="center")
    for row, column in {pair for cycle in found.cycles for pair in _pairs_in(cycle)}:
        corner = column - 0.46, row - 0.46
        axes.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, ec=palette.distinct(3), lw=2.2))
    axes.set_yticks(range(n), names)
    axes.set_xticks(range(n), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set(xlabel="rival", ylabel="learner", facecolor=palette.RULE)
    canvas.add_colour_bar(figure, colours, "share of seeds that the learner won", [axes])


def _numbers(found: Standings) -> pd.DataFrame:
    """Return the data behind the figure that ranks learners by their wins over each other.

    There is a row for each learner and each rival that it met.
    """
    at = rows, columns = np.nonzero(found.wins + found.wins.T + found.ties)
    in_cycles = {pair for cycle in found.cycles for pair in _pairs_in(cycle)}
    return (
        found.order.iloc[rows]
        .reset_index(drop=True)
        .assign(
            rival=found.order["learner"].to_numpy()[columns],
            wins=found.wins[at],
            ties=found.ties[at],
            losses=found.wins.T[at],
            beats=found.established[at],
            in_cycle=[pair in in_cycles for pair in zip(rows, columns, strict=True)],
        )
    )


def shares(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw each learner's mean share of body cells, with its interval.

    If there are several variants and all are duels, only the first learner of each is drawn.
    """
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
    note = canvas.interval_note(request, table["share_low"].notna().any())
    title = f"Share of body cells{request.filters._replace(learner=()).words(SECOND_HALF)}"
    title += canvas.in_brackets(["mean", note, "0 for all while nobody is alive" * any_empty])
    title += canvas.truncation_note(MAX_ROWS, len(rows), "row")
    rows = rows[:MAX_ROWS]
    figure = canvas.blank(9, 1.4 + canvas.height_of_rows(len(rows)), title)
    axes = figure.subplots()
    for place, (_, _, (colour, dashes)) in enumerate(rows):
        canvas.draw_estimate(axes, place, table.iloc[place], "share", colour, dashes == SOLID)
    if all_duels and not any_empty:
        axes.axvline(0.5, color="#555555", linewidth=0.8, zorder=0)
    titles = request.titles(entry for entry, _, _ in rows)
    canvas.name_rows(axes, _row_names(titles, list(table["learner"])))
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


def learners(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw each learner's share of body cells over time."""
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


def learning(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw each learner's mean reward against the age of its organisms.

    If another variant has a copy of the learner with learning turned off, that is drawn too.
    """
    reader, lines = request.reader, []
    lenders = defaultdict[str, list[StoredVariant]](list)
    for entry in [] if request.overlay or request.filters.learner else reader.entries:
        if any(map(styles.is_frozen, entry.learners)):
            lenders[_setup_key(entry)].append(entry)
    copies = {entry.key: _frozen_copies(entry, lenders[_setup_key(entry)]) for entry in entries}
    lent = {source.key for found in copies.values() for source, _ in found}
    entries = [entry for entry in entries if entry.key not in lent] or entries
    style_of = {(e.key, label): s for e, label, s in styles.of_learners(request, reader.entries)}
    for entry in curves.entries_drawn(request, entries):
        own = [(entry, label) for label in entry.labels if (entry.key, label) in style_of]
        sources = {source.key: source for source, _ in (*own, *copies[entry.key])}
        ages = {key: reader.read("ages", None, source.runs) for key, source in sources.items()}
        for source, name in (*own, *copies[entry.key]):
            rewards, style = _rewards_by_age(ages[source.key], name), style_of[source.key, name]
            if style.dashes == DASHED and "frozen" not in name and not request.overlay:
                name += " (frozen)"
            panel, why = replace(entry, runs=source.runs), "too few lived to any age"
            lines.append(Curve(panel, {"learner": name}, rewards, style, UNBOUNDED, why))
    any_dashed = not request.overlay and any(line.style.dashes == DASHED for line in lines)
    title = "Reward by age, among survivors" + "; frozen learners are dashed" * any_dashed
    labels = "age (steps)", "reward per step"
    if not request.overlay and all(entry.is_trial for entry in entries):
        # Trials differ in how long anyone lives, so each panel has its own axes.
        title += canvas.truncation_note(request.max_panels, len(entries))
        return curves.draw(request, title, lines, curves.VARIANT, "learner", labels, share=False)
    return curves.of_variants(request, entries, title, lines, "learner", labels)


def _rewards_by_age(ages: pd.DataFrame, label: str) -> pd.Series:
    """Return a learner's mean reward per step, by run and bin of age.

    Only ages that most runs reach are kept, since the mean of a lucky few would swamp the scale.
    """
    ages = ages[(ages["learner"] == label) & (ages["age"] < OLD_AGE)]
    ages = ages.assign(
        age=ages["age"] // AGE_BIN * AGE_BIN + (AGE_BIN - 1) / 2,
        reward=ages["mean_reward"] * ages["organism_steps"],
    )
    bins = ages.groupby(["run", "age"], observed=True)[["reward", "organism_steps"]].sum()
    bins = bins[bins["organism_steps"] >= MIN_STEPS].reset_index()
    bins = bins[bins.groupby("age")["run"].transform("size") > ages["run"].nunique() / 2]
    return bins.set_index(["run", "age"]).eval("reward / organism_steps")


def _frozen_copies(
    entry: StoredVariant, others: Sequence[StoredVariant]
) -> list[tuple[StoredVariant, str]]:
    """Find copies of a variant's learners that have learning turned off, to plot as controls.

    Return the variant and label of each copy. `others` are the variants to search, and must differ
    from this one only in which learners learn.
    """
    wanted = {each["name"] for each in entry.learners if each["learning"]}
    wanted -= {each["name"] for each in entry.learners if not each["learning"]}
    copies = {
        each["name"]: (other, each["label"])
        for other in reversed(others)
        for each in other.learners
        if each["name"] in wanted and styles.is_frozen(each)
    }
    return list(copies.values())


def _setup_key(entry: StoredVariant) -> str:
    """Return a key that is equal for variants that differ only in which learners learn."""
    world = entry.resolved | dict.fromkeys(("name", "description", "replicates", "organisms"))
    organisms = entry.resolved["organisms"] | dict.fromkeys(("learners", "learning"))
    names = [each["name"] for each in entry.learners]
    return json.dumps([world, organisms, names], sort_keys=True)
