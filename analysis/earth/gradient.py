"""What causes the peak of population at the equator: the rule, the spores or the light?

python -m analysis.earth.gradient
"""

from itertools import combinations
from math import prod
from pathlib import Path

import pandas as pd

import alife
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show

SCENARIO = Path(__file__).with_suffix(".yaml")
FACTORS = ("rule", "spores", "light")


def densities(results: alife.Results) -> pd.DataFrame:
    """Organisms per 1,000 cells in the second half: [replicate, (variant, band)]."""
    late = results.bands[results.bands["step"] > results.bands["step"].max() / 2]
    late = late.assign(density=1000 * late["organisms"] / late["area"])
    return late.pivot_table("density", "replicate", ["variant", "band"], observed=True)


def peaks(density: pd.DataFrame) -> pd.DataFrame:
    """Return the equator's lead over the mean of the poles, by replicate and variant."""
    by_band = density.swaplevel(axis=1)
    return by_band["equator"] - (by_band["north polar"] + by_band["south polar"]) / 2


def effects(peak: pd.DataFrame) -> pd.DataFrame:
    """Return the usual contrasts of a factorial design, worked out within each seed."""
    found = {}
    for factors in (each for n in (1, 2, 3) for each in combinations(FACTORS, n)):
        signs = [prod(1 if factor in name else -1 for factor in factors) for name in peak]
        found[" x ".join(factors)] = peak @ signs / 4
    return pd.DataFrame(found)


def main(overrides: dict[str, object] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(SCENARIO, overrides)))
    density = densities(results)
    show("The equator less the poles, by what differs between bands", estimate(peaks(density)))
    show(
        "What each difference adds to that, and how they interact",
        estimate(effects(peaks(density))),
    )
    figure, grid = panels(2, 4, sharex=True, sharey=True)
    for axes, variant in zip(grid, results.runs["variant"].unique(), strict=True):
        error_bars(axes, range(5), estimate(density[variant]), color=COLOURS[0])
        axes.set_title(variant, fontsize=10)
        axes.set_xticks(range(0, 5, 2), ["north", "equator", "south"])
    figure.suptitle("Population by band, by what differs between the bands")
    figure.supylabel("organisms per 1,000 cells", fontsize=10)
    save(figure, "gradient.png")


if __name__ == "__main__":
    main()
