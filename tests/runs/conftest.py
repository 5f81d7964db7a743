import pytest
from folders import run_here, write_study

from alife.runs.workers.runner import Runner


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
