import numpy as np
import pytest
from scipy import stats

from alife.results.statistics import estimates
from alife.results.statistics.estimates import FRACTION, POSITIVE, UNBOUNDED

N_TRIALS = 4000  # so that the luck of the draw is under half a point

# How to draw a sample, the population's mean, and its bounds. Arena shares pile up near 0 and 1.
POPULATIONS = {
    "normal": (lambda rng, n: rng.normal(3, 2, n), 3, UNBOUNDED),
    "lognormal": (lambda rng, n: rng.lognormal(0, 1, n), np.exp(0.5), POSITIVE),
    "shares": (lambda rng, n: rng.beta(0.6, 0.2, n), 0.75, FRACTION),
    "rare": (lambda rng, n: (rng.random(n) < 0.1) * 1.0, 0.1, FRACTION),
}


@pytest.mark.parametrize("population", POPULATIONS)
@pytest.mark.parametrize("n", [10, 30])
def test_95_percent_intervals_hold_the_mean_93_percent_of_the_time(population, n):
    (draw, truth, bounds), rng = POPULATIONS[population], np.random.default_rng(n)
    found = [estimates.mean_interval(draw(rng, n), 0.95, bounds) for _ in range(N_TRIALS)]
    assert 0.93 <= np.mean([low <= truth <= high for low, high in found]) < 0.998


def test_runs_with_no_skew_get_students_interval():
    values = np.arange(8.0)
    expected = stats.t.interval(0.9, 7, values.mean(), stats.sem(values))
    assert estimates.mean_interval(values, 0.9) == pytest.approx(expected)


@pytest.mark.parametrize("successes", [0, 1, 7, 10])
def test_a_proportion_gets_the_exact_interval(successes):
    outcomes = (np.arange(10) < successes) * 1.0
    expected = stats.binomtest(successes, 10).proportion_ci(0.95, "exact")
    assert estimates.mean_interval(outcomes, 0.95, FRACTION) == pytest.approx(tuple(expected))


def test_the_interquartile_mean_ignores_the_extremes_and_is_repeatable():
    values = np.array([-900, 1, 2, 3, 4, 9, 10, 10**6])
    first, again, wide = (estimates.interquartile_mean(values, c) for c in (0.8, 0.8, 0.99))
    assert first == again
    assert wide["iqm_low"] < first["iqm_low"] < first["iqm"] == 4.5 < first["iqm_high"]


@pytest.mark.parametrize(
    ("differences", "confidence", "verdict", "p_beats"),
    [
        ([1, 2, 1, 2, 1, 2], 0.95, "higher", 1),
        ([-1, -2, -1, -2, -1, -2], 0.95, "lower", 0),
        ([1, -1, 2, -2, 0, 3], 0.95, "not established", 3.5 / 6),
        ([0] * 6, 0.95, "not established", 0.5),
        ([9] * 5, 0.95, "too few runs", 1),
        ([9] * 7, 0.99, "too few runs", 1),
    ],
)
def test_verdicts(differences, confidence, verdict, p_beats):
    found = estimates.contrast(np.array(differences, float), confidence)
    assert (found["verdict"], found["p_beats"]) == (verdict, pytest.approx(p_beats))
    assert np.isnan(found["difference_low"]) == (verdict == "too few runs")


@pytest.mark.parametrize(
    ("p_values", "n_established"),
    [([0.01, 0.02, 0.04], 3), ([0.01, 0.03, 0.04], 1), ([0.02, 0.03, 0.04], 0)],
)
def test_the_correction_is_holms(p_values, n_established):
    noise = np.arange(10) - 4.5
    family = [noise + stats.t.isf(p / 2, 9) * stats.sem(noise) for p in p_values]
    assert [estimates.contrast(each, 0.95)["verdict"] for each in family] == ["higher"] * 3
    expected = ["higher"] * n_established + ["not established"] * (3 - n_established)
    assert estimates.corrected_verdicts(family, 0.95) == expected


def test_ties_and_too_few_runs_are_told_apart():
    family = [np.zeros(6), np.ones(5), np.array([0, 0, 0, 0, 0, 2.0])]
    assert estimates.corrected_verdicts(family, 0.95) == [
        "tied",
        "too few runs",
        "not established",
    ]
