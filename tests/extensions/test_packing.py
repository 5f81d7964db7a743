"""A packed class behaves as the original does, and has one fingerprint in every process."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from folders import run_here, tiny

import alife
from alife.extensions.packing import pack

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

# Each cell defines `read`, and the edit changes what that returns.
CELLS = {
    "cache": "import functools\n@functools.cache\ndef f(n): return f(n - 1) if n else 1\n"
    "read = lambda: f(3)",
    "cached_property": "import functools\nclass A:\n"
    " x = functools.cached_property(lambda self: 1)\nread = lambda: A().x",
    "dataclass": "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass A:\n x: int\n"
    "S = {A(0), A(1), A(-2)}\nread = lambda: sum(a.x for a in S)",
    "enum": "import enum\nclass A(enum.Enum):\n X = 1\nread = lambda: A.X.value",
    "named tuple": "import typing\nclass A(typing.NamedTuple):\n x: int = 1\nread = lambda: A().x",
    "abstract": "import abc\nclass A(abc.ABC):\n __slots__ = ('y',)\n"
    " x = property(lambda self: 1)\nread = lambda: A().x",
    "set": "S = {'a', 'b', 'c', 'd', 'e' * 1}\nread = lambda: sum(map(len, S))",
    "frame": "import pandas as pd\nT = pd.DataFrame({'a': [1], 'b': ['x']})\n"
    "read = lambda: T.a.sum()",
    "scipy": "from scipy.stats import norm\nD = norm(1)\nread = lambda: D.mean() + norm.mean()",
    "numba": "import numba\n@numba.njit\ndef f(): return 1\nread = lambda: f()",
    "vectorize": "import numpy as np\nf = np.vectorize(lambda x: x + 1)\nread = lambda: f(0)",
    "logger": "import logging\nL = logging.getLogger('x')\nread = lambda: L.debug('') or 1",
}
PROBE = """
import alife
class Probe(alife.Mechanism):
    def measure(self, now):
        return {"reading": read()}
"""


@pytest.fixture
def notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    return vars(sys.modules["__main__"])


@pytest.fixture
def tools(workdir, monkeypatch):
    Path("tools.py").write_text("RATE = 1\ndef double():\n global RATE\n RATE *= 2")
    monkeypatch.syspath_prepend(workdir)
    yield importlib.import_module("tools")
    del sys.modules["tools"]


def packed():
    return pack(["__main__:Probe"])


def reading(classes):
    [kind] = classes.unpack().values()
    return kind().measure(None)["reading"]


@pytest.mark.parametrize("cell", CELLS.values(), ids=CELLS)
def test_a_copy_reads_the_same_and_only_an_edit_changes_the_fingerprint(notebook, cell):
    exec(cell + PROBE, notebook)
    first, expected = packed(), notebook["read"]()
    assert first.problem is None and reading(first) == expected
    assert packed().fingerprints == first.fingerprints
    exec(compile(f"\n\n{cell}{PROBE}", "another cell", "exec"), notebook)
    assert packed().fingerprints == first.fingerprints
    exec(cell.replace("1", "3") + PROBE, notebook)
    assert packed().fingerprints != first.fingerprints
    assert reading(first) == expected != reading(packed())


@pytest.mark.slow
def test_fingerprints_and_copies_are_the_same_in_other_processes():
    Path("script.py").write_text(
        "import json, pickle, sys\nfrom pathlib import Path\n"
        "from alife.extensions.packing import pack\n"
        "theirs = [pickle.loads(path.read_bytes()) for path in sorted(Path().glob('*.pkl'))]\n"
        "copies = [each.unpack()['__main__:Probe']().measure(0)['reading'] for each in theirs]\n"
        "found, readings = [], []\n"
        f"for index, cell in enumerate({list(CELLS.values())!r}):\n"
        f"    exec(cell + {PROBE!r})\n"
        "    found.append(pack(['__main__:Probe']))\n"
        "    Path(f'{index:02}.pkl').write_bytes(pickle.dumps(found[-1]))\n"
        "    readings.append(read())\n"
        "assert copies in ([], readings)\n"
        "print(json.dumps([each.fingerprints for each in found]))"
    )
    command = [sys.executable, "script.py"]
    first, second = (
        json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}))
        for seed in "12"
    )
    assert first == second


def test_a_copy_leaves_the_original_alone(notebook):
    exec("notes = []\nread = lambda: notes.append(0) or len(notes)" + PROBE, notebook)
    measure, classes = notebook["Probe"].measure, packed()
    assert [reading(classes), reading(classes)] == [1, 1]
    assert notebook["notes"] == [] and notebook["Probe"].measure is measure


def test_a_module_s_copy_shares_its_globals_with_its_functions(notebook, tools):
    tools.RATE = 5
    exec("import tools\nread = lambda: tools.double() or tools.RATE" + PROBE, notebook)
    assert (reading(packed()), tools.RATE) == (10, 5)


def test_a_value_that_a_file_imports_is_sent_and_compared(tools):
    tools.RATE = 5
    Path("mine.py").write_text("from tools import RATE\nread = lambda: RATE" + PROBE)
    study = tiny({"mechanisms": "mine.py:Probe", "steps": 2})
    assert reading(pack(["mine.py:Probe"])) == 5
    assert set(run_here("out", study).measures["value"]) == {5}
    alife.extensions.loading.load_module("mine.py").RATE = 6  # as a new process would import it
    with pytest.raises(alife.InputError, match=r"has changed \(RATE\)"):
        run_here("out", study)


def test_a_file_that_stands_alone_is_sent_as_it_is():
    Path("mine.py").write_text("import threading\nread = threading.Lock().locked" + PROBE)
    assert pack(["mine.py:Probe"])[:3] == ({"mine.py:Probe": {}}, None, None)


def test_copies_do_not_repeat_the_draws_of_numpy_s_own_generator(notebook):
    exec("from numpy.random import random as read" + PROBE, notebook)
    classes = packed()
    np.random.random()
    assert reading(classes) != reading(classes) and packed().fingerprints == classes.fingerprints


def test_an_error_in_a_copy_names_its_line(notebook):
    exec(compile("\nread = lambda: 1 / 0" + PROBE, "cell.py", "exec"), notebook)
    with pytest.raises(alife.AlifeError, match=r"ZeroDivisionError at cell\.py:2"):
        run_here("out", tiny({"mechanisms": "__main__:Probe"}))


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        ("import threading\nlock = threading.Lock()\nread = lambda: lock.locked() + 5", "pickled"),
        ("def read():\n import tools\n return tools.RATE", 'imports "tools"'),
        ("import numba, tools\nread = numba.njit(lambda: tools.RATE)", "Numba"),
    ],
)
def test_a_class_that_cannot_be_sent_runs_here(notebook, tools, cell, why):
    tools.RATE = 5
    exec(cell + PROBE, notebook)
    study = tiny({"mechanisms": "__main__:Probe", "replicates": 2, "steps": 2})
    assert set(alife.load(alife.run(study, workers=2)).measures["value"]) == {5}
    with pytest.raises(alife.InputError, match=f"cannot be sent to Dask workers.*{why}"):
        alife.run(study, scheduler="no address")


def test_a_worker_with_another_python_refuses_the_class(notebook):
    exec("read = int" + PROBE, notebook)
    with pytest.raises(alife.InputError, match=r"from Python 3\.0"):
        packed()._replace(python="3.0").unpack()
