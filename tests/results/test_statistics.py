import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower

from alife.results.statistics import estimates, sums, verdicts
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


def paired(differences):
    ours = sums.without_deaths(np.array(differences, float))
    return sums.difference_in_runs(ours, sums.without_deaths(0 * ours.values), sums.Shape())


def judged(*family, confidence=0.95):
    return verdicts.judge([*map(paired, family)], confidence)


@pytest.mark.parametrize(
    ("differences", "confidence", "verdict", "p_beats"),
    [
        ([1, 2, 1, 2, 1, 2], 0.95, "higher", 1),
        ([-1, -2, -1, -2, -1, -2], 0.95, "lower", 0),
        ([1, -1, 2, -2, 0, 3], 0.95, "not established", 3.5 / 6),
        ([0] * 6, 0.95, "tied", 0.5),
        ([9] * 5, 0.95, "too few runs", 1),
        ([9] * 7, 0.99, "too few runs", 1),
    ],
)
def test_verdicts(differences, confidence, verdict, p_beats):
    (found,) = judged(differences, confidence=confidence)
    assert found["verdict"] == verdict
    assert np.isnan(found["difference_low"]) == (verdict == "too few runs")
    assert estimates.record(np.array(differences), confidence)["p_beats"] == pytest.approx(p_beats)


def test_p_values_are_the_paired_t_tests_with_holms_correction():
    family = np.random.default_rng(1).gamma(2, size=(9, 10)) - np.linspace(0, 3, 9)[:, None]
    found, expected = judged(*family), stats.ttest_1samp(family, 0, axis=1).pvalue
    passed, corrected, *_ = multipletests(expected, 0.05, "holm")
    assert [row["p_value"] for row in found] == pytest.approx(expected)
    assert [row["corrected_p_value"] for row in found] == pytest.approx(corrected)
    assert 0 < passed.sum() < (expected < 0.05).sum()
    for row, is_established in zip(found, passed, strict=True):
        assert (row["corrected_verdict"] != "not established") == is_established
        assert (row["corrected_low"] > 0 or row["corrected_high"] < 0) == is_established


def test_a_skewed_contrast_that_is_lower_on_every_seed_is_established_among_seven():
    lower = [-1.2, -1.1, -1.15, -1.0, -1.05, -1.1, -0.3, -0.05]
    assert judged(lower, *[[1, -1] * 4] * 6)[0]["corrected_verdict"] == "lower"


def test_only_the_far_end_of_a_skewed_difference_is_lengthened():
    differences = np.array([1, 1.2, 0.8, 1.1, 0.9, 1.3, 1, 5])
    (found,), student = judged(differences), stats.ttest_1samp(differences, 0).confidence_interval()
    assert found["difference_low"] == pytest.approx(student.low)
    assert found["difference_high"] > 1.2 * student.high


def test_unpaired_runs_get_welchs_interval():
    a, b = np.random.default_rng(2).normal(3, 4, 7), np.arange(12.0) / 9
    found = sums.unpaired_sum(np.array([1, -1]), [*map(sums.without_deaths, (a, b))], sums.Shape())
    expected = stats.ttest_ind(a, b, equal_var=False)
    assert found.ends(0.05) == pytest.approx(tuple(expected.confidence_interval()))
    assert verdicts.p_value(found) == pytest.approx(expected.pvalue)


def test_more_runs_gives_the_power_that_it_promises():
    differences = np.arange(10) - 3.5
    (found,) = judged(differences)
    needed = TTestPower().solve_power(1 / differences.std(ddof=1), alpha=0.05, power=0.8)
    assert found["more_runs"] == pytest.approx(needed - 10, abs=1)
    assert judged([1, -1] * 4)[0]["more_runs"] == np.inf


def test_ties_and_too_few_runs_are_told_apart():
    found = judged(np.zeros(6), np.ones(5), [0, 0, 0, 0, 0, 2])
    assert all(row["verdict"] == row["corrected_verdict"] for row in found)
    assert [row["corrected_verdict"] for row in found] == [
        "tied",
        "too few runs",
        "not established",
    ]


@pytest.mark.parametrize("chance", [0.03, 0.1, 0.4])
def test_intervals_hold_where_a_batch_shows_a_death(chance):
    """The second variant dies more often, so that the first often shows no death of its own."""
    rng, held = np.random.default_rng(3), []
    for _ in range(300):
        dead = rng.random((2, 10)) < [[chance], [0.5]]
        values = rng.normal(100, 10, (2, 10)) * ~dead
        shape = sums.shape_of(sums.Sample(values.ravel(), dead.ravel()), POSITIVE)
        samples = [*map(sums.Sample, values, dead)]
        low, high = sums.mean_of(samples[0], shape).ends(0.05)
        least, most = sums.paired_sum(np.array([1, -1]), samples, shape).ends(0.05)
        held.append([low <= 100 * (1 - chance) <= high, least <= 100 * (0.5 - chance) <= most])
    assert np.mean(held, axis=0).min() >= 0.93
