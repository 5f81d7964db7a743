"""Roles, species and genomes: on the page, in figures and in films."""

import re

import numpy as np
import pytest
from folders import command, run_here, tiny
from PIL import Image
from visiting import write_tiny

import alife
from alife.organisms.roles.table import USUAL_ROLES
from alife.web.card import card_of
from alife.world.pictures import palette

SIX = ["level", "learner", "lineage", "energy", "form", "mind"]
CHAIN = [(8, 5), (8, 6), (8, 7), (8, 8)]
GENOME = {  # and whether each rule is at work in a chain
    "any cell with 6 own neighbours -> muscle": False,
    "any cell with 1 own neighbours -> mouth 2": True,
    "any cell with 0-1 own neighbours -> shell": False,  # the last comes first
    "any cell, beside mouth -> leaf": True,
    "beside shell -> grow": False,
    "beside leaf, where 2 would touch -> do not grow": True,
    "where 3 would touch -> grow": False,
}


def world_with(cells, genome, **shape):
    keys = {"world": {"width": 21, "height": 16} | shape, "organisms": {"tissues": True}}
    world = alife.World(keys, cells=np.zeros((16, 21), bool))
    return world, world.place(cells, genome=genome, learner="greedy").unique_id


def card(world, organism_id):
    return card_of(world._simulation, world._simulation.population.slot_of(organism_id))


def has_colour(picture, colour):
    return (np.asarray(picture)[..., :3] == palette.rgb(colour)).all(axis=2).any()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    changes = {"steps": 4, "organisms.tissues": {"genome": "any cell -> leaf"}}
    scenarios = [tiny(changes | {"name": "green"}), tiny({"steps": 4, "name": "usual"})]
    return run_here(tmp_path_factory.mktemp("seen") / "both", *scenarios).folder


@pytest.mark.parametrize(
    ("keys", "first", "added"),
    [
        ({}, "level", []),
        ({"organisms.body_rule": True}, "level", ["body_rule"]),
        ({"species": True}, "level", ["species"]),
        ({"organisms.tissues": True}, "role", ["role", "species"]),
    ],
)
def test_only_what_a_world_has_is_offered(visit, keys, first, added):
    tab, seen = visit(write_tiny(mechanisms=[]), overrides=keys), {}
    assert tab.seen["view"]["colour"] == first
    for n, name in enumerate(tab.seen["view"]["colourings"]):
        if not name.startswith("gene_"):
            seen[name] = tab.act("colour", n)["view"]["legend"]["title"]
    assert sorted(seen) == sorted(SIX + added) and len({*seen.values()}) == len(seen)


@pytest.mark.parametrize(
    ("cells", "topology"), [(CHAIN, "sphere"), ([(0, n) for n in range(4)], "plane")]
)
def test_the_rules_at_work_are_the_first_to_fit(cells, topology):
    world, chain = world_with(cells, "\n".join(GENOME), topology=topology)
    shown = card(world, chain)
    rules = {
        f"{each['condition']} -> {each['outcome']}": each["is_at_work"] for each in shown["genome"]
    }
    assert rules == GENOME
    across = {colour: re.findall(r"M(\S+)", path) for path, colour in shown["portrait"]["parts"]}
    assert across == {
        USUAL_ROLES["leaf"].colour: ["-0.50", "0.50"],
        USUAL_ROLES["mouth"].colour: ["-1.50", "1.50"],
    }


def test_a_cell_that_is_taken_puts_no_rule_to_work():
    world, bend = world_with([(8, 5), (7, 5), (7, 6), (8, 7)], "where 4 would touch -> grow")
    assert card(world, bend)["genome"][0]["is_at_work"]
    world.place([(8, 6), (9, 6), (10, 6)])
    assert not card(world, bend)["genome"][0]["is_at_work"]


def test_the_pages_card_of_an_empty_genome(visit):
    world, _ = world_with(CHAIN, "")
    world.save("empty.npz")
    tab = visit("empty.npz")
    shown = tab.act("pick_largest")["card"]
    assert (shown["genome"], shown["diet"]) == ([], "nothing yet")
    assert shown["portrait"]["key"] == [["4 plain", USUAL_ROLES["plain"].colour]]
    assert dict(shown["facts"])["species"] == world.agents[0].species
    assert tab.act("step")["card"]["diet"] == "100% light"
    assert "no such colouring" in tab.act("colour", 1000)["message"]


def test_figures_are_coloured_by_what_the_stored_fields_hold(folder):
    results = alife.load(folder)
    green = alife.load(folder, runs="green-r0")
    assert has_colour(green.plot("map").axes[0].images[0].get_array(), USUAL_ROLES["leaf"].colour)
    assert results.plot("map").legends[0].get_title().get_text() == "level"
    figure = green.plot("globe", colour="species")
    living = green.lives[green.lives["died"].isna()]
    assert {*figure.numbers["species"].dropna()} == {*living["species"]}
    name = figure.legends[0].get_texts()[0].get_text()
    picture = green.plot("map", colour="species").axes[0].images[0].get_array()
    assert has_colour(picture, palette.of_species(name))
    assert results.field("usual-r0").species is None


def test_a_film_with_tissues_shows_roles(folder, workdir):
    command(f"export {folder} film --run green-r0 --out a.webp --width 410")
    with Image.open("a.webp") as film:
        assert has_colour(np.asarray(film.convert("RGB"))[:170], USUAL_ROLES["leaf"].colour)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("plot {} map --colour role", "organisms.tissues: true"),
        ("plot {} globe --colour species", "`species: true`"),
        ("plot {} map --colour gene_wilingness", "gene_willingness"),
        ("plot {} map --colour levl", '"level"'),
        ("plot {} bands --colour level", "map, globe"),
        ("export {} film --run usual-r0 --out a.gif --colour role", "organisms.tissues: true"),
        ("export {} film --run usual-r0 --out a.gif --colour body_rule", "body_rule: true"),
    ],
)
def test_a_colouring_that_cannot_be_shown_is_refused(folder, workdir, capsys, line, advice):
    command(line.format(folder), code=2)
    assert advice in capsys.readouterr().err
