"""Where do higher minds pay, as the world's pace of change is swept?

python -m analysis.learners.minds
"""

from pathlib import Path
from typing import Any

import pandas as pd

import alife
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show

HERE = Path(__file__).parent
LEARNING, CUE = "organisms.learning", "organisms.food.cue"


def draw(minds: pd.DataFrame) -> None:
    figure, (axes,) = panels(1, 1)
    paces = sorted(minds[True].columns, key=lambda cue: cue or float("inf"))
    for (learning, label), colour in zip(
        {True: "learning", False: "frozen"}.items(), COLOURS, strict=False
    ):
        table = estimate(minds[learning][paces])
        error_bars(axes, range(len(paces)), table, color=colour, label=label)
    axes.set_xticks(range(len(paces)), [f"{cue:,}" if cue else "never" for cue in paces])
    axes.set(
        xlabel="steps between tosses of the cue's coin", ylabel="mean mind level", ylim=(1, None)
    )
    axes.legend(frameon=False)
    save(figure, "minds.png")


def main(overrides: dict[str, Any] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "minds.yaml", overrides)))
    for measure in ("extinct", "organisms", "mind_level"):
        rows = results.runs.merge(results.measure(measure)[["run", "value"]])
        table = rows.pivot(index="seed", columns=[LEARNING, CUE], values="value")
        show(measure, estimate(table), 2)
    show("learning less frozen", estimate(table[True] - table[False]), 2)
    if overrides is None:
        draw(table)


if __name__ == "__main__":
    main()
