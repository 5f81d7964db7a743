"""Compiling ahead is of use only if it makes the very kernels that a world then asks for."""

import subprocess
import sys

import psutil
import pytest

import alife
from alife.experiments.workers.compilers import Compilers

pytestmark = pytest.mark.slow

CHECK = """
import gc, sys, numba, alife
from alife.logs.recorder import Recorder
from alife.experiments.workers import precompile
from alife.experiments.workers.compilers import sample_scenarios
from alife.world import start

def loaded():
    kernels = [each for each in gc.get_objects() if type(each) is numba.core.registry.CPUDispatcher]
    return {(k.__module__, k.__name__, n) for k in kernels for n in range(len(k.signatures))}

small = {"world.width": 61, "world.height": 30, "start.founders": 20}
small |= {"organisms.learners": ["bayes", "market", "greedy", "master"]}
scenarios = [alife.load_scenario(sys.argv[1], small | {"organisms.food": f}) for f in (False, True)]
for task in list(precompile.tasks(sample_scenarios(scenarios))):
    task()
ahead = loaded()
for scenario in scenarios:
    world = start.begin(scenario, 0)
    Recorder(world).begin()
    world.advance_to(3)
    for call in world.schedule.calls:
        call.compile()
brief = {"_run_calls", "_fill_uniform", "_sow_board", "add_bodies", "_add_all"}  # a few lines each
late = [each for each in loaded() - ahead if each[0].startswith("alife") and each[1] not in brief]
assert not late and len(ahead) > 20, late
"""


@pytest.mark.parametrize("name", ["earth", "eden"])
def test_precompiling_loads_what_a_run_uses(name):
    subprocess.run([sys.executable, "-c", CHECK, name], check=True)


@pytest.mark.parametrize(("n_cores", "n_started"), [(1, 0), (2, 1)])
def test_compilers_use_the_other_cores_and_end_by_themselves(n_cores, n_started):
    compilers, before = Compilers(n_cores), set(psutil.Process().children())
    for _ in range(2):
        compilers.start([alife.load_scenario("arena")])
    assert len(set(psutil.Process().children()) - before) == n_started
    assert [process.wait(300) for process in compilers._processes] == [0] * n_started
    compilers.close()
