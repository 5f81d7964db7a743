"""A folder that was made under other laws opens and can be branched from, and takes no step."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from folders import command, contents, run_here, tiny

import alife
from alife.store import formats

FIXTURES = Path(__file__).parents[1] / "fixtures"
TODAY = formats.LAWS_VERSION

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")


def raise_the_laws(monkeypatch):
    monkeypatch.setattr(formats, "LAWS_VERSION", TODAY + 1)


@pytest.fixture(params=range(1, formats.FORMAT_VERSION + 1))
def laws(request, monkeypatch):
    """Those of the folder `old`."""
    shutil.copytree(FIXTURES / f"format-{request.param}/run", "old")
    raise_the_laws(monkeypatch)
    return 1 if request.param < 4 else TODAY


def test_it_opens_and_plots(laws):
    results = alife.load("old")
    assert results.runs["laws"].tolist() == [laws]
    assert np.array_equal(results.world().owners, results.field().owners)
    command("plot old bands")
    command("plot old map --at 25")
    command("export old specimen --out found.yaml")
    assert Path("old/figures/bands.png").exists() and alife.Specimen.load("found.yaml").body


@pytest.mark.parametrize(
    "line",
    [
        "run old/ --steps 30",
        "run old/ --steps 30 --dry-run",
        "run old/ --set replicates=2",
        "plot old map --at 13",
        "plot old range --level 1",
        "export old film --steps 20:25 --out film.gif",
    ],
)
def test_no_step_is_taken_in_it(laws, capsys, line):
    before = contents("old")
    command(line, code=2)
    assert f"version {laws} of the laws" in capsys.readouterr().err
    assert contents("old") == before


def test_the_advice_works(laws, capsys):
    command("run old/ --steps 30", code=2)
    advice = capsys.readouterr().err
    start = re.search("`(start.from: .*?)`", advice)[1]
    Path("on.yaml").write_text(f"{start}\nsteps: 30")
    branch = run_here("on", "on.yaml")
    assert f"laws {laws} to {TODAY + 1}" in branch.events["detail"].tolist()
    assert np.array_equal(branch.world(25).owners, alife.load("old").field().owners)
    command(re.search("afresh: alife (.*)", advice)[1] + " --no-figures")
    assert alife.load("NEW").runs[["steps", "laws"]].to_numpy().tolist() == [[25, TODAY + 1]]


def test_it_can_be_verified_and_not_mended(laws, capsys):
    manifest = Path("old/batch.json").read_bytes()
    command("run old/ --no-figures")
    assert Path("old/batch.json").read_bytes() == manifest
    min(Path("old/bands").iterdir()).unlink()
    before = contents("old")
    command("run old/ --no-figures", code=2)
    assert "cannot be mended" in capsys.readouterr().err and contents("old") == before


@pytest.mark.parametrize("lost", ["runs/tiny-r0.parquet", "state/tiny-r0/scenario.yaml"])
def test_a_damaged_run_is_left_as_it_is_and_a_reader_is_told_what_to_do(laws, lost):
    Path("old", lost).unlink()
    before = contents("old")
    command("run old/ --no-figures", code=2)
    assert contents("old") == before
    with pytest.raises(alife.InputError, match=r"cannot mend it.*alife run old/ --out NEW"):
        alife.load("old").world()


def test_its_manifest_is_restored_as_it_was():
    shutil.copytree(FIXTURES / "format-3/run", "old")
    Path("old/batch.json").unlink()
    command("run old/ --no-figures")
    assert (
        Path("old/batch.json").read_bytes() == (FIXTURES / "format-3/run/batch.json").read_bytes()
    )


def test_a_lost_manifest_does_not_hide_the_laws(monkeypatch):
    run_here("old", tiny())
    raise_the_laws(monkeypatch)
    Path("old/batch.json").unlink()
    shutil.rmtree("old/.spare")
    with pytest.raises(alife.InputError, match=f"version {TODAY} of the laws"):
        run_here("old", tiny({"steps": 30}))


def test_an_unfinished_run_is_not_resumed(monkeypatch):
    run_here("old", tiny({"steps": 10}))
    with monkeypatch.context() as patched, pytest.raises(alife.AlifeError):
        patched.setattr("alife.experiments.workers.runner.Runner._do", lambda *_: 1 / 0)
        run_here("old", tiny())
    raise_the_laws(monkeypatch)
    with pytest.raises(alife.InputError, match="cannot be resumed"):
        run_here("old", tiny())


def test_a_kept_checkpoint_opens_and_can_be_branched_from(monkeypatch):
    expected = run_here("old", tiny({"checkpoint.keep": True})).world(10).owners
    raise_the_laws(monkeypatch)
    assert np.array_equal(alife.load("old").world(10).owners, expected)
    branch = run_here("on", {"start": {"from": "old", "step": 10}})
    assert f"laws {TODAY} to {TODAY + 1}" in branch.events["detail"].tolist()
