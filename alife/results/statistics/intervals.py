"""Confidence intervals for a mean over runs. They take arrays, so that curves can use them too.

analysis/interval_coverage.py measures how often they hold the truth.
"""

from typing import Any

import numpy as np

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


def _special() -> Any:
    from scipy import special  # slow to import, and a figure of a single run does without it

    return special


def seen_bounds(values: Any) -> Bounds:
    """For a measure that declares none: one never below 0 is a count, or up to 1 a share."""
    if np.any(values < 0):
        return UNBOUNDED
    return POSITIVE if np.any(values > 1) else FRACTION


def stretched_t(mean: Any, error: Any, skew: Any, n: Any, confidence: float) -> tuple[Any, Any]:
    """Student's interval, lengthened on the side to which the runs are skewed.

    The addition is the skewness term of the Cornish-Fisher expansion of t, enlarged for few runs.
    """
    t = _special().stdtrit(n - 1, (1 + confidence) / 2)
    stretch = (1 + UNSEEN_SKEW / np.maximum(n, 10)) * skew * (2 * t**2 + 1) / (6 * np.sqrt(n) * t)
    below, above = (1 + np.clip(side * stretch, 0, MAX_STRETCH - 1) for side in (-1, 1))
    return mean - error * t * below, mean + error * t * above


def of_proportion(successes: Any, n: Any, confidence: float) -> tuple[Any, Any]:
    """Clopper and Pearson's exact interval. A tie may count as half a success."""
    quantile, tail = _special().betaincinv, (1 - confidence) / 2
    low = np.where(successes > 0, quantile(successes, n - successes + 1, tail), 0)
    high = np.where(successes < n, quantile(successes + 1, n - successes, 1 - tail), 1)
    return low, high


def of_paired_proportions(differences: Array, confidence: float) -> tuple[float, float]:
    """Bonett and Price's interval, for differences that are each -1, 0 or 1."""
    n = len(differences) + 2
    up, down = ((np.sum(differences == sign) + 1) / n for sign in (1, -1))
    error = np.sqrt((up + down - (up - down) ** 2) / n)
    margin = _special().ndtri((1 + confidence) / 2) * error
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
