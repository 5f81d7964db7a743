"""What can be known beforehand is refused by `--dry-run`, and other failures say what to do."""

import json
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from folders import TINY, command, contents, run_here, tiny

import alife
from alife.experiments.planning import early_errors
from alife.experiments.planning.setups import plan

CODE = """
import alife

class Fussy(alife.Learner):
    def __init__(self, rate): ...
    def act(self, turn): ...

class Blind(alife.Learner):
    def act(self): ...

class Forgetful(alife.Learner):
    def act(self, turn):
        return 0, 0
    def learn(self, outcome): ...

class Timeless(alife.Mechanism):
    def apply(self): ...

class Wrong(alife.Mechanism):
    def apply(self, now):
        1 / 0

class Unplugged(alife.Mechanism):
    def apply(self, now):
        open("rainfall.csv")
"""
ROCKY = {"world": {"width": 31, "height": 16, "rocks": 100}, "start": {"founders": 20}}


def placing(learner):
    return {"events": [{"at": 20, "place": {"learner": learner}}]}


def write(changes):
    Path("mine.py").write_text(CODE)
    Path("s.yaml").write_text(json.dumps(TINY | changes))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (ROCKY, "tiny, seed 1: start.founders: there was room for only"),
        (
            ROCKY | {"sweep": {"world.rocks": [0, 100]}},
            'variant "world.rocks=100", seed 1: start.founders',
        ),
        ({"organisms": {"learners": "mine.py:Fussy"}}, "Write `def __init__(self):`"),
        ({"organisms": {"learners": "mine.py:Forgetful"}}, "`def learn(self, turn, outcome):`"),
        (placing("mine.py:Blind"), "Write `def act(self, turn):`"),
        (placing("mine.py:Absent"), 'named "Absent"'),
        (placing({"name": "bayes", "settings": {"zest": 1}}), 'no setting "zest"'),
        ({"mechanisms": "mine.py:Timeless"}, "Write `def apply(self, now):`"),
        ({"mechanisms": [{"name": "plague", "settings": {"zest": 1}}]}, 'no setting "zest"'),
        ({"events": [{"at": 9, "set": {"mechanisms.plague.settings.outbreak": 7}}]}, "must be"),
    ],
)
def test_a_scenario_that_cannot_run(workdir, capsys, changes, message):
    write(changes)
    for flag in ("--dry-run", ""):
        command(f"run s.yaml --out out {flag}", code=2)
        assert message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize("learners", ["greedy", ["greedy", "random"]])
def test_just_those_seeds_are_refused_that_leave_no_room(learners):
    def fails(attempt, scenario):
        try:
            attempt(scenario)
        except alife.InputError:
            return True
        return False

    for n in range(12, 20):  # until a seed that has room comes before one that has none
        crowd = {"world": ROCKY["world"], "start.founders": n, "organisms.learners": learners}
        scenarios = [tiny(crowd | {"seed": seed}) for seed in range(1, 9)]
        fates = [fails(alife.World, each) for each in scenarios]
        if (False, True) in pairwise(fates):
            break
    assert set(fates) == {True, False}
    assert [fails(lambda each: plan([each]), each) for each in scenarios] == fates
    first = fates.index(False) + 1
    with pytest.raises(alife.InputError, match=f"seed {fates.index(True, first) + 1}:"):
        plan([tiny(crowd | {"seed": first, "replicates": 8})])


def test_a_roomy_field_is_not_laid_out_for_each_seed(monkeypatch):
    monkeypatch.setattr(early_errors, "_lay_out", None)
    (setup,) = plan([tiny({"replicates": 1000, "world.rocks": 10})])
    assert len(setup.runs()) == 1000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--out out --seed 2", "seed: was 1, now 2"),
        ("--out s.yaml/out", "s.yaml is not a folder"),
        ("--out theirs", "not a run folder"),
        ("--workers 2 --scheduler tcp://127.0.0.1:0", "does not go with --scheduler"),
        ("--scheduler tcp://127.0.0.1:0", "needs Dask"),
    ],
)
def test_options_that_cannot_work(workdir, capsys, monkeypatch, words, message):
    write({"steps": 0})
    run_here("out", "s.yaml")
    Path("theirs/bands").mkdir(parents=True)
    monkeypatch.setitem(sys.modules, "distributed", None)
    before = contents(workdir)
    command("run s.yaml --out out --steps 5 --dry-run")
    command(f"run s.yaml {words} --dry-run", code=2)
    assert message in capsys.readouterr().err
    assert contents(workdir) == before


def test_a_bad_number_of_threads(monkeypatch):
    monkeypatch.setenv("ALIFE_THREADS", "many")
    with pytest.raises(alife.InputError, match="ALIFE_THREADS"):
        plan([tiny()])


@pytest.mark.parametrize(("mechanism", "recurs"), [("Wrong", True), ("Unplugged", False)])
def test_only_a_failure_that_may_pass_is_worth_trying_again(workdir, capsys, mechanism, recurs):
    write({"mechanisms": f"mine.py:{mechanism}"})
    command("run s.yaml", code=1)
    said = capsys.readouterr()
    assert "at mine.py:" in said.err
    assert ("Fix the key or the code" in said.out) == recurs
    assert ("tries again" in said.out) != recurs
