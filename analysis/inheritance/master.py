"""Do different worlds assemble different algorithms, and do those beat the ten schools?

python -m analysis.inheritance.master

`master` evolves in the world of each trial. Each world's genes then enter the trials, on other
seeds, beside the ancestor and the ten.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

import alife
from analysis.estimates import COLOURS, estimate, save, show
from analysis.learners.schools import PARTS, garden, judged, scores

HERE = Path(__file__).parent
TEST_SEEDS = {"seed": 5001, "replicates": 12}
# The top of the report card, which has seeds of its own.
BEST_SCHOOL = {
    "forage": "process",
    "reversal": "ecology",
    "cue": "ecology",
    "relay": "process",
    "commons": "ecology",
}


def median_genes(results: alife.Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By world and run, at the start and at the end. A run that died out is left out."""
    rows = results.genes[results.genes["band"].isna()].astype({"gene": str})
    rows = rows[rows["gene"].str.startswith("master_") | (rows["gene"] == "marker")]
    rows = rows.assign(gene=rows["gene"].str.removeprefix("master_"))
    first, last = (
        rows[rows["step"] == step].pivot(index=["variant", "run"], columns="gene", values="median")
        for step in (0, results.runs["steps"].max())
    )
    return first.loc[last.index, rows["gene"].unique()], last[rows["gene"].unique()]


def draw(doublings: pd.DataFrame) -> None:
    worlds = doublings.groupby("variant", observed=True)
    figure = Figure((10, 4), layout="constrained")
    panels = figure.subplots(1, worlds.ngroups, sharex=True, sharey=True, squeeze=False)[0]
    for axes, (world, moved) in zip(panels, worlds, strict=True):
        for gene, row in estimate(moved).iterrows():
            colour = COLOURS[-1] if gene == "marker" else COLOURS[0]
            axes.plot([row["low"], row["high"]], [gene] * 2, color=colour, linewidth=2)
            axes.plot(row["mean"], gene, "o", color=colour)
        axes.axvline(0, color="#555555", linewidth=0.8, zorder=0)
        axes.set(title=world, xlabel="doublings")
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    save(figure, "master.png")


def main(
    evolving: dict[str, object] | None = None, testing: dict[str, object] | None = None
) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "master.yaml", evolving)))
    first, last = median_genes(results)
    doublings = np.log2(last / first)
    print(f"{len(last)} of {len(results.runs)} runs lived to the end.\n")
    show("Doublings", doublings.groupby("variant", observed=True).mean().T)
    beyond_drift = doublings.drop(columns="marker").sub(doublings["marker"], axis=0)
    print(f"Doublings, less the marker's\n{judged(dict(beyond_drift.items())).to_string()}\n")
    by_world = [own for _, own in doublings.groupby("variant", observed=True)]
    chances = pd.Series(stats.f_oneway(*by_world).pvalue, doublings.columns)
    show("That the worlds differ: p, by Bonferroni", (chances * len(chances)).clip(upper=1), 4)
    draw(doublings)

    typical = np.exp(np.log(last.drop(columns="marker")).groupby("variant", observed=True).mean())
    evolved = [
        {"name": "master", "label": f"from {world}", "settings": genes.round(4).to_dict()}
        for world, genes in typical.iterrows()
    ]
    rivals = [*evolved, {"name": "master"}, *({"name": name} for name in PARTS)]
    keys = {"name": "master-trials"} | TEST_SEEDS | garden(rivals) | (testing or {})
    trials = alife.load(alife.run(alife.load_scenario("trials", keys)))
    card = alife.compare(trials).pivot(index="learner", columns="variant", values="score")
    print(f"Scores\n{card.round(2).to_string()}\n")

    def in_own_trial(label_of: dict[str, str]) -> pd.Series:
        return pd.concat(scores(trials, label_of[world]).loc[[world]] for world in typical.index)

    at_home = in_own_trial({world: f"from {world}" for world in typical.index})
    leads = {
        "its ancestor": at_home - in_own_trial(dict.fromkeys(typical.index, "master")),
        "the best school": at_home - in_own_trial(BEST_SCHOOL),
    }
    print(f"In its own trial, the evolved one's lead over\n{judged(leads).to_string()}")


if __name__ == "__main__":
    main()
