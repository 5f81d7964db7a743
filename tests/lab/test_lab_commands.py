import json
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

from alife import lab
from alife.cli import main

MANUAL = (Path(__file__).parents[2] / "docs" / "reference" / "lab.md").read_text(encoding="utf-8")


@pytest.fixture
def alife(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, check its exit code, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def alife(line, code=0):
        monkeypatch.setattr(sys, "argv", ["alife", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == code, printed.err
        return printed

    return alife


def test_the_manual_names_the_whole_catalogue():
    assert [name for name in lab.catalogue() if f"`{name}" not in MANUAL] == []


def test_a_run_can_be_continued_from_its_file(alife):
    """Under B0 this needs the generation's parity, and on a plane the place."""
    for rule in ("B013568/S01", "B3/S23:P12,12"):
        alife(f"pattern run r-pentomino --rule {rule} --steps 7 --out half.cells")
        whole = alife(f"pattern run r-pentomino --rule {rule} --steps 14 --json").out
        assert alife("pattern run half.cells --steps 7 --json").out == whole


def test_a_rule_file_can_run_a_pattern(alife):
    alife("rule show B2/S --out seeds.rule")
    assert (
        json.loads(alife("pattern run block --rule seeds.rule --steps 1 --json").out)["width"] == 4
    )


def test_an_empty_file_warns_on_stderr(alife):
    Path("none.rle").write_text("x = 0, y = 0\n!")
    printed = alife("pattern run none.rle --json")
    assert json.loads(printed.out)["population"] == 0
    assert printed.err == "warning: none.rle has no live cells.\n"


def test_the_table_of_collisions_is_saved(alife):
    rows = json.loads(alife("pattern collide block --heading SE --json --out t.csv").out)
    assert pd.read_csv("t.csv").to_dict("records") == rows


def test_breeding_shows_progress_and_draws(alife):
    clean = lab.sample_page(width=200, height=120)
    lab.write_image(clean, "page.png")
    lab.write_image(lab.add_noise(clean), "$a_$.png")
    printed = alife(
        "rule breed --noisy '$a_$.png' --clean page.png --out page.rule --generations 30"
    )
    assert "generation 30 of 30" in printed.err and "generation" not in printed.out
    assert lab.read_image("page-before-after.png").any()
    alife("rule apply page.rule '$a_$.png' --out out.png")
    assert f"{(lab.read_image('out.png') != clean).mean():.2%} after" in printed.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pattern run a.rle --out ./a.rle", "would be overwritten"),
        ("pattern convert a.rle a.rle", "would be overwritten"),
        ("pattern run a.rle --out .", "is a folder"),
        ("pattern run a.rle --steps 999999999999 --out b.doc", "gives no format"),
        ("pattern convert a.rle --format rel", 'Did you mean "rle"'),
        ("pattern run '[b]x.rle'", "[b]x.rle: no such file"),
        ("pattern run a.png", "a.png:1:"),
        ("pattern run .", "cannot be read"),
        ("pattern classify a.rle --rule B3/S23:K9*,9", 'a.rle: ":K9*,9" is a Klein bottle'),
        ("pattern collide block --out t.xlsx", ".csv or .parquet"),
        ("rule show a.rle", "a.rle: rule"),
        ("rule cross 23/3 /2 --by nand", 'Did you mean "and"'),
        ("rule apply 23/3 a.png --out a.png", "would be overwritten"),
        ("rule apply 23/3 a.rle --out b.png", "not an image"),
        ("rule apply 23/3 a.png --out b.jpg", "end the name with"),
        ("rule breed --clean a.png --out a.png", "would be overwritten"),
        ("rule breed --clean a.png --out b.rule --picture a.png", "would be overwritten"),
        ("rule breed --clean a.png --noisy a.png --noise 0.1 --out b.rule", "one or the other"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_touched(alife, line, message):
    Path("a.rle").write_text("3o!")
    lab.write_image([[1, 0], [0, 1]], "a.png")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    printed = alife(line, code=2)
    assert message in printed.err and not printed.out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
