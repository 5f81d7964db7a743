"""What does the rate of mutation do to the world? mutation.ipynb asks the same in Jupyter.

python -m analysis.evolution.mutation
"""

from pathlib import Path

import pandas as pd

import alife

SCENARIO = Path(__file__).with_suffix(".yaml")
KEY = "organisms.mutation"


def outcomes(results: alife.Results) -> pd.DataFrame:
    """Return a row for each run, measured over its second half."""
    half = results.runs["steps"].max() / 2
    levels, lives = (
        results.levels[results.levels["step"] > half],
        results.lives[results.lives["born"] > half],
    )
    counts = levels.pivot_table("organisms", [KEY, "replicate", "step"], "level", "sum")
    by_step = pd.DataFrame(
        {
            "organisms": counts.sum(axis=1),
            "mean_level": (counts * counts.columns).sum(axis=1) / counts.sum(axis=1),
            "levels_alive": (counts > 0).sum(axis=1),
        }
    )
    genes = lives.groupby([KEY, "replicate"])[["gene_willingness", "gene_divide_energy"]].mean()
    return by_step.groupby([KEY, "replicate"]).mean().join(genes)


def main(overrides: dict[str, object] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(SCENARIO, overrides)))
    summary = outcomes(results).groupby(KEY).agg(["mean", "sem"])
    print(f"Means of the replicates, and their standard errors\n{summary.round(3).to_string()}\n")
    for measure in ("organisms", "mean_level", "levels_alive"):
        table = alife.compare(results, measure)
        verdicts = table.iloc[1:].groupby("verdict")[KEY].agg(list)
        found = "; ".join(f"{verdict} at {rates}" for verdict, rates in verdicts.items())
        print(f"{measure}, against a rate of {table[KEY][0]:g}: {found}.")


if __name__ == "__main__":
    main()
