"""What `alife view` opens and refuses, and `alife export DIR film`."""

import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import alife
from alife import lab
from alife.cli import main
from alife.web.opening import open_source
from alife.world.pictures.picture import map_picture
from alife.world.start import begin


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    overrides = {"world.width": 41, "world.height": 20, "steps": 12, "replicates": 2}
    scenario = alife.load_scenario("earth", overrides | {"organisms.learners": "greedy"})
    out = tmp_path_factory.mktemp("runs") / "small"
    alife.run(scenario, out=out, workers=1)
    return out


@pytest.fixture
def command(monkeypatch, capsys, workdir):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["alife", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().err

    return run


def test_a_run_opens_at_its_checkpoint(folder):
    simulation = open_source(str(folder), run="earth-r1").world()
    assert simulation.step == 12
    assert np.array_equal(simulation.cell_grid.cells, alife.load(folder).field("earth-r1").cells)


@pytest.mark.parametrize(
    "rule", ["", ", rule = B2/S12H", ", rule = B3/S234:T9,7", ", rule = B1/S1V"]
)
def test_a_pattern_runs_and_is_saved_as_the_lab_would(visit, rule):
    Path("in.rle").write_text(f"x = 3, y = 3{rule}\nb2o$2o$bo!")
    tab = visit("in.rle")
    tab.step(20)
    saved, expected = (
        lab.load_pattern(tab.download("pattern")),
        lab.run(lab.load_pattern("in.rle"), 20),
    )
    assert saved.population and np.array_equal(saved.cells, expected.cells)
    assert saved.rule == (expected.rule or "B3/S23")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["eart"], 'Did you mean "earth"'),
        (["."], "not a run folder"),
        (["gone.npz"], "cannot read"),
        (["glider", "--seed", "2"], "glider is a pattern"),
        (["earth", "--rule", "B8/S"], "only 6"),
        (["earth", "--blank"], "takes nothing else"),
        (["--set", "world.width=9001", "--set", "world.height=9000"], "at most 25,000,000"),
    ],
)
def test_bad_input_is_refused_before_there_is_a_page(command, arguments, complaint):
    code, message = command("view", "--port", 0, *arguments)
    assert code == 2 and complaint in message


def test_a_film_ends_on_the_runs_last_field(command, folder):
    options = ["--out", "a.webp", "--run", "earth-r1", "--steps", "2::4", "--width", "410"]
    assert command("export", folder, "film", *options) == (0, "")
    expected = map_picture(alife.load(folder).field("earth-r1"), 410)
    with Image.open("a.webp") as film:
        assert film.n_frames == 4  # steps 2, 6, 10 and 12
        film.seek(3)
        assert np.array_equal(np.asarray(film.convert("RGB"))[: len(expected)], expected)


def test_a_gif_of_the_globe(command, folder):
    options = ["--out", "a.gif", "--globe", "--colour", "lineage", "--width", "200"]
    assert command("export", folder, "film", *options) == (0, "")
    with Image.open("a.gif") as film:
        assert (film.format, film.n_frames, film.width) == ("GIF", 13, 200)


def test_a_replay_that_strays_is_not_filmed(command, workdir, monkeypatch):
    scenario = {"world": {"width": 21, "height": 10}, "steps": 3, "organisms": False}
    alife.run(alife.load_scenario(scenario), out="run", workers=1)
    monkeypatch.setattr("alife.world.replay.begin", lambda each, seed: begin(each, seed + 1))
    assert "differs from its log" in command("export", "run", "film", "--out", "a.gif")[1]
    assert not Path("a.gif").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "needs a file"),
        (["--out", "batch.json"], "must end in"),
        (["--out", "a.gif", "--steps", "0:13"], "0 to 12"),
        (["--out", "a.gif", "--steps", "0:9:0"], "1 or more"),
        (["--out", "a.gif", "--steps", "many"], "FIRST:LAST"),
        (["--out", "a.gif", "--colour", "levl"], '"level"'),
        (["--out", "a.gif", "--width", "5"], "200 to 4000"),
        (["--out", "a.gif", "--run", "other"], "has no run"),
    ],
)
def test_a_bad_film_is_refused(command, folder, arguments, complaint):
    code, message = command("export", folder, "film", *arguments)
    assert code == 2 and complaint in message and not list(Path().iterdir())
