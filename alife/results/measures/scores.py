"""Scores in a trial: a learner's reward a step, from 0 for `random` to 1 for the reference."""

import pandas as pd

from alife.results.reading.totals import Totals, by_run
from alife.scenario.schema.code_names import RANDOM, REFERENCE

NO_SCALE = "nobody lived, it is not a trial, or its reference did no better than random"


def scaled(rewards: pd.DataFrame, yardsticks: pd.DataFrame) -> pd.DataFrame:
    """Rewards as scores. Row for row, `yardsticks` has those of `random` and the reference."""
    ends = yardsticks.reindex(columns=[RANDOM, REFERENCE]).set_axis(rewards.index)
    gap = ends[REFERENCE] - ends[RANDOM]
    return rewards.sub(ends[RANDOM], axis=0).div(gap.where(gap > 0), axis=0)


def mean_rewards(totals: Totals) -> pd.DataFrame:
    """By run, with a column for each label, over the chosen steps or all."""
    rewards, n_steps = (totals.by("learner", name) for name in ("reward", "organism_steps"))
    chosen = totals.in_window(rewards.index)
    return by_run(rewards[chosen]).sum() / by_run(n_steps[chosen]).sum()
