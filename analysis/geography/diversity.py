"""Does `terra` have more species in the tropics, once the numbers of organisms are made equal?

python -m analysis.geography.diversity
"""

from pathlib import Path
from typing import Any

import pandas as pd

import alife
from analysis.estimates import estimate, show

HERE = Path(__file__).parent
BANDS = ("far north", "north", "tropical")
HEADCOUNT = 100


def by_band(results: alife.Results, measure: str) -> pd.DataFrame:
    columns = {
        band: results.measure(measure, band=band).set_index(["variant", "seed"])["value"]
        for band in BANDS
    }
    return pd.DataFrame(columns).assign(gradient=columns["tropical"] - columns["far north"])


def main(overrides: dict[str, Any] | None = None, headcount: int = HEADCOUNT) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "diversity.yaml", overrides)))
    for measure in ("organisms", "species", f"rarefied_species:{headcount}"):
        table = by_band(results, measure)
        for variant in ("terra", "uniform"):
            show(f"{measure} in {variant}", estimate(table.loc[variant]))
        show("terra less uniform", estimate(table.loc["terra"] - table.loc["uniform"]))


if __name__ == "__main__":
    main()
