"""Each release's scenarios give that release's numbers, row for row."""

import shutil

import pytest
from release import results, second
from release.record import RELEASES, recorded

BASELINES = {release: recorded(release, "baseline") for release in RELEASES}
COLUMNS = {
    release: {
        table: columns
        for table, columns in recorded(release, "interface")["columns"].items()
        if not table.startswith("compare")
    }
    for release in RELEASES
}
SECOND, SECOND_COLUMNS = BASELINES[RELEASES[1]], COLUMNS[RELEASES[1]]


@pytest.mark.parametrize("name", results.CASES)
def test_a_scenario(workdir, name):
    folder = results.run_case(name)
    for release in RELEASES:
        assert results.of_folder(folder, COLUMNS[release]) == BASELINES[release][name], release


@pytest.mark.parametrize("name", second.CASES)
def test_a_scenario_of_the_second_release(workdir, name):
    assert second.of_case(name, SECOND_COLUMNS) == SECOND[name]


@pytest.mark.parametrize("name", second.BRANCHES)
def test_a_branch(workdir, name):
    assert second.of_branch(name, SECOND_COLUMNS) == SECOND[name]


def test_removing_organisms_from_python():
    assert {results.of_removals()} == {each["removals"] for each in BASELINES.values()}


def test_changing_placing_and_forking_from_python(workdir):
    assert second.of_edits() == SECOND["edits"]


def test_a_stored_checkpoint_goes_on():
    expected = {each["stored checkpoint"] for each in BASELINES.values()}
    assert {results.of_stored_checkpoint()} == expected
    assert second.of_stored_checkpoint() == SECOND["second checkpoint"]


def test_a_stored_run_goes_on(workdir):
    for release in RELEASES:
        assert results.of_stored_run(COLUMNS[release]) == BASELINES[release]["stored run"]
        shutil.rmtree("runs")
    assert second.of_stored_run(SECOND_COLUMNS) == SECOND["second run"]
