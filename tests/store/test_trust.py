"""Opening a folder or a checkpoint runs no code that this user has not run or trusted."""

import shutil
import sys
from pathlib import Path
from unittest import mock

import pytest
from folders import command, run_here, tiny

import alife
from alife.store import trust
from alife.web.opening import open_source

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

MARKER = Path("marker")
CODE = """
import alife, pathlib
pathlib.Path("marker").touch()
class Idle(alife.Mechanism):
    def measure(self, now): return {"n": len(now)}
class Lazy(alife.Learner):
    def act(self, turn): return 0, 0
"""
INVASION = {"at": 30, "place": {"learner": "gifted.py:Lazy"}}
NAMINGS = {
    "a mechanism": {"mechanisms": "gifted.py:Idle"},
    "a module": {"organisms.learners": ["greedy", "gifted:Lazy"]},
    "an invader to come": {"events": [INVASION], "steps": 25},
}
RUN = "gift/state/tiny-r0"
COMMANDS = [
    "run gift/ --dry-run",
    "run gift/ --steps 26 --no-figures",
    f"run {RUN} --out one --no-figures",
    f"run {RUN}/scenario.yaml --dry-run",
    "run branch.yaml --dry-run",
    "plot gift map --at 10",
    "plot gift range --level 1",
    "export gift specimen --out found.yaml",
    "export gift film --steps 0:2 --out film.gif",
    "assay plain.yaml plain.yaml --in gift --steps 2 --replicates 1 --n 1",
]
CALLS = {
    "World.load": lambda **more: alife.World.load(f"{RUN}/checkpoint.npz", **more),
    "load": lambda **more: alife.load("gift", **more).world(),
    "world": lambda **more: alife.load("gift").world(**more),
    "run": lambda **more: alife.run("gift/", progress=False, **more),
    "start.from": lambda **more: alife.World(alife.load_scenario("branch.yaml", **more)),
}


def start_anew():
    """As a new process would be."""
    for name in [each for each in sys.modules if each.startswith(("alife_extension_", "gifted"))]:
        del sys.modules[name]
    trust._noted_here.clear()
    MARKER.unlink(missing_ok=True)


@pytest.fixture
def make_gift(workdir, monkeypatch):
    def move_home(name):
        for variable in ("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            monkeypatch.setenv(variable, str(workdir / name))
        start_anew()

    def make(keys=NAMINGS["a mechanism"], then_as="me"):
        monkeypatch.syspath_prepend(workdir)
        Path("gifted.py").write_text(CODE)
        Path("branch.yaml").write_text("start: {from: gift}\nsteps: 27")
        Path("plain.yaml").write_text("body: [oo, oo]")
        move_home("stranger")
        run_here("gift", tiny(keys))
        assert MARKER.exists()
        move_home(then_as)

    yield make
    start_anew()


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_runs_it_only_once_it_is_trusted(make_gift, capsys, line):
    make_gift()
    command(line, code=2)
    refusal = capsys.readouterr().err
    assert "gifted.py" in refusal and "--trust" in refusal and not MARKER.exists()
    command(f"{line} --trust")
    start_anew()
    assert alife.load("gift").world().steps >= 25 and MARKER.exists()


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("call", CALLS)
def test_a_call_runs_it_only_once_it_is_trusted(make_gift, call, naming):
    make_gift(NAMINGS[naming])
    with pytest.raises(alife.InputError, match=r"gifted.*trust=True"):
        CALLS[call]()
    assert not MARKER.exists()
    CALLS[call](trust=True)
    assert MARKER.exists()


@pytest.mark.parametrize("source", ["gift", f"{RUN}/checkpoint.npz", f"{RUN}/scenario.yaml"])
def test_the_viewers_do_not_run_it(make_gift, capsys, source):
    make_gift()
    with pytest.raises(alife.InputError, match="gifted"):
        open_source(source)
    with mock.patch("uvicorn.Server.run"):
        command(f"view {source} --no-browser --port 0", code=2)
        assert "--trust" in capsys.readouterr().err and not MARKER.exists()
        command(f"view {source} --no-browser --port 0 --trust")
    assert open_source(source) and MARKER.exists()


def test_tables_figures_and_reports_need_no_trust(make_gift):
    make_gift()
    for line in ("plot gift", "report gift", "compare gift", "export gift bands --out b.csv"):
        command(line)
    assert not MARKER.exists()


def test_one_s_own_folder_opens_until_its_code_is_swapped(make_gift):
    make_gift(then_as="stranger")
    shutil.copytree(RUN, "loose")
    assert alife.World.load("loose/checkpoint.npz").steps == 25
    start_anew()
    Path("loose/gifted.py").write_text(f"{CODE}\n# other")
    with pytest.raises(alife.InputError, match="--trust"):
        alife.World.load("loose/checkpoint.npz")
    assert not MARKER.exists()
