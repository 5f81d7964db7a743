"""Estimates over runs. The run is the unit: organisms and steps within one are not independent.

analysis/methods/interval_coverage.py measures how often the intervals hold the truth.
"""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from typing import Any

import numpy as np
import scipy  # which loads its slow parts only when they are used

from alife.terms import Array

Bounds = tuple[float, float]  # that a measure cannot pass

UNBOUNDED: Bounds = (-np.inf, np.inf)
POSITIVE: Bounds = (0, np.inf)
FRACTION: Bounds = (0, 1)

# A few runs show little of their population's skew, so the term for it is multiplied by
# 1 + UNSEEN_SKEW / n, or by 4 below ten runs. These two were chosen by simulation, to reach 93%
# for ten lognormal runs.
UNSEEN_SKEW = 30
MAX_STRETCH = 2.5


def seen_bounds(values: Any) -> Bounds:
    """For a measure that declares none: one never below 0 is a count, or up to 1 a share."""
    if np.any(values < 0):
        return UNBOUNDED
    return POSITIVE if np.any(values > 1) else FRACTION


def stretched_t(mean: Any, error: Any, skew: Any, n: Any, confidence: float) -> tuple[Any, Any]:
    """Student's interval, lengthened on the side to which the runs are skewed.

    The addition is the skewness term of the Cornish-Fisher expansion of t, enlarged for few runs.
    """
    t = scipy.special.stdtrit(n - 1, (1 + confidence) / 2)
    stretch = (1 + UNSEEN_SKEW / np.maximum(n, 10)) * skew * (2 * t**2 + 1) / (6 * np.sqrt(n) * t)
    below, above = (1 + np.clip(side * stretch, 0, MAX_STRETCH - 1) for side in (-1, 1))
    return mean - error * t * below, mean + error * t * above


def of_proportion(successes: Any, n: Any, confidence: float) -> tuple[Any, Any]:
    """Clopper and Pearson's exact interval. A tie may count as half a success."""
    quantile, tail = scipy.special.betaincinv, (1 - confidence) / 2
    low = np.where(successes > 0, quantile(successes, n - successes + 1, tail), 0)
    high = np.where(successes < n, quantile(successes + 1, n - successes, 1 - tail), 1)
    return low, high


def of_paired_proportions(differences: Array, confidence: float) -> tuple[float, float]:
    """Bonett and Price's interval, for differences that are each -1, 0 or 1."""
    n = len(differences) + 2
    up, down = ((np.sum(differences == sign) + 1) / n for sign in (1, -1))
    error = np.sqrt((up + down - (up - down) ** 2) / n)
    margin = scipy.special.ndtri((1 + confidence) / 2) * error
    return up - down - margin, up - down + margin


def fewest_runs(confidence: float) -> int:
    """With fewer, even winning every run would be too likely by luck."""
    return int(np.ceil(np.log2(2 / (1 - confidence))))


def of_mean(values: Array, confidence: float, bounds: Bounds = UNBOUNDED) -> tuple[float, float]:
    """By whichever of the methods above suits the values. There must be three or more."""
    n, mean = len(values), values.mean()
    all_or_nothing = np.isin(values, (-1, 0, 1)).all()
    if all_or_nothing and bounds == FRACTION:
        low, high = of_proportion(values.sum(), n, confidence)
    elif all_or_nothing and bounds == (-1, 1):
        low, high = of_paired_proportions(values, confidence)
    else:
        spread = values.std(ddof=1)
        skew = np.sum(((values - mean) / spread) ** 3) * n / ((n - 1) * (n - 2)) if spread else 0
        low, high = stretched_t(mean, spread / np.sqrt(n), skew, n, confidence)
    return float(max(low, bounds[0])), float(min(high, bounds[1]))


N_RESAMPLES = 4000
SEED = 0  # of the bootstrap, so that a comparison is the same each time it is made

HIGHER, LOWER, NOT_ESTABLISHED = "higher", "lower", "not established"
TOO_FEW, TIED, UNDEFINED, BASELINE = "too few runs", "tied", "undefined", "baseline"


def _columns(
    name: str, estimate: float, low: float = np.nan, high: float = np.nan
) -> dict[str, float]:
    return {name: float(estimate), f"{name}_low": float(low), f"{name}_high": float(high)}


def mean(
    name: str, values: Array, confidence: float, bounds: Bounds = UNBOUNDED
) -> dict[str, float]:
    """Columns for a table: the mean as `name`, and its interval unless there are too few runs."""
    if len(values) < fewest_runs(confidence):
        return _columns(name, values.mean() if len(values) else np.nan)
    return _columns(name, values.mean(), *of_mean(values, confidence, bounds))


def proportion(name: str, outcomes: Array, confidence: float) -> dict[str, float]:
    """The same for outcomes that are 0, 1 or, for a tie, a half."""
    if len(outcomes) < fewest_runs(confidence):
        return mean(name, outcomes, confidence)
    return _columns(
        name, outcomes.mean(), *of_proportion(outcomes.sum(), len(outcomes), confidence)
    )


def _middle_half(values: Array, axis: int = -1) -> Any:
    return scipy.stats.trim_mean(values, 0.25, axis=axis)


def interquartile_mean(values: Array, confidence: float) -> dict[str, float]:
    """With a percentile bootstrap interval.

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


def _of_differences(bounds: Bounds) -> Bounds:
    return bounds[0] - bounds[1], bounds[1] - bounds[0]


def _verdict(differences: Array, confidence: float, bounds: Bounds) -> str:
    low, high = of_mean(differences, confidence, _of_differences(bounds))
    return HIGHER if low > 0 else LOWER if high < 0 else NOT_ESTABLISHED


def contrast(differences: Array, confidence: float, bounds: Bounds = UNBOUNDED) -> dict[str, Any]:
    """Columns for the paired differences of a measure with these bounds."""
    columns: dict[str, Any] = mean("difference", differences, confidence, _of_differences(bounds))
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
    """The tests that pass, when the chance of even one false finding is to be 1 - confidence.

    That chance is shared among the tests that are still open, and `passes` is told each one's
    share. Each one that passes leaves the others a larger share, so they are tried again.
    """
    still_open, passed = set(tests), set[int]()
    while found := {i for i in still_open if passes(i, (1 - confidence) / len(still_open))}:
        still_open, passed = still_open - found, passed | found
    return passed


def corrected_verdicts(
    family: Sequence[Array], confidence: float, bounds: Bounds = UNBOUNDED
) -> list[str]:
    verdicts = [NOT_ESTABLISHED if each.any() else TIED for each in family]
    judged = {i for i, each in enumerate(family) if len(each) >= fewest_runs(confidence)}

    def passes(i: int, chance: float) -> bool:
        return _verdict(family[i], 1 - chance, bounds) != NOT_ESTABLISHED

    for i in by_holm(judged, passes, confidence):
        verdicts[i] = HIGHER if family[i].mean() > 0 else LOWER
    return [verdict if i in judged else TOO_FEW for i, verdict in enumerate(verdicts)]
