"""Added roles, substances and conversions on the page."""

import base64
from pathlib import Path

import numpy as np
import pytest
import yaml
from folders import run_here

import alife
from alife.web.card import card_of
from alife.web.species import SpeciesTree

GLANDS = "any cell -> gland 1, at most 1\nany cell -> gland 3, at most 1"
TISSUES = {
    "chain": {"length": 3, "energy": 5, "leak": 0.5, "rate": 0.5},
    "roles": {"fin": {"thrust": 3, "colour": "#123456"}, "root": {"takes": "nitrate"}},
    "substances": {"nitrate": {"inflow": 0.01}},
}
EMPTY = {"world": {"width": 41, "height": 20}, "organisms": {"tissues": TISSUES}}


@pytest.fixture
def tab(visit):
    Path("empty.yaml").write_text(yaml.safe_dump(EMPTY))
    return visit("empty.yaml")


def test_the_map_shows_roles_conversions_and_substances(tab):
    view = tab.seen["view"]
    assert ["fin", "#123456"] in view["legend"]["entries"]
    offered = view["colourings"][view["colourings"].index("species") + 1 :][:6]
    assert offered == ["conversions", "chain 1", "chain 2", "chain 3", "chain 4", "nitrate"]
    tab.act("step")
    legend = tab.act("colour", view["colourings"].index("nitrate"))["view"]["legend"]
    assert (legend["title"], legend["entries"][0][0]) == ("nitrate on a cell", "0.01+")


def test_the_card_shows_the_conversions_at_work_and_their_energy():
    world = alife.World(EMPTY, cells=np.zeros((20, 41), bool))
    body = world.place([(9, n) for n in range(5, 9)], genome=GLANDS, learner="still")
    world.run(2)  # it converts the light of the step before, and has no offspring at work yet
    card = card_of(world._simulation, body._slot)
    boxes = {each["label"]: each["share"] for each in card["conversions"]["badges"]}
    assert boxes == {"1": 1, "2": 0, "3": 0, "root": 0} and body.conversions == ["gland 1"]
    assert [text for _, _, text, _ in card["portrait"]["numbers"]] == ["1", "3"]
    used, light = world._simulation.substances.books["used"][0], body._record["diet"].sum()
    assert float(card["conversions"]["energy"]) == pytest.approx(5 * used, abs=0.05)
    assert card["diet"].endswith(f"{5 * used / (5 * used + light):.0%} converting")


@pytest.mark.slow
def test_a_specimen_is_given_the_worlds_roles_and_takes_them_elsewhere(tab, visit):
    tab.act("take_from_zoo", "hunter")
    genome = f"{GLANDS}\nany cell -> fin"
    bench = tab.act("edit_genome", genome)["bench"]
    assert [text for text, _ in bench["portrait"]["key"]] == ["12 fin", "2 gland"]
    assert "became a gland of kind 3" in bench["change"]
    assert sorted(each[2] for each in bench["growth"][-1][1]["numbers"]) == ["1", "3"]
    assert tab.act("release", "2", None, genome, "eel")["view"]["count"] == 2
    again = alife.World(tab.download("scenario"))
    again.run_model()
    assert (again.roles == "fin").sum() == 24
    tab.act("download_specimen", genome, "eel")
    Path("eel.yaml").write_bytes(tab.file)
    assert list(alife.Specimen.load("eel.yaml").roles) == ["fin"]

    Path("usual.yaml").write_text("world: {width: 41, height: 20}\norganisms: {tissues: true}")
    other = visit("usual.yaml")
    shown = other.act("upload", "eel.yaml", base64.b64encode(tab.file).decode())["bench"]
    assert shown["portrait"] == bench["portrait"] and shown["growth"]
    refusal = other.act("release", "2", None, genome, "eel")["refusals"]["release"]
    assert "fin" in refusal and "organisms.tissues" in refusal


def test_a_species_page_is_the_same_from_the_logs_and_waste_is_not_prey(workdir):
    keys = {"steps": 30, "log.every": 5, "start.founders": 36, "start.founder_levels": [2, 3]}
    keys |= {"organisms.learners": "still", "organisms.tissues.genome": GLANDS}
    results = run_here("out", alife.load_scenario(EMPTY, keys))
    world, tree = alife.World(alife.load_scenario(EMPTY, keys))._simulation, SpeciesTree()
    while world.step < 30:
        world.advance()
        tree = tree.after_steps(world)
    stored = SpeciesTree.logged(results._reader, world)
    meals = results.meals.astype({"species": object, "prey": object})
    for diet, kept in {"waste": "wastes", "biting": "bites"}.items():
        expected = meals[meals["diet"] == diet].groupby(["species", "prey"])["energy"].sum()
        for each in (tree, stored):
            assert dict(getattr(each, kept)) == pytest.approx(expected.to_dict())
    energy = meals.pivot_table("energy", "species", "diet", "sum", observed=False)
    name = energy["waste"].idxmax()
    assert energy["converting"][name] > energy["light"][name] > energy["grazing"][name]
    assert not stored.species[name].is_animal
    page = stored.payloads(world, name)["guide"]
    assert page["waste"] and not page["is_animal"] and not page["portrait"]["numbers"]
    assert page["conversions"]["badges"][0]["share"] > 0.5
