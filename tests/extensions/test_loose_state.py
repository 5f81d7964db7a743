"""A run uses the code and the values that the user sees, and loses no state at a checkpoint."""

import copy
import importlib
import sys
from pathlib import Path

import pandas as pd
import pytest
from folders import run_here, tiny

import alife
from alife.experiments.planning.setups import default_folder

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

MECHANISM = """
import functools, alife, numpy as np
class Clock(alife.Mechanism):
    {declared}
    def __init__(self):
        self.table, self.rng = np.zeros(3), np.random.default_rng(1)
    def apply(self, now):
        {action}
"""


def with_clock(declared, action):
    Path("clock.py").write_text(MECHANISM.format(declared=declared, action=action))
    return tiny({"mechanisms": ["clock.py:Clock"]})


@pytest.mark.parametrize(
    ("name", "declared", "action"),
    [
        ("ticks", "ticks = 0", "self.ticks += 1"),
        ("ticks", "ticks = 0", "type(self).ticks += 1"),
        ("last", "", "self.last = now.energy"),
        ("table", "", "self.table[1] += 1"),
        ("seen", "seen = []", "self.seen.append(len(now))"),
        ("rng", "", "self.rng.random()"),
    ],
)
def test_state_on_self_is_refused_at_the_first_checkpoint(name, declared, action):
    with pytest.raises(alife.AlifeError, match=f"self.{name}.*shared"):
        run_here("out", with_clock(declared, action))
    world = alife.World(with_clock(declared, action))
    world.run(2)
    for keep in (lambda: world.save("w.npz"), world.fork, lambda: copy.deepcopy(world)):
        with pytest.raises(alife.MechanismError, match=f"self.{name}"):
            keep()


def test_a_learner_s_is_too():
    Path("turner.py").write_text(
        "import alife\nclass Turner(alife.Learner):\n    way = 0\n    def act(self, turn):\n"
        "        self.way += 1\n        return self.way % 6, 0"
    )
    with pytest.raises(alife.AlifeError, match=r"self\.way"):
        run_here("out", tiny({"organisms.learners": "turner.py:Turner"}))


@pytest.mark.parametrize(
    ("declared", "action"),
    [
        ("caches = ['table']", "self.table[:] = 4"),
        ("square = functools.cached_property(lambda self: 4)", "now.feed(self.square)"),
        ("", "now.feed(self.table[0])"),
    ],
)
def test_constants_and_caches_may_stay(declared, action):
    assert run_here("out", with_clock(declared, action)).runs["steps"].tolist() == [25]


LEVY = """
import alife, datetime
RATE, DAY = 0.0, datetime.date(2000, 1, 1)
class Levy(alife.Mechanism):
    def measure(self, now):
        return {"levy": RATE + DAY.day}
"""


@pytest.fixture
def levies(workdir, monkeypatch):
    Path("levies.py").write_text(LEVY)
    monkeypatch.syspath_prepend(workdir)
    yield importlib.import_module("levies")
    del sys.modules["levies"]


@pytest.mark.slow
@pytest.mark.parametrize("change", ["RATE = 2.0", "DAY = DAY.replace(day=3)"])
def test_a_value_set_on_a_module_reaches_every_run(levies, change):
    exec(change, vars(levies))
    study = tiny({"mechanisms": [levies.Levy], "replicates": 3, "steps": 4})
    results = alife.load(alife.run(study, workers=2, progress=False))
    assert results.measure("levy")["value"].tolist() == [3, 3, 3]


def test_every_part_of_lives_has_all_columns_after_the_folder_gains_a_learner():
    for learners in (["bayes"], ["bayes", "drift", "market"]):
        results = run_here("out", tiny({"sweep": {"organisms.learners": learners}}))
    columns = {tuple(pd.read_parquet(path)) for path in Path("out/lives").iterdir()}
    assert len(columns) == 1 and {"gene_bayes_noise", "gene_market_price"} <= set(*columns)
    fresh = run_here("fresh", tiny({"sweep": {"organisms.learners": learners}}))
    pd.testing.assert_frame_equal(results.lives, fresh.lives)


def test_files_whose_names_differ_by_case_are_stored_apart():
    for folder, name, body in (("a", "Code.py", "A"), ("b", "code.py", "B"), ("c", "AUX.py", "C")):
        Path(folder).mkdir()
        text = f"import alife\nclass {body}(alife.Mechanism):\n    def apply(self, now): pass"
        Path(folder, name).write_text(text)
    run_here("out", tiny({"mechanisms": ["a/Code.py:A", "b/code.py:B", "c/AUX.py:C"]}))
    stored = {path.name.lower() for path in Path("out/state/tiny-r0").glob("*.py")}
    assert stored == {"code.py", "_code.py", "_aux.py"}


@pytest.mark.parametrize("name", ["con", "NUL", "com1"])
def test_a_folder_is_not_named_for_a_device(name):
    assert default_folder([tiny({"name": name})]) == Path("runs", f"{name}-runs")
