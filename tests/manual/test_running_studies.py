"""`python -m analysis` runs each study once, and reports those that fail."""

from pathlib import Path

import pytest

from analysis import __main__ as runner

STUDY = """
from pathlib import Path

if __name__ == "__main__":
    with open("started", "a") as started:
        started.write("{name} ")
    Path("runs/figures").mkdir(exist_ok=True)
    Path("runs/figures/{name}.png").write_text("new")
    print("The answer.")
    raise SystemExit({status})
"""


@pytest.fixture(autouse=True)
def two_studies(workdir, monkeypatch):
    """Put a package `analysis` in the current folder, where each study's process will find it."""
    folder = Path("analysis", "made_up")
    folder.mkdir(parents=True)
    (folder.parent / "__init__.py").touch()
    for name, status in (("failing", 1), ("working", 0)):
        (folder / f"{name}.py").write_text(STUDY.format(name=name, status=status))
        (folder / f"{name}.png").write_text("old")
    monkeypatch.setattr(runner, "HERE", folder.parent)


def test_an_unknown_name_is_refused_before_anything_runs():
    with pytest.raises(SystemExit, match=r"no study made_up\.typo.*made_up\.working"):
        runner.main(["made_up.working", "made_up.typo"])
    assert not Path("started").exists()


def test_a_finished_study_is_kept_and_not_run_again():
    runner.main(["made_up.working"])
    runner.main(["made_up.working"])
    assert Path("started").read_text() == "working "
    assert Path("runs/studies/made_up.working.txt").read_text() == "The answer.\n"
    assert Path("analysis/made_up/working.png").read_text() == "new"


def test_a_failing_study_leaves_no_file_and_does_not_stop_the_next():
    with pytest.raises(SystemExit, match=r"^These studies failed: made_up\.failing$"):
        runner.main([])
    assert [path.name for path in Path("runs/studies").iterdir()] == ["made_up.working.txt"]
    assert Path("analysis/made_up/failing.png").read_text() == "old"
