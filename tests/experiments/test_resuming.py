"""Going on in a folder that already holds runs, whatever happened to it."""

import errno
import itertools
import json
import os
import shutil
import zipfile
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from folders import assert_same_tables, contents, run_here, tiny

import alife
from alife.logs.tables import LOG_TABLES

CHECKPOINT = Path("out/state/tiny-r0/checkpoint.npz")


def test_25_steps_extended_to_50(study, reference, jobs):
    assert run_here("out", alife.load_scenario(study, {"steps": 25})).bands["step"].max() == 25
    jobs.clear()
    assert_same_tables(run_here("out", study).folder, reference)
    assert sorted(step for _, step in jobs) == [25] * 4 + [30] * 4 + [40] * 4


@pytest.mark.parametrize("steps", [0, 20])
def test_extending_from_a_step_that_is_logged_anyway(workdir, steps):
    run_here("out", tiny({"steps": steps}))
    assert_same_tables(run_here("out", tiny()).folder, run_here("whole", tiny()).folder)


def test_more_replicates_and_values_do_only_the_new_work(study, reference, jobs):
    fewer = {"replicates": 1, "sweep": {"organisms.mutation": [0.4]}}
    (old,) = run_here("out", alife.load_scenario(study, fewer)).runs["run"]
    jobs.clear()
    assert_same_tables(run_here("out", study).folder, reference)
    assert len(jobs) == 15 and old not in dict(jobs)
    jobs.clear()
    run_here("out", study)
    assert jobs == []


def test_a_full_buffer_ends_a_stretch_early_and_changes_no_row(study, reference, jobs, monkeypatch):
    monkeypatch.setattr("alife.experiments.workers.runner.MAX_BUFFER_BYTES", 10_000)
    assert_same_tables(run_here("out", study).folder, reference)
    assert any(step % 10 for _, step in jobs)


def test_a_run_is_made_again_from_its_own_folder(study, reference):
    batch = alife.load(reference)
    name = batch.runs["run"].iloc[-1]
    again = run_here("again", reference / "state" / name / "scenario.yaml")
    labels = ["run", "variant", "replicate", "organisms.mutation"]
    for table in LOG_TABLES:
        frames = alife.load(reference, name)[table], again[table]
        pd.testing.assert_frame_equal(*(f.drop(columns=labels, errors="ignore") for f in frames))


def test_a_run_s_checkpoint_opens_as_a_world_that_goes_on(study, reference):
    short = run_here("out", alife.load_scenario(study, {"steps": 25}))
    name = short.runs["run"].iloc[-1]
    shutil.rmtree(study.parent)
    world = alife.World.load(f"out/state/{name}/checkpoint.npz")
    world.run(25)
    assert (world.owners == alife.load(reference).field(name).owners).all()


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"world.width": 43}, "world.width: was 41, now 43"),
        ({"steps": 49}, "steps: was 50, now 49"),
        ({"replicates": 1}, "replicates: was 2, now 1"),
        ({"seed": 2}, "seed: was 1, now 2"),
        ({"log.every": 5}, "log.every: was 4, now 5"),
        ({"climate.equator.light": 9}, r"climate.equator.light: was [\d.]+, now 9"),
        ({"sweep": {"organisms.mutation": [0.4]}}, 'mutation=0.05": left out'),
        ({"name": "other"}, 'scenario "tiny".* left out'),
        ("mine.py", "mine.py: the file has changed"),
        ("seed.rle", "seed.rle: the file has changed"),
    ],
)
def test_any_other_change_is_refused(study, reference, change, shown):
    before = contents(shutil.copytree(reference, "out"))
    if isinstance(change, str):
        study.with_name(change).write_text("# edited\n" + study.with_name(change).read_text())
    with pytest.raises(alife.InputError, match=shown):
        run_here("out", alife.load_scenario(study, {} if isinstance(change, str) else change))
    assert contents("out") == before


def test_a_stranger_s_folder_is_left_alone(workdir):
    Path("out/runs").mkdir(parents=True)
    with pytest.raises(alife.InputError, match="not a run folder"):
        run_here("out", tiny())
    assert list(Path("out").iterdir()) == [Path("out/runs")]


def full_after(n_files):
    writes = itertools.count()

    def fsync(_):
        if next(writes) >= n_files:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return mock.patch("os.fsync", fsync)


@pytest.mark.slow
def test_a_disk_that_fills_at_each_write_in_turn(workdir):
    """While a finished run is extended, which is when old rows are replaced."""
    scenario = tiny({"steps": 14})
    old, whole = run_here("old", tiny({"steps": 7})), run_here("whole", scenario)
    for n_files in itertools.count():
        out = shutil.copytree("old", Path(f"out{n_files}"))
        try:
            with full_after(n_files):
                run_here(out, scenario)
            break
        except alife.AlifeError as error:
            assert "cannot write" in str(error) and "Free some space" in str(error)
        assert not list(out.rglob("*.draft"))
        seen = alife.load(out).bands
        expected = old.bands if seen["step"].max() == 7 else whole.bands.head(len(seen))
        assert len(seen) >= 10 and seen.equals(expected)
        assert_same_tables(run_here(out, scenario).folder, "whole", ("runs", "bands", "lives"))
    assert n_files > 20


@pytest.mark.parametrize("denied", ["filelock.FileLock.acquire", "pathlib.Path.replace"])
def test_a_read_only_folder(workdir, denied, monkeypatch):
    """Mocked, since root may write anywhere: once at the lock, and once at the first file."""
    before = contents(run_here("out", tiny()).folder)
    monkeypatch.setattr("alife.store.files.SECONDS_FOR_A_READER", 0.05)
    refusal = mock.patch(denied, side_effect=PermissionError(errno.EACCES, "Permission denied"))
    with refusal, pytest.raises(alife.AlifeError, match=r"cannot write.*out.*Permission denied"):
        run_here("out", tiny({"steps": 30}))
    assert contents("out") == before


def test_a_run_with_a_truncated_checkpoint_is_mended_and_then_extended(workdir):
    run_here("out", tiny())
    CHECKPOINT.write_bytes(CHECKPOINT.read_bytes()[:2000])
    longer = tiny({"steps": 30})
    assert_same_tables(run_here("out", longer).folder, run_here("whole", longer).folder)


def test_a_newer_checkpoint(workdir):
    run_here("out", tiny())
    with zipfile.ZipFile(CHECKPOINT, "w") as archive:
        archive.writestr("header.json", '{"format": 99}')
    before = contents("out")
    with pytest.raises(alife.InputError, match=r"format version 99.*upgrade"):
        run_here("out", tiny({"steps": 30}))
    assert contents("out") == before


def test_a_newer_manifest(workdir):
    run_here("out", tiny())
    Path("out/batch.json").write_text(json.dumps({"format": 99}))
    before = contents("out")
    for attempt in (lambda: run_here("out", tiny()), lambda: alife.load("out")):
        with pytest.raises(alife.InputError, match=r"format version 99.*upgrade"):
            attempt()
    assert contents("out") == before
