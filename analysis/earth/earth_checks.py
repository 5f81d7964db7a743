"""Does `earth` behave as the model's page says? Prints the figures, and fails if one is off.

python -m analysis.earth.earth_checks [--steps 10000] [--replicates 5] [--seed 1001]
"""

import argparse
import sys

import pandas as pd

import alife

EXCHANGED = {
    "name": "exchanged",
    "climate.equator.rule": "B2/S12",
    "climate.north polar.rule": "B4/S34",
    "climate.south polar.rule": "B4/S34",
}
EVENTS = ["births_merged", "births_divided", "deaths_eaten", "deaths_eroded"]


def densities(bands):
    """Organisms per 1,000 cells, by replicate and band."""
    per_area = 1000 * bands["organisms"] / bands["area"]
    return per_area.groupby([bands["replicate"], bands["band"]], observed=True).mean().unstack()


def measure(results, steps):
    """Return the measures of the runs, with a row for each seed."""
    bands = results.bands.query("variant == 'earth'")
    late = bands[bands["step"] > steps / 2]
    density = densities(late)
    change = (
        densities(results.bands.query("variant == 'exchanged' and step > @steps / 2")) / density
    )
    levels = results.levels.query("variant == 'earth'")
    counts = levels.groupby(["replicate", "step", "level"])["organisms"].sum().unstack()
    total, late_counts = (
        counts.sum(axis=1),
        counts[counts.index.get_level_values("step") > steps / 2],
    )
    begun = (total > 0).groupby("replicate").cummax()
    late_totals = late_counts.groupby("replicate").sum()
    return pd.DataFrame(
        {
            "organisms": late_counts.sum(axis=1).groupby("replicate").mean(),
            "fewest": total[begun].groupby("replicate").min(),
            "levels seen": (counts.groupby("replicate").max() > 0).sum(axis=1),
            "levels alive": (late_counts > 0).sum(axis=1).groupby("replicate").mean(),
            "largest share": late_totals.max(axis=1) / late_totals.sum(axis=1),
            **{band: density[band] for band in density},
            **{event: late.groupby("replicate")[event].sum() / (steps / 2) for event in EVENTS},
            "exchange": pd.concat([change, 1 / change], axis=1).max(axis=1),
        }
    )


def failures(table):
    poles, temperate = table.filter(like="polar"), table.filter(like="temperate")
    checks = {
        "it never dies out": table["fewest"] > 0,
        "every band is inhabited": poles.min(axis=1) > 0,
        "all ten levels appear": table["levels seen"] == 10,
        "eight levels are alive on average": table["levels alive"] >= 8,
        "no level holds over half": table["largest share"] <= 0.5,
        "merging, division, predation and erosion go on": table[EVENTS].min(axis=1) > 0,
        "the equator leads the temperate bands": table["equator"] > temperate.max(axis=1),
        "those lead the poles": temperate.min(axis=1) > poles.max(axis=1),
        "the equator has twice the poles": table["equator"] >= 2 * poles.max(axis=1),
        "exchanging rules changes a band twofold": table["exchange"] >= 2,
    }
    return [claim for claim, holds in checks.items() if not holds.all()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--replicates", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1001)
    parser.add_argument("--out", default="runs/earth-checks")
    options = vars(parser.parse_args())
    out = options.pop("out")
    scenario = alife.load_scenario("earth", options | {"sweep": [{"name": "earth"}, EXCHANGED]})
    table = measure(alife.load(alife.run(scenario, out=out)), scenario.steps)
    print(table.T.round(2).to_string())
    if failed := failures(table):
        sys.exit("Not true of every seed: " + "; ".join(failed))


if __name__ == "__main__":
    main()
