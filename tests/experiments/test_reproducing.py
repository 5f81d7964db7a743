"""A run folder as the only source of its runs."""

import json
import shutil
from pathlib import Path

import pytest
from folders import TINY, assert_same_tables, command, run_here, write_study

import alife


@pytest.fixture
def inherited(workdir):
    """A finished sweep that has been moved, and whose scenario and files are gone."""
    run_here("first", write_study(Path("source")))
    shutil.rmtree("source")
    return Path("first").rename("moved here")


def test_a_whole_batch_again(inherited):
    command("run 'moved here' --out again --no-figures")
    assert_same_tables("again", inherited)


def test_one_run_again(inherited):
    name = alife.load(inherited).runs["run"].iloc[-1]
    again, first = run_here("one", inherited / "state" / name), alife.load(inherited, name)
    numbers = ["step", "wild_cells", "body_cells", "energy", "births"]
    assert again.bands[numbers].equals(first.bands[numbers])


def test_it_goes_on_in_the_same_folder(inherited):
    command("run 'moved here' --steps 60 --set replicates=3 --no-figures")
    assert alife.load(inherited).runs["steps"].tolist() == [60] * 6


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("earth", "Give it alone"),
        ("--set organisms.mutation=0.1", "would change the variants"),
        ("--set Organisms.Mutation=0.1", "would change the variants"),
        ("--set 'organisms={mutation: 0.1}'", "would change the variants"),
        ("--set 'Sweep={steps: [1, 2]}'", "would change the variants"),
    ],
)
def test_what_does_not_go_with_a_folder(inherited, capsys, more, message):
    command(f"run 'moved here' {more} --out again", code=2)
    assert message in capsys.readouterr().err


def test_an_edited_copy_is_not_passed_off_as_the_original(inherited):
    for copy in inherited.rglob("mine.py"):
        copy.write_text(copy.read_text() + "# edited")
    with pytest.raises(alife.InputError, match="no unchanged copy of mine"):
        run_here("again", inherited)


def test_a_scenario_comes_before_a_folder_of_its_name(workdir):
    for steps in (3, 5):
        Path("tiny.yaml").write_text(json.dumps(TINY | {"steps": steps}))
        assert run_here("tiny", "tiny").runs["steps"].item() == steps


def test_a_learner_that_failed_at_once_can_be_corrected(workdir):
    study, learner = write_study(Path("source")), Path("source/mine.py")
    sound = learner.read_text()
    learner.write_text(sound.replace('"food"', '"foods"'))
    with pytest.raises(alife.AlifeError, match="4 of the runs"):
        run_here("out", study)
    learner.write_text(sound)
    assert set(run_here("out", study).runs["status"]) == {"finished"}
