"""A real Dask scheduler with two worker processes, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest
from folders import OF_SPECIES, TINY, assert_same_tables, run_here, wait_until
from worlds import small_tissues

import alife
from alife.experiments.batch import run_batch
from alife.experiments.planning.setups import plan

pytestmark = pytest.mark.slow

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
FATAL = """
import os, alife

class Fatal(alife.Mechanism):
    def apply(self, now):
        os._exit(9)
"""


@pytest.fixture
def cluster(tmp_path, trap):
    home = tmp_path / "cluster"
    home.mkdir()
    with ExitStack() as stack:

        def start(*words):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", "dask.json"],
                cwd=home,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)},
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        with distributed.Client(scheduler_file=home / "dask.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        address = json.loads((home / "dask.json").read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def test_a_search_on_dask_gives_the_answer_that_it_gives_here(workdir, cluster):
    search = {"maximise": "organisms", "keys": {"climate.equator.light": [0, 2]}, "runs": 40}
    scenario = TINY | {"search": search}
    there = alife.load(alife.run(scenario, out="there", scheduler=cluster.address))
    assert there.answer.equals(run_here("here", scenario).answer)


def test_a_batch_on_dask_through_the_loss_of_a_worker_and_then_the_scheduler(
    study, reference, cluster, trap
):
    """One test, because a cluster takes seconds to start."""
    setups = plan([alife.load_scenario(study)])
    assert all(setup.genes for setup in setups)  # the last thing that this machine reads there
    hidden = shutil.move(study.parent, "hidden")  # so the user's files must travel
    run_batch(setups, Path("whole"), None, cluster.address, progress=False)
    assert_same_tables("whole", reference)
    shutil.move(hidden, study.parent)

    trap.write_text("die")
    assert_same_tables(alife.run(study, out="wounded", scheduler=cluster.address), reference)
    assert {worker.poll() for worker in cluster.workers} == {None, 9}

    def kill_scheduler():
        wait_until(lambda: not trap.exists())
        cluster.scheduler.kill()

    trap.write_text("sleep")
    threading.Thread(target=kill_scheduler, daemon=True).start()
    with pytest.raises(alife.AlifeError, match="lost the Dask scheduler"):
        alife.run(study, out="orphaned", scheduler=cluster.address)
    assert_same_tables(run_here("orphaned", study).folder, reference)


def test_a_world_with_tissues_on_dask(workdir, cluster):
    scenario = small_tissues({"organisms.learners": "greedy", "replicates": 2})
    out = alife.run(scenario, out="out", scheduler=cluster.address, progress=False)
    assert_same_tables(out, run_here("here", scenario).folder, ("bands", "lives", *OF_SPECIES))


def test_a_class_from_a_notebook_on_dask(workdir, cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", notebook := ModuleType("__main__"))
    cell = "import alife\nclass Dial(alife.Mechanism):\n def measure(self, now): return {'x': X}"
    exec(cell, vars(notebook))
    scenario = TINY | {"steps": 2, "mechanisms": [notebook.Dial], "replicates": 2}
    for notebook.X in (1, 2):
        out = alife.run(scenario, out=f"out{notebook.X}", scheduler=cluster.address)
        assert set(alife.load(out).measures["value"]) == {notebook.X}


def test_an_address_with_no_scheduler_writes_nothing(study, monkeypatch):
    monkeypatch.setattr("alife.experiments.workers.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(alife.InputError, match="cannot reach a Dask scheduler"):
            alife.run(study, out="out", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert not Path("out").exists()


def test_a_run_that_kills_its_workers_fails_alone(workdir):
    """There is one worker, so the other run waits behind it."""
    Path("fatal.py").write_text(FATAL)
    bare = TINY | {"steps": 2, "organisms": False, "events": [], "log": {}}
    sweep = [{"name": "guilty", "mechanisms": "fatal.py:Fatal"}, {"name": "innocent"}]
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),  # fewer workers to start
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        pytest.raises(alife.AlifeError, match=r"1 of the runs.*kills each Dask worker"),
    ):
        scenario = bare | {"mechanisms": [], "sweep": sweep}
        alife.run(scenario, out="out", scheduler=cluster.scheduler_address)
    assert alife.load("out").runs["status"].tolist() == ["failed", "finished"]
