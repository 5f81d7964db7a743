"""Is there an arms race? Hunters of one time are put among the prey of other times.

python -m analysis.assays.arms_race
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

import alife
from alife.scenario.keys.events import Place
from alife.terms import BY_BITING
from alife.world.specimens.releasing import free_bodies, release
from analysis.assays.ages import Age, Keys, ages
from analysis.estimates import estimate, show

STEPS = (5000, 20_000, 80_000)
N_HUNTERS, N_STEPS, N_TRIALS = 30, 30, 10
FIRST_SEED = 4101


def catch(world: alife.World, hunter: alife.Specimen, seed: int) -> float:
    """Return a copy's energy from biting, for each cell and step. Its offspring do not count."""
    simulation = world.fork(rng=seed)._simulation
    learner = {"name": hunter.learner, "label": "guest", "settings": hunter.settings}
    wanted = Place(specimen=hunter, n=N_HUNTERS, learner=learner)
    ids = release(simulation, free_bodies(simulation, wanted, seed), wanted)
    bitten, n_cell_steps = dict.fromkeys(ids.tolist(), 0.0), 0
    for _ in range(N_STEPS):
        simulation.advance()
        rows = simulation.population.organisms
        rows = rows[np.isin(rows["id"], ids)]
        bitten |= zip(rows["id"].tolist(), rows["diet"][:, BY_BITING].tolist(), strict=True)
        n_cell_steps += rows["n_cells"].sum()
    return sum(bitten.values()) / max(n_cell_steps, 1)


def time_shifts(age: Age, steps: Sequence[int], n_trials: int) -> Iterator[Keys]:
    hunters = {step: age.creature(step, "hunter")[0] for step in steps}
    worlds = {step: age.results.world(step, age.run) for step in steps}
    seeds = range(FIRST_SEED, FIRST_SEED + n_trials)
    for (of_hunter, hunter), (of_prey, world) in product(hunters.items(), worlds.items()):
        mean = np.mean([catch(world, hunter, seed) for seed in seeds]) if hunter else np.nan
        about = {"variant": age.variant, "seed": age.seed, "hunter": of_hunter, "prey": of_prey}
        yield about | {"catch": mean}


def contrasts(catches: pd.DataFrame) -> pd.Series:
    """Return the contrasts of one run's table, which has hunters down and prey across."""
    table = catches.to_numpy()
    return pd.Series(
        {
            "last hunters less first": (table[-1] - table[0]).mean(),
            "among last prey less first": (table[:, -1] - table[:, 0]).mean(),
            "own time less others": np.diag(table).mean()
            - table[~np.eye(len(table), dtype=bool)].mean(),
        }
    )


def main(
    overrides: Keys | None = None, steps: Sequence[int] = STEPS, n_trials: int = N_TRIALS
) -> None:
    rows = pd.DataFrame(row for age in ages(overrides) for row in time_shifts(age, steps, n_trials))
    for variant, own in rows.groupby("variant"):
        show(f"{variant}: the mean catch", own.pivot_table("catch", "hunter", "prey"), 3)
        by_seed = {
            seed: contrasts(run.pivot(index="hunter", columns="prey", values="catch"))
            for seed, run in own.groupby("seed")
        }
        show("by seed", pd.DataFrame(by_seed), 3)
        show("over the seeds", estimate(pd.DataFrame(by_seed).T), 3)


if __name__ == "__main__":
    main()
