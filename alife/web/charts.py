"""Draw the page's charts: the history that is shown, and others of its world, against time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from alife.scenario.keys.events import steps_of
from alife.terms import Array
from alife.web.counts import Counts
from alife.web.histories import Histories, History
from alife.web.protocol import Payload
from alife.world.pictures import palette

REWARD_POINTS = 80  # rewards are noisy, so each is a mean over more steps
SIDE = 1000  # a chart's lines lie in a square of this side, which the page stretches
MAX_TICKS = 30  # for each event
MAX_OTHERS = 5  # of the histories that are drawn beside the present one. They are the latest.
SHORTEST = 50  # steps

Series = tuple[Array, Array]  # steps, and values as [step, line], which are NaN where there is none


class ChartLine(NamedTuple):
    """A chart's line has a value at each of some steps."""

    name: str
    colour: str
    steps: Array
    values: Array
    now: float  # at the step that is shown
    is_faint: bool = False  # as that of another history is, which the legend leaves out


def charts(histories: Histories, labels: dict[History, tuple[str, str]]) -> list[Payload]:
    """Return the data for each of the page's charts of population and reward against time.

    `labels` has the name and colour of each history that starts from the same world as the one
    shown.
    """
    world, own = histories.world, histories.now.history
    others = [each for each in labels if each is not own][-MAX_OTHERS:]
    counts = [histories.counts[each] for each in (own, *others)]
    so_far, biology = counts[0].then(Counts.of(world)), world.scenario.organisms

    def lines(series: Callable[[Counts], Series], names: list[tuple[str, str]]) -> list[ChartLine]:
        present = series(so_far)[1][-1]
        return [
            ChartLine(*name, steps, column, present[n] if n < len(present) else np.nan, bool(k))
            for k, (steps, values) in enumerate(map(series, counts))
            for n, (name, column) in enumerate(zip(names, values.T, strict=False))
        ]

    noun = "Organisms" if biology else "Live cells"
    bands = [(band.name, palette.distinct(n)) for n, band in enumerate(world.scenario.climate)]
    shown = {f"{noun} by band": lines(lambda each: (each.steps, each.by_band), bands)}
    if biology:
        present = np.any([each.by_level.any(axis=0) for each in (so_far, *counts)], axis=0)
        n_levels = max(np.flatnonzero(present), default=0) + 1
        levels = [(str(n + 1), palette.LEVELS[n]) for n in range(n_levels)]
        shown["Organisms by level"] = lines(lambda each: (each.steps, each.by_level), levels)
    if others:
        shown[f"{noun} by history"] = [
            ChartLine(
                *labels[history], each.steps, each.by_band.sum(axis=1), _total_at(known, world.step)
            )
            for history, each, known in zip(
                (own, *others), counts, (so_far, *counts[1:]), strict=True
            )
        ]
    if biology and biology.reference:  # in a trial the numbers are fixed, and only rewards move
        shown = {}
    if so_far.tallies.shape[2] > 1:
        learners = list(palette.of_learners(world.learners.distinct_labels).items())
        shown["Reward for each step"] = lines(_rewards, learners)
    first, end = int(counts[0].steps[0]), counts[0].last
    axis = {"first": first, "end": end, "last": max(first + SHORTEST, *(c.last for c in counts))}
    forks = {own.fork_from(each) for each in others}
    marks = {"ticks": sorted(_event_steps(histories)), "forks": sorted(forks)}
    return [{"title": title} | axis | marks | _drawn(each, axis) for title, each in shown.items()]


def _total_at(counts: Counts, step: int) -> float:
    """Return a history's whole population at a step, or NaN if it was not counted at that step."""
    return next(iter(counts.by_band[counts.steps == step].sum(axis=1)), np.nan)


def _rewards(counts: Counts) -> Series:
    tallies = (counts := counts.thinned(REWARD_POINTS)).tallies
    n_steps, reward = np.diff(tallies, axis=0, prepend=tallies[:1]).swapaxes(0, 1)
    return counts.steps, reward / np.where(n_steps > 0, n_steps, np.nan)


def _drawn(lines: list[ChartLine], axis: dict[str, int]) -> Payload:
    """Return a chart's lines as SVG points, with the lowest and highest values of its axis.

    The points lie in a square of fixed size, which the page stretches.
    """
    low, high = _bounds(np.concatenate([each.values for each in lines]))
    drawn = []
    for line in lines:
        is_known = ~np.isnan(line.values)
        across = (line.steps[is_known] - axis["first"]) * SIDE // (axis["last"] - axis["first"])
        down = (SIDE - (line.values[is_known] - low) * SIDE // (high - low)).astype(int)
        points = " ".join([f"{x},{y}" for x, y in np.c_[across, down].tolist()])
        now = None if np.isnan(line.now) else round(float(line.now), 2)
        drawn.append({"name": line.name, "colour": line.colour, "points": points, "now": now})
    faint = [each for each, line in zip(drawn, lines, strict=True) if line.is_faint]
    return {"lines": drawn[: len(drawn) - len(faint)], "faint": faint, "bottom": low, "top": high}


def _bounds(values: Array) -> tuple[float, float]:
    """Return round lower and upper limits for a chart's axis, which include these values and 0."""
    are_counts = values.dtype.kind != "f"
    known = np.append(values[~np.isnan(values)], [0, 10 if are_counts else 0.5])
    locator = MaxNLocator(2, integer=True) if are_counts else MaxNLocator(6, steps=[1, 2, 5, 10])
    ticks = locator.tick_values(known.min(), known.max())
    return round(float(ticks[0]), 6), round(float(ticks[-1]), 6)


def _event_steps(histories: Histories) -> set[int]:
    """Return the steps to mark on the page's charts: events, and swaps of food and poison."""
    scenario, history = histories.world.current, histories.now.history
    first, end = int(histories.counts[history].steps[0]), histories.last_step(history) + 1
    events = (*scenario.events, *history.events)
    times = [steps_of(event, end) for event in events if event.every != 1]
    if (biology := scenario.organisms) and biology.food and biology.food.reversal:
        times.append(range(biology.food.reversal, end, biology.food.reversal))
    return {step for steps in times for step in steps[-MAX_TICKS:] if step >= first}
