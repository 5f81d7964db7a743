"""What a search reports is true of the scenario that it leaves, with rivals and without."""

import json

import numpy as np
import pytest
from folders import run_here

import alife
from alife.scenario.design.search import search_of
from alife.searches.methods.confirming import Confirmation
from alife.searches.spaces import spaces_of

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

LIGHT = "climate.all.light"
POND = {
    "steps": 10,
    "world": {"width": 25, "height": 12},
    "climate": [{"name": "all", "light": 0.5}],
    "start": {"founders": 6},
    "organisms": {"learners": ["greedy", "drift"], "arising": False},
}


def confirmed(names, value):
    """Confirm rivals whose values are `value(name, those who are tuned)`, and count the worlds."""
    confirmation = Confirmation(dict.fromkeys(names, (1.0,)), 8, 1)
    rounds, told, worlds = confirmation.rounds(), None, set()
    rng = np.random.default_rng(0)
    while True:
        try:
            probes = rounds.send(told)
        except StopIteration:
            return confirmation, len(worlds)
        worlds |= {p.company for p in probes}
        tuned = [{name for name, point in p.company if point} for p in probes]
        told = [
            value(p.learner, each) + rng.normal(0, 0.01, p.n)
            for p, each in zip(probes, tuned, strict=True)
        ]


def test_a_gain_is_measured_beside_the_other_rivals_tuned():
    found, n_worlds = confirmed("ab", lambda name, tuned: (name in tuned) * len(tuned))
    assert n_worlds == 3
    assert [found.gains[name].value for name in "ab"] == pytest.approx([2, 2], abs=0.05)


def test_the_others_are_measured_again_once_a_rival_keeps_its_own_values():
    def value(name, tuned):
        return -("b" in tuned) if name == "b" else ("a" in tuned) * (5 if "b" in tuned else 2)

    found, n_worlds = confirmed("ab", value)
    assert n_worlds == 4 and found.is_dropped("b") and not found.is_dropped("a")
    assert [found.best(name).mean() for name in "ab"] == pytest.approx([2, 0], abs=0.05)
    assert found.gains["a"].value == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("names", ["ab", "abc", "abcde"])
def test_rivals_that_turn_out_worse_one_after_another_keep_to_the_budget(names):
    def value(name, tuned):
        return (name in tuned) * (-1 if name == min(tuned, default="") else 1)

    found, n_worlds = confirmed(names, value)
    assert n_worlds <= 2 * len(names) and found.is_dropped("a") and found.is_dropped("b")
    assert all("before b went back" in found.notes(name)[-1] for name in names[2:])


def test_only_an_end_beyond_which_a_key_is_invalid_is_a_limit():
    keys = {LIGHT: [0, 2], "organisms.mutation": [0.1, 1], "organisms.max_level": [1, 4]}
    scenario = alife.load_scenario(
        POND | {"search": {"maximise": "energy", "keys": keys, "runs": 50}}
    )
    axes = spaces_of(search_of(scenario), [scenario], "energy")[None].axes
    assert [axis.limits for axis in axes] == [(0,), (1,), (1,)]


@pytest.mark.slow
def test_own_values_that_are_better_than_the_whole_range_are_the_winner():
    search = {"maximise": "energy", "keys": {LIGHT: [0, 0.05]}, "runs": 40}
    found = run_here("out", POND | {"search": search})
    winner = alife.load_scenario("out/best/scenario.yaml")
    fresh = alife.evaluate(winner, "energy", seeds=range(1_000_001, 1_000_009))["value"]
    assert winner.climate[0].light == 0.5 and len(found.runs) == 40
    assert [*found.answer.value] == pytest.approx([0.5, fresh.mean(), 0])
    assert "so the answer keeps those" in found.answer.attrs["sentences"][1]
    assert found.plot("search").axes[0].get_xlim()[1] < 0.1


def boldness(run):
    """A measure that is best at greedy's own `fear` of 3, and always 0 for another learner."""
    return -(run.lives["gene_greedy_fear"] - 3).abs().sum()


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["share", boldness])
def test_the_answer_for_tuned_rivals_describes_the_winning_scenario(measure):
    keys = {"greedy.fear": [50, 100]}
    search = {"tune": ["greedy", "drift"], "keys": keys, "measure": measure, "runs": 80}
    found = run_here("out", POND | {"search": search})
    answer, winner = found.answer.value, alife.load_scenario("out/best/scenario.yaml")
    greedy, drift = winner.organisms.rivals()
    assert greedy.settings["fear"] == answer["greedy.fear"]
    assert drift.settings["pull"] == answer["drift.pull"]
    stored = json.loads((found.folder / "answer.json").read_text())
    assert stored["n_runs"] == len(found.runs) == (72 if measure == "share" else 80)
    assert "confirmed together in one world" in found.methods()
    if measure == "share":
        fresh = alife.evaluate(winner, "share", seeds=range(1_000_001, 1_000_009), learner="drift")
        assert answer["drift.best"] == pytest.approx(fresh["value"].mean())
        assert answer["difference"] == pytest.approx(2 * answer["drift.best"] - 1)
    else:
        assert answer["greedy.fear"] == 3 and answer["greedy.gain"] == 0
