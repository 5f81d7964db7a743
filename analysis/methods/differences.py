"""How often the intervals of differences hold the truth, and how often they find an effect.

python -m analysis.methods.differences [--batches 2000]
"""

import argparse
from itertools import compress

import numpy as np
from scipy import stats

from alife.results.statistics import estimates, sums, verdicts
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED
from alife.results.statistics.sums import Sample

SEED, RISK, SIZES = 14142, 0.05, (6, 10, 30)
ONE_LESS_ANOTHER = np.array([1, -1])
MAIN_EFFECT, INTERACTION = np.array([1, 1, -1, -1]) / 2, np.array([1, -1, -1, 1])


def normal(mean, spread=1):
    return lambda rng, luck: mean + spread * (luck + rng.normal(size=len(luck))) / 2**0.5


def lognormal(mean, sigma):
    return lambda rng, luck: mean * np.exp(normal(-(sigma**2) / 2, sigma)(rng, luck))


def happening(chance):
    return lambda rng, luck: 1.0 * (rng.random(len(luck)) < chance)


def two_chances():
    return [happening(0.7), happening(0.2)], [0.7, 0.2], FRACTION


def normals(*means, spreads=(1, 1, 1, 1)):
    return [*map(normal, means, spreads)], means, UNBOUNDED


def lognormals(*means, sigmas=(0.5, 0.5, 0.5, 0.5)):
    return [*map(lognormal, means, sigmas)], means, POSITIVE


# The weights of each design's difference, and how to draw its variants, their means and bounds.
DESIGNS = {
    "paired, normal": (ONE_LESS_ANOTHER, normals(1, 0)),
    "paired, both lognormal": (ONE_LESS_ANOTHER, lognormals(1.5, 1)),
    "paired, the higher very skewed": (ONE_LESS_ANOTHER, lognormals(3, 1, sigmas=(1, 0.5))),
    "paired, the lower very skewed": (ONE_LESS_ANOTHER, lognormals(2, 1, sigmas=(0.2, 1))),
    "paired, chances of 70% and 20%": (ONE_LESS_ANOTHER, two_chances()),
    "unpaired, unequal spreads": (ONE_LESS_ANOTHER, normals(3, 0, spreads=(3, 1))),
    "unpaired, both lognormal": (ONE_LESS_ANOTHER, lognormals(2, 1)),
    "unpaired, chances of 70% and 20%": (ONE_LESS_ANOTHER, two_chances()),
    "main effect, lognormal": (MAIN_EFFECT, lognormals(1.5, 1.3, 1, 1)),
    "interaction, normal": (INTERACTION, normals(1.5, 0, 0, 0)),
}


def ours(weights, samples, is_paired, bounds):
    """Return `compare`'s interval for a mean or a difference, or that of `effects` for a term."""
    shape = sums.shape_of(Sample(*map(np.concatenate, zip(*samples, strict=True))), bounds)
    weights, samples = weights[weights != 0], [*compress(samples, weights)]
    if len(samples) == 1:
        return sums.mean_of(*samples, shape).ends(RISK)
    found = (sums.paired_sum if is_paired else sums.unpaired_sum)(weights, samples, shape)
    if is_paired and len(samples) == 2:
        found = sums.allowing_for_skew(found, samples[0].values - samples[1].values, shape)
    return found.ends(RISK)


def students(by_seed):
    return stats.ttest_1samp(by_seed, 0, axis=1).confidence_interval(1 - RISK)


def scored(ends, truth):
    """Coverage, and power: how often the interval leaves out 0 on the right side."""
    low, high = np.transpose(ends)
    return f"{np.mean((low <= truth) & (truth <= high)):.0%}, {np.mean(low > 0):.0%}"


def of_differences(n_batches, rng):
    print("| Design | 6 runs | 10 | 30 | Student's, 10 | Both ends lengthened, 10 |")
    print("|---" * 6 + "|")
    for name, (weights, (draws, means, bounds)) in DESIGNS.items():
        is_paired, truth, cells, rivals = "unpaired" not in name, weights @ means, [], ["", ""]
        for n in SIZES:
            lucks = rng.normal(size=(n_batches, 1 if is_paired else len(draws), n))
            lucks = np.broadcast_to(lucks, (n_batches, len(draws), n))
            batches = [[draw(rng, own[i]) for i, draw in enumerate(draws)] for own in lucks]
            samples = ([*map(sums.without_deaths, each)] for each in batches)
            cells.append(scored([ours(weights, s, is_paired, bounds) for s in samples], truth))
            if n == 10 and is_paired and bounds != FRACTION:
                by_seed = weights @ np.array(batches)
                lengthened = [estimates.mean_interval(each, 1 - RISK) for each in by_seed]
                rivals = [scored(np.transpose(students(by_seed)), truth), scored(lengthened, truth)]
        print(f"| {name} | {' | '.join(cells + rivals)} |", flush=True)


def worlds(rng, n, chance, size, die_late):
    """Runs whose survivors have a mean of `size`. One that dies late keeps a part of its value."""
    is_dead = rng.random(n) < chance
    kept = np.where(is_dead, rng.random(n) * die_late, 1)
    return Sample(kept * lognormal(size, 0.15)(rng, rng.normal(size=n)), is_dead)


def of_deaths(n_batches, rng):
    """Four variants, of which the first may die. Only the batches that show a death are counted."""
    sizes = np.array([200, 100, 100, 100])
    asked = {
        "its mean": (np.array([1, 0, 0, 0]), True),
        "paired": (np.array([1, -1, 0, 0]), True),
        "unpaired": (np.array([1, -1, 0, 0]), False),
        "main effect": (MAIN_EFFECT, True),
    }
    print(
        f"| Chance of dying | Runs | {' | '.join(asked)} | Student's, paired |\n" + "|---" * 7 + "|"
    )
    cases = [(0.01, 0, False), (0.05, 0, False), (0.15, 0, False), (0.1, 0.5, False)]
    for chance, of_others, die_late in [*cases, (0.25, 0, True), (0.85, 0, False)]:
        chances = np.array([chance, 0, 0, of_others])
        means = sizes * (1 - chances * (0.5 if die_late else 1))
        for n in SIZES:
            batches = []
            while len(batches) < n_batches:
                batch = [
                    worlds(rng, n, p, size, die_late)
                    for p, size in zip(chances, sizes, strict=True)
                ]
                batches += [batch] * any(each.is_dead.any() for each in batch)
            cells = [
                scored([ours(weights, b, is_paired, POSITIVE) for b in batches], weights @ means)
                for weights, is_paired in asked.values()
            ]
            plain = students(np.array([b[0].values - b[1].values for b in batches]))
            cells += [scored(np.transpose(plain), means[0] - means[1])]
            cells[0] = cells[0].partition(",")[0]
            name = f"{chance:.0%}" + ", late" * die_late + ", and 50% elsewhere" * bool(of_others)
            print(f"| {name} | {n} | {' | '.join(cells)} |", flush=True)


def corrected(runs):
    """Judge each of several variants against the first."""
    baseline, *others = map(sums.without_deaths, runs)
    family = [sums.paired_sum(ONE_LESS_ANOTHER, [each, baseline], sums.Shape()) for each in others]
    return verdicts.judge(family, 1 - RISK)


def false_findings(n_batches, rng):
    """Twelve variants of ten runs that do not differ."""
    for name, draw in (("normal", rng.normal), ("lognormal", rng.lognormal)):
        batches = [corrected(draw(size=(12, 10))) for _ in range(n_batches)]
        for column in ("verdict", "corrected_verdict"):
            wrong = [any(row[column] != verdicts.NOT_ESTABLISHED for row in b) for b in batches]
            print(f"Any false {column}, {name}: {np.mean(wrong):.1%}")


def of_more_runs(n_batches, rng):
    """Find how often the advised number of runs establishes a difference of half the spread."""
    advised, found = [], []
    while len(found) < n_batches:
        (row,) = corrected([np.zeros(10), rng.normal(0.5, 1, 10)])
        if row["more_runs"] <= 1000:
            n = 10 + int(row["more_runs"])
            advised.append(n)
            found.append(corrected([np.zeros(n), rng.normal(0.5, 1, n)])[0]["verdict"] == "higher")
    print(f"Advised in all: {np.percentile(advised, [25, 50, 75])}. Found: {np.mean(found):.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=2000)
    n_batches, rng = parser.parse_args().batches, np.random.default_rng(SEED)
    of_differences(n_batches, rng)
    of_deaths(n_batches // 2, rng)
    false_findings(n_batches // 2, rng)
    of_more_runs(n_batches // 2, rng)
