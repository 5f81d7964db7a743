"""Who lives at which latitude, and why?

python -m analysis.earth.latitudes
"""

from pathlib import Path

import pandas as pd

import alife

SCENARIO = Path(__file__).with_suffix(".yaml")


def settled(table: pd.DataFrame) -> pd.DataFrame:
    """Keep the second half of each run, when the soup is long forgotten."""
    return table[table["step"] > table["step"].max() / 2]


def densities(bands: pd.DataFrame) -> pd.DataFrame:
    """Organisms per 1,000 cells, since the bands differ in size."""
    bands = bands.assign(density=1000 * bands["organisms"] / bands["area"])
    return bands.pivot_table("density", "band", "variant", observed=True)


def level_mix(levels: pd.DataFrame) -> pd.DataFrame:
    counts = levels.pivot_table("organisms", "band", "level", "sum", observed=True)
    return 100 * counts.div(counts.sum(axis=1), axis=0)


def livelihoods(bands: pd.DataFrame) -> pd.DataFrame:
    """Where each band's energy comes from, in percent."""
    income = bands.groupby("band", observed=True)[["in_light", "in_grazed", "in_bites"]].sum()
    return 100 * income.div(income.sum(axis=1), axis=0)


def fates(bands: pd.DataFrame) -> pd.DataFrame:
    """Return births and deaths by band. A band with more deaths than births lives on migrants."""
    totals = bands.groupby("band", observed=True).sum(numeric_only=True)
    causes = totals.filter(regex="^deaths_(?!removed)").div(totals["deaths"], axis=0)
    return (100 * causes).assign(births_per_100_deaths=100 * totals["births"] / totals["deaths"])


def show(title: str, table: pd.DataFrame) -> None:
    print(f"{title}\n{table.round(1).to_string()}\n")


def main(overrides: dict[str, object] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(SCENARIO, overrides)))
    bands, levels = settled(results.bands), settled(results.levels)
    earth, density = bands[bands["variant"] == "earth"], densities(bands)
    show("Organisms per 1,000 cells, mean of the replicates", density)
    show("Earth: each band's organisms by level (%)", level_mix(levels.query("variant == 'earth'")))
    show("Earth: each band's income by source (%)", livelihoods(earth))
    show("Earth: each band's deaths by cause (%)", fates(earth))
    for variant, column in density.items():
        print(
            f"{variant}: most crowded is {column.idxmax()} ({column.max():.1f}), "
            f"least is {column.idxmin()} ({column.min():.1f})."
        )
    results.plot("latitudes", per_area=True).savefig(results.folder / "latitudes.png")
    print(f"The figure is {results.folder / 'latitudes.png'}.")


if __name__ == "__main__":
    main()
