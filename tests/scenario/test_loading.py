from pathlib import Path

import numpy as np
import pytest

import alife
from alife.scenario.design.sweep import variants
from alife.scenario.loading import parse_assignment, shipped_names


@pytest.mark.parametrize("name", shipped_names())
def test_shipped_scenarios_load_from_anywhere_and_survive_a_round_trip(workdir, name):
    scenario = alife.load_scenario(name.upper())
    assert scenario.name == name
    assert scenario.description
    for variant in variants(scenario):
        assert alife.load_scenario(variant.scenario.model_dump(mode="json")) == variant.scenario


def test_the_defaults_are_earth():
    assert alife.load_scenario({}) == alife.load_scenario("earth", {"description": ""})


def test_bands_hold_the_rows_whose_middles_fall_in_them():
    rows = alife.load_scenario("earth", {"world.height": 15}).band_rows()
    # 1.5 / 15 is exactly 0.1, and a band holds its northern edge.
    assert rows == [range(1), range(1, 6), range(6, 9), range(9, 13), range(13, 15)]


def test_extends_merges_key_by_key_from_the_files_own_folder(workdir):
    Path("my studies").mkdir()
    Path("my studies/base.yaml").write_text("extends: arena\nworld: {width: 51}\nsteps: 9\n")
    Path("my studies/child.yaml").write_text("extends: base.yaml\nworld: {height: 90}\n")
    scenario = alife.load_scenario("my studies/child.yaml")
    assert (scenario.name, scenario.steps, scenario.start.founders) == ("child", 9, 200)
    assert (scenario.world.width, scenario.world.height) == (51, 90)


def test_overrides_reach_into_lists():
    assignments = [
        "climate.north polar.rule=23/3",
        "climate.2.light=4",
        "organisms.speed.0=2",
        "organisms.learners.bayes.learning=no",
    ]
    overrides = {k: v for each in assignments for k, v in parse_assignment(each).items()}
    scenario = alife.load_scenario("arena", overrides)
    assert (scenario.climate[0].rule, scenario.climate[2].light) == ("B3/S23", 4)
    assert scenario.organisms.speed[:2] == (2, 1)
    assert [rival.learning for rival in scenario.organisms.rivals()] == [False, True]


def test_repeated_rivals_get_labels_of_their_own():
    learners = [
        "random",
        "random",
        {"name": "bayes", "label": "bold", "settings": {"daring": 1}},
        "random",
    ]
    rivals = alife.load_scenario({"organisms": {"learners": learners}}).organisms.rivals()
    assert [rival.label for rival in rivals] == ["random", "random#2", "bold", "random#3"]


def test_a_pattern_and_a_rule_file_start_a_scenario(workdir):
    Path("in here").mkdir()
    Path("in here/glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!\n")
    Path("in here/life.rule").write_text("B3/S23\n")
    Path("in here/s.yaml").write_text(
        "world: {width: 12, height: 9, topology: torus, neighbourhood: moore}\n"
        "climate: [{name: all, rule: life.rule}]\n"
        "start: {pattern: glider.rle, at: [1, 2]}\n"
        "organisms: false\n"
    )
    world = alife.World("in here/s.yaml")
    start = world.cells
    assert np.argwhere(start).tolist() == [[1, 3], [2, 4], [3, 2], [3, 3], [3, 4]]
    world.run(4)
    assert np.array_equal(world.cells, np.roll(start, (1, 1), (0, 1)))


CLEAN = """\
name: пруд
steps: 10000
world: {width: 101, neighbourhood: triangular, topology: sphere}
climate:
  - {name: север, share: 0.2, rule: B3/S23, spores: 0.001}
  - {name: юг, share: 0.8, rule: B2/S12}
organisms:
  learners: [bayes, greedy]
  merging: false
  inherit: true
"""


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("10000", "10_000"),
        ("10000", "1e4"),
        ("10000", '"10000"'),
        ("10000", "10000.0  # шагов"),
        ("0.001", "1e-3"),
        ("0.2", "20%"),
        ("0.2", "'.2'"),
        ("false", "off"),
        ("false", "No"),
        ("true", "yes"),
        ("neighbourhood", "neighborhood"),
        ("sphere", "Sphere"),
        ("bayes", "BAYES"),
        ("bayes", "ｂａｙｅｓ"),
        ("steps", "Steps"),
        ("steps", "description:\nsteps"),
        ("B3/S23", "b3/s23"),
        ("B3/S23", "23/3"),
        ("B3/S23", "S23 / B3"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n"),
        ("\n  ", "\n\N{NO-BREAK SPACE}\N{NO-BREAK SPACE}"),
        ("name: пруд", "---\nname: пруд"),
        ("name: пруд", "name: пруд\nlog:\n  # every: 5"),
    ],
)
def test_ways_of_typing_give_the_same_scenario(workdir, clean, typed):
    Path("a.yaml").write_bytes(CLEAN.encode())
    Path("b.yaml").write_bytes(CLEAN.replace(clean, typed).encode())
    assert alife.load_scenario("b.yaml") == alife.load_scenario("a.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_give_the_same_scenario(workdir, encoding):
    Path("a.yaml").write_bytes(CLEAN.encode())
    Path("b.yaml").write_bytes(CLEAN.encode(encoding))
    assert alife.load_scenario("b.yaml") == alife.load_scenario("a.yaml")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("climate: lush", "climate: LUSH"),
        ("extends: arena", "Extends: Arena"),
        ("climate.0.rule: B2/S34H", "climate.0.rule: 34/2h"),
        (
            "{organisms: no, world: {width: 9}, climate: [{name: a}], climate.a.spores: 1}",
            "{organisms: no, world: {width: 9}, climate: [{Name: a}], climate.a.spores: 1}",
        ),
        ("organisms.learners: [bayes]", "{extends: earth, organisms.learners: {Name: bayes}}"),
        ("log: {every: 2}", "log: {<<: {Every: 1}, every: 2}"),
        ("description: \N{SEEDLING}", 'description: "\\ud83c\\udf31"'),
    ],
)
def test_other_spellings_give_the_same_scenario(workdir, clean, typed):
    scenarios = []
    for text in (clean, typed):
        Path("a.yaml").write_bytes(text.encode())
        scenarios.append(alife.load_scenario("a.yaml"))
    assert scenarios[0] == scenarios[1]


def test_a_variant_is_named_in_any_letter_case():
    scenario = alife.load_scenario({"sweep": [{"Name": "short", "Steps": 1}]})
    assert [(each.name, each.values) for each in variants(scenario)] == [("short", {"steps": 1})]


def test_a_legacy_encoding_is_fine_in_a_comment(workdir):
    Path("a.yaml").write_bytes("# пруд\nsteps: 5\n".encode("cp1251"))
    assert alife.load_scenario("a.yaml").steps == 5


@pytest.mark.parametrize("rule", ["b3/s23", "23/3", "S23/B3", "B3S23", "B3 / S23"])
def test_ways_of_writing_a_rule_give_the_same_run(workdir, rule):
    Path("a.yaml").write_text(f"organisms: false\nclimate:\n  - name: all\n    rule: {rule}\n")
    worlds = [
        alife.World(alife.load_scenario("a.yaml", o)) for o in ({}, {"climate.all.rule": "B3/S23"})
    ]
    for world in worlds:
        world.run(3)
    assert np.array_equal(worlds[0].cells, worlds[1].cells)


def test_several_mappings_can_be_merged_in_and_the_first_counts(workdir):
    Path("a.yaml").write_text(
        "world:\n  <<: [{width: 11, rocks: 1}, {width: 13, height: 9}]\n  rocks: 2"
    )
    world = alife.load_scenario("a.yaml").world
    assert (world.width, world.height, world.rocks) == (11, 9, 2)
