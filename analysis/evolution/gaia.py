"""Does `gaia` last, which of its genes are selected, and does novelty go on?

python -m analysis.evolution.gaia
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import alife
from analysis.estimates import save

SCENARIO = Path(__file__).with_suffix(".yaml")
LASTING = 200  # steps
GROWN, THIN, THICK = 8, 2.2, 3.2  # cells, and two degrees of compactness
DIGITS = [f"B{n}" for n in range(1, 7)] + [f"S{n}" for n in range(7)]


def second_half(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["step"] > table["step"].max() / 2]


def ecology(results: alife.Results) -> dict[str, float]:
    """Measure one run. `fewest` and `most` are over the logged steps of its second half."""
    forms, bands = second_half(results.forms), second_half(results.bands)
    steps, organisms = forms["step"], forms["organisms"]
    by_level = organisms.groupby([steps, forms["level"]]).sum().unstack(fill_value=0)
    totals, n_levels = by_level.sum(axis=1), (by_level > 0).sum(axis=1)
    is_uneven = forms["level"] != forms["mind_level"]
    grown = organisms * (forms["size"] >= GROWN)
    condemned = bands["cells_kept"].sum() + bands["cells_died"].sum()
    interval = np.diff(np.unique(steps)).mean()
    return {
        "organisms": totals.mean(),
        "organisms, fewest": bands.groupby("step")["organisms"].sum().min(),
        "levels alive": n_levels.mean(),
        "levels alive, fewest": n_levels.min(),
        "steps with 8 levels": (n_levels >= 8).mean(),
        "largest level's share": by_level.sum().max() / totals.sum(),
        "largest level's share, most": (by_level.max(axis=1) / totals).max(),
        "body rules, fewest": forms.groupby("step")["body_rule"].nunique().min(),
        "mind unlike level, least": (organisms[is_uneven].groupby(steps).sum() / totals).min(),
        "thin, of the grown": grown[forms["compactness"] < THIN].sum() / grown.sum(),
        "thick, of the grown": grown[forms["compactness"] > THICK].sum() / grown.sum(),
        "cells condemned": condemned / (bands["body_cells"].sum() * interval),
        "of those, paid for": bands["cells_kept"].sum() / condemned,
    }


def mutations(lives: pd.DataFrame, last_step: int) -> Iterator[pd.DataFrame]:
    """Yield each gene's mutations, with the `change` in doublings and whether the value `lasted`.

    Each mutation gives a value that nobody had, so those who have it later got it from there.
    """
    ends = lives["died"].fillna(last_step).to_numpy(int)
    is_fair = lives["parent"].notna() & lives["other_parent"].isna()
    is_fair &= lives["born"] <= last_step - LASTING
    for gene in lives.filter(regex="^gene_"):
        values = lives[gene]
        change = np.log2(values / values.reindex(lives["parent"].fillna(0)).to_numpy())
        is_new = is_fair & ~values.duplicated() & change.notna()
        last_seen = pd.Series(ends, lives.index).groupby(values).transform("max")
        lasted = last_seen - lives["born"] >= LASTING
        yield pd.DataFrame({"gene": gene[5:], "change": change, "lasted": lasted})[is_new]


def direction(mutants: pd.DataFrame) -> pd.Series:
    """Mutation is blind, so without selection those that last are a fair sample of them all."""
    lasted, lost = (mutants.loc[mutants["lasted"] == each, "change"] for each in (True, False))
    p = stats.ttest_ind(lasted, lost).pvalue if min(len(lasted), len(lost)) > 1 else 1.0
    return pd.Series({"lasted": len(lasted), "shift": lasted.mean() - lost.mean(), "p": p})


def switches(lives: pd.DataFrame, last_step: int) -> Iterator[dict[str, object]]:
    """Count how often a child's line lasts when one digit of its body rule is switched on or off.

    The number `expected` comes from children of like parents, whose rule did not mutate.
    """
    reach = dict(zip(lives.index, lives["died"].fillna(last_step).astype(int), strict=True))
    for child, parent in lives["parent"].dropna().astype(int)[::-1].items():
        reach[parent] = max(reach[parent], reach[child])
    children = lives[lives["parent"].notna() & lives["other_parent"].isna()]
    children = children[children["born"] <= last_step - LASTING]
    lasted = (pd.Series(reach)[children.index] - children["born"] >= LASTING).to_numpy()
    own, inherited = children["body_rule"].array, lives["body_rule"][children["parent"]].array
    for digit in DIGITS:
        has_it = own.categories.str.contains(rf"{digit[0]}\d*{digit[1]}")
        has, had = has_it[own.codes], has_it[inherited.codes]
        for way, could in (("on", ~had), ("off", had)):
            mutants, others = lasted[could & (has != had)], lasted[could & (own == inherited)]
            yield {
                "switch": f"{digit} {way}",
                **{"lasted": mutants.sum(), "mutants": len(mutants)},
                "expected": len(mutants) * others.mean() if len(others) else np.nan,
            }


def advantage(counts: pd.Series) -> pd.Series:
    lasted, n, expected = int(counts["lasted"]), int(counts["mutants"]), counts["expected"]
    p = stats.binomtest(lasted, n, expected / n).pvalue if expected else 1.0
    return pd.Series({"lasted": lasted, "ratio": lasted / expected if expected else np.nan, "p": p})


def judged(table: pd.DataFrame) -> str:
    """Format the table with verdicts, by Bonferroni's correction for making so many tests."""
    verdicts = np.where(table["p"] < 0.05 / len(table), "selected", "not told from drift")
    return table.assign(verdict=verdicts).to_string(float_format="{:.3g}".format)


def main(overrides: dict[str, object] | None = None) -> None:
    scenario = alife.load_scenario(SCENARIO, overrides)
    folder = alife.run(scenario)
    runs = alife.load(folder).runs.set_index(["variant", "seed"])["run"]
    table = pd.DataFrame({key: ecology(alife.load(folder, run)) for key, run in runs.items()})
    print(f"The second half of each run\n{table.round(2).to_string()}\n")

    save(alife.load(folder, runs["gaia"].iloc[0]).plot("forms"), "gaia-forms.png")

    mutants, digits = [], []
    for run in runs["gaia"]:
        lives = alife.load(folder, run).lives.set_index("id")
        mutants += mutations(lives, scenario.steps)
        digits += switches(lives, scenario.steps)
    genes = pd.concat(mutants).groupby("gene", sort=False)[["change", "lasted"]].apply(direction)
    print(
        f"Mutations that lasted {LASTING} steps, less the others, in doublings\n{judged(genes)}\n"
    )
    rules = pd.DataFrame(digits).groupby("switch", sort=False).sum().apply(advantage, axis=1)
    print(f"Lines that lasted as long, against those with no switch\n{judged(rules)}\n")

    modes = alife.load(folder, list(runs["gaia"])).modes().query("step > 0")
    quarter = (4 * modes["step"] // scenario.steps + 1).rename("quarter")
    columns = ["change", "novelty", "diversity", "complexity", "generations"]
    means = modes.groupby(["neutral", quarter, "replicate"])[columns].mean()
    ranges = means.groupby(["neutral", "quarter"]).agg(["min", "mean", "max"])
    print(f"MODES, by quarter of the run, over the seeds\n{ranges.round(1).to_string()}")


if __name__ == "__main__":
    main()
