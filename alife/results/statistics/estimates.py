"""Give the basic intervals: for a mean over runs, a proportion and an interquartile mean.

The run is the unit, since the organisms and steps within one are not independent.
analysis/methods/interval_coverage.py measures how often the intervals hold the truth.
"""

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


def proportion_interval(successes: Any, n: Any, risk: float) -> tuple[Any, Any]:
    """Return Clopper and Pearson's exact interval for a proportion. A tie may count as a half.

    `risk` is the chance that it misses the truth, such as 0.05.
    """
    failures, special = n - successes, scipy.special
    low = np.where(successes > 0, special.betaincinv(successes, failures + 1, risk / 2), 0)
    high = np.where(failures > 0, special.betainccinv(successes + 1, failures, risk / 2), 1)
    return low, high


def paired_proportions_interval(differences: Array, risk: float) -> tuple[float, float]:
    """Return Bonett and Price's interval for the mean of differences that are each -1, 0 or 1."""
    n = len(differences) + 2
    up, down = ((np.sum(differences == sign) + 1) / n for sign in (1, -1))
    margin = -scipy.special.ndtri(risk / 2) * np.sqrt((up + down - (up - down) ** 2) / n)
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

    A share that is 0 or 1 in every run gets the exact interval for a proportion. Other values get
    Student's interval, corrected for skew.
    """
    n, mean = len(values), values.mean()
    if bounds == FRACTION and np.isin(values, FRACTION).all():
        low, high = proportion_interval(values.sum(), n, 1 - confidence)
    else:
        spread = values.std(ddof=1)
        skew = np.sum(((values - mean) / spread) ** 3) * n / ((n - 1) * (n - 2)) if spread else 0
        low, high = skewed_t_interval(mean, spread / np.sqrt(n), skew, n, confidence)
    return float(max(low, bounds[0])), float(min(high, bounds[1]))


def columns(
    name: str, estimate: float, low: float = np.nan, high: float = np.nan
) -> dict[str, float]:
    """Name an estimate and its interval's ends as the columns `name`, `name_low`, `name_high`."""
    return {name: float(estimate), f"{name}_low": float(low), f"{name}_high": float(high)}


def mean(
    name: str, values: Array, confidence: float, bounds: Bounds = UNBOUNDED
) -> dict[str, float]:
    """Return the mean of some values and its confidence interval, as a dict of three columns.

    If `name` is "share", they are `share`, `share_low` and `share_high`. The interval's ends are
    NaN if there are too few values.
    """
    if len(values) < fewest_runs(confidence):
        return columns(name, values.mean() if len(values) else np.nan)
    return columns(name, values.mean(), *mean_interval(values, confidence, bounds))


def proportion(name: str, outcomes: Array, confidence: float) -> dict[str, float]:
    """Return the proportion of successes and its interval, as `name`, `name_low` and `name_high`.

    Each outcome is 1 for a success, 0 for a failure, or a half for a tie.
    """
    if len(outcomes) < fewest_runs(confidence):
        return mean(name, outcomes, confidence)
    return columns(
        name, outcomes.mean(), *proportion_interval(outcomes.sum(), len(outcomes), 1 - confidence)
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
        return columns("iqm", _middle_half(values) if n else np.nan)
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
    return columns("iqm", _middle_half(values), *resampled.confidence_interval)


def record(differences: Array, confidence: float) -> dict[str, Any]:
    """Count the paired differences above, at and below 0, as `wins`, `ties` and `losses`.

    `p_beats` is the chance of a win, with its interval. A tie counts as half a win.
    """
    signs = np.sign(differences)
    counts = {"wins": np.sum(signs > 0), "ties": np.sum(signs == 0), "losses": np.sum(signs < 0)}
    return proportion("p_beats", (signs + 1) / 2, confidence) | {
        k: int(n) for k, n in counts.items()
    }
