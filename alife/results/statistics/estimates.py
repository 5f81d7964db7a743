"""Estimate means and differences over runs, with intervals and verdicts.

The run is the unit, since the organisms and steps within one are not independent.
analysis/methods/interval_coverage.py measures how often the intervals hold the truth.
"""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from typing import Any

import numpy as np
import scipy  # which loads its slow parts only when they are used

from alife.terms import Array

Bounds = tuple[float, float]  # the least and the most that a measure can be

UNBOUNDED: Bounds = (-np.inf, np.inf)
POSITIVE: Bounds = (0, np.inf)
FRACTION: Bounds = (0, 1)

# A few runs show little of their population's skew, so the term for it is multiplied by
# 1 + UNSEEN_SKEW / n, or by 4 below ten runs. These two were chosen by simulation, to reach 93%
# for ten lognormal runs.
UNSEEN_SKEW = 30
MAX_STRETCH = 2.5

N_RESAMPLES = 4000
SEED = 0  # of the bootstrap, so that a comparison is the same each time it is made

HIGHER, LOWER, NOT_ESTABLISHED = "higher", "lower", "not established"
TOO_FEW, TIED, UNDEFINED, BASELINE = "too few runs", "tied", "undefined", "baseline"


def seen_bounds(values: Any) -> Bounds:
    """Guess a measure's bounds from its values: 0 to 1, or else from 0 up, or else none."""
    if np.any(values < 0):
        return UNBOUNDED
    return POSITIVE if np.any(values > 1) else FRACTION


def skewed_t_interval(
    mean: Any, error: Any, skew: Any, n: Any, confidence: float
) -> tuple[Any, Any]:
    """Return Student's interval for a mean, lengthened on the side to which the runs are skewed.

    `error` is the mean's standard error. The addition is the skewness term of the Cornish-Fisher
    expansion of t, enlarged for few runs.
    """
    t = scipy.special.stdtrit(n - 1, (1 + confidence) / 2)
    stretch = (1 + UNSEEN_SKEW / np.maximum(n, 10)) * skew * (2 * t**2 + 1) / (6 * np.sqrt(n) * t)
    below, above = (1 + np.clip(side * stretch, 0, MAX_STRETCH - 1) for side in (-1, 1))
    return mean - error * t * below, mean + error * t * above


def proportion_interval(successes: Any, n: Any, confidence: float) -> tuple[Any, Any]:
    """Return Clopper and Pearson's exact interval for a proportion. A tie may count as a half."""
    quantile, tail = scipy.special.betaincinv, (1 - confidence) / 2
    low = np.where(successes > 0, quantile(successes, n - successes + 1, tail), 0)
    high = np.where(successes < n, quantile(successes + 1, n - successes, 1 - tail), 1)
    return low, high


def paired_proportions_interval(differences: Array, confidence: float) -> tuple[float, float]:
    """Return Bonett and Price's interval for the mean of differences that are each -1, 0 or 1."""
    n = len(differences) + 2
    up, down = ((np.sum(differences == sign) + 1) / n for sign in (1, -1))
    error = np.sqrt((up + down - (up - down) ** 2) / n)
    margin = scipy.special.ndtri((1 + confidence) / 2) * error
    return up - down - margin, up - down + margin


def fewest_runs(confidence: float) -> int:
    """Return the fewest runs with which a comparison can find a significant difference.

    With fewer, even winning them all could be luck.
    """
    return int(np.ceil(np.log2(2 / (1 - confidence))))


def mean_interval(
    values: Array, confidence: float, bounds: Bounds = UNBOUNDED
) -> tuple[float, float]:
    """Return a confidence interval for the mean of three or more values, within `bounds`.

    Proportions and differences of proportions get intervals made for them. Other values get
    Student's interval, corrected for skew.
    """
    n, mean = len(values), values.mean()
    all_or_nothing = np.isin(values, (-1, 0, 1)).all()
    if all_or_nothing and bounds == FRACTION:
        low, high = proportion_interval(values.sum(), n, confidence)
    elif all_or_nothing and bounds == (-1, 1):
        low, high = paired_proportions_interval(values, confidence)
    else:
        spread = values.std(ddof=1)
        skew = np.sum(((values - mean) / spread) ** 3) * n / ((n - 1) * (n - 2)) if spread else 0
        low, high = skewed_t_interval(mean, spread / np.sqrt(n), skew, n, confidence)
    return float(max(low, bounds[0])), float(min(high, bounds[1]))


def _columns(
    name: str, estimate: float, low: float = np.nan, high: float = np.nan
) -> dict[str, float]:
    return {name: float(estimate), f"{name}_low": float(low), f"{name}_high": float(high)}


def mean(
    name: str, values: Array, confidence: float, bounds: Bounds = UNBOUNDED
) -> dict[str, float]:
    """Return the mean of some values and its confidence interval, as a dict of three columns.

    If `name` is "share", they are `share`, `share_low` and `share_high`. The interval's ends are
    NaN if there are too few values.
    """
    if len(values) < fewest_runs(confidence):
        return _columns(name, values.mean() if len(values) else np.nan)
    return _columns(name, values.mean(), *mean_interval(values, confidence, bounds))


def proportion(name: str, outcomes: Array, confidence: float) -> dict[str, float]:
    """Return the proportion of successes and its interval, as `name`, `name_low` and `name_high`.

    Each outcome is 1 for a success, 0 for a failure, or a half for a tie.
    """
    if len(outcomes) < fewest_runs(confidence):
        return mean(name, outcomes, confidence)
    return _columns(
        name, outcomes.mean(), *proportion_interval(outcomes.sum(), len(outcomes), confidence)
    )


def _middle_half(values: Array, axis: int = -1) -> Any:
    return scipy.stats.trim_mean(values, 0.25, axis=axis)


def interquartile_mean(values: Array, confidence: float) -> dict[str, float]:
    """Return the mean of the middle half of some values, with a confidence interval.

    The dict has the keys `iqm`, `iqm_low` and `iqm_high`. The interval is a percentile bootstrap's.
    Plain percentiles are too narrow for small samples, so they are widened by the ratio of
    Student's interval to the normal one (Hesterberg's expanded percentile interval).
    """
    n = len(values)
    if n < fewest_runs(confidence):
        return _columns("iqm", _middle_half(values) if n else np.nan)
    tail = scipy.stats.norm.cdf(sqrt(n / (n - 1)) * scipy.stats.t.ppf((1 - confidence) / 2, n - 1))
    resampled = scipy.stats.bootstrap(
        (values,),
        _middle_half,
        n_resamples=N_RESAMPLES,
        batch=max(10**6 // n, 1),
        confidence_level=1 - 2 * tail,
        method="percentile",
        rng=SEED,
    )
    return _columns("iqm", _middle_half(values), *resampled.confidence_interval)


def _bounds_of_differences(bounds: Bounds) -> Bounds:
    return bounds[0] - bounds[1], bounds[1] - bounds[0]


def _verdict(differences: Array, confidence: float, bounds: Bounds) -> str:
    low, high = mean_interval(differences, confidence, _bounds_of_differences(bounds))
    return HIGHER if low > 0 else LOWER if high < 0 else NOT_ESTABLISHED


def contrast(differences: Array, confidence: float, bounds: Bounds = UNBOUNDED) -> dict[str, Any]:
    """Summarise the differences between paired runs as a dict, with a verdict on their sign.

    `difference` is their mean and `p_beats` is the chance of a positive one, each with a confidence
    interval. `wins`, `ties` and `losses` count those above, at and below 0.
    """
    columns: dict[str, Any] = mean(
        "difference", differences, confidence, _bounds_of_differences(bounds)
    )
    signs = np.sign(differences)
    columns |= proportion("p_beats", (signs + 1) / 2, confidence)
    columns |= {
        name: int(np.sum(signs == sign))
        for name, sign in (("wins", 1), ("ties", 0), ("losses", -1))
    }
    if len(differences) < fewest_runs(confidence):
        return columns | {"verdict": TOO_FEW}
    return columns | {"verdict": _verdict(differences, confidence, bounds)}


def by_holm(
    tests: Iterable[int], passes: Callable[[int, float], bool], confidence: float
) -> set[int]:
    """Return the tests that pass by Holm's correction for multiple comparisons.

    The allowed chance of any false finding, 1 - confidence, is divided among the tests that have
    not passed yet. `passes(test, risk)` says whether a test passes with its share. Each pass leaves
    the remaining tests a larger share, so they are tried again.
    """
    still_open, passed = set(tests), set[int]()
    while found := {i for i in still_open if passes(i, (1 - confidence) / len(still_open))}:
        still_open, passed = still_open - found, passed | found
    return passed


def corrected_verdicts(
    family: Sequence[Array], confidence: float, bounds: Bounds = UNBOUNDED
) -> list[str]:
    """Judge several comparisons at once, with Holm's correction for their number.

    Each is an array of the differences between paired runs, and gets a verdict such as "higher",
    "lower" or "not established".
    """
    verdicts = [NOT_ESTABLISHED if each.any() else TIED for each in family]
    judged = {i for i, each in enumerate(family) if len(each) >= fewest_runs(confidence)}

    def passes(i: int, chance: float) -> bool:
        return _verdict(family[i], 1 - chance, bounds) != NOT_ESTABLISHED

    for i in by_holm(judged, passes, confidence):
        verdicts[i] = HIGHER if family[i].mean() > 0 else LOWER
    return [verdict if i in judged else TOO_FEW for i, verdict in enumerate(verdicts)]
