"""Does the climate's rule shape bodies, and is that evolution or only wear?

python -m analysis.evolution.forms
"""

from pathlib import Path

import pandas as pd

import alife

SCENARIO = Path(__file__).with_suffix(".yaml")


def compactness(forms: pd.DataFrame, by: list[str]) -> pd.Series:
    """Return the mean number of neighbours that a body cell has in its own body."""
    cells = forms["organisms"] * forms["size"]
    totals = forms[by].assign(cells=cells, links=cells * forms["compactness"])
    totals = totals.groupby(by, observed=True).sum()
    return totals["links"] / totals["cells"]


def with_gap(by_band: pd.DataFrame) -> pd.DataFrame:
    """Add the gap: the middle band's value minus that of the outer band nearer to it in value."""
    gaps = by_band[["north", "south"]].rsub(by_band["middle"], axis=0)
    is_north = gaps["north"].abs() < gaps["south"].abs()
    return by_band.assign(gap=gaps["north"].where(is_north, gaps["south"]))


def main(overrides: dict[str, object] | None = None) -> None:
    scenario = alife.load_scenario(SCENARIO, overrides)
    forms = alife.load(alife.run(scenario), steps=slice(scenario.steps // 2 + 1, None)).forms
    by_seed = with_gap(compactness(forms, ["variant", "replicate", "band"]).unstack())
    print(f"Compactness over the second half\n{by_seed.round(2).to_string()}\n")
    # Larger bodies are more compact, and the bands hold different levels.
    by_level = compactness(forms.query("level <= 5"), ["variant", "level", "band"]).unstack()
    print(f"The same within each level, with the seeds pooled\n{by_level.round(2).to_string()}\n")
    has_b1 = forms["body_rule"].astype(str).str.startswith("B1") * forms["organisms"]
    totals = forms.assign(has_b1=has_b1).groupby(["variant", "band"], observed=True)
    shares = (totals["has_b1"].sum() / totals["organisms"].sum()).unstack()
    print(f"The share with B1, which lets a body grow at its tips\n{shares.round(2).to_string()}")


if __name__ == "__main__":
    main()
