"""The parts that the trials are made of, and their scores."""

import json

import numpy as np
import pandas as pd
import pytest
from classroom import Classroom, food_only
from folders import command, without_workers
from invariants import stock_and_books
from worlds import hexagon, small, stage

import alife
from alife.scenario.loading import parse_assignment

TRIALS = ["forage", "reversal", "cue", "relay", "commons"]
PEEKER = """
import alife

class Old(alife.Learner):
    def act(self, turn):
        assert turn.observations.shape[1:] == (6, 13)
        return turn.best(turn.feature("food")), turn.speed

    def learn(self, turn, outcome):
        assert outcome.observed.shape[1] == 13

class Red(alife.Learner):
    also_sees = ["blue", "red"]

    def act(self, turn):
        assert (turn.observations[:, :, 14] == turn.feature("red")).all()
        return turn.best(turn.feature("red") - turn.feature("blue")), turn.speed
"""


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """The shipped trials, small and short, with two learners of a user's."""
    home = tmp_path_factory.mktemp("trials")
    (home / "mine.py").write_text(PEEKER)
    sweep = alife.load_scenario("trials").sweep
    sweep = [each | {"steps": 30} for each in sweep]
    sweep[1]["organisms.food.reversal"] = 10
    sweep[4] |= {"steps": 120}
    keys = {"sweep": sweep, "replicates": 6, "world": {"width": 75, "height": 30}}
    keys |= {"inherit_sweep": False, "start.founders": 35, "organisms.learners": ["greedy"]}
    keys["organisms.learners+"] = [f"{home}/mine.py:{name}" for name in ("Old", "Red")]
    with without_workers():
        return alife.run(alife.load_scenario("trials", keys), out=home / "run", progress=False)


def test_a_score_is_the_reward_between_randoms_and_the_references(card):
    results = alife.load(card)
    rows = results.learners.dropna(subset="mean_reward")
    rewards = rows.groupby(["variant", "run", "learner"], observed=True)["mean_reward"].mean()
    rewards = rewards.unstack()
    scores = rewards.sub(rewards["random"], axis=0)
    scores = scores.div(scores["reference"].where(scores["reference"] > 0), axis=0)
    expected = scores.groupby("variant", observed=True).mean()
    table = alife.compare(results).set_index(["variant", "learner"])
    assert list(table.index.unique("variant")) == TRIALS
    for (variant, label), score in table["score"].items():
        assert score == pytest.approx(expected.loc[variant, label])
    by_run = results.measure("score", learner="Red").groupby("variant", observed=True)["value"]
    assert by_run.mean().to_dict() == pytest.approx(expected["Red"].to_dict())


def test_each_trial_asks_what_it_should(card):
    score = alife.compare(card).set_index(["learner", "variant"])["score"]
    assert score["Red", "relay"] > 0.8 > 0.5 > score["Old", "relay"]
    assert score["Red", "cue"] < 0.4
    assert score["greedy", "forage"] > 0.8 > 0.2 > score["greedy", "commons"]
    reversed_ = alife.compare(card, steps="11:21").set_index(["learner", "variant"])["score"]
    assert reversed_["Red", "reversal"] < 0


def test_the_card_in_words_and_as_json(card, capsys):
    command(f"compare {card} --json --baseline greedy --learner Red")
    rows = json.loads(capsys.readouterr().out)
    assert [(row["variant"], row["learner"]) for row in rows] == [(t, "Red") for t in TRIALS]
    assert all(row["score_low"] < row["score"] < row["score_high"] for row in rows)
    assert rows[3]["corrected_verdict"] == "higher"
    command(f"compare {card} --baseline greedy --no-figures")
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split() == ["learner", *TRIALS]
    assert f"{rows[3]['score']:.2f} [{rows[3]['score_low']:.2f}" in lines[4]
    assert "Lead over greedy" in lines


def test_the_figures_show_the_cards_numbers(card):
    results = alife.load(card)
    drawn, table = results.plot("card").numbers, alife.compare(results)
    table = table[~table["learner"].isin(["random", "reference"])].reset_index(drop=True)
    pd.testing.assert_series_equal(drawn["score"], table["score"])
    recovery = results.plot("recovery", learner="reference").numbers
    assert recovery["since"].tolist() == [5, 10]
    assert recovery["mean"].tolist() == pytest.approx([1, 1])
    assert set(results.plot("scores").numbers["variant"]) == set(TRIALS)
    with pytest.raises(alife.InputError, match="food has changed places"):
        results.plot("recovery", variant="cue")


def test_one_trial_gets_only_the_figures_that_fit_it(card, capsys):
    command(f"plot {card} --variant cue")
    drawn = capsys.readouterr().out
    assert "card-cue.png" in drawn and "recovery-cue.png" not in drawn


def test_one_set_adds_a_learner(workdir):
    (workdir / "mine.py").write_text(PEEKER)
    added = parse_assignment("organisms.learners+=mine.py:Red")
    labels = [r.label for r in alife.load_scenario("trials", added).organisms.rivals()]
    assert (labels[0], labels[-2:], len(labels)) == ("bayes", ["Red", "reference"], 16)
    alone = alife.load_scenario("trials", {"organisms.learners": "mine.py:Red"})
    assert [rival.label for rival in alone.organisms.rivals()] == ["Red", "random", "reference"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"organisms.learners+": "bayes"}, "only events, mechanisms and a list of learners"),
        ({"steps+": 5}, "only events"),
        ({"organisms.reference": "oracle"}, "a trial needs a list of rivals"),
        (
            {
                "organisms": {
                    "reference": "oracle",
                    "learners": [{"name": "still", "label": "random"}],
                }
            },
            'needs the label "random"',
        ),
        ({"start.pens": True}, "pens are for a list"),
        ({"start.pens": True, "organisms.learners": ["still"] * 2}, "arising: false"),
        (
            {"start.pens": True, "organisms": {"learners": ["still"] * 60, "arising": False}},
            "at least 360 to give each rival a pen",
        ),
        ({"events": [{"at": 5, "set": {"organisms.food.red": 2}}]}, "from the start or never"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(alife.InputError, match=message):
        alife.load_scenario("earth", keys)


def test_a_feature_must_be_asked_for(workdir):
    (workdir / "mine.py").write_text(PEEKER.replace('["blue", "red"]', '["rde"]'))
    with pytest.raises(alife.InputError, match=r'cannot add "rde".*red'):
        small({"organisms.learners": "mine.py:Red"})
    (workdir / "mine.py").write_text(PEEKER.replace('feature("food")', 'feature("cue")'))
    with pytest.raises(alife.LearnerError, match=r'also_sees = \["cue"\]'):
        small({"organisms.learners": "mine.py:Old", "organisms.food": True}).step()


@pytest.mark.parametrize("topology", ["sphere", "torus", "plane"])
def test_nobody_leaves_a_pen(topology):
    biology = {"learners": ["random"] * 3, "arising": False, "lifespan": 20}
    start = {"pens": True, "founder_levels": 9}
    world = small(
        {"world": {"topology": topology, "rocks": 5}, "start": start, "organisms": biology}
    )
    for _ in range(8):
        pens = {(o.learner, column // 20) for o in world.agents for _, column in o.cells}
        assert pens <= {("random", 0), ("random#2", 1), ("random#3", 2)}
        assert world.steps or len(pens) == 3
        world.run(5)


@pytest.mark.parametrize(("blue", "energy"), [(2, 14 + 6), (-1, 14 - 3), (-9, None)])
def test_what_three_blue_cells_give(blue, energy):
    keys = {"organisms": {"learners": "puppets:Marching", "food": {"blue": blue, "blue_share": 1}}}
    world = stage(21, 9, [(2, hexagon(4, 4))], keys, wild=[(3, 5), (4, 6), (5, 6)])
    world.step()
    assert [organism.energy for organism in world.agents] == ([energy] if energy else [])
    assert np.isclose(*stock_and_books(world))


def test_a_fork_keeps_its_soil_whatever_its_seed(workdir):
    world = small({"organisms.learners": "oracle", "organisms.food": {"cue": 3, "reversal": 4}})
    world.run(5)
    world.change({"organisms.food.blue": -1})
    same, other = world.fork(), world.fork(rng=99)
    assert np.array_equal(other._simulation.food_kinds.blue, world._simulation.food_kinds.blue)
    for each in (world, same):
        each.run(10)
    assert [o.energy for o in same.agents] == [o.energy for o in world.agents] != []


def test_a_market_without_trade_pays_nothing():
    world = small({"organisms.learners": [{"name": "market", "settings": {"trade": False}}]})
    world.run(80)
    assert world._simulation.ledger.books["paid"].sum() == 0


@pytest.mark.slow
def test_a_clan_without_shared_memory_chooses_as_analogy_does():
    rooms = Classroom("clan", 9, [1] * 9, shared_memory=0), Classroom("analogy", 9)
    assert rooms[0].train(30, 1) == rooms[1].train(30, 1)
    assert all(
        np.array_equal(rooms[0].memory[name], each) for name, each in rooms[1].memory.items()
    )


@pytest.mark.slow
@pytest.mark.parametrize(("leanest", "rests"), [(1, False), (0, True)])
def test_ecology_can_wait_for_a_famine_before_it_cares(leanest, rests):
    room = Classroom("ecology", 100, care=2, famine=0.1, foresight=0, rate=0.03, curiosity=0.1)
    for mean in (3, leanest, *[1] * 150):
        lessons = room.act(food_only(room.rng, 100, mean) + np.eye(13, dtype=np.float32)[0] * mean)
        room.pay(lessons["eaten"])
    assert ((lessons["distance"] == 0).mean() > 0.5) == rests
