"""Does giving evolve when benefit times relatedness passes cost, and not among strangers?

python -m analysis.social.hamilton
"""

from pathlib import Path
from typing import Any

import pandas as pd

import alife
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show

HERE = Path(__file__).parent
SHUFFLE, BENEFIT = (f"mechanisms.gifts.settings.{key}" for key in ("shuffle", "benefit"))


def draw(give: pd.DataFrame, relatedness: float) -> None:
    figure, (axes,) = panels(1, 1)
    for shuffle, label in enumerate(("to those that touch", "shuffled")):
        table = estimate(give[shuffle])
        error_bars(axes, table.index, table, color=COLOURS[shuffle], label=label)
    axes.axhline(0.5, color="0.6", lw=0.8, ls=":", label="at the start")
    axes.axvline(1 / relatedness, color="0.4", lw=0.8, ls="--", label="Hamilton's threshold")
    axes.set(xlabel="benefit, for a cost of 1", ylabel="share of a full gift", ylim=(0, 0.8))
    figure.legend(frameon=False, loc="outside right center")
    save(figure, "hamilton.png")


def main(overrides: dict[str, Any] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "hamilton.yaml", overrides)))
    last = f"{results.runs['steps'].max()}:"
    windows = {"give": last, "relatedness": None, "organisms": None}
    tables = {}
    for measure, steps in windows.items():
        rows = results.runs.merge(results.measure(measure, steps=steps)[["run", "value"]])
        tables[measure] = rows.pivot(index="seed", columns=[SHUFFLE, BENEFIT], values="value")
        show(measure, estimate(tables[measure]), 2)
    give = tables["give"]
    show("giving to those that touch, less shuffled", estimate(give[0] - give[1]), 2)
    if overrides is None:
        draw(give, tables["relatedness"][0].mean(axis=None))


if __name__ == "__main__":
    main()
