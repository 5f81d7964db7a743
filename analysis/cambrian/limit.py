"""With a chain too long to finish, where does evolution stop, and do larger bodies go further?

python -m analysis.cambrian.limit
"""

import numpy as np
import pandas as pd

import alife
from analysis.cambrian.goals import HIGH
from analysis.cambrian.worlds import Keys, each_run, last_tenth, run, share_at_work
from analysis.estimates import COLOURS, estimate, panels, save, show

IN_USE = 0.1  # the share of the organisms of levels 7 to 10 in which a conversion is at work


def by_step(run: alife.Results) -> pd.DataFrame:
    """Return the conversions in a body of levels 7 to 10, the last in use, and the body's cells."""
    shares = share_at_work(run, HIGH)
    places = np.arange(1, shares.shape[1] + 1)
    counts = run.levels.query("level in @HIGH").groupby("step")[["body_cells", "organisms"]].sum()
    columns = {
        "in a body": shares.sum(axis=1),
        "last in use": ((shares >= IN_USE) * places).max(axis=1),
        "cells": counts["body_cells"] / counts["organisms"],
    }
    return pd.DataFrame(columns)


def main(overrides: Keys | None = None) -> None:
    results, rows = run("limit", overrides), []
    figure, grid = panels(1, 2, sharey=True)
    colours = dict(zip(results.runs["variant"].unique(), COLOURS, strict=False))
    for about, own in each_run(results):
        state = by_step(own)
        earlier = last_tenth(state[state.index <= state.index.max() * 2 / 3]).mean()
        late = last_tenth(state).mean()
        rows.append(about | {**late, **(late - earlier).add_prefix("last third's rise: ")})
        label = about["variant"] if about["seed"] == results.runs["seed"].min() else None
        for axes, name in zip(grid, ("in a body", "last in use"), strict=True):
            axes.plot(state[name], c=colours[about["variant"]], lw=1, label=label)
    table = pd.DataFrame(rows).set_index(["variant", "seed"])
    show("At the end", table)
    usual, larger = (table.loc[variant] for variant in colours)
    for name, values in {
        "usual": usual,
        "larger": larger,
        "larger less usual": larger - usual,
    }.items():
        show(name, estimate(values))
    grid[0].set(xlabel="step", ylabel="conversions", title="At work in a body of levels 7 to 10")
    grid[1].set(xlabel="step", title="The last at work in a tenth of them")
    grid[0].legend(title="bodies", frameon=False)
    save(figure, "limit.png")


if __name__ == "__main__":
    main()
