"""The measures: what each is at a logged step, and how a run's steps become one number."""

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
from alife.results.reading.filters import FILTERS
from alife.results.reading.reader import OF_A_GENE
from alife.results.reading.totals import WHOLE_WORLD, Totals, by_run, steps_of
from alife.results.reading.variants import all_labels
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED, Bounds, seen_bounds
from alife.scenario.schema.code_names import RANDOM, REFERENCE
from alife.terms import N_LEVELS

Counts: TypeAlias = pd.Series | pd.DataFrame

PER_CELLS = 1000
OF_A_MECHANISM = "measures."  # reaches a name that a built-in measure also has
NO_SCALE = "nobody lived, it is not a trial, or its reference did no better than random"
SPECIES, RAREFIED, USUAL_HEADCOUNT = "species", "rarefied_species", 20

_BY_BAND, _BY_PLACE = ("band", "steps"), ("band", "region", "steps")
_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class Measure(NamedTuple):
    name: str
    at_steps: Callable[[Totals], pd.Series]  # NaN where it is undefined
    # What makes one number of a window: the `mean` of its steps, their `last`, or the `time` until
    # the first that is 0.
    summary: str = "mean"
    weights: Callable[[Totals], pd.Series] | None = None  # of the steps, in a mean
    unit: str = ""
    bounds: Bounds | None = POSITIVE  # None if only its values can tell
    filters: tuple[str, ...] = FILTERS
    undefined_because: str = "nobody lived"
    from_the_start: bool = False  # whether a mean's usual window is the whole run, and not half
    function: Callable[[Any], Any] | None = None  # a user's, of a run, in place of `at_steps`

    @property
    def looks_back(self) -> bool:
        """Whether its value at a step depends on the steps before."""
        return self.summary != "mean" or self.name in _RATES

    @property
    def axis_label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def step_label(self) -> str:
        return "share of runs still waiting" if self.summary == "time" else self.axis_label

    def bounds_of(self, at_steps: pd.Series | pd.DataFrame | None) -> Bounds:
        """Those that it declares, or else those that these values of it keep to."""
        if self.bounds:
            return FRACTION if self.summary == "time" else self.bounds
        low, high = seen_bounds(at_steps)
        return low, np.inf if self.name.startswith(OF_A_GENE) else high


def per_area(counts: Counts, habitable: Counts) -> Counts:
    """Return counts for each 1,000 habitable cells, or NaN where there are no such cells."""
    return PER_CELLS * counts.div(habitable.where(habitable > 0).reindex(counts.index), axis=0)


def _density(totals: Totals) -> pd.Series:
    return per_area(totals.of(totals.counted), totals.of(HABITABLE))


def shares(totals: Totals, key: str = "learner") -> pd.DataFrame:
    """Of body cells, for each learner or level. Where nobody is alive, every share is 0."""
    cells = totals.by(key, "body_cells").fillna(0)
    return cells.div(cells.sum(axis=1).clip(lower=1), axis=0)


def _share(totals: Totals) -> pd.Series:
    cells = totals.of("body_cells")
    return cells / totals.of_everyone("body_cells").clip(lower=1).reindex(cells.index)


def _reward(totals: Totals) -> pd.Series:
    return _of_learners("reward", totals) / _of_learners("organism_steps", totals)


def _score(totals: Totals) -> pd.Series:
    """Each run has one scale, from all the chosen steps."""
    rewards = _reward(totals).to_frame("score")
    of_runs = mean_rewards(totals).reindex(rewards.index.get_level_values("run"))
    return as_scores(rewards, of_runs)["score"]


def _of_learners(column: str, totals: Totals) -> pd.Series:
    sums = totals.by("learner", column)
    return sums.reindex(columns=list(totals.filters.learner or sums.columns)).sum(axis=1)


def by_level(totals: Totals) -> pd.DataFrame:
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
    """The steps that each row's counts cover. A run of no steps counts as one."""
    steps = by_run(steps_of(totals.of(column).index))
    return steps.diff().fillna(0).where(steps.transform("size") > 1, 1)


def _rate(column: str, totals: Totals) -> pd.Series:
    durations = _durations(column, totals)
    return totals.of(column) / durations.where(durations > 0)


def _extinct(totals: Totals) -> pd.Series:
    """A world that starts empty has not died out."""
    alive = (totals.of(totals.counted) > 0).astype(float)
    return (1 - alive).where(by_run(alive).cummax() > 0)


def _below_level(totals: Totals) -> pd.Series:
    counts = totals.by("level", "organisms")
    high = counts.loc[:, [level >= min(totals.filters.level) for level in counts]]
    return (high.sum(axis=1) == 0).astype(float)


def _short_of(inner: Measure, sign: str, value: float, totals: Totals) -> pd.Series:
    values = inner.at_steps(totals)
    return 1 - _SIGNS[sign](values, value).astype(float)


def _of_mechanism(name: str, totals: Totals) -> pd.Series:
    """A measure of organisms is a mean over all of them, so each band counts by its number."""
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
_NO_RATES = ("step", "band", *CELL_COUNTS, *_STOCKS)
_RATES = [name for name in TABLES["bands"].columns if name not in _NO_RATES]
_of_levels = partial(Measure, bounds=(0, N_LEVELS))
_of_rewards = partial(
    Measure,
    weights=partial(_of_learners, "organism_steps"),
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
        _of_levels("mean_level", _mean_level, bounds=(1, N_LEVELS)),
        _of_levels("top_level", _top_level),
        _of_levels("levels_alive", _levels_alive),
        Measure(
            "compactness",
            lambda totals: totals.compactness()["mean"].reindex(totals.logged()),
            unit="own neighbours of a cell",
            filters=("band", "level", "steps"),
            undefined_because="nobody lived, or forms were not logged",
        ),
        _of_rewards("reward", _reward, unit="per step"),
        _of_rewards(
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


def of_species(name: str) -> Measure | None:
    """`species`, or `rarefied_species` with or without `:HEADCOUNT`."""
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


def _is_taken(totals: Totals, name: str) -> bool:
    """In a batch without species, a mechanism may have their measures' names."""
    has_species = any(entry.has_species for entry in totals.reader.entries)
    return name.lower() in MEASURES or (has_species and name.lower() in (SPECIES, RAREFIED))


def mechanism_measures(totals: Totals) -> dict[str, Measure]:
    """By the names that the mechanisms gave."""
    runs = (run for entry in totals.entries for run in entry.runs)
    if not totals.reader.has_rows("measures", runs):
        return {}
    is_by_band = totals.measure_names().groupby("name")["by_band"].any()
    return {
        name: Measure(
            f"{OF_A_MECHANISM}{name}" if _is_taken(totals, name) else name,
            partial(_of_mechanism, name),
            bounds=None,
            filters=_BY_BAND if is_by_band[name] else ("steps",),
            undefined_because="nobody lived, or the mechanism gave no value",
        )
        for name in totals.measured().columns.unique("name")
        if name in is_by_band
    }


def find_measure(totals: Totals, name: str) -> Measure:
    """The measure of that name, if it can take the filters."""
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
    return measure


def _named(totals: Totals, name: str) -> Measure:
    if name.lower() in MEASURES:
        return MEASURES[name.lower()]
    if name.lower().startswith("time_to:"):
        return _time_to(totals, name)
    if any(entry.has_species for entry in totals.entries) and (measure := of_species(name)):
        return measure
    own = mechanism_measures(totals)
    for spelling in (name, name.removeprefix(OF_A_MECHANISM)):
        if spelling in own:
            return own[spelling]
    if name.lower() == MIND_LEVEL.name:
        return MIND_LEVEL
    if of_species(name):
        raise InputError("these runs have no species. Run them with --set species=true.")
    genes = [OF_A_GENE + gene for gene in totals.gene_means()] if name.startswith(OF_A_GENE) else []
    if name not in genes:  # `lives` has even those that were awake in nobody
        genes += totals.reader.gene_columns(totals.entries)
    # Where nobody ever lived no table names the genes, so any name may be one.
    is_unknown = not genes and totals.counted == "organisms" and name.startswith(OF_A_GENE)
    if name in genes or is_unknown:
        return Measure(
            name,
            partial(_gene, name.removeprefix(OF_A_GENE)),
            bounds=None,
            filters=_BY_BAND,
            undefined_because="nobody had that gene",
        )
    names = [*(each.name for each in own.values()), *genes, *MEASURES, SPECIES, RAREFIED]
    names += [MIND_LEVEL.name, "time_to:MEASURE>=VALUE"]
    raise InputError(f'there is no measure "{name}". {suggest(name, dict.fromkeys(names))}')


def _time_to(totals: Totals, name: str) -> Measure:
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
        partial(_short_of, inner, parts[2], value),
        "time",
        unit="steps",
        filters=inner.filters,
    )


def as_scores(rewards: pd.DataFrame, yardsticks: pd.DataFrame) -> pd.DataFrame:
    """From 0 for `random` to 1 for the reference. Row for row, `yardsticks` has their rewards."""
    ends = yardsticks.reindex(columns=[RANDOM, REFERENCE]).set_axis(rewards.index)
    gap = ends[REFERENCE] - ends[RANDOM]
    return rewards.sub(ends[RANDOM], axis=0).div(gap.where(gap > 0), axis=0)


def mean_rewards(totals: Totals) -> pd.DataFrame:
    """By run, with a column for each label, over the chosen steps or all."""
    rewards, n_steps = (totals.by("learner", name) for name in ("reward", "organism_steps"))
    chosen = totals.in_window(rewards.index)
    return by_run(rewards[chosen]).sum() / by_run(n_steps[chosen]).sum()
