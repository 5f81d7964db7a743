"""Does merging speed the climb to the top level?

python -m analysis.evolution.merging
"""

from pathlib import Path

import pandas as pd
from scipy import stats

import alife

SCENARIO = Path(__file__).with_suffix(".yaml")
KEY = "organisms.merging"


def first_arrivals(results: alife.Results, top: int) -> pd.DataFrame:
    """Return the step at which each run first had each level, or infinity if it never did.

    Leaving out the runs that never got there would make the slower variant look fast.
    """
    born = results.lives.pivot_table("born", [KEY, "replicate"], "level", "min")
    runs = pd.MultiIndex.from_frame(results.runs[[KEY, "replicate"]])
    return born.reindex(index=runs, columns=range(1, top + 1)).astype(float).fillna(float("inf"))


def verdict(with_merging: pd.Series, without: pd.Series) -> str:
    """Make a sign test on pairs of one seed, which needs no time for runs that never arrived."""
    sooner, later = int((with_merging < without).sum()), int((with_merging > without).sum())
    p = stats.binomtest(sooner, sooner + later).pvalue if sooner + later else 1.0
    claim = "Merging speeds the climb" if sooner > later else "Merging slows the climb"
    return (
        f"{claim if p < 0.05 else 'No difference is established'}: sooner with merging on "
        f"{sooner} of {len(without)} seeds and later on {later} (sign test, p = {p:.2g})."
    )


def main(overrides: dict[str, object] | None = None) -> None:
    scenario = alife.load_scenario(SCENARIO, overrides)
    results = alife.load(alife.run(scenario), columns=["born", "level"])
    top = scenario.organisms.max_level
    arrivals = first_arrivals(results, top)
    medians = arrivals.groupby(KEY).median().map(lambda step: f"{step:.0f}".replace("inf", "never"))
    print(f"Median step of the first organism at each level\n{medians.to_string()}\n")
    for merging, steps in arrivals[top].groupby(KEY):
        print(
            f"{'With' if merging else 'Without'} merging, {(steps <= scenario.steps).sum()} of "
            f"{len(steps)} runs reached level {top} within {scenario.steps:,} steps."
        )
    paired = arrivals[top].unstack(KEY)
    print(verdict(with_merging=paired[True], without=paired[False]))


if __name__ == "__main__":
    main()
