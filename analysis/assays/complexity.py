"""Does complexity grow? It is counted as the rules whose loss is costly.

python -m analysis.assays.complexity
"""

from collections.abc import Sequence

import pandas as pd

from analysis.assays.ages import Age, Keys, ages, verdicts
from analysis.estimates import estimate, show

STEPS = (2500, 20_000, 100_000)
ASSAY = {"n": 12, "steps": 300, "replicates": 8}
LARGE_COST = 0.5  # a second count, which needs no verdict


def knocked_out(age: Age, step: int, assay: Keys) -> Keys:
    """Knock out each rule of the commonest creature, among those that it lived with."""
    specimen, band = age.creature(step, "any")
    found = {"variant": age.variant, "seed": age.seed, "step": step}
    if specimen is None or not specimen.genome:
        return found | dict.fromkeys(
            ("rules", "unjudged", "costly", "large cost", "control costly"), 0
        )
    keys = assay | {"knock_outs": True, "band": band, "overrides": {"log.every": 30}}
    rows = verdicts(age.assay(f"knock-outs-{step}", [specimen], step, **keys))
    is_costly = rows["corrected_verdict"] == "lower"  # the first row is the control
    return found | {
        "rules": len(rows) - 1,
        "costly": is_costly[1:].sum(),
        "large cost": (rows["cost"][1:] > LARGE_COST).sum(),
        "control costly": int(is_costly[0]),
        "unjudged": (rows["corrected_verdict"][1:] == "too few runs").sum(),
    }


def main(overrides: Keys | None = None, steps: Sequence[int] = STEPS, assay: Keys = ASSAY) -> None:
    rows = pd.DataFrame(knocked_out(age, step, assay) for age in ages(overrides) for step in steps)
    for count in ("rules", "unjudged", "costly", "large cost"):
        table = rows.pivot(index="seed", columns=["variant", "step"], values=count)
        show(f"{count}, by seed", table.T)
        show("over the seeds", estimate(table))
        by_step = [table.xs(step, axis=1, level="step") for step in steps]
        show(f"step {steps[-1]:,} less step {steps[0]:,}", estimate(by_step[-1] - by_step[0]))
        show(f"step {steps[-1]:,} less step {steps[-2]:,}", estimate(by_step[-1] - by_step[-2]))
    print(f"A copy with nothing removed was called costly {rows['control costly'].sum()} times.")


if __name__ == "__main__":
    main()
