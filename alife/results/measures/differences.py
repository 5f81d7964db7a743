"""Take a difference between variants in one measure, within seeds if the variants share them."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from alife.results.measures.measurement import Measurement
from alife.results.reading.variants import StoredVariant
from alife.results.statistics import estimates, sums, verdicts
from alife.results.statistics.sums import Estimate, Sample
from alife.terms import Array


class Difference(NamedTuple):
    """A difference is a weighted sum of some variants' means, such as one less another."""

    estimate: Estimate
    by_seed: Array | None  # its value on each seed, or None if the runs are not paired
    why_unjudged: str | None = None  # a verdict that takes the place of any test


def difference_of(
    measured: Measurement, entries: Sequence[StoredVariant], weights: Array, confidence: float
) -> Difference:
    """Return the sum of these variants' means of a measure, each multiplied by its weight.

    The runs are paired by seed, unless too few seeds are shared and each variant has enough runs.
    Times until something happens are first cut at the shortest time that the runs were watched.
    """
    tables = [measured.of(entry).dropna(subset="value") for entry in entries]
    shared = reduce(np.intersect1d, (each.index for each in tables))
    is_paired = not len(shared) < estimates.fewest_runs(confidence) <= min(map(len, tables))
    is_paired &= bool(len(shared)) or min(map(len, tables)) < 2
    tables = [each.loc[shared] for each in tables] if is_paired else tables
    values = [each["value"].to_numpy() for each in tables]
    why = None if all(len(measured.values(entry)) for entry in entries) else verdicts.UNDEFINED
    if measured.is_time and all(map(len, tables)):
        watches = [each["watched"].to_numpy() for each in tables]
        shortest = np.min(watches, axis=0) if is_paired else min(map(min, watches))
        never = (t["censored"].eq(True) | (t["value"] > shortest) for t in tables)
        why = verdicts.CENSORED if all(each.all() for each in never) else why
        values = [np.minimum(each, shortest) for each in values]
    samples = [Sample(v, measured.is_dead(t)) for v, t in zip(values, tables, strict=True)]
    if not is_paired:
        return Difference(sums.unpaired_sum(weights, samples, measured.shape), None, why)
    return Difference(sums.paired_sum(weights, samples, measured.shape), weights @ values, why)


def judged(family: Sequence[Difference], confidence: float) -> list[dict[str, Any]]:
    """Judge several differences together, and return each one's columns of a table.

    They are those of `verdicts.judge`, whether the runs were `paired`, and the number of `pairs`.
    """
    tested = iter(verdicts.judge([d.estimate for d in family if not d.why_unjudged], confidence))
    return [
        {"paired": by_seed is not None, "pairs": 0 if by_seed is None else len(by_seed)}
        | (verdicts.unjudged(why) if why else next(tested))
        for _, by_seed, why in family
    ]
