"""Estimates over runs. The run is the unit: organisms and steps within one are not independent."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np
from scipy import stats

from alife.results.statistics import intervals
from alife.results.statistics.intervals import UNBOUNDED, Bounds, fewest_runs
from alife.terms import Array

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
    return _columns(name, values.mean(), *intervals.of_mean(values, confidence, bounds))


def proportion(name: str, outcomes: Array, confidence: float) -> dict[str, float]:
    """The same for outcomes that are 0, 1 or, for a tie, a half."""
    if len(outcomes) < fewest_runs(confidence):
        return mean(name, outcomes, confidence)
    return _columns(
        name, outcomes.mean(), *intervals.of_proportion(outcomes.sum(), len(outcomes), confidence)
    )


def _middle_half(values: Array, axis: int = -1) -> Any:
    return stats.trim_mean(values, 0.25, axis=axis)


def interquartile_mean(values: Array, confidence: float) -> dict[str, float]:
    """With a percentile bootstrap interval.

    Plain percentiles are too narrow for small samples, so they are widened by the ratio of
    Student's interval to the normal one (Hesterberg's expanded percentile interval).
    """
    n = len(values)
    if n < fewest_runs(confidence):
        return _columns("iqm", _middle_half(values) if n else np.nan)
    tail = stats.norm.cdf(sqrt(n / (n - 1)) * stats.t.ppf((1 - confidence) / 2, n - 1))
    resampled = stats.bootstrap(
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


def _verdict(low: float, high: float) -> str:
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
    enough = len(differences) >= fewest_runs(confidence)
    verdict = _verdict(columns["difference_low"], columns["difference_high"]) if enough else TOO_FEW
    return columns | {"verdict": verdict}


def corrected_verdicts(
    family: Sequence[Array], confidence: float, bounds: Bounds = UNBOUNDED
) -> list[str]:
    """By Holm's method: the chance of even one false finding in the family is 1 - confidence.

    That chance is shared among the comparisons that are still open. Each one that is established
    leaves the others a larger share, so they are tried again.
    """
    verdicts = [
        TOO_FEW if len(each) < fewest_runs(confidence) else NOT_ESTABLISHED for each in family
    ]
    n_open = 0
    while n_open != len(still_open := [i for i, v in enumerate(verdicts) if v == NOT_ESTABLISHED]):
        n_open = len(still_open)
        for i in still_open:
            stricter = 1 - (1 - confidence) / n_open
            verdicts[i] = _verdict(*intervals.of_mean(family[i], stricter, _of_differences(bounds)))
    return [
        TIED if verdict == NOT_ESTABLISHED and not differences.any() else verdict
        for verdict, differences in zip(verdicts, family, strict=True)
    ]
