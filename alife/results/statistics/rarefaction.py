"""Work out how many species a sample of a fixed size would hold: rarefaction (Hurlbert, 1971)."""

import numpy as np
import scipy  # which loads its slow parts only when they are used

from alife.terms import Array


def chance_of_being_drawn(members: Array, everyone: Array, headcount: int) -> Array:
    """Return the chance that a random sample of `headcount` organisms includes each species.

    Each species has `members` organisms among `everyone`. The chance is NaN where there are too
    few to draw. Summed over species, it is the number of species to expect.
    """

    def log_ordered_draws(n: Array) -> Array:  # -inf where there are too few
        return scipy.special.gammaln(n + 1) - scipy.special.gammaln(n - headcount + 1)

    # This is `scipy.stats.hypergeom.logpmf(0, ...)`, which takes five times as long.
    with np.errstate(invalid="ignore"):
        return -np.expm1(log_ordered_draws(everyone - members) - log_ordered_draws(everyone))
