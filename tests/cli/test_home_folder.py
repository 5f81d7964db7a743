"""`~` is the home folder wherever a path is taken."""

import json
from pathlib import Path

import pytest
from folders import LEARNER, PATTERN, TINY, command

import alife
from alife import lab
from alife.web import opening


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home folder with a user's files, and a current folder in which nothing may appear."""
    home, current = tmp_path / "home", tmp_path / "current"
    home.mkdir()
    current.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.chdir(current)
    (home / "tiny.yaml").write_text(json.dumps(TINY))
    (home / "mine.py").write_text(LEARNER)
    (home / "seed.rle").write_text(PATTERN)
    (home / "law").write_text("B36/S23")
    (home / "hex.rule").write_text("B2/S34H")
    yield home
    assert list(current.iterdir()) == []


def test_in_the_commands_of_a_batch(home):
    command("run ~/tiny --out=~/o --no-figures --set start.pattern=~/seed.rle")
    command("compare ~/o --no-figures")
    command("plot ~/o levels --out=~/levels.svg")
    command("report ~/o --out=~/page.html")
    command("export ~/o bands --out=~/bands.csv")
    command("export ~/o film --steps 0:2 --width 200 --out=~/film.gif")
    for name in ("levels.svg", "page.html", "bands.csv", "film.gif"):
        assert (home / name).stat().st_size
    assert opening.open_source("~/o").step == TINY["steps"]


@pytest.mark.parametrize("given", [str, Path])
def test_in_the_functions_of_a_batch(home, given):
    brief = alife.load_scenario(given("~/tiny.yaml"), {"steps": 2})
    assert alife.run(brief, out=given("~/o"), progress=False) == home / "o"
    assert alife.run(given("~/o"), progress=False) == home / "o"
    assert len(alife.load(given("~/o")).runs) == len(alife.compare(given("~/o"), "organisms")) == 1
    for trunk in ("~/o", "~/o/state/tiny-r0/checkpoint.npz"):
        assert alife.load_scenario({"steps": 3, "start": {"from": given(trunk)}}).start.step == 2
    assert alife.World(given("~/o/state/tiny-r0/scenario.yaml")).config == brief


def test_in_the_commands_of_the_lab(home):
    lab.write_image(lab.sample_page(size=12, width=120, height=80), "~/page.png")
    command("pattern run ~/seed.rle --rule=~/law --out=~/later.rle")
    command("pattern convert ~/later.rle ~/later.cells")
    command("rule cross ~/law ~/law --out=~/child")
    command("rule show ~/mine.py --any-file --out=~/any")
    command("rule breed --clean=~/page.png --generations 1 --out=~/bred --picture=~/bred.png")
    command("rule apply ~/bred ~/page.png --out=~/cleaned.png")
    assert lab.load_pattern(home / "later.cells").rule == "B36/S23"
    assert lab.load_rule(home / "child") == lab.load_rule("B36/S23")
    assert all((home / name).stat().st_size for name in ("any", "bred.png", "cleaned.png"))


def test_an_input_is_not_overwritten_under_its_other_name(home, capsys):
    command(f"pattern run ~/seed.rle --out '{home / 'seed.rle'}'", code=2)
    assert "would be overwritten" in capsys.readouterr().err


@pytest.mark.parametrize("given", [str, Path])
def test_in_the_functions_of_the_lab(home, given):
    pattern, rule = lab.load_pattern(given("~/seed.rle")), lab.load_rule(given("~/law"))
    lab.write_pattern(pattern, given("~/copy.rle"))
    lab.write_rule(rule, given("~/copy"))
    lab.write_image(pattern.cells, given("~/copy.png"))
    assert lab.load_pattern(home / "copy.rle") == pattern
    assert lab.load_rule(home / "copy") == rule
    assert (lab.read_image(given("~/copy.png")) == pattern.cells).all()


@pytest.mark.parametrize("start", ["~/", "~\\"])
def test_in_the_keys_of_a_scenario(home, start):
    def keys(folder):
        return {
            "extends": f"{folder}tiny.yaml",
            "start.pattern": f"{folder}seed.rle",
            "climate": [{"name": "all", "rule": f"{folder}hex.rule"}],
            "organisms.learners": f"{folder}mine.py:Mine",
            "mechanisms": f"{folder}mine.py:Drought",
        }

    (home / "study.yaml").write_text(json.dumps(keys(start) | {"name": "tiny"}))
    meant = alife.load_scenario(keys(f"{home}/"))
    assert alife.load_scenario(keys(start)) == alife.load_scenario("~/study.yaml") == meant


def test_in_the_window(home):
    assert opening.open_source("~/seed.rle", rule="~/law").pattern.rule == "B36/S23"
    assert opening.open_source("~/tiny").name == "tiny"


@pytest.mark.parametrize("load", [alife.load_scenario, lab.load_pattern, lab.load_rule])
def test_a_missing_file_is_named_in_full(home, load):
    with pytest.raises(alife.InputError) as refusal:
        load("~/absent")
    assert str(home / "absent") in str(refusal.value)
