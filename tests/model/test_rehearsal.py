"""Compiling ahead is of use only if it makes the very kernels that a world then asks for."""

import subprocess
import sys

import psutil
import pytest

import alife
from alife.runs.workers.compilers import Compilers

pytestmark = pytest.mark.slow

CHECK = """
import gc, sys, numba, alife
from alife.model import rehearsal
from alife.runs.workers.compilers import _biologies

def loaded():
    kernels = [each for each in gc.get_objects() if type(each) is numba.core.registry.CPUDispatcher]
    return {(k.__module__, k.__name__): len(k.signatures) for k in kernels if k.signatures}

biology = {"learners": ["bayes", "market"]}
keys = [{"organisms": biology | {"tissues": each}} for each in sys.argv[1:]]
scenarios = [alife.load_scenario(each, {"start.founders": 20}) for each in keys]
for task in list(rehearsal.tasks(_biologies(scenarios))):
    task()
ahead = loaded()
for scenario in scenarios:
    alife.World(scenario).run(3)
assert ahead.items() <= loaded().items(), "the world wanted other types"
late = [each for each in loaded().keys() - ahead if "laws" in each[0] or "builtin" in each[0]]
late = [each for each in late if each[1] != "add_all"]  # which is a few lines long
assert not late and len(ahead) > 20, late
"""


@pytest.mark.parametrize("tissues", [["false"], ["true"], ["false", "true"]])
def test_a_rehearsal_loads_what_the_world_uses(tissues):
    subprocess.run([sys.executable, "-c", CHECK, *tissues], check=True)


@pytest.mark.parametrize(("n_cores", "n_started"), [(1, 0), (2, 1)])
def test_compilers_use_the_other_cores_and_end_by_themselves(n_cores, n_started):
    compilers, before = Compilers(n_cores), set(psutil.Process().children())
    for _ in range(2):
        compilers.start([alife.load_scenario("arena")])
    assert len(set(psutil.Process().children()) - before) == n_started
    assert [process.wait(300) for process in compilers._processes] == [0] * n_started
    compilers.close()
