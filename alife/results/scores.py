"""Scores in a trial: a learner's reward a step, from 0 for `random` to 1 for the reference."""

import pandas as pd

from alife.results.totals import Totals, by_run
from alife.scenario.built_in import RANDOM, REFERENCE

NO_SCALE = "it is not a trial, or its reference did no better than random"


def scaled(totals: Totals, rewards: pd.DataFrame) -> pd.DataFrame:
    """Rewards by run and step, as scores. Each run has one scale, from all the chosen steps."""
    ends = mean_rewards(totals).reindex(columns=[RANDOM, REFERENCE])
    gap = ends[REFERENCE] - ends[RANDOM]
    runs = rewards.index.get_level_values("run")
    floor, unit = (each.reindex(runs).to_numpy() for each in (ends[RANDOM], gap.where(gap > 0)))
    return rewards.sub(floor, axis=0).div(unit, axis=0)


def mean_rewards(totals: Totals) -> pd.DataFrame:
    """By run, with a column for each label, over the chosen steps or all."""
    rewards, n_steps = (totals.by("learner", name) for name in ("reward", "organism_steps"))
    chosen = totals.in_window(rewards.index)
    return by_run(rewards[chosen]).sum() / by_run(n_steps[chosen]).sum()


def of_runs(totals: Totals) -> pd.DataFrame:
    """By run, with a column for each label."""
    return scaled(totals, mean_rewards(totals))
