"""Keep the settings that a search has tried, and set the size and the seeds of its rounds."""

from collections.abc import Generator, Sequence

import numpy as np
import scipy

from alife.searches.methods import space
from alife.searches.methods.protocol import Axis, Point, Probe
from alife.terms import Array

LEAST_ROUND = 8
MOST_PROBES = 12  # in a round after the first; a larger round gives each of them more seeds
GROWTH = 1 / 6  # a round's runs, as a share of the runs before it

Rounds = Generator[list[Probe], list[Array], None]


def require(budget: int, least: int) -> None:
    """Refuse a budget that is too small to work with."""
    if budget < least:
        raise ValueError(f"This search needs at least {least} runs, but was given {budget}.")


def cleaned(values: Array) -> Array:
    """Return values as floats, with NaN in place of any that is infinite."""
    values = np.asarray(values, float)
    return np.where(np.isfinite(values), values, np.nan)


def first_size(n_axes: int) -> int:
    """Return the number of runs in the first round, which is spread over all the ranges."""
    return max(16, 8 + 4 * n_axes)


class History:
    """A history holds the values of every run so far, by setting.

    Each run gets a seed of its own, so that one lucky seed cannot lift a whole region.
    """

    def __init__(self, axes: Sequence[Axis], first_seed: int = 0) -> None:
        self.axes, self.first_seed, self.n_runs = axes, first_seed, 0
        self.values: dict[Point, Array] = {}

    def next_round(self) -> tuple[int, int]:
        """Return the number of settings in the next round, and the number of seeds for each."""
        size = max(LEAST_ROUND, int(self.n_runs * GROWTH))
        n_seeds = -(-size // MOST_PROBES)
        return -(-size // n_seeds), n_seeds

    def run(self, points: Sequence[Point], n_seeds: int, stop: int) -> Rounds:
        """Ask for one round, cut short where the runs reach `stop`, and keep its values."""
        probes: list[Probe] = []
        for point in points:
            if n := min(n_seeds, stop - self.n_runs):
                seed = self.first_seed + self.n_runs
                if probes and probes[-1].point == point:
                    probes[-1] = probes[-1]._replace(n=probes[-1].n + n)
                else:
                    probes.append(Probe(point, seed, n))
                self.n_runs += n
        for probe, told in zip(probes, (yield probes), strict=True):
            assert probe.point is not None
            before = [self.values[probe.point]] if probe.point in self.values else []
            self.values[probe.point] = np.concatenate([*before, cleaned(told)])
        self._tabulate()

    def _tabulate(self) -> None:
        values = list(self.values.values())
        self.tried = np.array([space.place_of_point(self.axes, each) for each in self.values])
        known = [each[~np.isnan(each).reshape(len(each), -1).any(1)] for each in values]
        self.failures = np.array([1 - len(a) / len(b) for a, b in zip(known, values, strict=True)])
        valid = self.failures < 1
        # From here on, only the settings that gave a value are listed.
        self.points = [each for each, kept in zip(self.values, valid, strict=True) if kept]
        self.places, self.known = self.tried[valid], [each for each in known if len(each)]
        self.counts = np.array([len(each) for each in self.known])
        self.means = np.array([each.sum(0) / len(each) for each in self.known])

    def allowed(self, places: Array, neighbours: int = 1) -> Array:
        """Tell for each place whether any of the nearest settings that were tried mostly works."""
        works = self.failures <= max(0.5, self.failures.min())
        if works.all():
            return np.ones(len(places), bool)
        distances = scipy.spatial.distance.cdist(places, self.tried)
        nearest = np.argsort(distances, axis=1, kind="stable")[:, :neighbours]
        return works[nearest].sum(1) > 0

    def candidates(self, scores: Array, rng: np.random.Generator, n: int = 256) -> Array:
        """Return places to consider: the leaders by `scores`, some near them, and some anywhere."""
        n_axes = len(self.axes)
        leaders = self.places[np.argsort(-scores, kind="stable")[:8]]
        steps = rng.normal(size=(n, n_axes)) * np.geomspace(0.01, 0.4, n)[:, None]
        near = leaders[rng.integers(len(leaders), size=n)] + steps
        places = space.snapped(self.axes, np.vstack([near, rng.random((n, n_axes)) * 1.1 - 0.05]))
        return np.vstack([self.places[self.allowed(self.places)], places[self.allowed(places)]])

    def failure_notes(self) -> list[str]:
        """Return a note if any setting gave no value."""
        n_failed = int(np.sum(self.failures == 1))
        if n_failed == len(self.failures):
            return ["No setting that was tried gave a value, so the search has no answer."]
        note = f"Of the {len(self.failures)} settings that were tried, {n_failed} gave no value."
        return [note] if n_failed else []
