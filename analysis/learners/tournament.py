"""Every learner against `random` and `greedy` in the arena.

python -m analysis.learners.tournament
"""

from pathlib import Path

import pandas as pd

import alife
from analysis.estimates import show

HERE = Path(__file__).parent
SEEDS = {"seed": 2001, "replicates": 30, "steps": 600}
CONTESTS = {
    "against random": "{} vs random",
    "frozen, against random": "frozen {} vs random",
    "against greedy": "{} vs greedy",
}


def standings(results):
    """Return a row for each learner and contest, from the side of the variant's first rival."""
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


def main():
    results = alife.load(alife.run(alife.load_scenario("tournament", SEEDS)))
    print(as_markdown(standings(results)))
    even = alife.compare(results, confidence=0.99).query("variant == 'random vs random'").iloc[0]
    print(f"\nrandom vs random: {even.share:.2f}", end=", ")
    print(f"99% interval {even.share_low:.2f} to {even.share_high:.2f}")
    closest = alife.compare(alife.run(HERE / "contenders.yaml")).query("learner != 'greedy'")
    show("The closest three, on 300 seeds", closest.set_index("learner").T, 2)


if __name__ == "__main__":
    main()
