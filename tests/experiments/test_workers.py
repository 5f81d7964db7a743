"""Real processes: local workers, signals, and a second alife."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

import psutil
import pytest
from folders import TINY, assert_same_tables, contents, run_here, tiny, wait_until

import alife

pytestmark = pytest.mark.slow


@contextmanager
def running(study, *options):
    line = [sys.executable, "-m", "alife", "run", study, "--out", "out", "--no-figures", *options]
    with subprocess.Popen(
        line,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell starts background jobs, and so perhaps these tests, with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as batch:
        try:
            yield batch
        finally:
            batch.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_one_worker_started_by_a_script_with_no_main_guard(study, reference):
    Path("script.py").write_text(f"import alife\nalife.run({str(study)!r}, out='out', workers=1)")
    subprocess.run([sys.executable, "script.py"], check=True)
    assert_same_tables("out", reference)


def test_two_workers(study, reference):
    assert_same_tables(alife.run(study, out="out", workers=2), reference)
    assert not [
        each
        for each in psutil.Process().children()
        if "alife.experiments.workers.process" in each.cmdline()
    ]


def test_a_worker_that_dies_in_mid_run_is_replaced(study, reference, trap, capfd):
    trap.write_text("die")
    assert_same_tables(alife.run(study, out="out", workers=2), reference)
    assert capfd.readouterr().err.count("worker process died") == 1


def test_a_run_that_always_kills_its_worker_fails_alone(workdir, monkeypatch, capfd):
    monkeypatch.setattr("alife.experiments.batch.MAX_TRIES", 1)
    Path("bad.py").write_text(
        "import os, alife\n"
        "class Fatal(alife.Learner):\n"
        "    def act(self, turn): os._exit(9)\n"
        "class Chatty(alife.Learner):\n"
        "    def act(self, turn): print('hello'); return 0 * turn.speed, turn.speed\n"
    )
    scenario = tiny({"sweep": {"organisms.learners": ["bad.py:Fatal", "bad.py:Chatty"]}})
    with pytest.raises(alife.AlifeError, match="worker process died"):
        alife.run(scenario, out="out", workers=1)
    assert list(alife.load("out").runs["status"]) == ["failed", "finished"]
    assert "hello" in capfd.readouterr().err


def test_a_class_defined_in_a_notebook_runs_on_the_workers(workdir, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", notebook := ModuleType("__main__"))
    exec(
        "import os, alife\n"
        "class Where(alife.Mechanism):\n"
        "    def measure(self, now): return {'pid': os.getpid()}",
        vars(notebook),
    )
    scenario = tiny({"replicates": 2, "mechanisms": [notebook.Where]})
    pids = set(alife.load(alife.run(scenario, workers=2)).measure("pid")["value"])
    assert pids and os.getpid() not in pids


def test_each_kernel_is_compiled_by_one_worker_only(workdir, monkeypatch, capfd):
    monkeypatch.setenv("ALIFE_CACHE_DIR", str(workdir / "cache"))
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    alife.run({"world": TINY["world"], "organisms": False, "steps": 1, "replicates": 2}, workers=2)
    said = capfd.readouterr().err
    saved = Counter(line for line in said.splitlines() if "index saved" in line)
    assert set(saved.values()) == {1}
    assert "data loaded" in said
    assert said.count("Compiling kernels") == 1


@pytest.mark.posix
def test_sigkill_at_random_moments_loses_and_doubles_no_row(study, reference):
    chance = random.Random(4)
    for n_parts in (2, 7, 12):  # of 20
        with running(study, "--workers", "1") as batch:
            wait_until(lambda n=n_parts: len(list(Path("out/bands").glob("t*"))) >= n)
            workers = psutil.Process(batch.pid).children(recursive=True)
            time.sleep(chance.uniform(0, 0.02))
            batch.kill()
            assert batch.wait() == -signal.SIGKILL
        wait_until(lambda workers=workers: all(map(has_ended, workers)))
        assert not alife.load("out").bands.duplicated(["run", "step", "band"]).any()
    assert_same_tables(run_here("out", study).folder, reference)


@pytest.mark.posix
@pytest.mark.parametrize("has_worker", [True, False])
def test_ctrl_c_and_a_second_process(study, reference, trap, has_worker):
    """The learner sleeps for ten minutes, so the batch cannot simply have run to its end."""
    trap.write_text("sleep")
    one_run = ["--set", "replicates=1", "--set", "sweep={organisms.mutation: [0.05]}"]
    with running(study, *(["--workers", "1"] if has_worker else one_run)) as batch:
        wait_until(lambda: not trap.exists() and list(Path("out/runs").glob("t*")))
        wait_until(lambda: alife.load("out").runs["steps"].max() == 10)
        workers, before = psutil.Process(batch.pid).children(recursive=True), contents("out")
        assert len(workers) == has_worker
        with pytest.raises(alife.InputError, match="another alife is running"):
            run_here("out", study)
        os.killpg(batch.pid, signal.SIGINT)  # as a terminal does
        said = batch.communicate(timeout=60)[1]
    assert batch.returncode == 130
    assert "same command" in said and "Traceback" not in said
    assert all(map(has_ended, workers))
    assert contents("out") == before
    assert_same_tables(run_here("out", study).folder, reference)
