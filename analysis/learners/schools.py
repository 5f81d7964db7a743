"""What does each learner's special part earn? And do copies and frozen learners score as they must?

python -m analysis.learners.schools

One wide garden holds four labels for each of the ten: itself, a copy, itself without its special
part, and itself frozen. Its seeds were fixed beforehand, and none was used for tuning.
"""

import numpy as np
import pandas as pd

import alife
from alife.results.statistics import sums, verdicts

SEEDS = {"seed": 2001, "replicates": 20}
COLUMNS_EACH, FOUNDERS_EACH = 15, 24  # as in `trials`

PARTS = {
    "bayes": "daring",
    "genetic": "crossover",
    "analogy": "kernel",
    "rules": "conditions",
    "gradient": "hidden_layer",
    "process": "hidden_state",
    "market": "trade",
    "clan": "shared_memory",
    "regulation": "rulebook",
    "ecology": "care",
}


def garden(rivals: list[dict[str, object]]) -> dict[str, object]:
    """Overrides that give each rival as much room as it has in `trials`."""
    n = len(rivals) + 2  # with `random` and the reference
    room = {"world.width": COLUMNS_EACH * n, "start.founders": FOUNDERS_EACH * n}
    return {"organisms.learners": rivals, **room}


def scores(results: alife.Results, label: str) -> pd.Series:
    return results.measure("score", learner=label).set_index(["variant", "seed"])["value"]


def judged(leads: dict[str, pd.Series]) -> pd.DataFrame:
    """Tabulate leads by name and trial, with a star on those established after correction."""
    family = {
        (name, trial): own.to_numpy()
        for name, lead in leads.items()
        for trial, own in lead.groupby("variant", observed=True)
    }
    runs = ([sums.without_deaths(lead)] for lead in family.values())
    told = "{difference:+z.2f} [{difference_low:+z.2f}, {difference_high:+z.2f}]"
    cells = [
        told.format_map(row) + "*" * (row["corrected_verdict"] in ("higher", "lower"))
        for row in verdicts.judge(
            [sums.paired_sum(np.ones(1), each, sums.Shape()) for each in runs], 0.95
        )
    ]
    return pd.Series(cells, pd.MultiIndex.from_tuples(family)).unstack(sort=False)


def main(overrides: dict[str, object] | None = None, parts: dict[str, str] = PARTS) -> None:
    rivals = [
        {"name": name, "label": label, **change}
        for name, part in parts.items()
        for label, change in {
            name: {},
            f"{name} again": {},
            f"{name} less": {"settings": {part: 0}},
            f"{name} frozen": {"learning": False},
        }.items()
    ]
    keys = {"name": "schools"} | SEEDS | garden(rivals) | (overrides or {})
    results = alife.load(alife.run(alife.load_scenario("trials", keys)))
    score = {rival["label"]: scores(results, rival["label"]) for rival in rivals}
    tables = {
        "What the part earns": {
            f"{n}: {p}": score[n] - score[f"{n} less"] for n, p in parts.items()
        },
        "The lead over a copy": {name: score[name] - score[f"{name} again"] for name in parts},
        "The score when frozen": {name: score[f"{name} frozen"] for name in parts},
    }
    for title, leads in tables.items():
        print(f"{title}\n{judged(leads).to_string()}\n")


def trade_among_fellows() -> None:
    """Score `market`'s trade in `relay` again, in a garden where fellows are seldom far away."""
    rivals = [{"name": "market"}, {"name": "market", "label": "less", "settings": {"trade": 0}}]
    keys = {"name": "schools-trade", "seed": 7001, "replicates": 20} | garden(rivals)
    results = alife.load(alife.run(alife.load_scenario("trials", keys)))
    lead = scores(results, "market") - scores(results, "less")
    print(f"With only market and its copy\n{judged({'trade': lead}).to_string()}")


if __name__ == "__main__":
    main()
    trade_among_fellows()
