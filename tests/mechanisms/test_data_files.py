"""Files of data that a class declares."""

import copy
import shutil
from pathlib import Path

import pytest
from folders import TINY, assert_same_tables, command

import alife

CODE = """
import numpy as np
import alife

class Rain(alife.Mechanism):
    files = {"rain": alife.File("data/rain.csv", read=np.loadtxt)}

    def measure(self, now):
        return {"rain": now.file("rain")[now.step % 3]}

class Compass(alife.Learner):
    files = {"heading": alife.File("field.npz")}

    def act(self, turn):
        return int(turn.file("heading")), turn.speed
"""


@pytest.fixture(autouse=True)
def study(workdir):
    Path("own/data").mkdir(parents=True)
    Path("own/mine.py").write_text(CODE)
    Path("own/data/rain.csv").write_text("1\n2\n3\n")
    Path("own/field.npz").write_text("2")  # the name of one of a run's own files
    keys = {"mechanisms": ["mine.py:Rain"], "organisms": {"learners": "mine.py:Compass"}}
    Path("own/study.yaml").write_text(str(TINY | keys))


def rain(folder):
    return alife.load(folder).measures.groupby("variant", observed=True)["value"].max().tolist()


def test_a_run_needs_them_no_more_to_be_extended_filmed_or_branched():
    command("run own/study.yaml --out whole")
    command("run own/study.yaml --out begun --set steps=12")
    shutil.rmtree("own")
    Path("begun").rename("moved")
    command("run moved/ --set steps=25")
    assert_same_tables("moved", "whole")
    command("export moved film --out film.gif --width 200")
    for step in (7, 25):
        Path("branch.yaml").write_text(str({"start": {"from": "moved", "step": step}, "steps": 40}))
        command(f"run branch.yaml --out branch{step}")
        assert rain(f"branch{step}") == [3]
    world = alife.World.load("moved/state/tiny-r0/checkpoint.npz")
    assert world.fork().measures() == {"rain": 2}


@pytest.mark.slow
def test_they_reach_workers():
    assert rain(alife.run(alife.load_scenario("own/study.yaml", {"replicates": 2}), workers=2)) == [
        3
    ]


def test_a_sweep_can_name_others():
    Path("wet.csv").write_text("9 9 9")
    command(
        "run own/study.yaml --out both --set 'sweep={files.rain: [own/data/rain.csv, wet.csv]}'"
    )
    assert rain("both") == [3, 9]


def test_refusals(capsys):
    command("run own/study.yaml --out first")
    Path("own/data/rain.csv").write_text("4 5 6")
    command("run own/study.yaml --out first --set steps=30", code=2)
    command("run own/study.yaml --dry-run --set files.rian=own/field.npz", code=2)
    Path("own/data/rain.csv").write_text("wet")
    command("run own/study.yaml --dry-run", code=2)
    Path("own/data/rain.csv").unlink()
    command("run own/study.yaml --dry-run", code=2)
    said = " ".join(capsys.readouterr().err.split())
    for message in ("has changed", "files.rian: no", "rain.csv: ValueError", "no such file"):
        assert message in said


@pytest.mark.parametrize(("file", "name"), [("data/rain.csv", "rain"), ("field.npz", "heading")])
def test_only_a_branch_goes_on_with_an_edited_file_and_it_says_so(file, name):
    world = alife.World("own/study.yaml")
    world.run(2)
    world.save("world.npz")
    Path("own", file).write_text("4\n4\n4\n" if name == "rain" else "4")
    for attempt in (
        world.fork,
        lambda: copy.deepcopy(world),
        lambda: alife.World.load("world.npz"),
    ):
        with pytest.raises(alife.InputError, match=f'"{name}" has changed'):
            attempt()
    folder = alife.run({"start.from": "world.npz", "steps": 4}, workers=1)
    assert alife.load(folder).events["detail"].tolist()[0] == f"files.{name} changed"


def test_an_array_of_data_cannot_be_written_to():
    Path("own/mine.py").write_text(CODE.replace("[now.step % 3]", ".fill(0)"))
    with pytest.raises(alife.MechanismError, match="only"):
        alife.World("own/study.yaml").measures()
