"""Does complexity grow in `cambrian`? Count costly rules, and find the smallest genome that serves.

python -m analysis.cambrian.rules
"""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from multiprocessing import get_context

import numpy as np
import pandas as pd

import alife
from alife.world.specimens.regrowing import Regrowth
from alife.world.specimens.taking import specimen_of, typical_slot
from analysis.assays.ages import Age
from analysis.cambrian.goals import HIGH
from analysis.cambrian.worlds import Keys, run
from analysis.estimates import estimate, show

STEPS = (2500, 10_000, 30_000)
ASSAY = {"n": 15, "steps": 600, "replicates": 3}
COSTLY = 1 / 4  # mutants that lack a costly rule hold less of the cells than this, in every contest
AS_GOOD = 0.4  # a shorter genome is kept if it holds this much, as a mean over its contests


def creature(age: Age, step: int) -> alife.Specimen | None:
    """Return a typical member of the main species of levels 7 to 10, or of the top level alive."""
    world = age.results.world(step, age.run)._simulation
    rows = world.population.organisms
    if not len(rows):
        return None
    is_high = rows["level"] >= min(HIGH[0], rows["level"].max())
    main = np.bincount(rows["species"][is_high], rows["n_cells"][is_high]).argmax()
    slots = world.population.slots[is_high & (rows["species"] == main)]
    return specimen_of(world, typical_slot(world, slots))


def shares(age: Age, step: int, name: str, specimens: list, keys: Keys, shift=0) -> pd.DataFrame:
    """Return the second specimen's share of the cells in each contest, as [variant, replicate].

    The contests are in the specimens' own world, in place of its organisms of the high levels.
    """
    rivals = list(range(min(specimens[0].level, HIGH[0]), 11))
    events = [{"at": step, "kill": {"level": rivals}}, {"at": step, "kill": {"share": 0.5}}]
    overrides = {"events": events, "log.every": 20, "seed": 100 * age.seed + shift}
    folder = age.assay(f"cambrian-{step}-{name}", specimens, step, overrides=overrides, **keys)
    rows = alife.load(folder).learners
    rows = rows[rows["step"] > step + keys["steps"] / 2]
    by = ["variant", "replicate", "learner"]
    cells = rows.groupby(by, observed=True, sort=False)["body_cells"].sum().unstack()
    whole, changed = cells[specimens[0].name], cells["changed"]
    return (changed / (whole + changed)).unstack().loc[rows["variant"].unique()]


def smallest(age: Age, step: int, whole: alife.Specimen, spare: list[int], keys: Keys) -> Keys:
    """Drop from a genome as many of the `spare` rules as it can lose and still do about as well.

    A group of rules that cannot go together is halved, and each half is tried, on new seeds.
    """
    rules, trials = whole.genome.splitlines(), count(1)
    kept, regrowth = set(range(len(rules))), Regrowth(whole, age.results._reader.scenario(age.run))

    def share_with(numbers: set[int], times: int) -> float:
        shorter = regrowth.with_genome([rules[n] for n in sorted(numbers)]).changed(name="changed")
        trial, own = next(trials), keys | {"replicates": times * keys["replicates"]}
        held = shares(age, step, f"shorter-{trial}", [whole, shorter], own, 10**6 * trial)
        return held.mean(axis=None)

    groups = [spare]
    while groups:
        group = groups.pop()
        if share_with(kept.difference(group), 2) >= AS_GOOD:
            kept.difference_update(group)
        elif len(group) > 1:
            groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    return {
        "smallest": len(kept),
        "its share": share_with(kept, 4),
        "genome": "; ".join(rules[n] for n in sorted(kept)),
    }


def counts(age: Age, step: int, is_last: bool, keys: Keys) -> Keys:
    found = {"variant": age.variant, "seed": age.seed, "step": step}
    if (whole := creature(age, step)) is None or not whole.genome:
        none = ("rules", "costly", "control costly", *["smallest"] * is_last)
        return found | dict.fromkeys(none, 0)
    held = shares(age, step, "knock-outs", [whole], keys | {"knock_outs": True})
    control, *is_costly = (held < COSTLY).all(axis=1)  # the first has nothing removed
    found |= {"level": whole.level, "rules": len(is_costly), "costly": sum(is_costly)}
    found |= {"control costly": int(control)}
    cheapest_first = np.argsort(-held.mean(axis=1).to_numpy()[1:], kind="stable").tolist()
    spare = [rule for rule in cheapest_first if not is_costly[rule]]
    return found | (smallest(age, step, whole, spare, keys) if is_last else {})


def of_one_run(folder, row: Keys, steps: Sequence[int], keys: Keys) -> list[Keys]:
    age = Age(alife.load(folder), **row)
    return [counts(age, step, step == steps[-1], keys) for step in steps]


def main(overrides: Keys | None = None, steps=STEPS, assay: Keys = ASSAY, workers: int = 2) -> None:
    results = run("worlds", overrides)
    runs = results.runs[["run", "variant", "seed"]].to_dict("records")
    study = partial(of_one_run, results.folder, steps=steps, keys=assay)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        found = pool.map(study, runs) if workers > 1 else map(study, runs)
        rows = pd.DataFrame(row for own in found for row in own)
    for name in ("rules", "costly", "smallest"):
        table = rows.pivot(index="seed", columns=["variant", "step"], values=name).dropna(axis=1)
        show(f"{name}, by seed", table.T)
        show("over the seeds", estimate(table))
        show("paid less unpaid", estimate(table["paid"] - table["unpaid"]))
    costly = rows.query("variant == 'paid'").pivot(index="seed", columns="step", values="costly")
    show("The rise in costly rules where the chain pays", estimate(costly.diff(axis=1).iloc[:, 1:]))
    with pd.option_context("display.max_colwidth", None):
        show("The smallest genomes", rows[rows["step"] == steps[-1]], 2)
    print(f"A copy with nothing removed was called costly {rows['control costly'].sum()} times.")


if __name__ == "__main__":
    main()
