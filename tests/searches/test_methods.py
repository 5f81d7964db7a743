"""The methods of search, on made-up problems whose answers are known."""

import numpy as np
import pytest

from alife.searches.methods import matching, optimising
from alife.searches.methods.matching import match
from alife.searches.methods.optimising import optimise, tune
from alife.searches.methods.protocol import FIRST_FRESH_SEED, Axis
from alife.searches.methods.surface import Draws, Surface
from alife.searches.methods.threshold import LEAST_BUDGET, threshold

X, Y = Axis("x", 0, 1), Axis("y", 0, 1)
OWN = (0.1, 0.1)


def drive(method, world, seed=0):
    """Run a method against `world(point, rng, learner)`, and return its finding and its rounds."""
    rounds, values = [], None
    while True:
        try:
            probes = method.send(values)
        except StopIteration as stop:
            return stop.value, rounds
        rounds.append(probes)
        values = []
        for p in probes:
            point = OWN if p.point is None else p.point
            salt = abs(hash(point)) + seed
            rngs = [np.random.default_rng([p.first_seed + i, salt]) for i in range(p.n)]
            values.append(np.array([world(point, rng, p.learner) for rng in rngs], float))


def hill(point, rng, _=None):
    return 1 - 4 * (point[0] - 0.7) ** 2 + rng.normal(0, 0.05)


def pair(point, rng, _=None):
    return np.array([point[0] + point[1], point[0] - point[1]]) + rng.normal(0, 0.05, 2)


def matcher(targets, budget=60, axes=(X, Y)):
    names = [f"t{i}" for i in range(len(targets))]
    return match(axes, None, np.array(targets), names, np.ones(len(targets)), budget, 0)


def holds(row, truth):
    return row.low <= truth <= row.high


def says(finding, words):
    return any(words in note for note in finding.notes)


TWO = {"a": [Axis("a.x", 0, 1)], "b": [Axis("b.x", 0, 1)]}
KINDS = {
    "optimise": (lambda n: optimise([X, Y], OWN, n, 0, True), hill, optimising.least_budget(2)),
    "tune": (lambda n: tune(TWO, {}, n, 0), hill, optimising.least_tuning_budget(TWO)),
    "threshold": (lambda n: threshold(X, 0, n, 0), hill, LEAST_BUDGET),
    "match": (lambda n: matcher([1, 0.2], n), pair, matching.least_budget(2)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_budget_is_kept_and_a_larger_one_reuses_the_searching_runs(kind):
    make, world, least = KINDS[kind]
    searched = []
    for budget in (least, 2 * least + 1):
        probes = [p for each in drive(make(budget), world)[1] for p in each]
        assert 0.95 * budget <= sum(p.n for p in probes) <= budget
        fresh = [p.first_seed >= FIRST_FRESH_SEED for p in probes]
        assert fresh == sorted(fresh) and fresh[-1]
        runs = {(p.learner, p.point, p.first_seed + i) for p in probes for i in range(p.n)}
        searched.append({run for run in runs if run[2] < FIRST_FRESH_SEED})
    assert searched[0] <= searched[1]
    with pytest.raises(ValueError, match=f"at least {least} runs"):
        next(make(least - 1))


@pytest.mark.parametrize("kind", KINDS)
def test_a_search_in_which_every_run_fails_has_no_answer(kind):
    make, world, least = KINDS[kind]
    finding, _ = drive(make(least), lambda *args: world(*args) * np.nan)
    assert np.isnan(list(finding.rows.values())).all()
    assert set(finding.chosen.values()) == {None} and says(finding, "no answer")


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("optimise", "same value"),
        ("threshold", "No crossing"),
        ("match", "cannot pin down x and y"),
    ],
)
def test_a_search_in_which_all_runs_tie_says_so(kind, words):
    make, world, least = KINDS[kind]
    assert says(drive(make(least), lambda *args: world(*args) * 0)[0], words)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_best_setting_is_found_and_an_idle_key_is_named(sign):
    finding, _ = drive(optimise([X, Y], OWN, 80, 0, sign > 0), lambda *args: sign * hill(*args))
    x, y, best, gain = finding.rows.values()
    assert holds(x, 0.7) and x.high - x.low < 0.4 and (y.low, y.high) == (0, 1)
    assert best.value == pytest.approx(sign, abs=0.1) and gain.low > 1.2
    assert [each.partition(".")[0] for each in finding.notes] == ["No best value was found for y"]


def test_a_wider_range_is_suggested_only_where_there_is_one():
    axes = [Axis("x", 0.5, 1), Axis("n", 1, 100, log=True, whole=True)]
    axes[1] = axes[1]._replace(limits=(1,))
    finding, rounds = drive(optimise(axes, OWN, 50, 0, True), lambda p, *_: p[0] - p[1] ** 0.1)
    assert says(finding, "x lies at the upper edge of its range (1), so a wider")
    assert says(finding, "n lies at the lower limit of the values that it can take (1).")
    for x, n in (p.point for each in rounds for p in each if p.point):
        assert 0.5 <= x <= 1 and len(str(x)) <= 6 and isinstance(n, int) and 1 <= n <= 100


def test_a_key_with_a_huge_effect_is_not_called_slight():
    finding, _ = drive(optimise([Axis("x", 0.01, 10, log=True), Y], None, 100, 0, True), hill)
    assert holds(finding.rows["x"], 0.7) and finding.rows["x"].high < 2
    assert not says(finding, "value of x")


def test_an_invalid_setting_does_not_win():
    def cliff(point, rng, _):
        return np.nan if point[0] > 0.5 else hill(point, rng)

    finding, _ = drive(optimise([X], None, 70, 0, True), cliff)
    assert 0.45 < finding.chosen[None][0] <= 0.5 and says(finding, "gave no value")


def test_learners_are_compared_with_the_first_after_equal_budgets():
    def world(point, rng, learner):
        return hill(point, rng) + (learner == "b")

    finding, rounds = drive(tune(TWO | {"c": []}, {}, 150, 0), world)
    spent = [sum(p.n for each in rounds for p in each if p.learner == name) for name in "ab"]
    assert spent == [50, 50] and finding.chosen["c"] is None
    assert finding.rows["b.difference"].value == pytest.approx(1, abs=0.15)
    assert finding.rows["c.difference"].value == pytest.approx(-1.44, abs=0.15)
    assert "difference" in drive(tune(TWO, {}, 80, 0), world)[0].rows


@pytest.mark.parametrize(
    ("world", "at", "widest"),
    [
        (lambda p, rng, _: p[0] < 0.3217, 0.5, 0.002),
        (lambda p, rng, _: p[0] + rng.logistic(0, 0.03) > 0.3217, 0.5, 0.08),
        (lambda p, rng, _: 100 * p[0] + rng.normal(0, 5), 32.17, 0.05),
        (lambda p, rng, _: np.nan if p[0] > 0.6 else p[0] + rng.normal(0, 0.05), 0.3217, 0.08),
    ],
)
def test_a_threshold_is_found(world, at, widest):
    rows = [drive(threshold(X, at, 100, n), world, seed=n)[0].rows["x"] for n in range(7)]
    assert sum(holds(row, 0.3217) for row in rows) >= 6
    assert np.median([row.high - row.low for row in rows]) < widest


def test_a_threshold_on_whole_numbers_lies_between_two_of_them():
    method = threshold(Axis("n", 1, 20, whole=True), 0.5, 60, 0)
    assert drive(method, lambda p, *_: p[0] > 7)[0].rows["n"][1:] == (7, 8)


def test_a_second_crossing_is_noted():
    finding, _ = drive(threshold(X, 0.5, 100, 0), lambda p, *_: 0.3 < p[0] < 0.7)
    assert finding.rows["x"].value == pytest.approx(0.3, abs=0.01)
    assert says(finding, "more than once")


def test_a_target_is_matched():
    finding, _ = drive(matcher([1, 0.2]), pair)
    x, y, error = finding.rows.values()
    assert holds(x, 0.6) and holds(y, 0.4) and x.high - x.low < 0.15
    assert error.high < 0.1 and not finding.notes


def test_a_match_does_not_favour_quiet_settings():
    def world(point, rng, _):
        return [point[0] + rng.normal(0, 0.6 * point[0])]

    # The mean squared miss of single runs is least at 0.7 / 1.36 = 0.51.
    assert drive(matcher([0.7], 400, [X]), world)[0].chosen[None][0] == pytest.approx(0.7, abs=0.09)


def test_a_match_names_what_it_cannot_tell_or_reach():
    finding, _ = drive(matcher([1]), lambda *args: pair(*args)[:1])
    assert says(finding, "x and y, because it fixes only a combination")
    finding, _ = drive(matcher([3, 0]), pair)
    assert says(finding, "misses most on t0") and says(finding, "upper edge")


def test_draws_vary_as_the_surface_says_and_know_their_slopes():
    rng = np.random.default_rng(0)
    places, asked = rng.random((30, 2)), rng.random((400, 2))
    surface = Surface(places, np.sin(5 * places[:, 0]) + rng.normal(0, 0.1, 30), np.ones(30), None)
    draws = Draws(surface, 400, rng)
    ratios = draws.everywhere(asked).var(0) / surface.variance(asked)
    assert np.median(ratios) == pytest.approx(1, abs=0.25)
    heights, slopes = draws.each(asked)
    nudged = draws.each(asked + np.array([1e-7, 0]))[0]
    assert (nudged - heights) / 1e-7 == pytest.approx(slopes[:, 0], abs=1e-3)
