"""Measure the winners of a search on fresh seeds, and drop any that is worse than where it began.

Learners that share a world are a *company*, and are measured together. A search of plain keys, or
a learner with a world of its own, is a company of one.
"""

from collections.abc import Mapping

import numpy as np

from alife.results.statistics import sums
from alife.searches.methods import space
from alife.searches.methods.history import Rounds, cleaned
from alife.searches.methods.protocol import FIRST_FRESH_SEED, Estimate, Point, Probe
from alife.terms import Array

CONFIDENCE = 0.95
UNKNOWN = Estimate(np.nan, np.nan, np.nan)
NO_GAIN = Estimate(0.0, 0.0, 0.0)

Name = str | None  # of a learner, or None in a search of plain keys
World = frozenset[Name]  # those who have their winning setting in it. The rest have their own.


def shape_of(*samples: Array) -> sums.Shape:
    """Return how the values of these runs are spread, which their intervals allow for."""
    values = np.concatenate(samples)
    return sums.shape_of(sums.without_deaths(values[~np.isnan(values)]), None)


def mean_of(values: Array, shape: sums.Shape) -> Estimate:
    """Return the mean of those runs that have a value, with its interval."""
    found = sums.mean_of(sums.without_deaths(values[~np.isnan(values)]), shape)
    return Estimate(*sums.as_columns("", found, CONFIDENCE).values())


def difference(a: Array, b: Array) -> Estimate:
    """Return the mean of one setting's runs less another's, on seeds where both have a value."""
    pair = [sums.without_deaths(each[~np.isnan(a - b)]) for each in (a, b)]
    found = sums.paired_sum(np.array([1, -1]), pair, shape_of(a, b))
    return Estimate(*sums.as_columns("", found, CONFIDENCE).values())


class Confirmation:
    """A confirmation measures one company's winners, in at most two worlds for each member.

    Each world is run on the same `n` fresh seeds. `sign` is -1 if lower values are better.
    """

    def __init__(self, winners: Mapping[Name, Point | None], n: int, sign: int) -> None:
        self._winners, self._n, self._sign = winners, n, sign
        self._values: dict[tuple[Name, World], Array] = {}
        self._world = frozenset(name for name, point in winners.items() if point is not None)
        self._late: list[str] = []  # those dropped when no runs were left to measure gains again
        self.gains: dict[Name, Estimate] = {}  # of each winner, when it was last measured

    def rounds(self) -> Rounds:
        """Ask for runs until no winner that is left is shown to be worse than the own values."""
        while True:
            world = self._world
            yield from self._read(self._readings(world))
            for name in filter(world.__contains__, self._winners):
                pair = self._values[name, world], self._values[name, world - {name}]
                self.gains[name] = difference(*pair[:: self._sign])
            worse = [name for name, gain in self.gains.items() if name in world and gain.high < 0]
            if not worse:
                return
            self._world = world - {*worse}
            worlds = {each for _, each in (*self._values, *self._readings(self._world))}
            if len(worlds) > 2 * len(self._winners):
                # Only the worlds that lack one winner have been run, so just the worst can go.
                worst = min(worse, key=lambda name: self.gains[name].value)
                self._world, self._late = world - {worst}, [str(worst)]
                yield from self._read([(name, self._world) for name in self._winners])
                return

    def _readings(self, world: World) -> list[tuple[Name, World]]:
        """Return whose value is needed in which world, for each member's best and gain."""
        return [(name, each) for name in self._winners for each in (world, world - {name})]

    def _read(self, readings: list[tuple[Name, World]]) -> Rounds:
        if new := [each for each in dict.fromkeys(readings) if each not in self._values]:
            told = yield [self._probe(*each) for each in new]
            self._values |= zip(new, map(cleaned, told), strict=True)

    def _probe(self, name: Name, world: World) -> Probe:
        points = {each: point if each in world else None for each, point in self._winners.items()}
        company = tuple(points.items()) if len(points) > 1 else ()
        return Probe(points[name], FIRST_FRESH_SEED, self._n, name, company)

    def is_dropped(self, name: Name) -> bool:
        """Tell whether a member's winner was shown to be worse, so that it keeps its own values."""
        return name in self.gains and name not in self._world

    def best(self, name: Name) -> Array:
        """Return a member's fresh values in the world that was finally chosen."""
        return self._values[name, self._world]

    def all_values(self, name: Name) -> list[Array]:
        """Return a member's fresh values in each world where it was measured."""
        return [values for (each, _), values in self._values.items() if each == name]

    def notes(self, name: Name) -> list[str]:
        """Return sentences on whatever limits the gain of a member's winner."""
        gain, subject = self.gains[name], "The best setting found" + f" for {name}" * bool(name)
        own = "the scenario's own values"
        if self.is_dropped(name):
            loss = space.with_interval(Estimate(-gain.value, -gain.high, -gain.low))
            return [f"{subject} is worse than {own} by {loss}, so the answer keeps those."]
        notes = []
        if np.isnan(gain.low):
            notes.append(f"{subject} cannot be compared with {own}, as too few runs gave a value.")
        elif gain.low <= 0:
            notes.append(f"{subject} is not shown to be better than {own}.")
        for late in self._late:
            notes.append(
                f"The gain of {name} was measured before {late} went back to its own values, and "
                "no runs were left to measure it again."
            )
        if n_lost := np.isnan(self.best(name)).sum():
            notes.append(
                f"{subject} gave no value on {n_lost} of its {self._n} fresh seeds, which are left "
                "out of its mean."
            )
        return notes
