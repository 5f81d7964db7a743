"""Estimate how much of a measure's variance each sampled key explains by itself.

These shares are first-order Sobol' indices. The usual estimators need a special design, of n (keys
+ 2) runs. This one takes any sample of independent keys. It fits a sum of polynomials, one in the
rank of each key, and reads the shares off their variances.
"""

import numpy as np
import pandas as pd
import scipy

from alife.terms import Array

MAX_DEGREE = 8
SAMPLES_PER_TERM = 4
MAX_FOLDS = 100


def variance_shares(points: Array, values: Array, confidence: float) -> pd.DataFrame:
    """Return a table of the `share` of a measure's variance that each sampled key explains alone.

    `points` has the keys' values as [sample, key], and `values` has the measure for each sample.
    There is a row for each key, and a last for the share that remains, and they add up to 1.
    `share` has a jackknife interval. `trend` is the correlation of a key's rank with what the other
    keys leave unexplained.
    """
    n, n_keys = points.shape
    degree = int(np.clip(n // (SAMPLES_PER_TERM * n_keys), 1, MAX_DEGREE))
    blocks = [_polynomials(column, degree) for column in points.T]
    owners = np.repeat(np.arange(-1, n_keys), [1, *(block.shape[1] for block in blocks)])
    terms, values = np.column_stack([np.ones(n), *blocks]), values - values.mean()
    shares, weights = _shares(terms, values, owners, n_keys)
    n_folds = min(n, MAX_FOLDS)
    # Shuffled, since every hundredth point of a Sobol' sequence is no fair part of it.
    fold_of = np.random.default_rng(0).permutation(n) % n_folds
    kept = (fold_of != fold for fold in range(n_folds))
    without = [_shares(terms[rows], values[rows], owners, n_keys)[0] for rows in kept]
    error = np.sqrt((n_folds - 1) * np.var(without, axis=0))
    margin = scipy.stats.t.ppf((1 + confidence) / 2, n_folds - 1) * error
    # A share that came out below 0 is raised to it, so the others must give up as much.
    shown = shares.clip(0) / max(shares.clip(0).sum(), np.finfo(float).tiny)
    low = np.minimum(shares - margin, shown)
    table = pd.DataFrame({"share": shown, "share_low": low, "share_high": shares + margin})
    residuals = values - terms @ weights
    own = (residuals + terms[:, owners == key] @ weights[owners == key] for key in range(n_keys))
    trends = [_correlation(scipy.stats.rankdata(x), y) for x, y in zip(points.T, own, strict=True)]
    return table.clip(0, 1).assign(trend=[*trends, np.nan])


def _polynomials(column: Array, degree: int) -> Array:
    """Return the terms with which to regress a measure on one sampled scenario key.

    The array is [sample, term]. The terms are polynomials in the rank of the key's value, of degree
    1 up to `degree` at most. They are uncorrelated, and each has mean 0 and variance 1.
    """
    ranks = 2 * (scipy.stats.rankdata(column) - 0.5) / len(column) - 1
    degree = min(degree, len(np.unique(column)) - 1)
    orthonormal, _ = np.linalg.qr(np.polynomial.legendre.legvander(ranks, degree))
    return orthonormal[:, 1:] * np.sqrt(len(column))


def _shares(terms: Array, values: Array, owners: Array, n_keys: int) -> tuple[Array, Array]:
    """Regress a measure on terms made from sampled keys, to share its variance among the keys.

    Return the shares and the coefficients. `owners` gives the key that each term belongs to. There
    is a share for each key, and a last for the residual. Noise alone gives every coefficient some
    size, so that much is taken off each key's share.
    """
    inverse = scipy.linalg.pinvh(terms.T @ terms)
    weights = inverse @ (terms.T @ values)
    noise = np.sum((values - terms @ weights) ** 2) / (len(values) - len(weights))
    of_terms = weights**2 - noise * np.diag(inverse)
    parts = np.append(np.bincount(owners[1:], of_terms[1:], n_keys), noise)
    return parts / max(parts.sum(), np.finfo(float).tiny), weights


def _correlation(x: Array, y: Array) -> float:
    return np.corrcoef(x, y)[0, 1] if x.std() and y.std() else 0.0
