"""A report and the usual figures need no replay, so they are whole for any folder that opens."""

import re
from pathlib import Path

import pytest
from folders import LEARNER, command, run_here
from worlds import small_tissues

from alife.store import formats, trust

SEA = {"name": "sea", "rock": True, "circle": {"latitude": -90, "longitude": 0, "radius": 40}}


def made_by(capsys):
    capsys.readouterr()
    command("plot out")
    names = capsys.readouterr().out.split()
    command("report out")
    return names, re.findall(r'<img[^>]*alt="([^"]*)"', Path("out/report.html").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("obstacle", ["laws", "--trust"])
def test_the_same_figures_are_drawn(workdir, monkeypatch, capsys, obstacle):
    Path("mine.py").write_text(f"{LEARNER}# {obstacle}")
    keys = {"steps": 8, "mechanisms": ["mine.py:Drought"], "geography.regions": [SEA]}
    run_here("trunk", small_tissues(keys))
    run_here("out", {"start": {"from": "trunk"}, "steps": 16, "seasons": True})
    usual = made_by(capsys)
    assert min(map(len, usual)) > 5
    if obstacle == "laws":
        monkeypatch.setattr(formats, "LAWS_VERSION", formats.LAWS_VERSION + 1)
    else:
        monkeypatch.setattr(trust, "_is_listed", lambda entry: False)
    assert made_by(capsys) == usual
    for asked in ("--at 11", "range --level 1 --steps 8:"):
        command(f"plot out {asked}", code=2)
        assert obstacle in capsys.readouterr().err
