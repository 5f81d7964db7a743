"""Find the setting with the highest or lowest mean, and measure it again on fresh seeds.

A surface is fitted to all the runs, so that neighbours share their evidence and no lucky run wins.
Half of each round is proposed by Optuna. The other half tries the peaks of surfaces that would fit
the runs as well (Thompson sampling), which can lie at the very edge of a range.
"""

from collections.abc import Collection, Generator, Sequence
from typing import Any

import numpy as np

from alife.searches.methods import confirming, space
from alife.searches.methods.confirming import NO_GAIN, UNKNOWN, Confirmation, Name
from alife.searches.methods.history import History, Rounds, first_size, require
from alife.searches.methods.proposals import promising_places
from alife.searches.methods.protocol import Axis, Estimate, Finding, Method, Point, Probe
from alife.searches.methods.surface import Draws, Surface
from alife.terms import Array

LEAST_FRESH = 8  # seeds on which the winner and the scenario's own values are each measured
FRESH_SHARE = 0.1  # of the budget, for each of those two
N_DRAWS = 300  # behind the keys' intervals
SLIGHT = 0.1  # a key hardly matters if its effect is under this share of the strongest key's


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

    def own_keys(self, winner: Point | None) -> tuple[dict[str, Estimate], list[str]]:
        """Return rows and notes for the keys, when the own values are kept in place of `winner`."""
        own = self.own or [np.nan] * len(self.axes)
        rows = {
            key: Estimate(value, min(row.low, value), max(row.high, value))
            for (key, row), value in zip(self.keys(winner)[0].items(), own, strict=True)
        }
        return rows, self.history.failure_notes()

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


def _together(searches: dict[Name, Rounds]) -> Rounds:
    """Join the rounds of several searches, and give each probe that has no learner its key."""
    told: dict[Name, Any] = dict.fromkeys(searches)
    while True:
        asked = {}
        for learner, values in told.items():
            try:
                asked[learner] = searches[learner].send(values)
            except StopIteration:
                continue
        if not asked:
            return
        marked = [p._replace(learner=p.learner or name) for name in asked for p in asked[name]]
        replies = iter((yield marked))
        told = {name: [next(replies) for _ in probes] for name, probes in asked.items()}


def _search_and_confirm(
    climbs: dict[Name, _Climb], budget: int, rivals: Collection[str] = ()
) -> Generator[list[Probe], list[Array], tuple[Finding, dict[Name, Array]]]:
    """Give each climb `budget` runs. Return the finding, and each chosen setting's fresh values."""
    n = max(LEAST_FRESH, int(budget * FRESH_SHARE))
    yield from _together({name: each.rounds(budget - 2 * n) for name, each in climbs.items()})
    chosen = {name: each.winner() for name, each in climbs.items()}
    fresh: dict[Name, Confirmation] = {}
    rounds = {}
    for name, climb in climbs.items():
        if name not in fresh:
            company = [each for each in climbs if each in rivals] if name in rivals else [name]
            confirmation = Confirmation({each: chosen[each] for each in company}, n, climb.sign)
            fresh |= dict.fromkeys(company, confirmation)
            rounds[name] = confirmation.rounds()
    yield from _together(rounds)
    rows: dict[str, Estimate] = {}
    notes, bests = [], {}
    kept = tuple(name for name in climbs if fresh[name].is_dropped(name))
    for name, climb in climbs.items():
        prefix, best, gain = f"{name}." * bool(name), fresh[name].best(name), NO_GAIN
        key_rows, key_notes = (climb.own_keys if name in kept else climb.keys)(chosen[name])
        if not climb.axes:
            notes.append(f"There is nothing to tune for {name}, so its own values were used.")
        elif chosen[name] is None:
            best, gain = np.full(n, np.nan), UNKNOWN
        else:
            notes += fresh[name].notes(name)
            gain = NO_GAIN if name in kept else fresh[name].gains[name]
        notes += [
            f"For {name}: {each}" if name and f"{name}." not in each else each for each in key_notes
        ]
        shape = confirming.shape_of(*fresh[name].all_values(name), *climb.history.values.values())
        rows |= key_rows | {f"{prefix}best": confirming.mean_of(best, shape), f"{prefix}gain": gain}
        bests[name] = best
    return Finding(rows, chosen | {name: climbs[name].own for name in kept}, notes, kept), bests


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
    rivals: Collection[str] = (),
) -> Method:
    """Maximise each learner with an equal share of the budget, and compare each with the first.

    The learners in `rivals` share one world, so their winners are measured together.
    """
    require(budget, least_tuning_budget(axes_by_learner))
    climbs: dict[Name, _Climb] = {
        name: _Climb(axes, own_by_learner.get(name), seed, 1)
        for name, axes in axes_by_learner.items()
    }
    finding, bests = yield from _search_and_confirm(climbs, budget // len(climbs), rivals)
    first, *others = axes_by_learner
    for name in others:
        row = "difference" if len(others) == 1 else f"{name}.difference"
        finding.rows[row] = confirming.difference(bests[name], bests[first])
    return finding
