"""Judge several differences together, and say how many more runs an open one would need."""

from collections.abc import Sequence
from math import ceil, exp, log
from typing import Any

import numpy as np
import scipy

from alife.results.statistics import estimates, sums
from alife.results.statistics.sums import Estimate
from alife.terms import Array

HIGHER, LOWER, NOT_ESTABLISHED = "higher", "lower", "not established"
TOO_FEW, TIED, UNDEFINED, BASELINE = "too few runs", "tied", "undefined", "baseline"
CENSORED = "censored"

POWER = 0.8  # the chance of a finding for which `more_runs` plans
LEAST_P, MOST_P = 1e-12, 0.999  # a smaller p-value is given as the first, and a larger as 1
MOST_RUNS = 100_000  # a comparison that needs more is said to need infinitely many


def p_value(difference: Estimate) -> float:
    """Return a difference's p-value, which is the least risk at which its interval leaves out 0."""

    def clearance(log_risk: float) -> float:
        low, high = difference.ends(exp(log_risk))
        return max(low, -high)

    if clearance(log(MOST_P)) <= 0:
        return 1.0
    if clearance(log(LEAST_P)) > 0:
        return LEAST_P
    return exp(scipy.optimize.brentq(clearance, log(LEAST_P), log(MOST_P), xtol=1e-9))


def by_holm(p_values: Array, risk: float) -> tuple[Array, Array]:
    """Correct p-values for their number by Holm's method, so that any false finding has this risk.

    Return the corrected p-values, and the share of the risk by which each was judged.
    """
    order = np.argsort(p_values, kind="stable")
    n_open = np.arange(len(order), 0, -1)
    corrected = np.minimum(np.maximum.accumulate(p_values[order] * n_open), 1)
    # The method stops at the first that fails, so the rest are judged by that one's share.
    shares = risk / np.maximum(n_open, np.sum(corrected >= risk))
    return corrected[order.argsort()], shares[order.argsort()]


def more_runs(difference: Estimate, risk: float) -> float:
    """Return how many more runs of each variant would probably establish a difference.

    That is for a true difference as large as the estimated one, and the power POWER.
    """
    (value, n, ends, _), quantile = difference, scipy.special.stdtrit
    low, high = ends(risk)
    spread = (value - low if value > 0 else high - value) / -quantile(n - 1, risk / 2) * n**0.5

    def excess(size: float) -> float:
        needed = quantile(size - 1, POWER) - quantile(size - 1, risk / 2)
        return needed * spread / size**0.5 - abs(value)

    if excess(MOST_RUNS) >= 0:
        return np.inf
    return ceil(scipy.optimize.brentq(excess, n, MOST_RUNS)) - n if excess(n) > 0 else 1


def unjudged(verdict: str) -> dict[str, Any]:
    """Return the columns of `judge` for a row that has no difference, with this as its verdict."""
    numbers = ("p_value", "corrected_low", "corrected_high", "corrected_p_value", "more_runs")
    verdicts = {"verdict": verdict, "corrected_verdict": verdict}
    return estimates.columns("difference", np.nan) | dict.fromkeys(numbers, np.nan) | verdicts


def judge(family: Sequence[Estimate], confidence: float) -> list[dict[str, Any]]:
    """Return the columns of a table for each of several differences that are judged together.

    They give its interval, p-value and verdict, both by itself and with Holm's correction.
    docs/reference/comparisons.md describes them.
    """
    risk, fewest = 1 - confidence, estimates.fewest_runs(confidence)
    rows = [unjudged(TOO_FEW) | sums.as_columns("difference", each, confidence) for each in family]
    judged = [(row, each) for row, each in zip(rows, family, strict=True) if each.n >= fewest]
    p_values = np.array([p_value(each) for _, each in judged])
    for (row, each), p, corrected, share in zip(
        judged, p_values, *by_holm(p_values, risk), strict=True
    ):
        found = HIGHER if each.value > 0 else LOWER
        otherwise = TIED if each.is_tied else NOT_ESTABLISHED
        row["corrected_low"], row["corrected_high"] = each.ends(share)
        row |= {"p_value": p, "verdict": found if p < risk else otherwise}
        row["corrected_p_value"] = corrected
        row["corrected_verdict"] = found if corrected < risk else otherwise
        if row["corrected_verdict"] == NOT_ESTABLISHED:
            row["more_runs"] = more_runs(each, share)
    return rows


def mirrored(row: dict[str, Any]) -> dict[str, Any]:
    """Return the columns of `judge` for the same difference, taken the other way round."""
    turned = {"difference": -row["difference"]}
    for name in ("difference", "corrected"):
        turned |= {f"{name}_low": -row[f"{name}_high"], f"{name}_high": -row[f"{name}_low"]}
    for name in ("verdict", "corrected_verdict"):
        turned[name] = {HIGHER: LOWER, LOWER: HIGHER}.get(row[name], row[name])
    return row | turned
