"""Learners ranked from arenas of two: who beat whom, and the order that best fits it."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from alife.render import palette
from alife.results.measures.comparison import mean_shares
from alife.results.measures.measurement import SECOND_HALF, finished_entries
from alife.results.plots.drawing import figures
from alife.results.plots.drawing.figures import Plot
from alife.results.reading import design
from alife.results.reading.names import shortened
from alife.results.reading.totals import for_each_variant
from alife.results.reading.variants import Entry
from alife.results.request import Request
from alife.results.statistics.standings import Standings, standings

MAX_CYCLES_TOLD = 4
MAX_LEARNERS_NUMBERED = 24
_KEY = "Cells: seeds won-lost, or won-tied-lost. *: established by a corrected sign test."


def ranking(request: Request, entries: Sequence[Entry]) -> Plot:
    found = standings(_duels(request, design.duels(entries)), request.confidence)
    names, n = shortened(found.order["learner"], 24), len(found.order)
    side = min(2.2 + 0.45 * n, 13)
    key = textwrap.fill(_KEY, round(13 * (side + 4.5)))
    told = figures.wrapped("\n".join(_cycles_in_words(found, names)), side + 5)
    words = request.filters.words(SECOND_HALF)
    title = f"Learners ranked by who had more body cells{words}"
    figure = figures.blank(side + 5, side + 1.1 + 0.17 * told.count("\n"), title)
    matrix, ranks = figure.subplots(1, 2, sharey=True, width_ratios=(side, 2.4))
    _draw_matrix(figure, matrix, found, names)
    for place, row in enumerate(found.order.to_dict("records")):
        figures.draw_estimate(ranks, place, row, "rank", palette.TEXT)
    note = figures.interval_note(request, found.order["rank_low"].notna().any())
    ranks.set(xlim=(0.5, n + 0.5), ylim=(n - 0.5, -0.5), xlabel=f"rank\n({note})")
    ranks.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ranks.grid(alpha=0.25)
    figure.supxlabel(f"{key}\n{told}", fontsize=9, x=0.02, ha="left")
    figure.add_numbers(_numbers(found))
    return figure


def _duels(request: Request, entries: Sequence[Entry]) -> pd.DataFrame:
    totals = request.totals.among(entries)
    shares, seeds = mean_shares(totals), request.reader.runs.set_index("run")["seed"]
    duels, finished = [], finished_entries(totals)
    for entry, own in zip(finished, for_each_variant(finished, shares, shares.index), strict=True):
        learner, rival = entry.labels
        runs = {"seed": seeds[list(own.index)].to_numpy(), "lead": own[learner] - own[rival]}
        duels.append(pd.DataFrame(runs).assign(learner=learner, rival=rival))
    return pd.concat(duels)


def _steps_of(cycle: list[int]) -> list[tuple[int, int]]:
    return list(pairwise([*cycle, cycle[0]]))


def _cycles_in_words(found: Standings, names: Sequence[str]) -> list[str]:
    lines = []
    for cycle in found.cycles[:MAX_CYCLES_TOLD]:
        is_sure = all(found.established[step] for step in _steps_of(cycle))
        chain = " beats ".join(names[place] for place in (*cycle, cycle[0]))
        lines.append(f"Cycle, outlined ({'established' if is_sure else 'may be chance'}): {chain}.")
    if n_more := len(found.cycles[MAX_CYCLES_TOLD:]):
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
    for row, column in {step for cycle in found.cycles for step in _steps_of(cycle)}:
        corner = column - 0.46, row - 0.46
        axes.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, ec=palette.distinct(3), lw=2.2))
    axes.set_yticks(range(n), names)
    axes.set_xticks(range(n), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set(xlabel="rival", ylabel="learner", facecolor=palette.RULE)
    figures.add_colour_bar(figure, colours, "share of seeds that the learner won", [axes])


def _numbers(found: Standings) -> pd.DataFrame:
    """A row for each learner and each rival that it met."""
    at = rows, columns = np.nonzero(found.wins + found.wins.T + found.ties)
    in_cycles = {step for cycle in found.cycles for step in _steps_of(cycle)}
    return (
        found.order.iloc[rows]
        .reset_index(drop=True)
        .assign(
            rival=found.order["learner"].to_numpy()[columns],
            wins=found.wins[at],
            ties=found.ties[at],
            losses=found.wins.T[at],
            beats=found.established[at],
            in_cycle=[step in in_cycles for step in zip(rows, columns, strict=True)],
        )
    )
