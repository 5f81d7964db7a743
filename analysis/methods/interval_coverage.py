"""How often the 95% intervals hold the truth, in simulated batches.

python -m analysis.methods.interval_coverage [--batches 1000]
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from scipy import special, stats

from alife.results.statistics import estimates
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED
from alife.results.statistics.standings import standings
from alife.results.statistics.variance_shares import variance_shares

SEED, CONFIDENCE, SIZES = 16180, 0.95, (6, 10, 30)


def happening(chance):
    return lambda rng, n: (rng.random(n) < chance) * 1.0


def lognormal(sigma):
    return lambda rng, n: rng.lognormal(0, sigma, n)


# How to draw runs, their true mean, and their bounds.
POPULATIONS = {
    "normal": (lambda rng, n: rng.normal(0, 1, n), 0, UNBOUNDED),
    "exponential": (lambda rng, n: rng.exponential(1, n), 1, POSITIVE),
    "gamma, shape 0.5": (lambda rng, n: rng.gamma(0.5, 1, n), 0.5, POSITIVE),
    "lognormal, sigma 1": (lognormal(1), np.exp(0.5), POSITIVE),
    "lognormal, sigma 1.5": (lognormal(1.5), np.exp(1.125), POSITIVE),
    "Poisson counts, mean 2": (lambda rng, n: rng.poisson(2, n) * 1.0, 2, POSITIVE),
    "heavy tails: Student's t, 3": (lambda rng, n: rng.standard_t(3, n), 0, UNBOUNDED),
    "Weibull, shape 0.7": (
        lambda rng, n: rng.weibull(0.7, n),
        special.gamma(1 + 1 / 0.7),
        POSITIVE,
    ),
    "two peaks: beta(0.2, 0.2)": (lambda rng, n: rng.beta(0.2, 0.2, n), 0.5, FRACTION),
    "two peaks: beta(0.6, 0.2)": (lambda rng, n: rng.beta(0.6, 0.2, n), 0.75, FRACTION),
    "a 10% chance": (happening(0.1), 0.1, FRACTION),
}


def held(ends, truth):
    low, high = np.transpose(ends)
    return np.mean((low <= truth) & (truth <= high))


def bca(batches, rng):
    """SciPy's best bootstrap, to compare with. It gives no interval if all runs are alike."""
    with warnings.catch_warnings(action="ignore"):
        found = stats.bootstrap((batches,), np.mean, axis=-1, n_resamples=2000, batch=200, rng=rng)
    return np.transpose(found.confidence_interval)


def power(ends, truth, spread):
    """Return how often an interval leaves out a value one standard deviation from the truth."""
    low, high = np.transpose(ends)
    return np.mean([low > truth - spread, high < truth + spread])


def of_means(n_batches, rng):
    print(
        "| Runs are drawn from | 6 runs | 10 | 30 | Student's, 10 | BCa, 10 | Interquartile mean |"
    )
    print("|---" * 7 + "|")
    for name, (draw, truth, bounds) in POPULATIONS.items():
        batches, spread = {n: draw(rng, (n_batches, n)) for n in SIZES}, draw(rng, 10**6).std()
        found = [
            [estimates.mean_interval(runs, CONFIDENCE, bounds) for runs in batches[n]]
            for n in SIZES
        ]
        margin = stats.t.ppf((1 + CONFIDENCE) / 2, 9) * stats.sem(batches[10], axis=1)
        found += [batches[10].mean(axis=1)[:, None] + np.outer(margin, (-1, 1))]
        found += [bca(batches[10], rng)]
        cells = [f"{held(ends, truth):.0%}, {power(ends, truth, spread):.0%}" for ends in found]
        middles = [
            [*estimates.interquartile_mean(runs, CONFIDENCE).values()][1:] for runs in batches[10]
        ]
        cells.append(f"{held(middles, stats.trim_mean(draw(rng, 10**6), 0.25)):.0%}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def ishigami(points):
    x, y, z = np.pi * (2 * points.T - 1)
    return np.sin(x) + 7 * np.sin(y) ** 2 + 0.1 * z**4 * np.sin(x)


def of_variance_shares(n_batches, rng):
    slopes = np.array([4, 2, 1, 0.5, 0, 0])
    cases = {
        "Ishigami's function, 256 samples": (256, ishigami, [0.3139, 0.4424, 0]),
        "Ishigami's function, 64 samples": (64, ishigami, [0.3139, 0.4424, 0]),
        "six linear keys and noise, 64 samples": (
            64,
            lambda points: points @ slopes + rng.normal(0, 0.5, len(points)),
            slopes**2 / (slopes @ slopes + 12 * 0.25),
        ),
    }
    for name, (n, function, truth) in cases.items():
        samples = (
            stats.qmc.LatinHypercube(len(truth), rng=rng).random(n) for _ in range(n_batches)
        )
        tables = [variance_shares(each, function(each), CONFIDENCE)[:-1] for each in samples]
        share, low, high = np.array([table.iloc[:, :3] for table in tables]).transpose(2, 0, 1)
        print(
            f"{name}: true {np.round(truth, 2)}, mean found {share.mean(axis=0).round(2)},", end=" "
        )
        print(f"held {np.mean((low <= truth) & (truth <= high), axis=0).round(2)}", flush=True)


def of_ranks(n_batches, rng):
    """Four learners, each of whom beats the next three times in five, on ten seeds."""
    rows = [(seed, a, b) for seed in range(10) for a in range(4) for b in range(a + 1, 4)]
    duels, found = pd.DataFrame(rows, columns=["seed", "learner", "rival"]), []
    chances = special.expit(special.logit(0.6) * (duels["rival"] - duels["learner"]))
    for _ in range(n_batches):
        order = standings(duels.assign(lead=chances - rng.random(len(duels))), CONFIDENCE).order
        found += list((order["learner"] + 1).between(order["rank_low"], order["rank_high"]))
    print(f"Ranks held: {np.mean(found):.1%}")


def main(n_batches):
    rng = np.random.default_rng(SEED)
    of_means(n_batches, rng)
    of_variance_shares(n_batches // 5, np.random.default_rng(SEED))
    of_ranks(n_batches // 5, np.random.default_rng(SEED))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=1000)
    main(parser.parse_args().batches)
