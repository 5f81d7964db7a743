"""Measure what `cambrian` is meant to have: long chains, many levels, plants and animals."""

import pandas as pd

import alife

HIGH = [7, 8, 9, 10]
FEWEST_LEVELS = 8


def state_by_step(run: alife.Results) -> pd.DataFrame:
    """Return one run's conversions in levels 7 to 10, its levels alive, plants and animals.

    A species counts as plants in a step if it got more from light than from grazing and biting.
    """
    levels = run.levels.groupby(["step", "level"])["organisms"].sum().unstack()
    at_work = run.conversions.query("level in @HIGH").groupby("step")["organisms"].sum()
    food = run.meals.groupby(["step", "species", "diet"], observed=True)["energy"].sum().unstack()
    food = food.reindex(columns=["light", "grazing", "biting"]).fillna(0)
    is_plant = food["light"] > food["grazing"] + food["biting"]
    counts = run.species.groupby(["step", "species"], observed=True)["organisms"].sum()
    is_plant = is_plant.reindex(counts.index, fill_value=False)
    columns = {
        "conversions": (at_work / levels[HIGH].sum(axis=1)),
        "levels": (levels > 0).sum(axis=1),
        "plants": counts[is_plant].groupby("step").sum(),
        "animals": counts[~is_plant].groupby("step").sum(),
    }
    return pd.DataFrame(columns).fillna(0)


def conversions_among_many_levels(run: alife.Results) -> float:
    """Return the conversions in levels 7 to 10, as a mean over the last quarter of a run.

    A step counts as 0 unless eight levels are alive, and a tenth of the organisms are plants.
    """
    state = state_by_step(run)
    state = state[state.index > 0.75 * state.index.max()]
    is_varied = (state["levels"] >= FEWEST_LEVELS) & (9 * state["plants"] >= state["animals"])
    return (state["conversions"] * is_varied).mean()
