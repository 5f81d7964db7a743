"""Does a signal evolve that says something true, and does silence cost the hearers?

python -m analysis.social.signals
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import alife
from alife.world.rl.environment import observe
from analysis.estimates import estimate, show

HERE = Path(__file__).parent
N_WATCHED, FORK_SEEDS = 50, range(6401, 6405)


def truth(world: alife.World) -> float:
    """Return the correlation between how much an organism marks and the food that it sees."""
    simulation, pairs = world.fork()._simulation, []
    for _ in range(N_WATCHED):
        simulation.advance(pause_after="decide")
        slots = simulation.learners.turns.moves["slot"][: simulation.state.n_turns]
        food = observe(simulation, slots, ("food",)).mean(axis=(1, 2))
        pairs.append([food, simulation.mechanisms[0].actions["mark"][slots]])
        simulation.advance()
    return np.corrcoef(np.hstack(pairs))[0, 1]


def grazing(world: alife.World, changes: dict[str, Any]) -> float:
    """Return the energy that all get from food in the next steps, summed over several futures."""
    before, total = world._simulation.ledger.books["grazed"].sum(), 0.0
    for seed in FORK_SEEDS:
        fork = world.fork(changes, rng=seed)
        fork.run(N_WATCHED)
        total += fork._simulation.ledger.books["grazed"].sum() - before
    return total


def facts(world: alife.World) -> dict[str, float]:
    silenced = {"mechanisms.scent.settings": {"strength": 0, "decay": 1}}
    return {
        "mark": world.measures()["mark"].mean(),
        "truth": truth(world),
        "% lost in silence": 100 * (1 - grazing(world, silenced) / grazing(world, {})),
    }


def main(overrides: dict[str, Any] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "signals.yaml", overrides)))
    rows = pd.DataFrame(
        {"variant": run.variant, "seed": run.seed} | facts(results.world(run=run.run))
        for run in results.runs.itertuples()
    )
    for column in rows.columns[2:]:
        table = rows.pivot(index="seed", columns="variant", values=column)
        for food in ("even", "patchy"):
            table[f"{food}, heard less unheard"] = table[f"{food} heard"] - table[f"{food} unheard"]
        show(column, estimate(table), 2)


if __name__ == "__main__":
    main()
