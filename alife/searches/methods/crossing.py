"""Estimate where a noisy curve crosses a level, by weighing many S-shaped curves against the runs.

The curves range from a step to a straight line, and the level may cut them low or high, so they
may bend either way. Each is weighed by its likelihood, which gives a posterior for the crossing.
"""

from typing import NamedTuple

import numpy as np
import scipy

from alife.terms import Array

WIDTHS = np.geomspace(1e-4, 2, 13)  # of a curve's rise, as a share of the span of the runs
CUTS = (0.05, 0.25, 0.5, 0.75, 0.95)  # the share of its rise at which a curve meets the level
# A chance may level off before 0 or 1. These are how far it goes to each, and a prior weight.
REACHES = ((1, 1, 0.7), (1, 0.5, 0.1), (0.5, 1, 0.1), (0.5, 0.5, 0.1))


class Crossing(NamedTuple):
    """A crossing holds the chance that the level is met in each cell between `edges`.

    The first and last cells lie beyond the places that were run.
    """

    edges: Array
    chances: Array  # float[direction, cell], falling and then rising

    def quantiles(self, shares: Array, direction: int | None = None) -> Array:
        """Return the places below which the crossing lies with the given chances."""
        chances = self.chances.sum(0) if direction is None else self.chances[direction]
        total = np.r_[0, np.cumsum(chances + 1e-300)]
        return np.interp(shares, total / total[-1], self.edges)

    def beyond(self) -> float:
        """Return the chance that the level is not met between the places that were run."""
        return float(self.chances[:, [0, -1]].sum())


def _chance_fits(distances: Array, counts: Array, means: Array, at: float) -> Array:
    """Return the log likelihood of all-or-nothing values, by direction, curve and cell."""
    fits = []
    for down, up, weight in REACHES:
        low, high = at * (1 - down), at + (1 - at) * up
        shift = scipy.special.logit((at - low) / (high - low))
        for sign in (-1, 1):
            p = low + (high - low) * scipy.special.expit(sign * distances + shift)
            p = np.clip(p, 1e-4, 1 - 1e-4)
            fit = np.log(p) @ (counts * means) + np.log(1 - p) @ (counts * (1 - means))
            fits.append(fit + np.log(weight))
    return np.stack([np.vstack(fits[0::2]), np.vstack(fits[1::2])])


def _amount_fits(distances: Array, counts: Array, offsets: Array, squares: float) -> Array:
    """Return the log likelihood of other values, with the best height and noise for each curve."""
    fits, growth = [], np.exp(np.clip(-distances, -50, 50))
    for cut in CUTS:
        curve = 1 / (1 + growth * (1 / cut - 1)) - cut
        along, size = curve @ (counts * offsets), curve**2 @ counts + 1e-300
        explained = np.stack([np.minimum(along, 0), np.maximum(along, 0)]) ** 2 / size
        left = np.maximum(1 - explained / (squares or 1), 1e-12)
        fits.append(-max(counts.sum() - 3, 1) / 2 * np.log(left))
    return np.concatenate(fits, axis=1)


def crossing(places: Array, values: list[Array], at: float, binary: bool) -> Crossing:
    """Return the posterior of where the mean crosses `at`, given the values at each place."""
    counts = np.array([len(each) for each in values], float)
    means = np.array([each.sum() for each in values]) / counts
    ordered, span = np.sort(places), np.ptp(places) or 1e-6
    # Cells are finest where the runs are densest.
    dense = np.interp(np.linspace(0, len(places) - 1, 97), np.arange(len(places)), ordered)
    inner = np.unique(np.r_[dense, np.linspace(ordered[0], ordered[-1], 49)])
    edges = np.r_[ordered[0] - span / 4, inner, ordered[-1] + span / 4]
    middles = (edges[1:] + edges[:-1]) / 2
    distances = (places - middles[:, None]) / (WIDTHS * span)[:, None, None]
    if binary:
        fits = _chance_fits(distances, counts, means, at)
    else:
        squares = float(np.sum((np.concatenate(values) - at) ** 2))
        fits = _amount_fits(distances, counts, means - at, squares)
    chances = np.exp(fits - fits.max()).sum(1) * np.diff(edges)
    return Crossing(edges, chances / chances.sum())
