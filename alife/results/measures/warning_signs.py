"""Find what a mean over runs can hide: worlds that died out, and worlds that have not settled."""

import numpy as np
import pandas as pd
import scipy

from alife.results.measures.named import MEASURES
from alife.results.reading.filters import Filters
from alife.results.reading.totals import Totals, by_run, steps_of
from alife.terms import Array

RISING, FALLING = "rising", "falling"
TREND_RISK = 0.01  # of calling a settled variant unsettled. It is low, since a batch has many.


def died_out(totals: Totals) -> set[str]:
    """Return the runs in which all life has died out by the last of the steps that a user chose.

    Filters by place, level or learner do not count, since this is about the whole world.
    """
    whole = totals.with_filters(Filters(steps=totals.filters.steps))
    extinct = MEASURES["extinct"].at_steps(whole)
    last = by_run(extinct[whole.in_window(extinct.index)]).last()
    return set(last.index[last == 1])


def drifts(values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    """Return each run's mean over the later half of its logged values, less that over the earlier.

    The values are indexed by run and step. A run with only one step gives NaN.
    """
    steps = steps_of(values.index)
    is_late = (steps > (by_run(steps).transform("min") + by_run(steps).transform("max")) / 2).values
    return by_run(values[is_late]).mean() - by_run(values[~is_late]).mean()


def trend_of(changes: Array, size: float) -> str:
    """Return "rising" or "falling" if a variant's runs agree in their drift, and otherwise "".

    `size` is the measure's mean. Changes that are tiny beside it are only errors of rounding.
    """
    changes = changes[~np.isnan(changes)]
    if len(changes) < 2 or abs(changes.mean()) <= 1e-9 * abs(size):
        return ""
    margin = -scipy.special.stdtrit(len(changes) - 1, TREND_RISK / 2) * changes.std(ddof=1)
    if abs(changes.mean()) <= margin / np.sqrt(len(changes)):
        return ""
    return RISING if changes.mean() > 0 else FALLING
