import os
import tempfile

import pytest
from folders import run_here, tiny, write_study
from hypothesis import HealthCheck, settings

from alife.experiments.workers.runner import Runner

RIVALS = ["greedy", "random"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--renew", action="store_true", help="Write examples' output into the manual.")


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs POSIX signals or limits")


@pytest.fixture(scope="session", autouse=True)
def own_data_folder():
    """Keeps the code that the tests run off the developer's own list of trusted code."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", folder)
        yield


@pytest.fixture
def study(workdir):
    return write_study(workdir / "study")


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """The folder of the study, run in one go with no workers."""
    folder = tmp_path_factory.mktemp("reference")
    return run_here(folder / "out", write_study(folder / "study")).folder


@pytest.fixture
def trap(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAP", str(tmp_path / "trap"))
    return tmp_path / "trap"


@pytest.fixture
def jobs(monkeypatch):
    """The run and first step of each job that is done."""
    done, do = [], Runner.do

    def spy(self, job, *rest):
        done.append((job.run, job.first_step))
        return do(self, job, *rest)

    monkeypatch.setattr(Runner, "do", spy)
    return done


@pytest.fixture
def no_fsync(monkeypatch):
    """For tests that write many folders, and cut no power."""
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.fixture(scope="session")
def sweep(tmp_path_factory):
    """The folder of two variants of six runs. Without light the second has less energy."""
    changes = {"steps": 22, "replicates": 6, "sweep": {"climate.equator.light": [9, 0]}}
    changes |= {"checkpoint.every": 100, "start.founders": 24, "organisms.learners": RIVALS}
    return run_here(tmp_path_factory.mktemp("sweep"), tiny(changes)).folder


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Variants with other genes, other bands, no organisms, and nobody left alive."""
    variants = [
        {"name": "base"},
        {"name": "marching", "organisms.learners": "puppets:Marching", "seed": 5, "steps": 9},
        {"name": "bare", "organisms": False, "climate": [{"name": "all"}]},
        {"name": "extinct", "start.founders": 0, "organisms.arising": False},
    ]
    changes = {"steps": 8, "replicates": 2, "sweep": variants}
    return run_here(tmp_path_factory.mktemp("mixed"), tiny(changes)).folder


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """One run in which every name is something that a page, a sheet or a figure might run."""
    climate = [{"name": name, "share": 0.25} for name in ("=1+1", "$\\oops$", "_x", "a\r@b")]
    changes = {
        "name": "<script>",
        "description": "<img src=x onerror=alert(1)>",
        "climate": climate,
        "organisms.learners": [{"name": "greedy", "label": "</td><b>{0}"}, "random"],
        "sweep": [{"name": "-2+3"}],
    }
    return run_here(tmp_path_factory.mktemp("hostile"), tiny(changes)).folder
