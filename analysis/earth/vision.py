"""Is any ratio of vision to speed special?

python -m analysis.earth.vision
"""

from pathlib import Path

import pandas as pd

import alife
from analysis import estimates

HERE = Path(__file__).parent
RATIOS = [0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6]
MEASURES = {"mean_level": "mean level", "organisms": "organisms"}
# `random` makes no use of what it sees, so for it the ratio should not matter.
WORLDS = {
    "ladder": (RATIOS, "the ladder of learners"),
    "random": ([0, 1, 6], "random, the control"),
}


def swept(learners, ratios, seed=2001, replicates=12):
    """Return each measure by seed and ratio, on seeds that the search never uses."""
    changes = {"name": f"vision-{learners}-{seed}", "seed": seed, "replicates": replicates}
    changes |= {
        "search": False,
        "sweep": {"parameters.ratio": ratios},
        "organisms.learners": learners,
    }
    results = alife.load(alife.run(alife.load_scenario(HERE / "vision.yaml", changes)))
    return {
        name: results.measure(name).pivot(index="seed", columns="parameters.ratio", values="value")
        for name in MEASURES
    }


def main():
    answer = alife.load(alife.run(HERE / "vision.yaml")).answer
    print(*answer.attrs["sentences"], sep="\n")
    estimates.show("The search's answer", answer, 2)
    figure, grid = estimates.panels(1, 2)
    for (learners, (ratios, label)), colour in zip(WORLDS.items(), estimates.COLOURS, strict=False):
        for axes, (name, table) in zip(grid, swept(learners, ratios).items(), strict=True):
            found = estimates.estimate(table)
            estimates.show(f"{name}, {learners}", found, 2)
            estimates.show(
                "Less that of the next lower ratio", estimates.estimate(table.diff(axis=1)), 2
            )
            estimates.error_bars(axes, found.index, found, color=colour, label=label)
            axes.set(xlabel="ratio of vision to speed", ylabel=MEASURES[name])
    grid[0].legend(frameon=False, loc="center right")
    estimates.save(figure, "vision.png")
    # The sweep seemed to dip at two ratios, so each meets the next one up on new seeds.
    again = swept("ladder", [0.25, 0.5, 1, 1.5], seed=4001, replicates=24)["mean_level"]
    dips = {f"{low} less {high}": again[low] - again[high] for low, high in ((0.25, 0.5), (1, 1.5))}
    estimates.show("The two dips, on new seeds", estimates.estimate(pd.DataFrame(dips)), 2)


if __name__ == "__main__":
    main()
