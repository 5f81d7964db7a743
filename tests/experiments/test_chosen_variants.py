"""`alife run --variant`."""

import json
from pathlib import Path

import pytest
from folders import TINY, assert_same_tables, command, contents

import alife

SWEEP = [{"name": "calm"}, {"name": "wild", "organisms.mutation": 0.4}, {"name": "old", "seed": 9}]


@pytest.fixture(autouse=True)
def three(workdir, no_fsync):
    for name in ("tiny", "other"):
        Path(f"{name}.yaml").write_text(json.dumps(TINY | {"name": name, "sweep": SWEEP}))


def run(line, code=0):
    command(f"run {line} --no-figures", code)


def held(folder="runs/tiny"):
    runs = alife.load(folder).runs
    assert set(runs["status"]) == {"finished"}
    return sorted(zip(runs["variant"], runs["steps"], strict=True))


def test_variants_run_one_by_one_make_the_whole_batch(jobs):
    run("tiny.yaml --variant wild")
    assert held() == [("wild", 25)]
    run("tiny.yaml --variant calm")
    assert held() == [("calm", 25), ("wild", 25)]
    run("tiny.yaml")
    assert len(jobs) == len(set(jobs))
    run("tiny.yaml --out whole")
    assert_same_tables("runs/tiny", "whole", ["runs", "bands", "lives"])


def test_only_the_chosen_grow():
    run("tiny.yaml --variant wild --variant old")
    run("runs/tiny --variant old --steps 30")
    run("tiny.yaml --variant calm --set replicates=2")
    assert held() == [("calm", 25), ("calm", 25), ("old", 30), ("wild", 25)]
    run("runs/tiny --variant old --out again")
    assert held("again") == [("old", 30)]


def test_the_others_in_the_folder_must_still_match(capsys):
    run("tiny.yaml --variant wild")
    before = contents("runs")
    run("tiny.yaml --variant calm --set organisms.maturity=5", code=2)
    assert "organisms.maturity: was 2, now 5" in capsys.readouterr().err
    assert contents("runs") == before


def test_a_harmed_run_of_another_variant_is_mended():
    run("tiny.yaml --variant wild")
    min(Path("runs/tiny/bands").iterdir()).unlink()
    run("tiny.yaml --variant calm")
    assert held() == [("calm", 25), ("wild", 25)]


def test_the_dry_run_lists_only_the_chosen(capsys):
    run("tiny.yaml other.yaml --out both --variant 'other: calm' --variant old")
    capsys.readouterr()
    run("tiny.yaml other.yaml --out both --variant 'tiny: wild' --dry-run")
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("tiny-") and line.endswith("wild")
    assert [name for name, _ in held("both")] == ["calm", "old", "old"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tiny.yaml --variant calm --variant wilde", 'no variant "wilde". Did you mean "wild"?'),
        ("tiny.yaml --variant wild --set organisms.mutation=0", "would do nothing"),
        ("tiny.yaml other.yaml --variant 'tiny: old'", 'none of the scenario "other"'),
    ],
)
def test_what_would_do_nothing_is_refused(capsys, line, message):
    run(line, code=2)
    assert message in capsys.readouterr().err and not Path("runs").exists()
