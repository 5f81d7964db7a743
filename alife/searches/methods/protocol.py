"""A method of search asks for runs in rounds, is told their values, and ends with a finding.

It is a generator, and a pure function of its arguments and of the values that it is told. So a
search that was stopped goes on by being told the stored values again, and its answer does not
depend on the workers. Methods know nothing of scenarios or folders.
"""

from collections.abc import Generator
from typing import NamedTuple

from alife.terms import Array

Point = tuple[float, ...]  # a value for each axis

FIRST_FRESH_SEED = 1_000_000  # no search looks at the seeds from here on before it has chosen


class Axis(NamedTuple):
    """An axis is one key that a search may move, with its range."""

    name: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    limits: tuple[float, ...] = ()  # values beyond which the key is known to be invalid


class Probe(NamedTuple):
    """A probe asks for runs of one setting, on `n` seeds in a row, which are counted from 0."""

    point: Point | None  # None stands for the scenario's own values
    first_seed: int
    n: int
    learner: str | None = None  # the one that is being tuned, and is measured
    # The setting of every tuned learner in its world, if there are several. Probes that have the
    # same company and seeds share their runs.
    company: tuple[tuple[str | None, Point | None], ...] = ()

    @property
    def stage(self) -> str:
        return "confirm" if self.first_seed >= FIRST_FRESH_SEED else "search"


class Estimate(NamedTuple):
    """An estimate is a value with its 95% interval. What cannot be told is NaN."""

    value: float
    low: float
    high: float


class Finding(NamedTuple):
    """A finding is all that a search reports."""

    rows: dict[str, Estimate]  # of `results.answer`, by name
    chosen: dict[str | None, Point | None]  # the winning setting, by learner if any are tuned
    notes: list[str]  # whole sentences, on whatever limits the answer
    kept: tuple[str | None, ...] = ()  # those of `chosen` that keep the scenario's own values


# It yields a round of probes, and is sent the values of each: float[n], or float[n, target] when
# it matches a target. A run that failed or has no value is NaN.
Method = Generator[list[Probe], list[Array], Finding]
