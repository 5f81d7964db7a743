"""`ladder` in a list of rivals, and the measure `mind_level`."""

import numpy as np
import pytest
from folders import run_here, tiny
from worlds import hexagon, small

import alife
from alife.scenario.keys.code import LADDER

LIVELY = {"mind": True, "level_mutation": 0.5, "max_level": 4, "maturity": 2}
TWO = ["greedy", "ladder", {"name": "ladder", "label": "frozen", "learning": False}]


def rung(organism):
    return organism.specimen().learner


def test_alone_in_a_list_it_is_the_usual_ladder():
    """But for the mutation of learners' genes, whose draws are keyed by their labels."""
    keys = LIVELY | {"mutation": 0}
    usual, listed = (small({"organisms": keys | {"learners": n}}) for n in ("ladder", ["ladder"]))
    for world in (usual, listed):
        world.run(60)
    assert usual.agents.get("energy") == listed.agents.get("energy")
    assert set(listed.agents.get("learner")) == {"ladder"} and len(usual.agents) > 20


def test_each_keeps_its_label_and_goes_by_its_mind(tmp_path):
    world = small({"organisms": LIVELY | {"learners": TWO}, "start.founders": 30})
    assert sorted(world.agents.get("learner")) == sorted(["greedy", "ladder", "frozen"] * 10)
    labels = {}
    for _ in range(50):
        world.step()
        for each in world.agents:
            assert labels.setdefault(each.lineage, each.learner) == each.learner
    groups, rows = world._simulation.learners.groups, world._simulation.population.organisms
    for each, group in zip(world.agents, np.take(groups, rows["learner"]), strict=True):
        name = "greedy" if each.learner == "greedy" else LADDER[each.mind_level - 1]
        assert (group.rival.name, group.learning) == (name, each.learner != "frozen")
    world.save(tmp_path / "saved.npz")
    loaded = alife.World.load(tmp_path / "saved.npz")
    for each in (world, loaded):
        each.change({"organisms.learners.frozen.learning": True})
        each.run(10)
    assert world.agents.get("energy") == loaded.agents.get("energy")
    assert all(group.learning for group in groups)


def test_placing_on_a_ladder():
    world = small({"organisms": LIVELY | {"learners": TWO}, "start.founders": 0})
    placed = world.place(hexagon(9, 9), level=2, mind_level=3, learner="frozen")
    assert (placed.learner, rung(placed)) == ("frozen", "analogy")
    assert rung(world.place(placed.specimen(), learner="ladder")) == "analogy"
    with pytest.raises(alife.InputError, match="cannot invade"):
        small({"start.founders": 0}).place(hexagon(9, 9), learner={"name": "ladder"})
    with pytest.raises(alife.InputError, match=r"organisms\.settings"):
        small({"organisms.learners": [{"name": "ladder", "settings": {"noise": 1}}]})


def test_the_logs_count_it_as_one_and_measure_minds(tmp_path):
    keys = {"organisms": LIVELY | {"learners": TWO}, "replicates": 2, "steps": 24}
    results = run_here(tmp_path / "run", tiny(keys))
    everyone = results.organisms.merge(results.lives[["run", "id", "mind_level"]])
    counts = results.learners.set_index(["run", "step", "band", "learner"])["organisms"]
    assert counts.index.is_unique and counts.sum() == len(everyone)
    assert not results.ages.duplicated(["run", "learner", "age"]).any()
    assert set(alife.compare(results.folder)["learner"]) == {"greedy", "ladder", "frozen"}
    found = alife.compare(results.folder, measure="mind_level", steps="24:")
    last = everyone[everyone["step"] == 24].groupby("run", observed=True)["mind_level"].mean()
    assert found["mean"].item() == pytest.approx(last.mean())
