"""Do organs matter? Evolved creatures meet their plain ancestor, and themselves shuffled.

python -m analysis.assays.organs
"""

import re
from collections.abc import Iterator

import pandas as pd

import alife
from analysis.assays.ages import HERE, Age, Keys, ages, verdicts
from analysis.estimates import estimate, show

STEP = 20_000
ASSAY = {"n": 10, "steps": 400, "replicates": 10}
LEFT_OUT = ["runs_empty", "runs_crowded"]  # both sides died out, or some copies found no room


def rivals(evolved: alife.Specimen) -> dict[str, alife.Specimen]:
    """Return a creature's rivals, which all have its shape, level, learner and memory."""
    plain = evolved.changed(body=re.sub(r"[LMUS]\d?", "o", evolved.body), genome="")
    return {"copy": evolved, "ancestor": plain, "shuffled": evolved}


def duels(age: Age, step: int, assay: Keys) -> Iterator[Keys]:
    shuffling = {"mechanisms": [f"{HERE / 'shuffle.py'}:Shuffle"]}
    for niche in ("plant", "animal"):
        evolved, band = age.creature(step, niche)
        if evolved is None:
            continue
        for name, rival in rivals(evolved).items():
            pair = [evolved.changed(name="evolved"), rival.changed(name=name)]
            for where, at in (("at home", step), ("alone", None)):
                keys = assay | {"band": band, "overrides": shuffling if name == "shuffled" else {}}
                row = verdicts(age.assay(f"{niche}-{name}-{where}", pair, at, **keys)).iloc[1]
                about = {"niche": niche, "rival": name, "where": where, "seed": age.seed}
                found = {"cost": 100 * row["cost"], "verdict": row["corrected_verdict"]}
                yield about | found | row[LEFT_OUT].to_dict()


def main(overrides: Keys | None = None, step: int = STEP, assay: Keys = ASSAY) -> None:
    worlds = [age for age in ages(overrides) if age.variant == "eden"]
    rows = pd.DataFrame(row for age in worlds for row in duels(age, step, assay))
    duel = ["niche", "rival", "where"]
    costs = rows.pivot(index="seed", columns=duel, values="cost")
    show("The rival's cost in %, by seed", costs.T)
    show("over the seeds", estimate(costs))
    show("Verdicts on the rival", pd.crosstab([rows[key] for key in duel], rows["verdict"]))
    unjudged = rows[rows["verdict"] == "too few runs"].set_index([*duel, "seed"])
    show("The runs that were left out of the assays with no verdict", unjudged[LEFT_OUT])


if __name__ == "__main__":
    main()
