"""A run folder refuses a class that was edited in a notebook or a module, as it does a file."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from folders import contents, run_here

import alife

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

CELL = """
import functools, math, types
import numpy as np
import alife

GAIN = 3
TABLE = {"weights": np.array([1.0, 2.0]), "rule": lambda x: x + 10}
notes, n_calls = [], 0

@functools.cache
def helper(x, offset=5):
    return math.sqrt(x * GAIN) + offset

def scaler(by):
    return lambda x: x * by

class Options:
    def __init__(self):
        self.bias = 7

scale, options = scaler(11), Options()

class Base(alife.Mechanism):
    floor = 13

    @staticmethod
    def least():
        return 17

class Probe(Base):
    settings = {"dial": alife.Setting(0.25, 0, 1)}

    def measure(self, now):
        global n_calls
        n_calls += 1
        notes.append(now.step)
        parts = [helper(4), scale(1), options.bias, self.floor, self.least(), TABLE["rule"](0)]
        if "a" in {"a", "b", "c", "d"}:
            parts += [each * 19 for each in TABLE["weights"]]
        return {"reading": np.sum(parts) + now.setting("dial")}
"""
EDITS = [
    ("np.sum(", "np.max(", "measure"),
    ("* 19", "* 20", "measure"),
    ("GAIN = 3", "GAIN = 4", "GAIN"),
    ("x * GAIN", "x + GAIN", "helper"),
    ("offset=5", "offset=6", "helper"),
    ("scaler(11)", "scaler(12)", "by"),
    ("bias = 7", "bias = 8", "options"),
    ("floor = 13", "floor = 14", "floor"),
    ("return 17", "return 18", "least"),
    ("2.0]", "2.5]", "TABLE"),
    ("x + 10", "x - 10", "TABLE"),
    ("0.25", "0.5", "settings"),
    ("    settings =", "    floor = 1\n    settings =", "Probe"),
]


def study(home="__main__", **keys):
    world = {"width": 21, "height": 10}
    usual = {"name": "probe", "steps": 4, "world": world, "organisms": {"learners": "greedy"}}
    return usual | {"mechanisms": f"{home}:Probe"} | keys


@pytest.fixture
def run_cell(monkeypatch):
    notebook = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)
    return lambda text: exec(text, vars(notebook))


@pytest.fixture
def write_module(workdir, monkeypatch):
    monkeypatch.syspath_prepend(workdir)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # which misses a quick edit

    def write(name, text):
        Path(f"{name}.py").write_text(text)
        importlib.invalidate_caches()

    yield write
    for path in workdir.glob("*.py"):
        sys.modules.pop(path.stem, None)


def assert_refused(scenario, part):
    before = contents("out")
    with pytest.raises(alife.InputError, match=rf"Probe: the class or .* changed \(.*{part}"):
        run_here("out", scenario)
    assert contents("out") == before


@pytest.mark.parametrize(("old", "new", "part"), EDITS)
def test_an_edited_cell_is_refused(run_cell, old, new, part):
    run_cell(CELL)
    run_here("out", study())
    run_cell(CELL.replace(old, new))
    assert_refused(study(), part)
    assert_refused(study(steps=8), part)
    run_cell(CELL)
    assert run_here("out", study(steps=8)).runs["steps"].tolist() == [8]


def test_a_learner_that_an_event_brings(run_cell):
    cell = "import alife\nclass Probe(alife.Learner):\n def act(self, turn): return %d, turn.speed"
    invaded = study(mechanisms=[], events=[{"at": 1, "place": {"learner": "__main__:Probe"}}])
    run_cell(cell % 1)
    run_here("out", invaded)
    run_cell(cell % 2)
    assert_refused(invaded, "act")


def test_notes_comments_and_other_cells_are_no_edits(run_cell):
    run_cell(CELL)
    run_here("out", study())
    run_here("out", study(steps=6))
    run_cell("unused = 1\n" + CELL.replace("now):\n", "now):\n\n        # a comment\n"))
    assert run_here("out", study(steps=8)).runs["steps"].tolist() == [8]


def test_a_web_of_objects_is_walked_once(run_cell):
    web = "nodes = [Options() for _ in range(40)]\nfor node in nodes: node.near = list(nodes)\n"
    run_cell(CELL.replace("options.bias", "nodes[3].near[9].bias") + web)
    run_here("out", study())
    run_cell("nodes[9].bias = 0")
    assert_refused(study(), "nodes")


def test_a_class_that_failed_at_once_may_be_put_right(run_cell):
    run_cell(CELL.replace("helper(4)", "helper(-4)"))
    with pytest.raises(alife.AlifeError, match="failed"):
        run_here("out", study())
    run_cell(CELL)
    run_here("out", study())
    run_cell(CELL.replace("helper(4)", "helper(9)"))
    assert_refused(study(), "measure")


def test_a_damaged_run_is_not_made_again_with_an_edited_class(run_cell):
    run_cell(CELL)
    run_here("out", study())
    min(Path("out/measures").iterdir()).unlink()
    run_cell(CELL.replace("GAIN = 3", "GAIN = 4"))
    assert_refused(study(), "GAIN")


def test_a_folder_with_no_fingerprints_is_mended_and_gains_them_as_it_grows(run_cell):
    run_cell(CELL)
    readings = run_here("out", study()).measures
    for path in Path("out").rglob("batch.json"):
        manifest = json.loads(path.read_text())
        del manifest["classes"]
        path.write_text(json.dumps(manifest))
    min(Path("out/measures").iterdir()).unlink()
    assert run_here("out", study()).measures.equals(readings)
    run_here("out", study(steps=8))
    run_cell(CELL.replace("GAIN = 3", "GAIN = 4"))
    assert_refused(study(steps=8), "GAIN")


@pytest.mark.slow
def test_an_edited_module_is_refused_once_it_is_reloaded(write_module):
    write_module("probes", CELL)
    run_here("out", study("probes"))
    write_module("probes", CELL.replace("GAIN = 3", "GAIN = 4"))
    assert run_here("out", study("probes", steps=6)).measures["value"].nunique() == 1
    importlib.reload(sys.modules["probes"])
    assert_refused(study("probes"), "GAIN")
    write_module("probes", CELL + "\ndef unrelated(): pass")
    importlib.reload(sys.modules["probes"])
    run_here("out", study("probes", steps=8))


@pytest.mark.slow
@pytest.mark.parametrize("home", ["__main__", "mine.py"])
@pytest.mark.parametrize("imports", ["import tools\n{}", "{}        import tools\n"])
def test_a_module_that_the_class_calls(run_cell, write_module, home, imports):
    head = "import alife\nclass Probe(alife.Mechanism):\n    def measure(self, now):\n"
    cell = imports.format(head) + "        return {'reading': tools.read()}"
    write_module("tools", "def read(): return 1")
    write_module("mine", cell)
    run_cell(cell)
    run_here("out", study(home))
    write_module("tools", "def read(): return 2")
    importlib.reload(sys.modules["tools"])
    assert_refused(study(home), "read")


@pytest.mark.slow
def test_the_same_script_resumes_in_a_new_process():
    for steps in (4, 8):
        Path("script.py").write_text(f"{CELL}\nalife.run({study(steps=steps)}, out='out')")
        env = os.environ | {"PYTHONHASHSEED": str(steps)}
        subprocess.run([sys.executable, "script.py"], env=env, check=True)
    assert alife.load("out").runs["steps"].tolist() == [8]
