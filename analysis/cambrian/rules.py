"""Does complexity grow in `cambrian`? Count costly rules, and find the smallest genome that serves.

python -m analysis.cambrian.rules
"""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd

import alife
from alife.world.specimens.regrowing import Regrowth
from alife.world.specimens.taking import specimen_of, typical_slot
from analysis.assays.ages import Age, verdicts
from analysis.cambrian.goals import HIGH
from analysis.cambrian.worlds import Keys, run
from analysis.estimates import estimate, show

STEPS = (2500, 10_000, 30_000)
ASSAY = {"n": 15, "steps": 200, "replicates": 6}
AS_GOOD = 0.25  # the most that a shorter genome may cost, in the assay that accepts it
FRESH = (
    50  # added to the assays' seeds, to test the smallest genome on seeds that did not choose it
)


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


def contest(age: Age, step: int, name: str, specimens: list, keys: Keys, shift=0) -> pd.DataFrame:
    """Assay specimens in their own world, in place of its organisms of their level and near it."""
    rivals = list(range(min(specimens[0].level, HIGH[0]), 11))
    events = [{"at": step, "kill": {"level": rivals}}, {"at": step, "kill": {"share": 0.5}}]
    overrides = {"events": events, "log.every": 20, "seed": 100 * age.seed + shift}
    folder = age.assay(f"cambrian-{step}-{name}", specimens, step, overrides=overrides, **keys)
    return verdicts(folder)


def smallest(age: Age, step: int, whole: alife.Specimen, costs: np.ndarray, keys: Keys) -> Keys:
    """Drop a genome's rules one by one, cheapest first, while it does as well as the whole."""
    rules, kept = whole.genome.splitlines(), set(range(len(costs)))
    regrowth = Regrowth(whole, age.results._reader.scenario(age.run))

    def cost_with(numbers: set[int], name: str, shift: int) -> float:
        shorter = regrowth.with_genome([rules[n] for n in sorted(numbers)]).changed(name="shorter")
        return contest(age, step, name, [whole, shorter], keys, shift)["cost"].iloc[-1]

    for rule in np.argsort(costs, kind="stable").tolist():
        if cost_with(kept - {rule}, f"less-{rule}", 10) <= AS_GOOD:
            kept.remove(rule)
    return {
        "smallest": len(kept),
        "its cost": cost_with(kept, "smallest", FRESH),
        "genome": "; ".join(rules[n] for n in sorted(kept)),
    }


def counts(age: Age, step: int, is_last: bool, keys: Keys) -> Keys:
    found = {"variant": age.variant, "seed": age.seed, "step": step}
    if (whole := creature(age, step)) is None or not whole.genome:
        return (
            found
            | {"rules": 0, "costly": 0, "control costly": 0}
            | ({"smallest": 0} if is_last else {})
        )
    rows = contest(age, step, "knock-outs", [whole], keys | {"knock_outs": True})
    is_costly = rows["corrected_verdict"] == "lower"  # the first row is the control
    found |= {"level": whole.level, "rules": len(rows) - 1, "costly": is_costly[1:].sum()}
    found |= {"control costly": int(is_costly[0])}
    return found | (
        smallest(age, step, whole, rows["cost"][1:].to_numpy(), keys) if is_last else {}
    )


def of_one_run(folder, row: Keys, steps: Sequence[int], keys: Keys) -> list[Keys]:
    age = Age(alife.load(folder), **row)
    return [counts(age, step, step == steps[-1], keys) for step in steps]


def main(overrides: Keys | None = None, steps=STEPS, assay: Keys = ASSAY, workers: int = 2) -> None:
    results = run("worlds", overrides)
    runs = results.runs[["run", "variant", "seed"]].to_dict("records")
    count = partial(of_one_run, results.folder, steps=steps, keys=assay)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        found = pool.map(count, runs) if workers > 1 else map(count, runs)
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
