"""Make-believe species, for the control of MODES.

Those that were counted are the few varieties that did well, so to deal out only their foundings
would handicap the control. Every founding is dealt out, and each must pass the same test.
"""

from typing import Any

import numpy as np
import pandas as pd

from alife.results.evolution.genealogy import Genealogy
from alife.terms import NOBODY, Array
from alife.traits.listed import TRAITS

STEPS_BETWEEN_REVIEWS = 20  # as in `organisms.species`, which would load the kernels


def foundings(family: Genealogy, types: pd.DataFrame, keys: Any, biology: dict[str, Any]) -> Array:
    """Whether each birth founded a variety. No log says, so the births are sorted once more."""
    traits = [kind for kind in TRAITS if biology.get(kind.key) is not None]
    names = ["level", *(kind.name for kind in traits)]
    codes, values = zip(*(pd.factorize(family.lives[name]) for name in names), strict=True)
    is_odd = family.parent == NOBODY
    for each in codes:
        is_odd |= each != each[family.parent]
    like, odd = _nearest(family.parent, is_odd), np.flatnonzero(is_odd)
    columns = (np.array(own, object)[at[odd]] for own, at in zip(values, codes, strict=True))
    type_of = dict(zip(odd.tolist(), zip(*columns, strict=True), strict=True))
    species, logged = family.species, types[names].to_dict("split")
    logged = dict(zip(logged["index"], map(tuple, logged["data"]), strict=True))
    species_names = family.lives["species"].astype("category").cat.categories

    # A variety goes by the row of its founder. As it is counted, it gets a new type.
    variety, is_founding = np.arange(len(family)), np.zeros(len(family), bool)
    firsts: dict[int, int] = {}
    counted = types.loc[types["parent"].notna(), "counted"]
    waiting = list(counted[counted > family.first_step].items())[::-1]
    for row, parent, born in np.c_[odd, family.parent[odd], family.born[odd]].tolist():
        while waiting and waiting[-1][1] < born:
            name, step = waiting.pop()
            alive = family.alive_at(step)
            members = alive[species[alive] == species_names.get_indexer([name])[0]]
            if len(members):
                type_of[int(pd.Series(variety[like[members]]).mode()[0])] = logged[name]
        if parent == NOBODY:
            variety[row] = firsts.setdefault(species[row], row)
            type_of[row] = logged.get(species_names[species[row]], type_of[row])
            continue
        source = int(variety[like[parent]])
        (level, *own), (other_level, *others) = type_of[row], type_of[source]
        apart = sum(kind.distance(a, b) for kind, a, b in zip(traits, own, others, strict=True))
        if abs(level - other_level) + apart < keys.distance:
            variety[row] = source
        else:
            is_founding[row] = True
    return is_founding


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
        steps = reviews[reviews >= family.born[founder] + keys.lasting]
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
