"""How fast can the world warm before its population dies out, with mutation and without?

python -m analysis.change.rescue
"""

from pathlib import Path

import pandas as pd
from scipy import stats

import alife
from analysis.estimates import COLOURS, error_bars, panels, save, show

HERE = Path(__file__).parent
OVER, RAMPS = "events.warming.over", (100, 200, 400, 800)


def survival(runs: pd.DataFrame) -> pd.DataFrame:
    """Return each variant's share of runs with anyone alive at the end, and its exact interval."""

    def share(organisms: pd.Series) -> pd.Series:
        test = stats.binomtest(int((organisms > 0).sum()), len(organisms))
        return pd.Series([test.statistic, *test.proportion_ci()], ["alive", "low", "high"])

    return runs.groupby("variant", observed=True)["organisms"].apply(share).unstack()


def main(
    settling: dict[str, object] | None = None, warming: dict[str, object] | None = None
) -> None:
    settled = alife.run(alife.load_scenario(HERE / "rescue-settled.yaml", settling))
    branch = alife.load_scenario(HERE / "rescue.yaml", {"start.from": settled} | (warming or {}))
    results = alife.load(alife.run(branch))
    alive = survival(results.runs)
    show("The share of worlds that are alive at the end", alive, digits=2)

    figure, (left, right) = panels(1, 2)
    for index, kind in enumerate(("mutating", "frozen")):
        rows = alive.loc[[*(f"{kind}, {OVER}={over}" for over in RAMPS), f"{kind} control"]]
        error_bars(left, [x + index / 10 for x in range(5)], rows, label=kind, color=COLOURS[index])
    left.set_xticks(range(5), [*RAMPS, "no warming"])
    left.set(xlabel="steps for 40 degrees of warming", ylabel="share of worlds alive")
    left.legend(frameon=False, title="genes")
    counts = results.bands.groupby(["variant", "run", "step"], observed=True)["organisms"].sum()
    for over, colour in zip(RAMPS, COLOURS, strict=False):
        mean = counts[f"mutating, {OVER}={over}"].groupby("step").mean()
        right.plot(mean, color=colour, label=over)
    right.set(xlabel="step", ylabel="organisms, with mutating genes")
    right.legend(
        frameon=False, title="steps of warming", loc="center left", bbox_to_anchor=(1, 0.5)
    )
    save(figure, "rescue.png")


if __name__ == "__main__":
    main()
