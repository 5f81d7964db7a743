"""Make-believe species, for the control of MODES.

Those that were counted are the few varieties that did well, so to deal out only their foundings
would handicap the control. Every founding is dealt out, and each must pass the same test.
"""

from typing import Any

import numpy as np
import pandas as pd

from alife.results.evolution.genealogy import Genealogy
from alife.terms import NOBODY, Array

STEPS_BETWEEN_REVIEWS = 20  # as in `organisms.species`, which would load the kernels


def foundings(family: Genealogy) -> Array:
    """Whether each birth founded a variety."""
    varieties = family.lives["variety"].to_numpy(np.int64)
    return (family.parent != NOBODY) & (varieties != varieties[family.parent])


def sorted_into_species(family: Genealogy, is_founding: Array, keys: Any) -> Array:
    """Each one's species as its life ended, if these births had founded the varieties."""
    is_first = family.parent == NOBODY
    variety = _nearest(family.parent, is_founding | is_first)
    counted = np.where(is_first, -np.inf, np.inf)
    could_count = is_founding & (np.bincount(variety, minlength=len(family)) >= keys.members)
    rows = np.flatnonzero(could_count[variety])
    reviews = np.arange(0, family.last_step + 1, STEPS_BETWEEN_REVIEWS)
    for founder, places in pd.Series(rows).groupby(variety[rows]).indices.items():
        born, died = family.born[rows[places]], np.sort(family.died[rows[places]])
        steps = reviews[slice(*reviews.searchsorted([born[0] + keys.lasting, died[-1]]))]
        n_alive = born.searchsorted(steps, "right") - died.searchsorted(steps, "right")
        counted[founder] = np.min(steps[n_alive >= keys.members].astype(float), initial=np.inf)
    above = _nearest(family.parent, counted < np.inf)
    found = above.copy()
    while (is_early := counted[found] >= family.died).any():
        found[is_early] = above[family.parent[found[is_early]]]
    return np.where(is_first[found], -1 - family.species[found], found)


def _nearest(parents: Array, is_marked: Array) -> Array:
    """For each row: itself if it is marked, or else its nearest marked ancestor. Roots must be."""
    found = np.where(is_marked, np.arange(len(parents)), parents)
    while not is_marked[found].all():
        found = found[found]
    return found
