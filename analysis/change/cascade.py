"""Is there a trophic cascade? If so, each level added or removed turns the fortunes of all below.

python -m analysis.change.cascade
"""

from pathlib import Path

import pandas as pd

import alife
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show

HERE = Path(__file__).parent
TOP, GAP = "organisms.max_level", "organisms.prey_gap"


def head_counts(results: alife.Results, keys: list[str]) -> pd.DataFrame:
    """Organisms in the second half: [replicate, (*keys, level)]."""
    levels, steps = results.levels, results.levels["step"]
    late = levels[steps > (steps.min() + steps.max()) / 2]
    totals = late.groupby(["replicate", *keys, "level", "step"], observed=True)["organisms"].sum()
    return totals.reset_index().pivot_table(
        "organisms", "replicate", [*keys, "level"], observed=True
    )


def main(chains: dict[str, object] | None = None, removal: dict[str, object] | None = None) -> None:
    settled = alife.run(alife.load_scenario(HERE / "cascade.yaml", chains))
    branch = alife.load_scenario(
        HERE / "cascade-removal.yaml", {"start.from": settled} | (removal or {})
    )
    counts = head_counts(alife.load(settled), [GAP, TOP]).xs(1, level="level", axis=1)
    after = head_counts(alife.load(alife.run(branch)), ["variant"]).loc[
        :, (slice(None), [1, 2, 3, 4])
    ]
    show("Level-1 organisms, by the length of the chain", estimate(counts))
    show("What each further level does to them", estimate(counts[1].diff(axis=1).iloc[:, 1:]))
    show("Organisms by level, with level 4 and without", estimate(after))
    show("What the removal does to each level", estimate(after["removal"] - after["control"]))

    figure, (left, right) = panels(1, 2)
    for gap, label, colour in ((0, "no hunting", COLOURS[4]), (1, "hunting", COLOURS[0])):
        error_bars(left, counts[gap].columns, estimate(counts[gap]), label=label, color=colour)
    left.set(xlabel="levels in the chain", ylabel="level-1 organisms", xticks=range(1, 6))
    left.set_yscale("log")
    for variant, label, colour in (
        ("control", "control", COLOURS[0]),
        ("removal", "level 4 removed", COLOURS[1]),
    ):
        error_bars(right, range(1, 5), estimate(after[variant]), label=label, color=colour)
    right.set(xlabel="level", ylabel="organisms", xticks=range(1, 5))
    left.legend(frameon=False)
    right.legend(frameon=False)
    save(figure, "cascade.png")


if __name__ == "__main__":
    main()
