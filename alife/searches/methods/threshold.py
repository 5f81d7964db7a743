"""Find the value of one key at which the mean of a measure crosses a level.

Each round straddles the place where the crossing is thought to be, and narrows as that gets surer.
The first part of the budget finds the place. The rest measures it on fresh seeds, in rounds that
go on narrowing, and only those runs enter the reported value and interval.
"""

import numpy as np

from alife.searches.methods import space
from alife.searches.methods.crossing import Crossing, crossing
from alife.searches.methods.history import LEAST_ROUND, History, require
from alife.searches.methods.protocol import FIRST_FRESH_SEED, Axis, Estimate, Finding, Method
from alife.terms import Array

LEAST_BUDGET = 48
N_SCANNED = 16  # places in the first round, from one end of the range to the other
SEARCH_SHARE = 0.1
STRADDLE = np.array([-1, 1, -0.1, 0.1, -0.9, 0.9, -0.6, 0.6])  # in widths of the interval
NEARBY = 5  # widths of the interval, beyond which the curve's shape may mislead
TAILS = np.array([0.025, 0.5, 0.975])
CLEAR = 3  # standard errors by which a stretch of the range must be off the level


def _runs(*histories: History) -> tuple[Array, list[Array]]:
    """Return the places that gave values, in order, and the values at each."""
    pairs = [
        (u[0], v) for h in histories if h.n_runs for u, v in zip(h.places, h.known, strict=True)
    ]
    pairs.sort(key=lambda pair: pair[0])
    return np.array([u for u, _ in pairs]), [v for _, v in pairs]


def _turn(places: Array, values: list[Array], at: float) -> float | None:
    """Return a place where the mean is clearly on the other side of `at` from both ends, if any."""
    runs = np.concatenate(values) - at
    if len(runs) < 12:
        return None
    where = np.repeat(places, [len(each) for each in values])
    noise = np.sqrt(np.mean(np.diff(runs) ** 2) / 2) or 1
    totals, n = np.r_[0, np.cumsum(runs)] / noise, len(runs)
    cuts = np.unique(np.linspace(1, n - 1, 60).astype(int))
    a, b = (cuts[each] for each in np.triu_indices(len(cuts), 1))
    scores = np.array(
        [
            totals[a] / a**0.5,
            (totals[a] - totals[b]) / (b - a) ** 0.5,
            (totals[n] - totals[b]) / (n - b) ** 0.5,
        ]
    )
    clearness = np.maximum(scores.min(0), (-scores).min(0))
    best = clearness.argmax()
    return float(where[(a[best] + b[best]) // 2]) if clearness[best] > CLEAR else None


class _Bracket:
    """A bracket is what is known of the crossing so far, and the part of the range in use."""

    def __init__(self, at: float) -> None:
        self.at, self.end = at, 1.0
        self.belief: Crossing | None = None
        self.binary = False
        self.window = (-np.inf, np.inf)

    def fit(self, places: Array, values: list[Array]) -> Crossing | None:
        kept = places <= self.end
        near = kept & (places >= self.window[0]) & (places <= self.window[1])
        if near.sum() >= 4 and sum(len(values[i]) for i in np.flatnonzero(near)) >= 24:
            kept = near
        if not kept.any():
            return None
        return crossing(
            places[kept], [values[i] for i in np.flatnonzero(kept)], self.at, self.binary
        )

    def update(self, places: Array, values: list[Array]) -> None:
        if not values:
            return
        self.binary = 0 < self.at < 1 and bool(np.isin(np.concatenate(values), (0, 1)).all())
        if self.end == 1 and (turn := _turn(places, values, self.at)) is not None:
            self.end, self.window = turn, (-np.inf, np.inf)
        self.belief = self.fit(places, values)
        if self.belief and self.belief.beyond() > 0.01 and np.isfinite(self.window[0]):
            self.window = (-np.inf, np.inf)  # the crossing may have slipped out of it
            self.belief = self.fit(places, values)
        if self.belief and self.belief.beyond() <= 0.01:
            low, middle, high = self.belief.quantiles(TAILS)
            self.window = (middle - NEARBY * (high - low), middle + NEARBY * (high - low))

    def proposals(self, finest: float, rng: np.random.Generator) -> Array:
        if not self.belief or self.belief.beyond() > 0.7:
            return np.r_[0, 1, 0, 1, (np.arange(4) + rng.random(4)) / 4] * self.end
        low, middle, high = self.belief.quantiles(TAILS)
        return np.clip(middle + STRADDLE * max(high - low, finest), 0, self.end)


def _step(axis: Axis, value: float) -> float:
    """Return the most that neighbouring rounded values differ by, near `value`."""
    return 1 if axis.whole else min(abs(value), axis.high - axis.low) * 10.0 ** (1 - space.DIGITS)


def _finest(axis: Axis, bracket: _Bracket) -> float:
    """Return the least reach of a round that still falls on both sides after rounding."""
    if not bracket.belief:
        return 0
    value = space.value_at(axis, float(bracket.belief.quantiles(np.array(0.5))))
    return max(space.place_of(axis, value + _step(axis, value)) - space.place_of(axis, value), 1e-6)


def threshold(axis: Axis, at: float, budget: int, seed: int) -> Method:
    """Find where along `axis` the mean crosses `at`, whether it rises or falls."""
    require(budget, LEAST_BUDGET)
    rng, bracket = np.random.default_rng(seed), _Bracket(at)
    searched, fresh = History([axis]), History([axis], FIRST_FRESH_SEED)
    n_searched = max(N_SCANNED + LEAST_ROUND, int(budget * SEARCH_SHARE))
    places, n_seeds = np.linspace(0, 1, N_SCANNED), 1
    for history, stop in ((searched, n_searched), (fresh, budget - n_searched)):
        while history.n_runs < stop:
            yield from history.run(
                [space.point_at([axis], u) for u in places[:, None]], n_seeds, stop
            )
            bracket.update(*_runs(searched, fresh))
            places = bracket.proposals(_finest(axis, bracket), rng)
            n_seeds = 1 + (searched.n_runs + fresh.n_runs) // (4 * len(places))
    return _finding(axis, bracket, searched, fresh)


def _finding(axis: Axis, bracket: _Bracket, searched: History, fresh: History) -> Finding:
    at, belief, measured = bracket.at, bracket.belief, bracket.fit(*_runs(fresh))
    places, values = _runs(searched, fresh)
    notes = []
    if n_lost := searched.n_runs + fresh.n_runs - sum(map(len, values)):
        notes.append(f"{n_lost} of the runs gave no value, and were left out.")
    nothing = Finding({axis.name: Estimate(np.nan, np.nan, np.nan)}, {None: None}, notes)
    if not belief or not measured:
        notes.append("Too few runs gave a value, so the search has no answer.")
        return nothing
    runs = np.concatenate(values)
    if belief.beyond() > 0.7 or not runs.min() < at < runs.max():
        side = "above" if runs.mean() > at else "below" if runs.mean() < at else "at"
        first, last = (space.rounded(axis, space.value_at(axis, u)) for u in places[[0, -1]])
        notes.append(
            f"No crossing was found: the mean seems to stay at or {side} {at:g} while {axis.name} "
            f"goes from {first:g} to {last:g}.".replace("at or at", "at")
        )
        return nothing
    rising = belief.chances.sum(1)[1]
    ends = measured.quantiles(TAILS, None if 0.02 < rising < 0.98 else round(rising))
    # Nothing is known within a cell or beyond the fresh runs, so the interval takes in all of it.
    ends[0] = measured.edges[measured.edges <= ends[0]].max()
    ends[2] = measured.edges[measured.edges >= ends[2]].min()
    ends[0] = 0 if ends[0] < measured.edges[1] else ends[0]
    ends[2] = bracket.end if ends[2] > measured.edges[-2] else ends[2]
    low, value, high = (space.value_at(axis, u) for u in np.clip(ends, 0, bracket.end))
    if axis.whole:
        low, high = int(np.floor(low + 1e-9)), int(np.ceil(high - 1e-9))
    else:  # no run could tell apart values that round alike
        margin = _step(axis, value) / 2
        low, high = max(low - margin, axis.low), min(high + margin, axis.high)
    if any(low <= end <= high and end not in axis.limits for end in (axis.low, axis.high)):
        notes.append(
            f"The interval for {axis.name} reaches the edge of its range, so the crossing may lie "
            "outside it. Try a wider range, or more runs."
        )
    if bracket.end < 1:
        notes.append(f"The mean crosses {at:g} more than once. This is the lowest crossing found.")
    chosen = (space.rounded(axis, value),)
    return Finding({axis.name: Estimate(value, low, high)}, {None: chosen}, notes)
