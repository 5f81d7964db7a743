"""Lines against time. In a look at the past, they go on to the latest step."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from alife.render import palette
from alife.scenario.schema.events import steps_of
from alife.terms import Array
from alife.watching.history import History, round_up
from alife.watching.stage import Snapshot
from alife.web.sights import Sight

POINTS, REWARD_POINTS = 240, 80  # rewards are noisy, so each is a mean over more steps
SIDE = 1000  # a chart's lines lie in a square of this side, which the page stretches
MAX_TICKS = 30  # for each event
SHORTEST = 50  # steps


class Lines(NamedTuple):
    title: str
    steps: Array
    values: Array  # [step, line]. It is NaN where there is none.
    names: list[tuple[str, str]]  # with colours
    bounds: tuple[float, float]


def charts(snapshot: Snapshot) -> list[Sight]:
    whole, scenario = (snapshot.ahead or snapshot).history, snapshot.scenario
    history, biology = whole.thinned(POINTS), scenario.organisms
    bands = [(band.name, palette.distinct(n)) for n, band in enumerate(scenario.climate)]
    noun = "Organisms" if biology else "Live cells"
    shown = [_counts(f"{noun} by band", history, history.by_band, bands)]
    if biology and not biology.reference:
        n_levels = max(np.flatnonzero(history.by_level.any(axis=0)), default=0) + 1
        levels = [(str(n + 1), palette.LEVELS[n]) for n in range(n_levels)]
        shown.append(_counts("Organisms by level", history, history.by_level, levels))
    if whole.tallies.shape[2] > 1:  # in a trial the numbers are fixed, and this is all that moves
        rewards = _rewards(whole.thinned(REWARD_POINTS), snapshot.learners)
        shown = [rewards] if biology and biology.reference else [*shown, rewards]
    return [_chart(each, snapshot, whole) for each in shown]


def _counts(title: str, history: History, counts: Array, names: list[tuple[str, str]]) -> Lines:
    return Lines(title, history.steps, counts, names, (0, round_up(int(counts.max()))))


def _rewards(history: History, labels: list[str]) -> Lines:
    n_steps, reward = np.diff(history.tallies, axis=0, prepend=history.tallies[:1]).swapaxes(0, 1)
    means = reward / np.where(n_steps > 0, n_steps, np.nan)
    known = np.append(means[n_steps > 0], 0)
    low, high = floor(2 * known.min()) / 2, max(ceil(2 * known.max()) / 2, 0.5)
    names = list(palette.of_learners(labels).items())
    return Lines("Reward for each step", history.steps, means, names, (low, high))


def _chart(lines: Lines, snapshot: Snapshot, whole: History) -> Sight:
    first, end, (low, high) = int(whole.steps[0]), int(whole.steps[-1]), lines.bounds
    span = max(end - first, SHORTEST)
    across, drawn = (lines.steps - first) * SIDE // span, []
    place = np.searchsorted(lines.steps, snapshot.step, "right") - 1
    for (name, colour), values in zip(lines.names, lines.values.T, strict=False):
        is_known = ~np.isnan(values)
        down = (SIDE - (values[is_known] - low) * SIDE // (high - low)).astype(int)
        pairs = zip(across[is_known].tolist(), down.tolist(), strict=True)
        points = " ".join([f"{x},{y}" for x, y in pairs])
        now = round(values[place].item(), 2) if is_known[place] else None
        drawn.append({"name": name, "colour": colour, "points": points, "now": now})
    ticks = sorted(
        {(step - first) * SIDE // span for step in _events(snapshot, end) if step >= first}
    )
    axes = {"first": first, "end": end, "last": first + span, "bottom": low, "top": high}
    return {"title": lines.title, "lines": drawn, "ticks": ticks, **axes}


def _events(snapshot: Snapshot, end: int) -> set[int]:
    """Their steps, and those at which food and poison change places."""
    events = (*snapshot.scenario.events, *(snapshot.ahead or snapshot).events)
    times = [steps_of(event, end + 1) for event in events if event.every != 1]
    if (biology := snapshot.scenario.organisms) and biology.food and biology.food.reversal:
        times.append(range(biology.food.reversal, end + 1, biology.food.reversal))
    return {step for steps in times for step in steps[-MAX_TICKS:]}
