"""Replay the tape: from one early step, on twenty seeds, which body plans come again?

python -m analysis.assays.tape
"""

from collections.abc import Sequence

import pandas as pd

import alife
from analysis.assays.ages import HERE, Keys
from analysis.estimates import show
from analysis.evolution.eden import CORE, LARGE, census

TRUNK_SEED, SEEDS = 4201, range(4301, 4321)
EARLY, LAST = 200, 8000
MAIN = 0.1  # the share of large bodies' cells that a plan must have to count


def plans(cells: pd.DataFrame) -> pd.Series:
    """Return each plan's share of the cells of large bodies.

    A plan is whether a body moves, and the commonest role in its core and at its edge.
    """
    large = cells[cells["n_cells"] >= LARGE]
    place = (large["own"] >= CORE).map({True: "core", False: "edge"})
    roles = large.groupby(["id", place])["role"].agg(lambda each: each.mode()[0]).astype(str)
    roles = roles.unstack().reindex(columns=["core", "edge"]).fillna("no")
    moves = (large.groupby("id")["speed"].first() > 0).map({True: "moving", False: "rooted"})
    names = moves + ", " + roles["core"] + " core, " + roles["edge"] + " edge"
    return large["id"].map(names).value_counts(normalize=True)


def main(overrides: Keys | None = None, last: int = LAST, seeds: Sequence[int] = SEEDS) -> None:
    keys = {"sweep": False} | (overrides or {})
    for variant, is_neutral in (("eden", False), ("neutral", True)):
        laws = keys | {"organisms.tissues.neutral": is_neutral}
        trunk = alife.World(alife.load_scenario(HERE / "ages.yaml", laws), rng=TRUNK_SEED)
        trunk.run(min(EARLY, last // 2))
        shares = {"trunk": plans(census(trunk._simulation))}
        for seed in seeds:
            world = trunk.fork(rng=seed)
            world.run(last - world.steps)
            shares[seed] = plans(census(world._simulation))
        table = pd.DataFrame(shares).fillna(0)
        at_first, replays = table.pop("trunk"), table
        found = {
            "% at the fork": 100 * at_first,
            "replays": (replays >= MAIN).sum(axis=1),
            "mean %": 100 * replays.mean(axis=1),
        }
        found = pd.DataFrame(found).query("replays > 0").sort_values("replays", ascending=False)
        show(f"{variant}: plans with {MAIN:.0%} of the cells, in {len(seeds)} replays", found)


if __name__ == "__main__":
    main()
