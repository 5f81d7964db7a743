"""Define the named measures: each one's value at a logged step, and its summary over a run."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from alife.logs.table import CELL_COUNTS, HABITABLE
from alife.logs.tables import TABLES
from alife.results.reading.filters import FILTERS
from alife.results.reading.totals import Totals, by_run, steps_of
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED, Bounds
from alife.scenario.keys.code import RANDOM, REFERENCE
from alife.terms import N_LEVELS

Counts: TypeAlias = pd.Series | pd.DataFrame

PER_CELLS = 1000
NO_SCALE = "nobody lived, it is not a trial, or its reference did no better than random"
SPECIES, RAREFIED, USUAL_HEADCOUNT = "species", "rarefied_species", 20

BY_BAND, BY_PLACE = ("band", "steps"), ("band", "region", "steps")


class Measure(NamedTuple):
    """A measure defines a quantity by which runs are compared, such as the population.

    It says how to get a value at each logged step, and how to reduce a run's values to one number.
    """

    name: str
    at_steps: Callable[[Totals], pd.Series]  # NaN where it is undefined
    # What makes one number of a window: the `mean` of its steps, their `last`, or the `time` until
    # the first that is 0.
    summary: str = "mean"
    weights: Callable[[Totals], pd.Series] | None = None  # of the steps, in a mean
    unit: str = ""
    bounds: Bounds | None = POSITIVE  # None if it declares none
    filters: tuple[str, ...] = FILTERS
    undefined_because: str = "nobody lived"
    from_the_start: bool = False  # whether a mean's usual window is the whole run, and not half
    function: Callable[[Any], Any] | None = None  # a user's measure, in place of `at_steps`

    @property
    def looks_back(self) -> bool:
        """Tell whether this measure's value at a step depends on a run's earlier steps."""
        return self.summary != "mean" or self.name in RATES

    @property
    def axis_label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def step_label(self) -> str:
        """Return the label for the y axis of a plot of this measure against time."""
        return "share of runs still waiting" if self.summary == "time" else self.axis_label

    @property
    def step_bounds(self) -> Bounds:
        """Return the lowest and highest values that this measure can take at one logged step."""
        return FRACTION if self.summary == "time" else self.bounds or UNBOUNDED


def per_area(counts: Counts, habitable: Counts) -> Counts:
    """Turn counts, as of organisms, into densities for each 1,000 cells that are not rock.

    `habitable` has the number of such cells. Where it is 0, the density is NaN.
    """
    return PER_CELLS * counts.div(habitable.where(habitable > 0).reindex(counts.index), axis=0)


def _density(totals: Totals) -> pd.Series:
    return per_area(totals.of(totals.counted), totals.of(HABITABLE))


def shares(totals: Totals, key: str = "learner") -> pd.DataFrame:
    """Return each learner's or each level's share of all body cells, by run and step.

    `key` is "learner" or "level". Every share is 0 if nobody is alive.
    """
    cells = totals.by(key, "body_cells").fillna(0)
    return cells.div(cells.sum(axis=1).clip(lower=1), axis=0)


def _share(totals: Totals) -> pd.Series:
    cells = totals.of("body_cells")
    return cells / totals.unfiltered_total("body_cells").clip(lower=1).reindex(cells.index)


def _reward(totals: Totals) -> pd.Series:
    return _learners_total("reward", totals) / _learners_total("organism_steps", totals)


def _score(totals: Totals) -> pd.Series:
    """Return the score in a trial of the learner that the user chose, by run and step.

    A score is a reward, rescaled so that the learner `random` gets 0 and the trial's reference
    learner gets 1. The scale comes from those two learners' mean rewards over all the steps that
    the user chose.
    """
    rewards = _reward(totals).to_frame("score")
    of_runs = mean_rewards(totals).reindex(rewards.index.get_level_values("run"))
    return as_scores(rewards, of_runs)["score"]


def _learners_total(column: str, totals: Totals) -> pd.Series:
    sums = totals.by("learner", column)
    return sums.reindex(columns=list(totals.filters.learner or sums.columns)).sum(axis=1)


def by_level(totals: Totals) -> pd.DataFrame:
    """Return the organisms alive by run and step, with a column for each chosen level."""
    levels = sorted(totals.filters.level) or range(1, N_LEVELS + 1)
    return totals.by("level", "organisms").reindex(columns=levels).fillna(0)


def _mean_level(totals: Totals) -> pd.Series:
    counts = by_level(totals)
    return (counts * counts.columns).sum(axis=1) / counts.sum(axis=1)


def _top_level(totals: Totals) -> pd.Series:
    alive = by_level(totals) > 0
    return (alive * alive.columns).max(axis=1)


def _levels_alive(totals: Totals) -> pd.Series:
    return (by_level(totals) > 0).sum(axis=1)


def _durations(column: str, totals: Totals) -> pd.Series:
    """Return how many steps each row of a log covers, which is the gap since the row before.

    A run's first row covers none. If it is the run's only row, it counts as one step.
    """
    steps = by_run(steps_of(totals.of(column).index))
    return steps.diff().fillna(0).where(steps.transform("size") > 1, 1)


def _rate(column: str, totals: Totals) -> pd.Series:
    durations = _durations(column, totals)
    return totals.of(column) / durations.where(durations > 0)


def _extinct(totals: Totals) -> pd.Series:
    """Return, by run and step, 1 if the population has died out and 0 if it is alive.

    The value is NaN until anything has lived.
    """
    alive = (totals.of(totals.counted) > 0).astype(float)
    return (1 - alive).where(by_run(alive).cummax() > 0)


def _below_level(totals: Totals) -> pd.Series:
    """Return 1 at each step at which no organism is at or above the level that the user chose.

    The other steps get 0. The time that it takes to reach a level is measured from this.
    """
    counts = totals.by("level", "organisms")
    high = counts.loc[:, [level >= min(totals.filters.level) for level in counts]]
    return (high.sum(axis=1) == 0).astype(float)


_STOCKS = ("organisms", "body_cells", "wild_cells", "energy")
_NOT_RATES = ("step", "band", *CELL_COUNTS, *_STOCKS)
RATES = [name for name in TABLES["bands"].columns if name not in _NOT_RATES]
_level_measure = partial(Measure, bounds=(0, N_LEVELS))
_reward_measure = partial(
    Measure,
    weights=partial(_learners_total, "organism_steps"),
    bounds=UNBOUNDED,
    filters=("band", "learner", "steps"),
)

MEASURES = {
    each.name: each
    for each in (
        Measure("share", _share, unit="of body cells", bounds=FRACTION),
        *(Measure(name, operator.methodcaller("of", name)) for name in _STOCKS[:2]),
        *(
            Measure(name, operator.methodcaller("of", name), filters=BY_PLACE)
            for name in _STOCKS[2:]
        ),
        Measure(
            "density",
            _density,
            unit=f"per {PER_CELLS:,} habitable cells",
            undefined_because="no cell there can be lived on",
        ),
        _level_measure("mean_level", _mean_level, bounds=(1, N_LEVELS)),
        _level_measure("top_level", _top_level),
        _level_measure("levels_alive", _levels_alive),
        Measure(
            "compactness",
            lambda totals: totals.compactness()["mean"].reindex(totals.logged()),
            unit="own neighbours of a cell",
            filters=("band", "level", "steps"),
            undefined_because="nobody lived, or forms were not logged",
        ),
        _reward_measure("reward", _reward, unit="per step"),
        _reward_measure(
            "score",
            _score,
            unit="0 is random, 1 the reference",
            undefined_because=NO_SCALE,
            from_the_start=True,
        ),
        Measure("extinct", _extinct, "last", unit="share of runs", bounds=FRACTION),
        Measure("time_to_extinction", lambda totals: 1 - _extinct(totals), "time", unit="steps"),
        Measure("time_to_level", _below_level, "time", unit="steps"),
        *(
            Measure(
                name,
                partial(_rate, name),
                weights=partial(_durations, name),
                unit="per step",
                filters=BY_PLACE,
                undefined_because="no step was taken in the window",
            )
            for name in RATES
        ),
    )
}


# Not in MEASURES, so that a mechanism's measure of this name keeps it.
MIND_LEVEL = Measure(
    "mind_level",
    lambda totals: totals.mind_levels()["mean"].reindex(totals.logged()),
    bounds=(1, N_LEVELS),
    filters=("band", "level", "steps"),
    undefined_because="nobody lived, or forms were not logged",
)


def _conversions(totals: Totals) -> pd.Series:
    organisms = totals.of("organisms")
    at_work = totals.conversions().sum(axis=1).reindex(organisms.index).fillna(0)
    return at_work / organisms.where(organisms > 0)


CONVERSIONS = Measure(
    "conversions", _conversions, unit="at work in a body", filters=("band", "level", "steps")
)


def as_scores(rewards: pd.DataFrame, scale: pd.DataFrame) -> pd.DataFrame:
    """Turn learners' rewards in a trial into scores, on a scale set by two of the learners.

    The learner `random` scores 0, and the trial's reference learner scores 1. `scale` has the
    rewards of those two, in a row for each row of `rewards`.
    """
    ends = scale.reindex(columns=[RANDOM, REFERENCE]).set_axis(rewards.index)
    gap = ends[REFERENCE] - ends[RANDOM]
    return rewards.sub(ends[RANDOM], axis=0).div(gap.where(gap > 0), axis=0)


def mean_rewards(totals: Totals) -> pd.DataFrame:
    """Return each learner's mean reward per organism and step, as a table of runs by learners.

    Only the steps that the user chose are counted.
    """
    rewards, n_steps = (totals.by("learner", name) for name in ("reward", "organism_steps"))
    chosen = totals.in_window(rewards.index)
    return by_run(rewards[chosen]).sum() / by_run(n_steps[chosen]).sum()
