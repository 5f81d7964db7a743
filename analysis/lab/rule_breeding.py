"""Breed speck-removing rules and score each on a page that it has never seen.

python -m analysis.lab.rule_breeding
"""

import numpy as np
import pandas as pd
from scipy import ndimage

from alife import lab
from alife.figures.breeding import draw_breeding
from alife.lab.breeding import tally
from analysis.estimates import FIGURES

SEEDS = range(100, 110)
TYPE_SIZES = (16, 24, 48)


def trial(seed: int, size: int, given: str) -> dict[str, object]:
    """Breed one rule, and return the percentages of pixels wrong on a page it has not seen."""
    page = lab.sample_page(seed, size)
    noisy = lab.add_noise(page, seed=seed) if given == "pair" else None
    rule = lab.breed(page, noisy, seed=seed).rule
    clean = lab.sample_page(seed + 1000, size)
    specked = lab.add_noise(clean, seed=seed + 1000)
    median = ndimage.median_filter(specked.astype(np.uint8), 3, mode="constant")
    return {
        "size": size,
        "given": given,
        "noisy": 100 * (specked != clean).mean(),
        "median": 100 * (median != clean).mean(),
        "bred": 100 * (lab.apply_rule(rule, specked) != clean).mean(),
        "best": 100 * tally(specked, clean).min(axis=1).sum() / clean.size,
    }


def main() -> None:
    trials = pd.DataFrame(
        trial(seed, size, given)
        for size in TYPE_SIZES
        for given in ("clean", "pair")
        for seed in SEEDS
    )
    groups = trials.assign(excess=100 * (trials.bred / trials.best - 1)).groupby(["size", "given"])
    print(groups.mean().assign(worst_excess=groups.excess.max()).round(2).to_string())
    unseen, bred = lab.sample_page(1), lab.breed(lab.sample_page(0))
    FIGURES.mkdir(parents=True, exist_ok=True)
    draw_breeding(bred, lab.add_noise(unseen, seed=1), unseen, FIGURES / "rule_breeding.png")


if __name__ == "__main__":
    main()
