"""Rank learners from their duels, with intervals, and find the cycles that no ranking shows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from alife.results.statistics.estimates import fewest_runs
from alife.results.statistics.verdicts import by_holm
from alife.terms import Array

N_RESAMPLES = 1000
PRIOR = 0.5  # a win and a loss of this weight for each pair that met keep ratings finite


class Standings(NamedTuple):
    """Standings rank learners by their wins over each other, and list them best first.

    The matrices, such as `wins`, are indexed [learner, rival], with both axes in order of rank.
    """

    order: pd.DataFrame  # learner, rating, rank, rank_low, rank_high
    wins: Array
    ties: Array
    established: Array  # whether the learner beats the rival, corrected for all pairs
    cycles: list[list[int]]  # each beats the next in most duels, and the last beats the first


def standings(duels: pd.DataFrame, confidence: float) -> Standings:
    """Rank learners from the results of runs in which two of them competed.

    `duels` has a row for each run, with its `seed`, `learner` and `rival`, and a `lead` that is
    positive if the learner won.
    """
    codes, labels = pd.factorize(pd.concat([duels["learner"], duels["rival"]]))
    seed_of, seeds = pd.factorize(duels["seed"])
    (ours, theirs), n = codes.reshape(2, -1), len(labels)
    # A seed is one trial of a pair, however many variants they met in.
    signs, met = np.zeros((2, len(seeds), n, n))
    for one, other, side in ((ours, theirs, 1), (theirs, ours, -1)):
        np.add.at(signs, (seed_of, one, other), side * np.sign(duels["lead"].to_numpy()))
        met[seed_of, one, other] = 1
    scores = met * (np.sign(signs) + 1) / 2
    ratings = _ratings(scores.sum(axis=0))
    order = pd.DataFrame({"learner": labels, "rating": ratings, "rank": _ranks(ratings, "min")})
    order[["rank_low", "rank_high"]] = _rank_intervals(scores, confidence).T
    best_first = np.argsort(order["rank"].to_numpy(), kind="stable")
    wins, ties = ((scores == each).sum(axis=0)[np.ix_(best_first, best_first)] for each in (1, 0.5))
    order = order.iloc[best_first].reset_index(drop=True)
    established = _established(wins, confidence)
    cycles = _cycles(established)
    covered = {place for cycle in cycles for place in cycle}
    cycles += [cycle for cycle in _cycles(wins > wins.T) if covered.isdisjoint(cycle)]
    return Standings(order, wins, ties, established, cycles)


def _ratings(scores: Array) -> Array:
    """Fit Bradley and Terry's ratings of learners to their wins over each other.

    The difference between two ratings is the log-odds of a win. `scores` has the wins as [...,
    learner, rival], so that Newton's method fits all of a bootstrap's resamples at once.
    """
    scores = scores + PRIOR * (scores + scores.mT > 0)
    games, ratings, n = scores + scores.mT, np.zeros(scores.shape[:-1]), scores.shape[-1]
    for _ in range(100):
        chances = scipy.special.expit(ratings[..., None] - ratings[..., None, :])
        weights = games * chances * chances.mT
        # Adding 1 holds the mean rating at 0, and 1e-6 copes with a learner that met nobody.
        curvature = np.eye(n) * (weights.sum(axis=-1, keepdims=True) + 1e-6) - weights + 1
        surplus = (scores - games * chances).sum(axis=-1, keepdims=True)
        step = np.linalg.solve(curvature, surplus)[..., 0]
        ratings += step / np.abs(step).max(axis=-1, keepdims=True).clip(min=1)
        if np.abs(step).max() < 1e-8:
            break
    return ratings


def _ranks(ratings: Array, of_ties: str) -> Array:
    return scipy.stats.rankdata(-ratings.round(6), of_ties, axis=-1)


def _rank_intervals(scores: Array, confidence: float) -> Array:
    """Return a bootstrap confidence interval for each learner's rank, as [2, learner].

    Every pair of learners is run on the same seeds, so it is seeds that are resampled.
    """
    n_seeds, n_learners, _ = scores.shape
    if n_seeds < fewest_runs(confidence):
        return np.full((2, n_learners), np.nan)
    draws = np.random.default_rng(0).multinomial(n_seeds, [1 / n_seeds] * n_seeds, N_RESAMPLES)
    ratings = _ratings(np.tensordot(draws, scores, 1))
    tail = (1 - confidence) / 2
    low = np.quantile(_ranks(ratings, "min"), tail, axis=0, method="lower")
    return np.array([low, np.quantile(_ranks(ratings, "max"), 1 - tail, axis=0, method="higher")])


def _established(wins: Array, confidence: float) -> Array:
    """Return a mask [learner, rival] of the pairs in which the learner wins significantly more.

    The tests are exact sign tests, with Holm's correction.
    """
    ahead = (wins > wins.T) | np.triu((wins == wins.T) & (wins > 0))
    p_values = 2 * scipy.stats.binom.cdf(wins.T, wins + wins.T, 0.5)
    is_established = np.zeros(wins.shape, bool)
    is_established[ahead] = by_holm(p_values[ahead], 1 - confidence)[0] <= 1 - confidence
    return is_established


def _cycles(beats: Array) -> list[list[int]]:
    """Return cycles of wins, such as A beats B beats C beats A, as lists of places in the ranking.

    For each win of a learner over a higher-ranked one, the shortest cycle through that win is
    given. Every cycle has such a win, so an empty list means that there are no cycles.
    """
    _, before = scipy.sparse.csgraph.shortest_path(beats, unweighted=True, return_predecessors=True)
    found: dict[frozenset[int], list[int]] = {}
    for lower, upper in np.argwhere(np.tril(beats)).tolist():
        if before[upper, lower] >= 0:
            cycle = [lower]
            while cycle[0] != upper:
                cycle.insert(0, int(before[upper, cycle[0]]))
            found.setdefault(frozenset(cycle), cycle)
    return sorted(found.values(), key=len)
