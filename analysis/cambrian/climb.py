"""Do long chains evolve in `cambrian`, and does the rest of its life last?

python -m analysis.cambrian.climb
"""

import pandas as pd

import alife
from analysis.cambrian.goals import state_by_step
from analysis.cambrian.worlds import Keys, each_run, last_tenth, run
from analysis.estimates import COLOURS, panels, save, show


def at_the_end(run: alife.Results, state: pd.DataFrame) -> Keys:
    """Return a run's means over its last tenth, and its levels and conversions at the last step."""
    deaths = last_tenth(run.bands.groupby("step")[["deaths_eroded", "deaths"]].sum()).sum()
    return {
        **last_tenth(state).mean(),
        "last conversions": state["conversions"].iloc[-1],
        "last levels": state["levels"].iloc[-1],
        "eroded": deaths["deaths_eroded"] / deaths["deaths"],
    }


def main(overrides: Keys | None = None) -> None:
    results, rows = run("worlds", overrides), []
    figure, (axes,) = panels(1, 1)
    colours = dict(zip(results.runs["variant"].unique(), COLOURS, strict=False))
    for about, own in each_run(results):
        state = state_by_step(own)
        rows.append(about | at_the_end(own, state))
        label = about["variant"] if about["seed"] == results.runs["seed"].min() else None
        axes.plot(state["conversions"], c=colours[about["variant"]], lw=1, label=label)
    show("At the end", pd.DataFrame(rows).set_index(["variant", "seed"]), 2)
    axes.set(xlabel="step", ylabel="conversions at work,\nin levels 7 to 10", xmargin=0)
    axes.legend(title="the chain is", frameon=False)
    save(figure, "climb.png")


if __name__ == "__main__":
    main()
