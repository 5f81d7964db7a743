"""Find the setting with the highest or lowest mean, and measure it again on fresh seeds.

A surface is fitted to all the runs, so that neighbours share their evidence and no lucky run wins.
Half of each round is proposed by Optuna. The other half tries the peaks of surfaces that would fit
the runs as well (Thompson sampling), which can lie at the very edge of a range.
"""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from alife.results.statistics import sums
from alife.searches.methods import space
from alife.searches.methods.history import History, Rounds, cleaned, first_size, require
from alife.searches.methods.proposals import promising_places
from alife.searches.methods.protocol import (
    FIRST_FRESH_SEED,
    Axis,
    Estimate,
    Finding,
    Method,
    Point,
    Probe,
)
from alife.searches.methods.surface import Draws, Surface
from alife.terms import Array

CONFIDENCE = 0.95
LEAST_FRESH = 8  # seeds on which the winner and the scenario's own values are each measured
FRESH_SHARE = 0.1  # of the budget, for each of those two
N_DRAWS = 300  # behind the keys' intervals
SLIGHT = 0.1  # a key hardly matters if its effect is under this share of the strongest key's
UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def least_budget(n_axes: int) -> int:
    """Return the fewest runs with which `optimise` can search this many keys."""
    searching = first_size(n_axes) + 8 if n_axes else 0
    return max(searching + 2 * LEAST_FRESH, int(np.ceil(searching / (1 - 2 * FRESH_SHARE))))


def least_tuning_budget(axes_by_learner: dict[str, list[Axis]]) -> int:
    """Return the fewest runs with which `tune` can give each learner an equal share."""
    return len(axes_by_learner) * max(least_budget(len(a)) for a in axes_by_learner.values())


def _softened(means: Array) -> Array:
    """Draw in the means that lie far below the rest, which would flatten the surface's top."""
    low, high = np.quantile(means, (0.4, 0.95))
    if high == low:
        return means
    depth = np.maximum(low - means, 0) / (high - low)
    return np.where(depth > 1, low - (high - low) * (1 + np.log(np.maximum(depth, 1))), means)


class _Climb:
    """A climb is the search for one best setting, up to the choice of its winner."""

    def __init__(self, axes: Sequence[Axis], own: Point | None, seed: Any, sign: int) -> None:
        self.axes, self.own, self.sign = axes, own, sign
        self.history, self.rng = History(axes), np.random.default_rng(seed)
        self.surface: Surface | None = None

    def rounds(self, stop: int) -> Rounds:
        history, axes = self.history, self.axes
        if not axes:
            return
        points = self._anywhere(first_size(len(axes)))
        if self.own is not None and space.inside(axes, self.own):
            points[:2] = [self.own] * 2
        yield from history.run(points, 1, stop)
        while True:
            if history.points:
                means = _softened(self.sign * history.means)
                self.surface = Surface(history.places, means, history.counts, self.surface)
            if history.n_runs >= stop:
                return
            n_points, n_seeds = history.next_round()
            yield from history.run(self._proposals(n_points), n_seeds, stop)

    def _anywhere(self, n: int) -> list[Point]:
        return [space.point_at(self.axes, u) for u in space.spread(n, len(self.axes), self.rng)]

    def _proposals(self, n: int) -> list[Point]:
        if len(self.history.points) < 4 or not np.ptp(self.history.means):
            return self._anywhere(n)  # nothing points the way yet
        assert self.surface
        history = self.history
        fitted = self.surface.mean(history.tried)
        scores = np.where(history.allowed(history.tried), fitted, fitted.min() - np.ptp(fitted))
        proposed = promising_places(history.tried, scores, n - n // 2, self.rng)
        return [space.point_at(self.axes, place) for place in (*self._peaks(n // 2), *proposed)]

    def _peaks(self, n: int, neighbours: int = 1) -> Array:
        """Return the highest place of each of `n` draws, of which the first is the estimate."""
        assert self.surface
        draws = Draws(self.surface, n, self.rng)
        places = self.history.candidates(self.surface.mean(self.history.places), self.rng)
        peaks = places[draws.everywhere(places).argmax(1)]
        heights, slopes = draws.each(peaks)
        steps = np.full((n, 1), 0.05)
        for _ in range(10):
            blocked = ((peaks <= 0) & (slopes < 0)) | ((peaks >= 1) & (slopes > 0))
            way = np.where(blocked, 0, slopes) * np.minimum(self.surface.lengths, 2) ** 2
            way /= np.linalg.norm(way, axis=1, keepdims=True) + 1e-300
            moved = space.snapped(self.axes, peaks + steps * way)
            new_heights, new_slopes = draws.each(moved)
            up = (new_heights > heights) & self.history.allowed(moved, neighbours)
            peaks[up], heights[up], slopes[up] = moved[up], new_heights[up], new_slopes[up]
            steps *= np.where(up, 1.5, 0.4)[:, None]
        return peaks

    def winner(self) -> Point | None:
        """Return the setting that was tried and has the best estimate, or None if none works."""
        if not self.surface:
            return None
        history = self.history
        scores = self.surface.mean(history.places)
        return history.points[np.argmax(np.where(history.allowed(history.places), scores, -np.inf))]

    def keys(self, winner: Point | None) -> tuple[dict[str, Estimate], list[str]]:
        """Return a row for each key, and the notes on them."""
        notes = self.history.failure_notes() if self.axes else []
        if winner is None:
            return {axis.name: UNKNOWN for axis in self.axes}, notes
        if not np.ptp(self.history.means):
            ends = np.repeat([[0.0] * len(winner), [1.0] * len(winner)], 2, axis=0)
            notes.append("Every setting gave the same value, so none of the keys seems to matter.")
            return space.key_rows(self.axes, winner, ends), notes
        peaks = self._peaks(N_DRAWS, neighbours=3)
        slight = self._slight(winner, peaks)
        for i, axis in enumerate(self.axes):
            if axis.name in slight:
                peaks[:, i] = np.linspace(0, 1, len(peaks))
        if slight:
            notes.append(
                f"No best value was found for {space.listed(slight)}. The effect is slight, or "
                "needs more runs to show."
            )
        notes += space.edge_notes(self.axes, winner, slight)
        return space.key_rows(self.axes, winner, peaks), notes

    def _slight(self, winner: Point, peaks: Array) -> list[str]:
        """Return the keys along which the surface hardly changes, or may peak anywhere."""
        assert self.surface
        effects, errors = [], []
        for i in range(len(self.axes)):
            line = np.tile(space.place_of_point(self.axes, winner), (17, 1))
            line[:, i] = np.linspace(0, 1, len(line))
            effects.append(np.ptp(self.surface.mean(line)))
            errors.append(np.sqrt(self.surface.variance(line).mean()))
        means = self.sign * self.history.means
        # Softening hides part of the strongest effect, but one deep pit must not dwarf every key.
        strongest = max(effects) + min(np.ptp(means) - np.ptp(_softened(means)), 2 * max(effects))
        slight = np.array(effects) < np.maximum(SLIGHT * strongest, 2 * np.array(errors))
        slight |= np.ptp(np.quantile(peaks, (0.025, 0.975), axis=0), axis=0) > 0.9
        return [axis.name for axis, kept in zip(self.axes, slight, strict=True) if kept]


def _mean(values: Array, shape: sums.Shape) -> Estimate:
    found = sums.mean_of(sums.without_deaths(values[~np.isnan(values)]), shape)
    return Estimate(*sums.as_columns("", found, CONFIDENCE).values())


def _shape(*samples: Array) -> sums.Shape:
    values = np.concatenate(samples)
    return sums.shape_of(sums.without_deaths(values[~np.isnan(values)]), None)


def _difference(a: Array, b: Array) -> Estimate:
    """Return the mean of one setting's runs less another's, on seeds where both have a value."""
    pair = [sums.without_deaths(each[~np.isnan(a - b)]) for each in (a, b)]
    found = sums.paired_sum(np.array([1, -1]), pair, _shape(a, b))
    return Estimate(*sums.as_columns("", found, CONFIDENCE).values())


def _gain_notes(gain: Estimate, of: str) -> list[str]:
    if gain.low > 0:
        return []
    if np.isnan(gain.low):
        verdict = "cannot be compared with the scenario's own values, as too few runs gave a value"
    elif gain.high < 0:
        verdict = "is worse than the scenario's own values, so keep those"
    else:
        verdict = "is not shown to be better than the scenario's own values"
    return [f"The best setting found{of} {verdict}."]


def _together(searches: dict[str | None, Rounds]) -> Rounds:
    """Join the rounds of several searches, and mark each probe with its learner."""
    told: dict[str | None, Any] = dict.fromkeys(searches)
    while True:
        asked = {}
        for learner, values in told.items():
            try:
                asked[learner] = searches[learner].send(values)
            except StopIteration:
                continue
        if not asked:
            return
        replies = iter((yield [p._replace(learner=name) for name in asked for p in asked[name]]))
        told = {name: [next(replies) for _ in probes] for name, probes in asked.items()}


def _search_and_confirm(
    climbs: dict[str | None, _Climb], budget: int
) -> Generator[list[Probe], list[Array], tuple[Finding, dict[str | None, Array]]]:
    """Give each climb `budget` runs. Return the finding, and each winner's fresh values."""
    n = max(LEAST_FRESH, int(budget * FRESH_SHARE))
    yield from _together({name: each.rounds(budget - 2 * n) for name, each in climbs.items()})
    chosen = {name: each.winner() for name, each in climbs.items()}
    probes = [
        Probe(point, FIRST_FRESH_SEED, n, name)
        for name, winner in chosen.items()
        for point in dict.fromkeys((winner, None))
    ]
    fresh = {(p.learner, p.point): cleaned(v) for p, v in zip(probes, (yield probes), strict=True)}
    rows: dict[str, Estimate] = {}
    notes, bests = [], {}
    for name, climb in climbs.items():
        prefix, of = (f"{name}.", f" for {name}") if name else ("", "")
        best, own = fresh[name, chosen[name]], fresh[name, None]
        key_rows, key_notes = climb.keys(chosen[name])
        if not climb.axes:
            gain = Estimate(0.0, 0.0, 0.0)
            notes.append(f"There is nothing to tune{of}, so its own values were used.")
        elif chosen[name] is None:
            best, gain = np.full(n, np.nan), UNKNOWN
        else:
            gain = _difference(best, own) if climb.sign > 0 else _difference(own, best)
            notes += _gain_notes(gain, of)
            if n_lost := np.isnan(best).sum():
                notes.append(
                    f"The best setting found{of} gave no value on {n_lost} of its {n} fresh seeds, "
                    "which are left out of its mean."
                )
        notes += [
            f"For {name}: {each}" if name and f"{name}." not in each else each for each in key_notes
        ]
        shape = _shape(best, own, *climb.history.values.values())
        rows |= key_rows | {f"{prefix}best": _mean(best, shape), f"{prefix}gain": gain}
        bests[name] = best
    return Finding(rows, chosen, notes), bests


def optimise(
    axes: Sequence[Axis], own: Point | None, budget: int, seed: int, maximise: bool
) -> Method:
    """Find the setting with the best mean, and its gain over the scenario's `own` values."""
    require(budget, least_budget(len(axes)))
    climb = _Climb(axes, own, seed, 1 if maximise else -1)
    finding, _ = yield from _search_and_confirm({None: climb}, budget)
    return finding


def tune(
    axes_by_learner: dict[str, list[Axis]],
    own_by_learner: dict[str, Point | None],
    budget: int,
    seed: int,
) -> Method:
    """Maximise each learner with an equal share of the budget, and compare each with the first."""
    require(budget, least_tuning_budget(axes_by_learner))
    climbs: dict[str | None, _Climb] = {
        name: _Climb(axes, own_by_learner.get(name), seed, 1)
        for name, axes in axes_by_learner.items()
    }
    finding, bests = yield from _search_and_confirm(climbs, budget // len(climbs))
    first, *others = axes_by_learner
    for name in others:
        row = "difference" if len(others) == 1 else f"{name}.difference"
        finding.rows[row] = _difference(bests[name], bests[first])
    return finding
