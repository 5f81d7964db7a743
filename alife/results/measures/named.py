"""Define the named measures: each one's value at a logged step, and its summary over a run."""

import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.logs.table import CELL_COUNTS, HABITABLE
from alife.logs.tables import TABLES
from alife.results.reading.filters import FILTERS, Filters
from alife.results.reading.reader import GENE_PREFIX
from alife.results.reading.totals import WHOLE_WORLD, Totals, by_run, steps_of
from alife.results.reading.variants import all_labels
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED, Bounds
from alife.scenario.keys.code import RANDOM, REFERENCE
from alife.terms import N_LEVELS

Counts: TypeAlias = pd.Series | pd.DataFrame

PER_CELLS = 1000
MECHANISM_PREFIX = "measures."  # reaches a name that a built-in measure also has
NO_SCALE = "nobody lived, it is not a trial, or its reference did no better than random"
SPECIES, RAREFIED, USUAL_HEADCOUNT = "species", "rarefied_species", 20

_BY_BAND, _BY_PLACE = ("band", "steps"), ("band", "region", "steps")
_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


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
        return self.summary != "mean" or self.name in _RATES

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


def _still_waiting(inner: Measure, sign: str, value: float, totals: Totals) -> pd.Series:
    """Return, by run and step, 0 where a condition like `organisms >= 100` holds, and else 1.

    The condition compares the measure `inner` with the number `value`, by the operator `sign`.
    """
    values = inner.at_steps(totals)
    return 1 - _SIGNS[sign](values, value).astype(float)


def _mechanism_measure(name: str, totals: Totals) -> pd.Series:
    """Return a quantity that a mechanism logged under this name, by run and step.

    If it was logged for each band, the bands are averaged, weighted by their numbers of organisms.
    """
    counts, measured = totals.by("band", "organisms"), totals.measured()[name]
    names = totals.measure_names()
    counts = counts[counts.index.isin(names.index[names["name"] == name], "run")]
    values = measured.reindex(index=counts.index, columns=counts.columns)
    means = (values * counts).sum(axis=1) / counts.where(values.notna()).sum(axis=1)
    if WHOLE_WORLD in measured and not totals.filters.band:
        return means.fillna(measured[WHOLE_WORLD].reindex(counts.index))
    return means


def _gene(name: str, totals: Totals) -> pd.Series:
    return totals.gene_means().reindex(index=totals.logged(), columns=[name])[name]


_STOCKS = ("organisms", "body_cells", "wild_cells", "energy")
_NOT_RATES = ("step", "band", *CELL_COUNTS, *_STOCKS)
_RATES = [name for name in TABLES["bands"].columns if name not in _NOT_RATES]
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
            Measure(name, operator.methodcaller("of", name), filters=_BY_PLACE)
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
                filters=_BY_PLACE,
                undefined_because="no step was taken in the window",
            )
            for name in _RATES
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


def _species_measure(name: str) -> Measure | None:
    """Return the measure that counts species, given its name. Any other name gives None.

    `species` counts those alive. `rarefied_species:50` counts those to expect in a sample of 50
    organisms. With no number, the sample has 20.
    """
    kind, has_headcount, given = name.lower().partition(":")
    if (kind, has_headcount) == (SPECIES, ""):
        return Measure(SPECIES, Totals.richness, filters=_BY_PLACE)
    if kind != RAREFIED:
        return None
    if has_headcount and not re.fullmatch(r" *[1-9][0-9]{0,8}", given):
        raise InputError(f'"{name}": give a headcount from 1 up, like {RAREFIED}:50.')
    headcount = int(given or USUAL_HEADCOUNT)
    return Measure(
        f"{RAREFIED}:{headcount}",
        partial(Totals.richness, headcount=headcount),
        unit=f"species among {headcount:,} organisms",
        bounds=(1, headcount),
        filters=_BY_PLACE,
        undefined_because=f"fewer than {headcount:,} were alive",
    )


def _has_substances(totals: Totals) -> bool:
    return any(e.has_substances for e in totals.reader.entries)


def _is_taken(totals: Totals, name: str) -> bool:
    """Tell whether a built-in measure has this name.

    The measures of species and of conversions reserve their names only in a batch that has those.
    """
    if name.lower() == CONVERSIONS.name:
        return _has_substances(totals)
    has_species = any(entry.has_species for entry in totals.reader.entries)
    return name.lower() in MEASURES or (has_species and name.lower() in (SPECIES, RAREFIED))


def mechanism_measures(totals: Totals) -> dict[str, Measure]:
    """Return a Measure for each quantity that a batch's mechanisms logged, keyed by its name."""
    runs = (run for entry in totals.entries for run in entry.runs)
    if not totals.reader.has_rows("measures", runs):
        return {}
    is_by_band = totals.measure_names().groupby("name")["by_band"].any()
    return {
        name: Measure(
            f"{MECHANISM_PREFIX}{name}" if _is_taken(totals, name) else name,
            partial(_mechanism_measure, name),
            bounds=None,
            filters=_BY_BAND if is_by_band[name] else ("steps",),
            undefined_because="nobody lived, or the mechanism gave no value",
        )
        for name in totals.measured().columns.unique("name")
        if name in is_by_band
    }


def find_measure(totals: Totals, name: str) -> Measure:
    """Look up a measure by name, and refuse it if it does not suit the user's filters.

    For example, a measure that is not logged by region cannot be limited to one region.
    """
    measure, filters = _named(totals, name.strip()), totals.filters
    if unfit := [each for each in filters.given if each not in measure.filters]:
        others = [each.name for each in MEASURES.values() if unfit[0] in each.filters]
        raise InputError(
            f"{measure.name} is not logged by {unfit[0]}. Leave that filter out, or choose from: "
            f"{', '.join(other for other in others if other not in _RATES)}."
        )
    labels = ", ".join(all_labels(totals.entries))
    if measure.name == "share" and not filters.learner and not filters.level:
        raise InputError(f"whose share? Choose a level, or a learner from: {labels or 'none'}.")
    if measure.name == "score" and not any(entry.is_trial for entry in totals.entries):
        raise InputError("only a trial has scores. Give the scenario `organisms.reference`.")
    if measure.name == "score" and not filters.learner:
        raise InputError(f"whose score? Choose a learner from: {labels}.")
    if measure.name == "time_to_level" and len(filters.level) != 1:
        raise InputError("time_to_level needs the one level to reach, like --level 5.")
    why = measure.undefined_because.replace("nobody lived", _absence(filters, measure))
    return measure._replace(undefined_because=why)


def _absence(filters: Filters, measure: Measure) -> str:
    """Return words for there being no organism that passes some filters, to explain a gap."""
    place = filters._replace(level=(), learner=(), steps=None).words()
    if not (whose := filters._replace(band=(), region=(), steps=None).words()):
        return f"nobody lived{place}"
    when = " in those steps" if measure.summary == "mean" else ""
    return f"{whose.removeprefix(' of ')} never appeared{place}{when}"


def _named(totals: Totals, name: str) -> Measure:
    if name.lower() in MEASURES:
        return MEASURES[name.lower()]
    if name.lower().startswith("time_to:"):
        return _time_to(totals, name)
    if any(entry.has_species for entry in totals.entries) and (measure := _species_measure(name)):
        return measure
    if name.lower() == CONVERSIONS.name and _has_substances(totals):
        return CONVERSIONS
    own = mechanism_measures(totals)
    for spelling in (name, name.removeprefix(MECHANISM_PREFIX)):
        if spelling in own:
            return own[spelling]
    if name.lower() == MIND_LEVEL.name:
        return MIND_LEVEL
    if name.lower() == CONVERSIONS.name:
        raise InputError("these runs have no substances. Try the scenario `cambrian`.")
    if _species_measure(name):
        raise InputError("these runs have no species. Run them with --set species=true.")
    genes = (
        [GENE_PREFIX + gene for gene in totals.gene_means()] if name.startswith(GENE_PREFIX) else []
    )
    if name not in genes:  # `lives` has even those that were awake in nobody
        genes += totals.reader.gene_columns(totals.entries)
    # Where nobody ever lived no table names the genes, so any name may be one.
    is_unknown = not genes and totals.counted == "organisms" and name.startswith(GENE_PREFIX)
    if name in genes or is_unknown:
        return Measure(
            name,
            partial(_gene, name.removeprefix(GENE_PREFIX)),
            bounds=None,
            filters=_BY_BAND,
            undefined_because="nobody had that gene",
        )
    names = [*(each.name for each in own.values()), *genes, *MEASURES, SPECIES, RAREFIED]
    names += [MIND_LEVEL.name, CONVERSIONS.name, "time_to:MEASURE>=VALUE"]
    raise InputError(f'there is no measure "{name}". {suggest(name, dict.fromkeys(names))}')


def _time_to(totals: Totals, name: str) -> Measure:
    """Parse a name like `time_to:organisms>=100`, and return its measure."""
    parts = re.fullmatch(r"[^:]*:(.+?)([<>]=?)(.+)", name)
    value = pd.to_numeric(parts[3].strip(), errors="coerce") if parts else np.nan
    if not parts or not np.isfinite(value):
        raise InputError(
            f'"{name}": give a measure, one of >= <= > <, and a number, like '
            '"time_to:organisms>=100". A shell needs the quotes.'
        )
    inner = find_measure(totals, parts[1])
    return Measure(
        f"time_to:{inner.name}{parts[2]}{parts[3].strip()}",
        partial(_still_waiting, inner, parts[2], value),
        "time",
        unit="steps",
        filters=inner.filters,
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
