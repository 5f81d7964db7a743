"""How many species a sample of a fixed size would hold (Hurlbert, 1971)."""

from math import lgamma

import numpy as np

from alife.terms import Array

_log_gamma = np.vectorize(lgamma, otypes=[float])


def chance_of_being_drawn(members: Array, everyone: Array, headcount: int) -> Array:
    """That any of a species' members is among so many, drawn without replacement from everyone.

    NaN where there are too few to draw. Summed over species, it is the number to expect.
    """
    others = everyone - members
    ways = _log_ordered_draws(others, headcount) - _log_ordered_draws(everyone, headcount)
    chances = np.where(others < headcount, 1, -np.expm1(ways))
    return np.where(everyone < headcount, np.nan, chances)


def _log_ordered_draws(sizes: Array, headcount: int) -> Array:
    distinct, places = np.unique(np.maximum(sizes, float(headcount)), return_inverse=True)
    return (_log_gamma(distinct + 1) - _log_gamma(distinct - headcount + 1))[places]
