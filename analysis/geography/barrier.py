"""Does a barrier split a species, and do the two stay apart when it goes?

python -m analysis.geography.barrier
"""

from pathlib import Path
from typing import Any

import pandas as pd

import alife
from analysis.estimates import COLOURS, estimate, panels, save, show

HERE = Path(__file__).parent


def apartness(residents: pd.DataFrame) -> pd.DataFrame:
    """Measure how the two sides differ, for each run and step at which both are lived in.

    `apart` is the share of one side's organisms that must change species to match the other.
    """
    sides = residents[residents["region"].isin(["west", "east"])].astype({"region": str})
    moment = ["variant", "replicate", "step"]
    counts = sides.groupby([*moment, "species", "region"], observed=True)["organisms"].sum()
    counts = counts.unstack(fill_value=0)
    shares = (counts / counts.groupby(moment, observed=True).transform("sum")).dropna()
    commonest = shares.groupby(moment, observed=True).idxmax()
    return pd.DataFrame(
        {
            "apart": 1 - shares.min(axis=1).groupby(moment, observed=True).sum(),
            "split": commonest["west"] != commonest["east"],
        }
    )


def draw(apart: pd.Series, events: pd.Series) -> None:
    figure, (axes,) = panels(1, 1)
    for variant, colour in zip(("barrier", "control"), COLOURS, strict=False):
        table = estimate(100 * apart[variant].unstack())
        axes.plot(table["mean"], color=colour, label=variant)
        axes.fill_between(table.index, table["low"], table["high"], color=colour, alpha=0.2, lw=0)
    axes.axvspan(events.min(), events.max(), color="0.93", zorder=0, label="the bridge is under")
    axes.set(xlabel="step", ylabel="% apart", ylim=(0, 102))
    axes.legend(frameon=False, loc="lower center")
    save(figure, "barrier.png")


def main(overrides: dict[str, Any] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "barrier.yaml", overrides)))
    found, events = apartness(results.residents), results.events["step"]
    steps = [events.min(), events.max(), results.runs["steps"].max()]
    apart = 100 * found["apart"].unstack("step")[steps]
    for variant in ("barrier", "control"):
        show(f"{variant}: % apart", estimate(apart.loc[variant]))
    show("barrier less control", estimate(apart.loc["barrier"] - apart.loc["control"]))
    split = found["split"].unstack("step")[steps].astype(float).groupby("variant", observed=True)
    show("runs whose sides differ in their commonest species", split.agg(["sum", "count"]))
    if overrides is None:
        draw(found["apart"], events)


if __name__ == "__main__":
    main()
