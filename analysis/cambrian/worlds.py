"""Run the worlds that the studies of `cambrian` share, and hold contests between their genomes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

import alife
from alife.experiments.assays import Assay
from analysis.assays.ages import NICHES, Age, Keys, verdicts
from analysis.cambrian.goals import HIGH

HERE = Path(__file__).parent
NICHES["high"] = lambda rows: np.isin(rows["level"], HIGH)


def run(name: str, overrides: Keys | None = None) -> alife.Results:
    """Run one of the scenarios beside this file, or find it already run."""
    return alife.load(alife.run(alife.load_scenario(HERE / f"{name}.yaml", overrides)))


def ages_of(results: alife.Results) -> list[Age]:
    return [Age(results, row.run, row.variant, row.seed) for row in results.runs.itertuples()]


def one_run(results: alife.Results, run: str) -> alife.Results:
    return alife.load(results.folder, runs=run)
