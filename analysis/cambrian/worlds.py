"""Run the scenarios of the studies of `cambrian`, and read what they have in common."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import alife

HERE = Path(__file__).parent
Keys = dict[str, Any]


def run(name: str, overrides: Keys | None = None) -> alife.Results:
    """Run one of the scenarios beside this file, or find it already run."""
    return alife.load(alife.run(alife.load_scenario(HERE / f"{name}.yaml", overrides)))


def each_run(results: alife.Results) -> Iterator[tuple[Keys, alife.Results]]:
    """Yield the variant and the seed of each run in a batch, with that run's own results."""
    for row in results.runs.itertuples():
        yield {"variant": row.variant, "seed": row.seed}, alife.load(results.folder, runs=[row.run])


def share_at_work(run: alife.Results, levels: list[int]) -> pd.DataFrame:
    """Return the share of some levels' organisms with each conversion at work, by step."""
    alive = run.levels.query("level in @levels").groupby("step")["organisms"].sum()
    rows = run.conversions[run.conversions["level"].isin(levels)]
    counts = rows.groupby(["step", "conversion"], observed=False)["organisms"].sum().unstack()
    return counts.reindex(alive.index).fillna(0).div(alive.clip(lower=1), axis=0)


def last_tenth(by_step: pd.DataFrame) -> pd.DataFrame:
    return by_step[by_step.index > 0.9 * by_step.index.max()]
