"""Every learner against `random` and `greedy` in the arena, as a table and a figure.

python -m analysis.learners.tournament [--replicates 30] [--seed 2001] [--figure tournament.png]
"""

import argparse

import matplotlib.pyplot as plt
import pandas as pd

import alife

CONTESTS = {
    "against random": "{} vs random",
    "frozen, against random": "frozen {} vs random",
    "against greedy": "{} vs greedy",
}
COLOURS = {"higher": "#0072B2", "lower": "#D55E00"}


def standings(results):
    """A row for each learner and contest, from the side of the variant's first rival."""
    first = alife.compare(results).drop_duplicates("variant").set_index("variant")
    learners = [name.split()[0] for name in first.index if name.endswith(" vs greedy")]
    rows = {
        (learner, contest): first.loc[variant.format(learner)]
        for learner in learners
        for contest, variant in CONTESTS.items()
    }
    return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows))


def as_markdown(table):
    lines = ["| learner | " + " | ".join(CONTESTS) + " | verdict |", "|---" * 5 + "|"]
    for learner, rows in table.groupby(level=0, sort=False):
        shares = [
            f"{r.share:.2f} [{r.share_low:.2f}, {r.share_high:.2f}]" for r in rows.itertuples()
        ]
        verdict = rows["corrected_verdict"].iloc[-1]
        verdict = {"higher": "beats greedy", "lower": "loses"}.get(verdict, verdict)
        lines.append(f"| `{learner}` | " + " | ".join(shares) + f" | {verdict} |")
    return "\n".join(lines)


def draw(table, path):
    figure, panels = plt.subplots(1, 3, figsize=(9.5, 3.8), sharey=True, layout="constrained")
    for axes, contest in zip(panels, CONTESTS, strict=True):
        for learner, row in table.xs(contest, level=1).iterrows():
            colour = COLOURS.get(row["corrected_verdict"], "#777777")
            axes.plot([row["share_low"], row["share_high"]], [learner] * 2, color=colour, lw=2)
            axes.plot(row["share"], learner, "o", color=colour)
        axes.axvline(0.5, color="#999999", lw=0.8, zorder=0)
        axes.set(title=contest, xlim=(-0.05, 1.05), xlabel="share of body cells")
        axes.grid(axis="y", alpha=0.2)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.suptitle(
        "Mean and 95% interval. Blue wins, red loses, grey is not established.", size=10
    )
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=30)
    parser.add_argument("--seed", type=int, default=2001)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--out", default="runs/tournament")
    parser.add_argument("--figure", default="tournament.png")
    options = vars(parser.parse_args())
    out, figure = options.pop("out"), options.pop("figure")
    results = alife.load(alife.run(alife.load_scenario("tournament", options), out=out))
    table = standings(results)
    print(as_markdown(table))
    even = alife.compare(results, confidence=0.99).query("variant == 'random vs random'").iloc[0]
    print(f"\nrandom vs random: {even.share:.2f}", end=", ")
    print(f"99% interval {even.share_low:.2f} to {even.share_high:.2f}")
    draw(table, figure)


if __name__ == "__main__":
    main()
