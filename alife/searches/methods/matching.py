"""Find the setting whose means come closest to a target, and say which keys it cannot pin down.

Surfaces are fitted to the means themselves, not to their error, which would favour quiet settings.
Each round tries the best matches of surfaces that would fit the runs as well.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from alife.results.statistics import estimates
from alife.searches.methods import space
from alife.searches.methods.history import History, cleaned, first_size, require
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
LEAST_FRESH = 12
FRESH_SHARE = 0.15
MOST_SURFACES = 6  # more targets than this are reduced to their main patterns
N_DRAWS = 200
LOOSE = 0.5  # a key is not pinned down if its interval takes this share of its range
CLOSE_ENOUGH = 0.01  # an error that is never called a mismatch
UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def least_budget(n_axes: int) -> int:
    """Return the fewest runs with which `match` can search this many keys."""
    return first_size(n_axes) + 8 + LEAST_FRESH


class _Fit:
    """A fit holds surfaces for the scaled misses, which are all zero where the target is met."""

    def __init__(self, history: History, misses: Array, last: "_Fit | None") -> None:
        self.history = history
        if misses.shape[1] > MOST_SURFACES:
            centred = (misses - misses.mean(0)) * np.sqrt(history.counts)[:, None]
            patterns = np.linalg.svd(centred, full_matrices=False)[2]
            misses = misses @ patterns[: min(MOST_SURFACES, len(history.axes) + 2)].T
        before = dict(enumerate(last.surfaces if last else ()))
        self.surfaces: list[Surface] = [
            Surface(history.places, column, history.counts, before.get(i))
            for i, column in enumerate(misses.T)
        ]

    def doubt(self, places: Array) -> Array:
        """Return the summed squared standard errors of the misses at each place."""
        return np.sum([each.variance(places) for each in self.surfaces], axis=0)

    def loss(self, places: Array) -> Array:
        """Return the expected sum of the squared misses at each place."""
        means = np.array([each.mean(places) for each in self.surfaces])
        return np.sum(means**2, axis=0) + self.doubt(places)

    def matches(self, n: int, rng: np.random.Generator, every: bool = False) -> Array:
        """Return the best match of each of `n` draws. With `every`, add others that are as good."""
        draws = [Draws(each, n, rng) for each in self.surfaces]
        places = self.history.candidates(-self.loss(self.history.places), rng, 128)
        losses = np.sum([each.everywhere(places) ** 2 for each in draws], axis=0)
        best, least = self._descend(draws, places[losses.argmin(1)], 10 if every else 4)
        if not every:
            return best
        others, losses = self._descend(draws, rng.random(best.shape), 12)
        tolerance = self.doubt(best[:1])[0] / len(draws) + 1e-8
        kept = (losses <= least + tolerance) & self.history.allowed(others, 3)
        return np.vstack([best, others[kept]])

    def _descend(self, draws: list[Draws], places: Array, n_steps: int) -> tuple[Array, Array]:
        """Move each draw's place to a better match, by Levenberg and Marquardt's steps."""

        def measure(places: Array) -> tuple[Array, Array]:
            heights, slopes = zip(*(each.each(places) for each in draws), strict=True)
            return np.stack(heights, axis=1), np.stack(slopes, axis=1)

        places = space.snapped(self.history.axes, places)
        misses, slopes = measure(places)
        damping = np.full(len(places), 0.01)
        for _ in range(n_steps):
            pull = np.einsum("dta,dt->da", slopes, misses)
            free = ~(((places <= 0) & (pull > 0)) | ((places >= 1) & (pull < 0)))
            curvature = np.einsum("dta,dtb->dab", slopes * free[:, None], slopes * free[:, None])
            ridge = damping * np.trace(curvature, axis1=1, axis2=2) + 1e-30
            curvature += ridge[:, None, None] * np.eye(places.shape[1])
            step = np.linalg.solve(curvature, (pull * free)[..., None])[..., 0]
            moved = space.snapped(self.history.axes, places - step)
            new_misses, new_slopes = measure(moved)
            down = (np.sum(new_misses**2 - misses**2, axis=1) < 0) & self.history.allowed(moved)
            places[down], misses[down] = moved[down], new_misses[down]
            slopes[down] = new_slopes[down]
            damping = np.maximum(damping * np.where(down, 0.3, 8), 1e-6)
        return places, np.sum(misses**2, axis=1)

    def effects(self, place: Array) -> Array:
        """Return how far the means move as each key alone goes through its range."""
        effects = []
        for i in range(len(place)):
            line = np.tile(place, (17, 1))
            line[:, i] = np.linspace(0, 1, len(line))
            effects.append(np.linalg.norm([np.ptp(each.mean(line)) for each in self.surfaces]))
        return np.array(effects)


def error_of(misses: Array) -> Estimate:
    """Return the root mean square of the means of float[run, target] misses, with an interval.

    Noise alone makes that number positive, so the interval's lower end allows for it.
    """
    misses = misses[~np.isnan(misses).any(1)]
    if not len(misses):
        return UNKNOWN
    n, root, means = len(misses), np.sqrt(misses.shape[1]), misses.mean(0)
    length = float(np.linalg.norm(means))
    if n < estimates.fewest_runs(CONFIDENCE):
        return Estimate(float(length / root), np.nan, np.nan)
    along = misses @ means / length if length else misses[:, misses.std(0).argmax()]
    low, high = estimates.mean_interval(along, CONFIDENCE)
    covariance = np.atleast_2d(np.cov(misses.T)) / n
    # The squared length has mean x² + trace and variance 4 x² error² + 2 trace(covariance²).
    t = scipy.special.stdtrit(n - 1, (1 + CONFIDENCE) / 2)
    excess, margin = length**2 - np.trace(covariance), length - low
    floor = 2 * t**2 * np.sum(covariance**2)
    square = excess + 2 * margin**2 - np.sqrt(max(4 * margin**2 * (excess + margin**2) + floor, 0))
    least = min(np.sqrt(max(square, 0)), length) if excess > np.sqrt(floor) else 0
    return Estimate(*(float(each / root) for each in (length, least, max(high, length))))


def _keys(
    fit: _Fit, winner: Point, rng: np.random.Generator
) -> tuple[dict[str, Estimate], list[str]]:
    """Return a row for each key, and notes on those that are loose or at an edge."""
    axes = fit.history.axes
    place, plausible = space.place_of_point(axes, winner), fit.matches(N_DRAWS, rng, every=True)
    effects = fit.effects(place)
    idle = effects <= max(0.03 * effects.max(), 3 * np.sqrt(fit.doubt(place[None])[0]))
    plausible[:, idle] = np.linspace(0, 1, len(plausible))[:, None]
    widths = np.ptp(np.quantile(plausible, (0.01, 0.99), axis=0), axis=0)
    # A key is tied to others if it would be much surer once their values were given.
    tied = np.zeros(len(axes), bool)
    for i in np.flatnonzero(~idle & (widths > LOOSE / 2)):
        others = np.delete(plausible, i, axis=1)
        terms = np.c_[np.ones(len(others)), others, others**2]
        left = plausible[:, i] - terms @ np.linalg.lstsq(terms, plausible[:, i])[0]
        tied[i] = left.std() < 0.4 * plausible[:, i].std()
    tied &= np.any(tied & (widths > LOOSE)) and np.sum(~idle) > 1
    notes, skipped = [], []
    for group, reason in (
        (idle, "little or no effect on the means was seen"),
        (tied, "it fixes only a combination of the keys"),
        ((widths > LOOSE) & ~idle & ~tied, "values far apart match about as well"),
    ):
        if names := [axis.name for axis, member in zip(axes, group, strict=True) if member]:
            notes.append(f"The target cannot pin down {space.listed(names)}, because {reason}.")
            skipped += names
    return space.key_rows(axes, winner, plausible), notes + space.edge_notes(axes, winner, skipped)


def match(
    axes: Sequence[Axis],
    own: Point | None,
    targets: Array,
    names: list[str],
    scales: Array,
    budget: int,
    seed: int,
) -> Method:
    """Find the setting with the least root mean square of (mean - target) / scale."""
    require(budget, least_budget(len(axes)))
    rng, history, fit = np.random.default_rng(seed), History(axes), None
    n_fresh = max(LEAST_FRESH, int(budget * FRESH_SHARE))
    n_points, n_seeds = first_size(len(axes)), 1
    while history.n_runs < budget - n_fresh:
        if fit and len(history.points) >= 4 and np.ptp(history.means, axis=0).any():
            places = fit.matches(n_points, rng)
            places[-1] = rng.random(len(axes))  # another match may lie far from this one
        else:
            places = space.spread(n_points, len(axes), rng)
        points = [space.point_at(axes, place) for place in places]
        if not history.n_runs and own is not None and space.inside(axes, own):
            points[0] = own
        yield from history.run(points, n_seeds, budget - n_fresh)
        if history.points:
            fit = _Fit(history, (history.means - targets) / scales, fit)
        n_points, n_seeds = history.next_round()
    if not fit:
        rows = dict.fromkeys([*(axis.name for axis in axes), "error"], UNKNOWN)
        return Finding(rows, {None: None}, history.failure_notes())
    best = np.argmin(np.where(history.allowed(history.places), fit.loss(history.places), np.inf))
    winner = history.points[best]
    [values] = yield [Probe(winner, FIRST_FRESH_SEED, n_fresh)]
    misses = (cleaned(values) - targets) / scales
    rows, notes = _keys(fit, winner, rng)
    rows["error"] = error = error_of(misses)
    if n_lost := np.isnan(misses).any(1).sum():
        notes.append(
            f"The closest setting lacked a value on {n_lost} of its {n_fresh} fresh seeds, which "
            "are left out of its error."
        )
    doubt = np.sqrt(fit.doubt(history.places[best : best + 1])[0] / len(names))
    if error.low > max(3 * doubt, CLOSE_ENOUGH):
        means = np.nanmean(misses, axis=0)
        i = np.abs(means).argmax()
        notes.append(
            "No setting was found in these ranges that matches the target. The closest misses most "
            f"on {names[i]}, with {targets[i] + means[i] * scales[i]:.4g} for {targets[i]:.4g}."
        )
    return Finding(rows, {None: winner}, history.failure_notes() + notes)
