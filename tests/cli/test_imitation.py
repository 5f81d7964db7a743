"""The commands work under Windows's and macOS's limits, as far as Linux can imitate those."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from folders import write_study

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="other systems need no imitation"),
]

LITTER = (".DS_Store", "._status.json", "._part.parquet", "Thumbs.db", "desktop.ini")


@pytest.fixture
def python(tmp_path):
    """Return a function that runs Python in `tmp_path / "disk"`, and gives back the result."""
    site, disk = tmp_path / "site", tmp_path / "disk"
    site.mkdir()
    (disk / "temp").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("windows_like.py"), site / "sitecustomize.py")
    environment = os.environ | {
        "IMITATED_DISK": str(disk),
        "TMPDIR": str(disk / "temp"),
        "PYTHONPATH": os.pathsep.join([str(site), *sys.path]),
        "PYTHONIOENCODING": "cp1252",
        "PYTHONWARNDEFAULTENCODING": "1",
    }
    return lambda *words: subprocess.run(
        [sys.executable, *words], cwd=disk, env=environment, capture_output=True, timeout=600
    )


@pytest.mark.parametrize(
    "code",
    [
        "open('con.txt', 'wb')",
        "open('Map', 'wb'); open('map', 'wb')",
        "import os; held = open('a', 'wb'); os.replace('a', 'b')",
    ],
)
def test_the_imitation_refuses_what_those_systems_do(python, code):
    assert b"not portable" in python("-c", code).stderr


def test_a_study_with_awkward_names_is_run_extended_and_read(python, tmp_path):
    disk = tmp_path / "disk"
    study = write_study(disk / "Ann's 実験")
    keys = json.loads(study.read_text("utf-8")) | {"name": 'λ: "why?" <1/2>', "steps": 20}
    text = json.dumps(keys, ensure_ascii=False, indent=1)
    study.write_text(text, encoding="utf-8-sig", newline="\r\n")  # as Notepad saves it

    def alife(*words):
        result = python("-m", "alife", *map(str, words))
        assert result.returncode == 0, result.stderr.decode("cp1252")
        return result.stdout

    alife("run", study, "--workers", 2)
    (folder,) = (disk / "runs").iterdir()
    for place in [folder, *filter(Path.is_dir, folder.rglob("*"))]:
        for name in LITTER:
            (place / name).write_bytes(b"\0\5\x16\7")
    alife("run", study, "--steps", 30, "--workers", 2, "--no-figures")
    alife("run", "barren", "--set", "name=con", "--steps", 2, "--no-figures")
    alife("compare", folder)
    alife("plot", folder, "map", "--at", 15)
    alife("report", folder)
    alife("export", folder, "film", "--steps", "0:4", "--out", "映画.gif")
    (disk / "runs.csv").write_bytes(alife("export", folder, "runs"))
    runs = pd.read_csv(disk / "runs.csv")
    assert runs["scenario"].tolist() == [keys["name"]] * 4
