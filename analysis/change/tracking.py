"""Does a population follow the seasons, with what lag, and does that depend on level and learner?

python -m analysis.change.tracking
"""

from pathlib import Path

import numpy as np
import pandas as pd

import alife
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show

SCENARIO = Path(__file__).with_suffix(".yaml")
CONTROL = "no seasons"
ALL = 0  # in place of a level


def waves(organisms: pd.DataFrame, scenario: alife.Scenario) -> pd.DataFrame:
    """Fit a yearly wave to the mean latitude of each run and level, after the first year."""
    period, found = scenario.seasons.period, {}
    late = organisms[organisms["step"] > period]
    late = late.assign(latitude=90 - (late["row"] + 0.5) * 180 / scenario.world.height)
    late = pd.concat([late.assign(level=ALL), late])
    for key, rows in late.groupby(["variant", "level", "replicate"], observed=True):
        # A point for each organism, so that a step with few of this level counts for little.
        angle = 2 * np.pi * rows["step"] / period
        terms = np.c_[np.sin(angle), np.cos(angle), np.ones(len(rows))]
        (sine, cosine, _), *_ = np.linalg.lstsq(terms, rows["latitude"])
        lag = np.arctan2(-cosine, sine) * period / (2 * np.pi)
        found[key] = {"swing": np.hypot(sine, cosine), "lag": lag}
    return pd.DataFrame(found).T.rename_axis(["variant", "level", "replicate"])


def main(overrides: dict[str, object] | None = None) -> None:
    scenario = alife.load_scenario(SCENARIO, overrides)
    results = alife.load(alife.run(scenario), columns=["row", "level"])
    fits = waves(results.organisms, scenario).unstack(["variant", "level"]).sort_index(axis=1)
    counts = results.organisms.groupby(["variant", "run", "step", "level"], observed=True).size()
    late = counts.unstack(fill_value=0).query("step > @scenario.seasons.period")
    show("The mean number of organisms", late.groupby("variant", observed=True).mean())
    show(f"The swing (degrees). Level {ALL} stands for all", estimate(fits["swing"]))
    lags = fits["lag"].drop(columns=CONTROL)
    show("The lag behind the sun (steps)", estimate(lags))
    show(
        "Level 4's lag less level 1's",
        estimate(lags.xs(4, level=1, axis=1) - lags.xs(1, level=1, axis=1)),
    )
    others = lags.drop(columns="random").sub(lags["random"], level="level")
    show("Each learner's lag less that of `random`", estimate(others))

    figure, (left, right) = panels(1, 2, sharex=True)
    for index, variant in enumerate(results.runs["variant"].unique()):
        colour = COLOURS[4 if variant == CONTROL else index]
        for axes, column in [(left, "swing")] + [(right, "lag")] * (variant != CONTROL):
            table = estimate(fits[column][variant])
            error_bars(
                axes, table.index + (index - 1.5) / 8, table, label=variant, color=colour, ls=""
            )
    left.set(xlabel="level", ylabel="swing of mean latitude (degrees)")
    left.set_xticks(range(5), ["all", 1, 2, 3, 4])
    right.set(xlabel="level", ylabel="lag behind the sun (steps)")
    figure.legend(*left.get_legend_handles_labels(), loc="outside right center", frameon=False)
    save(figure, "tracking.png")


if __name__ == "__main__":
    main()
