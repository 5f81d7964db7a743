"""How often the intervals of differences hold the truth, and how often they find an effect.

python -m analysis.methods.differences [--batches 2000]
"""

import argparse

import numpy as np

from alife.results.statistics import estimates, sums, verdicts
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED
from alife.results.statistics.sums import Sample

SEED, RISK, SIZES = 31415, 0.05, (6, 10, 30)
ONE_LESS_ANOTHER = np.array([1, -1])
MAIN_EFFECT, INTERACTION = np.array([1, 1, -1, -1]) / 2, np.array([1, -1, -1, 1])


def normal(mean, spread=1):
    return lambda rng, luck: mean + spread * (luck + rng.normal(size=len(luck))) / 2**0.5


def lognormal(mean, sigma):
    return lambda rng, luck: mean * np.exp(normal(-(sigma**2) / 2, sigma)(rng, luck))


def happening(chance):
    return lambda rng, luck: 1.0 * (rng.random(len(luck)) < chance)


# Each variant's runs, their true means, the weights of the difference, its pairing and the bounds.
DESIGNS = {
    "paired, normal": ([normal(1), normal(0)], [1, 0], ONE_LESS_ANOTHER, True, UNBOUNDED),
    "paired, both lognormal": (
        [lognormal(1.5, 0.5), lognormal(1, 0.5)], [1.5, 1], ONE_LESS_ANOTHER, True, POSITIVE,
    ),
    "paired, one very skewed": (
        [lognormal(3, 1), lognormal(1, 0.5)], [3, 1], ONE_LESS_ANOTHER, True, POSITIVE,
    ),
    "paired, chances of 70% and 20%": (
        [happening(0.7), happening(0.2)], [0.7, 0.2], ONE_LESS_ANOTHER, True, FRACTION,
    ),
    "unpaired, unequal spreads": ([normal(3, 3), normal(0)], [3, 0], ONE_LESS_ANOTHER, False, UNBOUNDED),
    "unpaired, both lognormal": (
        [lognormal(2, 0.5), lognormal(1, 0.5)], [2, 1], ONE_LESS_ANOTHER, False, POSITIVE,
    ),
    "unpaired, chances of 70% and 20%": (
        [happening(0.7), happening(0.2)], [0.7, 0.2], ONE_LESS_ANOTHER, False, FRACTION,
    ),
    "main effect, lognormal": (
        [lognormal(m, 0.5) for m in (1.5, 1.3, 1, 1)], [1.5, 1.3, 1, 1], MAIN_EFFECT, True, POSITIVE,
    ),
    "interaction, normal": (
        [normal(m) for m in (1.5, 0, 0, 0)], [1.5, 0, 0, 0], INTERACTION, True, UNBOUNDED,
    ),
}  # fmt: skip


def ours(weights, samples, is_paired, bounds):
    shape = sums.shape_of(Sample(*map(np.concatenate, zip(*samples, strict=True))), bounds)
    if np.count_nonzero(weights) == 1:
        return sums.mean_of(samples[np.argmax(weights)], shape).ends(RISK)
    return (sums.paired_sum if is_paired else sums.unpaired_sum)(weights, samples, shape).ends(RISK)


def scored(ends, truth):
    """Coverage, and power: how often the interval leaves out 0 on the right side."""
    low, high = np.transpose(ends)
    return f"{np.mean((low <= truth) & (truth <= high)):.0%}, {np.mean(low > 0):.0%}"


def of_differences(n_batches, rng):
    print("| Design | 6 runs | 10 | 30 | Lengthened for skew, 10 |\n" + "|---" * 5 + "|")
    for name, (draws, means, weights, is_paired, bounds) in DESIGNS.items():
        cells, rival = [], ""
        for n in SIZES:
            batches = []
            for _ in range(n_batches):
                lucks = np.broadcast_to(
                    rng.normal(size=(1 if is_paired else len(draws), n)), (len(draws), n)
                )
                batches.append([draw(rng, luck) for draw, luck in zip(draws, lucks, strict=True)])
            found = [
                ours(weights, [*map(sums.without_deaths, b)], is_paired, bounds) for b in batches
            ]
            cells.append(scored(found, weights @ means))
            if n == 10 and is_paired and bounds != FRACTION:
                stretched = [estimates.mean_interval(weights @ b, 1 - RISK) for b in batches]
                rival = scored(stretched, weights @ means)
        print(f"| {name} | {' | '.join(cells)} | {rival} |", flush=True)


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
    cases = [(0.02, 0, False), (0.1, 0, False), (0.1, 0.5, False), (0.3, 0, False), (0.3, 0, True)]
    for chance, of_others, die_late in [*cases, (0.9, 0, False)]:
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
            plain = ([sums.without_deaths(each.values) for each in b[:2]] for b in batches)
            found = [ours(ONE_LESS_ANOTHER, each, True, POSITIVE) for each in plain]
            cells += [scored(found, means[0] - means[1])]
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
    """How often the advised number of runs establishes a true difference of half the spread."""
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
