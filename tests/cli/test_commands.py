"""`alife run` and the commands that read its folder, as a user types them."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from folders import TINY, command, contents, run_here, tiny

import alife


@pytest.fixture(autouse=True)
def scenario_file(workdir):
    Path("tiny.yaml").write_text(json.dumps(TINY))


@pytest.mark.slow
def test_a_run_from_start_to_report(capsys):
    command("run tiny.yaml --steps 12 --seed 3 --set organisms.learners=[greedy,random]")
    printed, results = capsys.readouterr().out, alife.load("runs/tiny")
    assert f"Organisms at the end: {results.runs['organisms'][0]}." in printed
    assert list(results.runs.loc[0, ["seed", "steps"]]) == [3, 12]
    for name in ("bands.png", "map.png"):
        path = Path("runs/tiny/figures", name)
        assert str(path) in printed and path.is_file()

    command("plot runs/tiny levels --per-area --out levels.svg")
    assert "organisms per 1,000 habitable cells" in Path("levels.svg").read_text(encoding="utf-8")
    command("compare runs/tiny --no-figures")
    assert "Too few runs" in capsys.readouterr().out
    command("compare runs/tiny --json")
    rows = json.loads(capsys.readouterr().out)
    assert sum(row["share"] for row in rows) == pytest.approx(1) and rows[0]["share_low"] is None
    command("export runs/tiny bands")
    assert len(pd.read_csv(io.StringIO(capsys.readouterr().out))) == len(results.bands)
    command("export runs/tiny phylogeny --first-parents --out tree.csv")
    assert len(pd.read_csv("tree.csv")) == len(results.lives)
    command("report runs/tiny")
    page = Path("runs/tiny/report.html").read_text(encoding="utf-8")
    assert "alife run tiny.yaml --steps 12 --seed 3" in page


def test_a_dry_run_of_several_scenarios_lists_the_runs_and_writes_nothing(capsys):
    command("run tiny.yaml lush --dry-run --set replicates=2 --set 'sweep={world.noise: [0, 1]}'")
    printed = capsys.readouterr()
    assert len({line.split()[0] for line in printed.out.splitlines()}) == 8
    assert "8 runs would go to" in printed.err and "tiny+lush" in printed.err
    assert not Path("runs").exists()


@pytest.mark.parametrize("failure", ["1 / 0", "__import__('sys').exit()"])
def test_a_failed_run_is_recorded_and_the_rest_go_on(capsys, failure):
    source = f"import alife\nclass Bad(alife.Learner):\n    def act(self, turn): {failure}\n"
    Path("bad.py").write_text(source)
    line = "run tiny.yaml --no-figures --set 'sweep={organisms.learners: [bad.py:Bad, greedy]}'"
    command(line, code=1)
    assert "1 run failed" in capsys.readouterr().out
    runs = alife.load("runs/tiny").runs
    assert list(runs["status"]) == ["failed", "finished"]
    assert "bad.py" in runs["error"][0] and pd.isna(runs["error"][1])
    command(line, code=1)
    assert "1 of them earlier" in capsys.readouterr().out
    command("compare runs/tiny")
    assert "not finished: 1." in capsys.readouterr().err


def test_extinction_is_a_result(capsys):
    command("run tiny.yaml --set start.founders=0 --set organisms.arising=false --no-figures")
    assert "Organisms at the end: 0." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run tiny.yaml --steps many", "whole number"),
        ("run tiny.yaml --set world.widht=5", 'Did you mean "width"'),
        ("run tiny.yaml --set climate.0.share=0.5", "add up to"),
        ("run tiny.yaml --set climate.0.rule=B7/S2", "7"),
        ("run tiny.yaml --set world.width=900001 --set world.height=900000", "memory"),
        ("run missing.yaml", "missing.yaml"),
        ("run tiny.yaml --out tiny.yaml", "cannot write"),
        ("run tiny.yaml --workers 2 --scheduler 127.0.0.1:1", "does not go with"),
        ("run tiny.yaml --steps 3 --set 'sweep={steps: [1, 2]}'", "would do nothing"),
        ("plot nowhere", "not a run folder"),
        ("report .", "not a run folder"),
    ],
)
def test_bad_input_exits_2_before_anything_is_written(capsys, line, message):
    command(line, code=2)
    assert message in capsys.readouterr().err
    assert list(Path().iterdir()) == [Path("tiny.yaml")]


def test_bad_requests_of_a_folder_change_nothing(capsys):
    before = contents(run_here("out", tiny({"log.organisms": False})).folder)
    for line, message in {
        "plot out band": 'Did you mean "bands"',
        "plot out --out out/batch.json": "must end in",
        "plot out --variant other": "does not name one variant",
        "report out --out out/batch.json": "must end in",
        "export out bands --out out/batch.json": "must end in",
        "export out life": 'Did you mean "lives"',
        "export out organisms": "log.organisms",
        "export out lives --first-parents": "only with",
        "run tiny.yaml --out out": "log.organisms: was false, now true",
    }.items():
        command(line, code=2)
        assert message in capsys.readouterr().err
    assert contents("out") == before


def imported_by(*lines):
    """The heavy libraries that these command lines load, and their exit codes."""
    script = (
        "import sys\nfrom alife.cli import main\ncodes = []\n"
        f"for line in {lines!r}:\n"
        "    sys.argv = ['alife', *line.split()]\n"
        "    try: main()\n"
        "    except SystemExit as stop: codes.append(stop.code)\n"
        "print(sorted({'numba', 'mesa', 'pandas'} & set(sys.modules)), codes)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return done.stdout.splitlines()[-1].decode()


def test_help_and_scenario_errors_load_nothing_heavy():
    lines = ("--help", "scenarios", "run arena --dry-run", "run tiny.yaml --set world.widht=5")
    assert imported_by(*lines) == "[] [0, 0, 0, 2]"


@pytest.mark.slow
def test_results_load_neither_numba_nor_mesa():
    run_here("out", tiny({"organisms.learners": ["greedy", "random"], "steps": 4}))
    lines = ("report out", "compare out --no-figures", "export out phylogeny")
    assert imported_by(*lines) == "['pandas'] [0, 0, 0]"
