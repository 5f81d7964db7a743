"""What the engine promises a learner, and what it does when one misbehaves."""

import textwrap
from collections import Counter
from pathlib import Path

import pytest
from worlds import hexagon, small, stage

import alife
from alife.scenario.keys.code import LADDER


@pytest.fixture
def own(workdir):
    """Writes a learner's body to a file, and returns its name for a scenario."""

    def write(body):
        header = "import numpy as np\nimport alife\nfrom alife import State\n"
        header += "class Mine(alife.Learner):\n"
        Path("mine.py").write_text(header + textwrap.indent(textwrap.dedent(body), "    "))
        return "mine.py:Mine"

    return write


def rows(world, learner=0):
    memory = world._simulation.learners.groups[learner].memory
    return memory.rows[memory.rows_in_use]


COUNTER = """
    memory = {
        "id": State(dtype="int64", start=-1, inherit=False),
        "steps": State(dtype="float64"),
        "mixed": State(2, spread=1, average=True),
    }
    shared = {"total": State(dtype="int64")}

    def act(self, turn):
        assert np.all(np.diff(turn.id) > 0)
        assert np.all(turn.memory["id"] == np.where(turn.age == 0, -1, turn.id))
        return (turn.random() * 6).astype(int), turn.speed

    def learn(self, turn, outcome):
        turn.memory["id"] = turn.id
        turn.memory["steps"] += 1
        turn.shared["total"] += len(turn)
"""


@pytest.mark.parametrize("inherit", [True, False])
def test_memory_follows_its_organism_and_is_inherited_if_allowed(own, inherit):
    world = small({"organisms": {"learners": own(COUNTER), "inherit": inherit, "arising": False}})
    world.run(60)
    ages = [organism.age for organism in world.agents]
    assert min(ages) < 5
    assert rows(world)["steps"].tolist() == ([60] * len(ages) if inherit else ages)


def test_rivals_share_nothing_and_a_frozen_one_never_learns(own):
    name = own(COUNTER.replace("assert np.all(turn.memory", "# "))
    world = small({"organisms.learners": [name, name, {"name": name, "learning": False}]})
    counts = Counter()
    for _ in range(20):
        counts.update(world.agents.get("learner"))
        world.step()
    totals = [group.shared["total"][0] for group in world._simulation.learners.groups]
    assert totals == [counts["Mine"], counts["Mine#2"], 0]
    assert counts["Mine#3"] > 0


def test_a_merger_averages_what_is_declared_so(own):
    overrides = {"learners": own(COUNTER), "merging": True, "maturity": 0, "genes.willingness": 1}
    world = stage(21, 9, [(1, hexagon(4, 4)), (1, hexagon(4, 7))], {"organisms": overrides})
    parents = rows(world)["mixed"].copy()
    assert len(set(parents.flat)) == 4
    world.step()
    assert rows(world)["mixed"].tolist() == [parents.mean(axis=0).tolist()]


def test_an_own_learner_goes_through_a_checkpoint(own):
    world = small({"organisms.learners": own(COUNTER)})
    world.run(10)
    world.save("world.npz")
    loaded = alife.World.load("world.npz")
    world.run(20)
    loaded.run(20)
    assert rows(loaded).tobytes() == rows(world).tobytes()
    own(COUNTER.replace("State(2,", "State(3,"))
    with pytest.raises(alife.InputError, match='arrays that the learner "Mine" declares'):
        alife.World.load("world.npz", trust=True)


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("None", "must return directions and distances"),
        ("np.zeros(len(turn))", "must return directions and distances"),
        ("np.zeros(3), 0", "must be 20 numbers"),
        ("'north', 0", "must be 20 numbers"),
        ("[[0], [0, 1]], 0", "must be 20 numbers"),
        ("6, 0", "the direction 6"),
        ("0.5, 0", "the direction 0.5"),
        ("np.nan, 0", "the direction nan"),
        ("0, -1", "the distance -1"),
        ("0, turn.speed + 1", "the organism's speed"),
        ("1 / 0", "ZeroDivisionError at mine.py:"),
        ("turn.feature('fod'), 0", 'Did you mean "food"'),
        ("turn.best(turn.feature('food') * np.nan), 0", "hold NaN"),
        ("turn.shared['x'].fill(1)", "read-only"),
    ],
)
def test_nonsense_gets_an_error_that_names_the_learner(own, returned, message):
    name = own(f"shared = {{'x': State(2)}}\ndef act(self, turn):\n    return {returned}")
    with pytest.raises(alife.LearnerError, match='learner "Mine"') as failure:
        small({"organisms.learners": name}).step()
    assert message in str(failure.value)


@pytest.mark.parametrize("payment", ["-1", "1e9", "np.nan"])
def test_an_impossible_payment_is_refused(own, payment):
    name = own(
        f"def act(self, turn): return 0, 0\ndef trade(self, turn, outcome): return {payment}"
    )
    with pytest.raises(alife.LearnerError, match="A payment must be"):
        small({"organisms.learners": name}).step()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "needs an `act` method"),
        ("def act(self, turn): pass\ndef update(self, turn, outcome): pass", "named `learn`"),
        ("def act(self, turn) pass", "SyntaxError"),
        ("memory = {'w': np.zeros(3)}\ndef act(self, turn): pass", "alife.State objects"),
        ("memory = {'w': State(dtype=bool)}", "dtype must be"),
        (
            "settings = {'w': alife.Setting(5, 0, 1)}\ndef act(self, turn): pass",
            "between its limits",
        ),
    ],
)
def test_a_faulty_class_is_refused_before_the_run(own, body, message):
    with pytest.raises(alife.InputError, match=message):
        small({"organisms.learners": own(body)})


@pytest.mark.parametrize(
    ("rival", "message"),
    [
        ("puppets:Eratic", 'Did you mean "Erratic"'),
        ("no_such_module:Mine", "No module named"),
        ({"name": "bayes", "settings": {"nois": 1}}, 'Did you mean "noise"'),
        ({"name": "bayes", "settings": {"noise": 1000}}, "must be from 0.1 to 20"),
    ],
)
def test_a_wrong_name_or_setting_is_refused(rival, message):
    with pytest.raises(alife.InputError, match=message):
        small({"organisms.learners": [rival]})


def test_founders_are_dealt_equally_with_their_settings():
    rivals = ["bayes", {"name": "bayes", "label": "bold", "settings": {"daring": 1}}, "random"]
    world = alife.World(alife.load_scenario("arena", {"organisms.learners": rivals}))
    hands = {label: sorted(group.get("level")) for label, group in world.agents.groupby("learner")}
    assert hands["bayes"] == hands["bold"] == hands["random"]
    assert (len(hands["bold"]), set(hands["bold"])) == (66, {2, 3, 4, 5})
    assert {o.genes["daring"] for o in world.agents if o.learner == "bold"} == {1}


@pytest.mark.parametrize("inherit", [True, False])
def test_on_the_ladder_the_level_picks_the_learner_and_a_new_one_is_primed(inherit):
    overrides = {"mutation": 1, "inherit": inherit, "max_level": 5}
    world, primed = small({"organisms": overrides, "start.founder_levels": 3}), []
    for _ in range(40):
        world.step()
        assert all(organism.learner == LADDER[organism.level - 1] for organism in world.agents)
        for organism in world.agents.select(lambda o: o.age == 0 and o.level in (2, 3, 4)):
            primed.append(organism._group.memory.rows["n_moves"][organism._record["memory_row"]])
    assert len(primed) > 10
    assert all(0 < n <= 8 for n in primed) if inherit else not any(primed)


def test_under_evolve_learners_and_settings_descend_from_one_ancestor():
    world = small({"organisms": {"learners": "evolve", "mutation": 0.3}})
    assert set(world.agents.get("learner")) == {"random"}
    world.run(200)
    assert len(set(world.agents.get("learner"))) > 5
    commonest = Counter(o.learner for o in world.agents if o.learner != "random").most_common(1)[0][
        0
    ]
    assert len({tuple(o.genes.values())[2:] for o in world.agents if o.learner == commonest}) > 1
