"""Do some species of `cambrian` come to depend on others' waste, and die without it?

python -m analysis.cambrian.waste
"""

from pathlib import Path

import pandas as pd

import alife
from analysis.cambrian.worlds import Keys, run
from analysis.estimates import estimate, show

STEPS = 500
FEWEST = 10  # the members that a species must have when the branches begin
DEPENDENT = 0.5  # the share of its energy that it has from the waste of other species
RELIANT = 0.2  # a lower bar, which was chosen after few species had passed the first
# No species may change, so that one which lasts has not merely evolved.
FROZEN = {"mutation": 0, "level_mutation": 0, "merging": False, "tissues.mutation": 0}
BRANCHES = [
    {"name": "control"},
    {"name": "no leaks", "organisms.tissues.chain.leak": 0},
    {"name": "no uptake", "organisms.tissues.chain.uptake": 0},
]


def species_at(results: alife.Results, step: int) -> pd.DataFrame:
    """Return each species' members at a step, and the share of its energy from others' waste."""
    meals = results.meals.query("variant == 'paid' and step == @step")
    meals = meals.astype({"species": object, "prey": object})
    from_others = (meals["diet"] == "waste") & (meals["prey"] != meals["species"])
    by = [meals["replicate"], meals["species"]]
    share = (
        meals["energy"].where(from_others, 0).groupby(by).sum() / meals["energy"].groupby(by).sum()
    )
    alive = results.species.query("variant == 'paid' and step == @step").astype({"species": object})
    members = alive.groupby(["replicate", "species"])["organisms"].sum()
    return pd.DataFrame({"members": members, "from others": share}).query("members >= @FEWEST")


def ancestors(types: pd.DataFrame, rows: pd.DataFrame, step: int) -> list[str]:
    """Return for each row the species that its own belonged to at an earlier step.

    Even without mutation, a variety that was already there can later be counted as a species.
    """
    later = types[types["counted"] > step]
    parents, found = later.set_index(["run", "species"])["parent"].to_dict(), []
    for run_name, name in zip(rows["run"], rows["species"], strict=True):
        while (run_name, name) in parents:
            name = parents[run_name, name]
        found.append(name)
    return found


def fates(results: alife.Results, step: int, n_steps: int) -> pd.DataFrame:
    """Branch each world at a step, and return its species with their members in each branch."""
    start = {"from": str(results.folder), "variant": "paid", "step": step}
    keys = {"start": start, "steps": step + n_steps, "organisms": FROZEN, "sweep": BRANCHES}
    branches = alife.load(alife.run(keys, out=Path("runs", f"cambrian-waste-{step}")))
    rows = branches.species.query("step == step.max()").astype({"species": object})
    rows["species"] = ancestors(branches.types, rows, step)
    left = rows.groupby(["replicate", "species", "variant"], observed=True)["organisms"].sum()
    left = left.unstack().reindex(columns=[each["name"] for each in BRANCHES])
    return species_at(results, step).join(left).fillna(0).assign(step=step)


def main(overrides: Keys | None = None, steps=(10_000, 20_000, 30_000), n_steps=STEPS) -> None:
    results = run("worlds", overrides)
    species = pd.concat(fates(results, step, n_steps) for step in steps)
    species["dependent"] = species["from others"] >= DEPENDENT
    names = [each["name"] for each in BRANCHES]
    show("The species that have most from others' waste", species.nlargest(12, "from others"), 2)
    lasting = (species[names] > 0).assign(species=1).groupby(species["dependent"]).sum()
    show("Species, and those still alive in each branch", lasting)
    for is_reliant, group in species.groupby(species["from others"] >= RELIANT):
        print(f"{len(group)} species, of which these last:\n{(group[names] > 0).sum().to_dict()}")
        own = group.groupby("replicate")[["members", *names]].sum()
        left = own[names].div(own["members"], axis=0)
        gaps = left[names[1:]].sub(left["control"], axis=0).add_suffix(" less control")
        show(
            f"Members left for each at first, reliant={is_reliant}",
            estimate(left.join(gaps)),
            2,
        )


if __name__ == "__main__":
    main()
