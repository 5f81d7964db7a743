"""Estimate one variant's mean, or a weighted sum of several variants' means, such as a difference.

Usually the interval is Student's. But if some worlds die out, the runs have two peaks, and a few
runs often show only one of them. Then the chance of dying gets an exact interval of its own, which
is joined to Student's for the rest of the spread (Zou and Donner's MOVER).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from alife.results.statistics import estimates
from alife.results.statistics.estimates import FRACTION, UNBOUNDED, Bounds
from alife.terms import Array

Ends = tuple[float, float]


class Sample(NamedTuple):
    """A sample is one variant's runs: each one's value of a measure, and whether it died out."""

    values: Array
    is_dead: Array


class Shape(NamedTuple):
    """A shape is what all of a batch's runs show about how a measure's values are spread."""

    bounds: Bounds = UNBOUNDED  # as the measure declares them
    two_values: Ends | None = None  # if every run gave one of just these two
    # If some worlds died and some lived: the survivors' mean, and the furthest that a death can be.
    living_and_dead: Ends | None = None


class Estimate(NamedTuple):
    """An estimate is a mean or a difference of means, with a way to get its interval."""

    value: float
    n: int  # the runs of each variant that it rests on, or the fewest if they differ
    ends: Callable[[float], Ends]  # given the risk of missing the truth, such as 0.05
    is_tied: bool = False  # whether it is a difference that is 0 on every seed


def without_deaths(values: Array) -> Sample:
    return Sample(values, np.zeros(len(values), bool))


def shape_of(batch: Sample, bounds: Bounds | None) -> Shape:
    """Return how a measure is spread over a batch's runs. `bounds` is None if it declares none."""
    (values, is_dead), distinct = batch, np.unique(batch.values)
    if bounds == FRACTION and np.isin(distinct, FRACTION).all():
        return Shape(FRACTION, two_values=FRACTION)
    if bounds is None and len(distinct) == 2:
        return Shape(two_values=(distinct[0], distinct[1]))
    bounds = bounds or UNBOUNDED
    if is_dead.all() or not is_dead.any():
        return Shape(bounds)
    living, dead = values[~is_dead].mean(), values[is_dead]
    # A world that died late has a value near the survivors', but the next may die early.
    seen, bound = (dead.min(), bounds[0]) if dead.mean() <= living else (dead.max(), bounds[1])
    return Shape(bounds, living_and_dead=(living, bound if np.isfinite(bound) else seen))


def mean_of(sample: Sample, shape: Shape) -> Estimate:
    """Estimate the mean of one variant's runs, allowing for their skew."""
    values, n = sample.values, len(sample.values)
    if not n:
        return Estimate(np.nan, 0, lambda risk: (np.nan, np.nan))
    if shape.bounds == FRACTION and np.isin(values, FRACTION).all():
        shape = shape._replace(two_values=FRACTION)
    residuals = _residuals(sample, shape)

    def ends(risk: float) -> Ends:
        # Added in full, since one rare death moves a mean by much more than a normal error would.
        spread = np.abs(estimates.mean_interval(residuals, 1 - risk))
        down, up = spread + _reach_of_unseen_peak(sample, shape, risk)
        return _cut((values.mean() - down, values.mean() + up), shape.bounds)

    return Estimate(values.mean(), n, ends)


def paired_sum(weights: Array, samples: Sequence[Sample], shape: Shape) -> Estimate:
    """Estimate a weighted sum of variants' means, from runs that are in the same order of seeds.

    The weights 1 and -1 give a difference, and with no deaths this is the paired t test.
    """
    by_seed = weights @ np.array([each.values for each in samples])
    n, is_tied = len(by_seed), not by_seed.any()
    if not n:
        return Estimate(np.nan, 0, lambda risk: (np.nan, np.nan))
    two = shape.two_values
    if shape.bounds == FRACTION and all(np.isin(each.values, FRACTION).all() for each in samples):
        two = FRACTION
    if two and [*weights] == [1, -1]:

        def ends(risk: float) -> Ends:
            low, high = estimates.paired_proportions_interval(np.sign(by_seed), risk)
            return max(low, -1) * (two[1] - two[0]), min(high, 1) * (two[1] - two[0])

        return Estimate(by_seed.mean(), n, ends, is_tied)
    residuals = weights @ np.array([_residuals(each, shape) for each in samples])
    error = residuals.std(ddof=1) / np.sqrt(n) if n > 1 else np.nan
    ends_at = _ends_of_sum(by_seed.mean(), error, n - 1, weights, samples, shape)
    return Estimate(by_seed.mean(), n, ends_at, is_tied)


def allowing_for_skew(difference: Estimate, by_seed: Array, shape: Shape) -> Estimate:
    """Lengthen the far end of a paired difference's interval, if the seeds are skewed that way.

    The end that faces 0 stays, and so do the p-value and the verdict.
    """
    if shape.two_values or len(by_seed) < 3:
        return difference
    widest = shape.bounds[1] - shape.bounds[0]

    def ends(risk: float) -> Ends:
        (low, high), skewed = difference.ends(risk), estimates.mean_interval(by_seed, 1 - risk)
        far = (low, max(high, skewed[1])) if difference.value > 0 else (min(low, skewed[0]), high)
        return _cut(far, (-widest, widest))

    return difference._replace(ends=ends)


def unpaired_sum(weights: Array, samples: Sequence[Sample], shape: Shape) -> Estimate:
    """Estimate a weighted sum of variants' means, from runs that share no seeds.

    Each variant needs two runs. With no deaths this is Welch's t test.
    """
    sizes = np.array([len(each.values) for each in samples])
    value = weights @ [each.values.mean() for each in samples]
    variances = weights**2 * [_residuals(each, shape).var(ddof=1) for each in samples] / sizes
    total = variances.sum()
    freedom = total**2 / np.sum(variances**2 / (sizes - 1)) if total else sizes.min() - 1
    ends = _ends_of_sum(value, np.sqrt(total), freedom, weights, samples, shape)
    return Estimate(value, sizes.min(), ends)


def difference_in_runs(ours: Sample, theirs: Sample, shape: Shape) -> Estimate:
    """Estimate the difference between two learners that share the same runs, and die with them."""
    lead = Sample(ours.values - theirs.values, ours.is_dead)
    if not shape.living_and_dead:
        plain = paired_sum(np.array([1, -1]), [ours, theirs], shape)
        return allowing_for_skew(plain, lead.values, shape)
    living = lead.values[~lead.is_dead].mean() if not lead.is_dead.all() else 0
    low, high = shape.bounds
    return paired_sum(np.ones(1), [lead], Shape((low - high, high - low), None, (living, 0)))


def _ends_of_sum(
    value: float,
    error: float,
    freedom: float,
    weights: Array,
    samples: Sequence[Sample],
    shape: Shape,
) -> Callable[[float], Ends]:
    """Return the function that gives the interval of a weighted sum of means at any risk.

    `error` is the sum's standard error within the peaks, which has this many degrees of `freedom`.
    """
    terms = [(weight, each) for weight, each in zip(weights, samples, strict=True) if weight]
    reachable = np.sum([np.sort(weight * np.array(shape.bounds)) for weight, _ in terms], axis=0)

    def ends(risk: float) -> Ends:
        squares = np.full(2, (error * scipy.special.stdtrit(freedom, risk / 2)) ** 2)
        for weight, sample in terms if shape.two_values or shape.living_and_dead else ():
            reach = weight * np.array(_reach_of_unseen_peak(sample, shape, risk))
            squares += reach[:: 1 if weight > 0 else -1] ** 2
        down, up = np.sqrt(squares)
        return _cut((value - down, value + up), reachable)

    return ends


def _residuals(sample: Sample, shape: Shape) -> Array:
    """Return how far each run's value is from the mean of the runs that ended as it did."""
    values, is_dead = sample
    if shape.two_values:
        return np.zeros(len(values))
    if not shape.living_and_dead or is_dead.all() or not is_dead.any():
        return values - values.mean()
    return values - np.where(is_dead, values[is_dead].mean(), values[~is_dead].mean())


def _reach_of_unseen_peak(sample: Sample, shape: Shape, risk: float) -> Ends:
    """Return how far down and up a variant's mean could move if its chance of dying were other.

    For a measure with only two values, it is the chance of the higher one that could be other.
    """
    (values, is_dead), n = sample, len(sample.values)
    if shape.two_values:
        k, gap = np.sum(values == shape.two_values[1]), np.ptp(shape.two_values)
        low, high = estimates.proportion_interval(k, n, risk)
        return gap * (k / n - low), gap * (high - k / n)
    if not shape.living_and_dead:
        return 0, 0
    k, (living, furthest) = is_dead.sum(), shape.living_and_dead
    living = values[~is_dead].mean() if k < n else living
    # This interval is used only if the batch shows a death, so one death is no evidence of more.
    fewest = estimates.proportion_interval(max(k - 1, 0), n, risk)[0]
    most = estimates.proportion_interval(k, n, risk)[1]
    if_fewer = (k / n - fewest) * (living - values[is_dead].mean()) if k else 0
    if_more = (most - k / n) * (furthest - living)
    return -min(if_fewer, if_more, 0), max(if_fewer, if_more, 0)


def _cut(ends: Ends, bounds: Bounds) -> Ends:
    return float(max(ends[0], bounds[0])), float(min(ends[1], bounds[1]))


def as_columns(name: str, estimate: Estimate, confidence: float) -> dict[str, float]:
    """Return an estimate and its interval as the columns `name`, `name_low` and `name_high`.

    The interval's ends are NaN if there are too few runs.
    """
    is_enough = estimate.n >= estimates.fewest_runs(confidence)
    return estimates.columns(
        name, estimate.value, *estimate.ends(1 - confidence) if is_enough else ()
    )
