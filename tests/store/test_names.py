"""Files are written under any name that the system allows, and other names get the reason."""

import errno
import shutil
import sys
from pathlib import Path

import pytest
from folders import command, run_here, tiny
from PIL import Image

import alife
from alife.store.files import write_atomically, writing


@pytest.mark.parametrize(
    "name", ["NUL.png", "com3.tar.gz", "aux/map.png", "level>3.csv", "12:30.npz", "runs./a.png"]
)
def test_a_name_that_windows_would_misread_is_refused_there(workdir, monkeypatch, name):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(alife.InputError, match=r"Windows .* Choose another name"):
        write_atomically(Path(name), b"data")
    assert list(workdir.iterdir()) == []


@pytest.mark.parametrize("name", ["console.png", "com.csv", "a/../.con", "forêt 2.npz"])
def test_other_names_are_written_on_windows(workdir, monkeypatch, name):
    monkeypatch.setattr(sys, "platform", "win32")
    write_atomically(workdir / name, b"data")
    assert Path(name).read_bytes() == b"data"


@pytest.mark.posix
def test_a_name_that_only_just_fits_is_written_and_a_longer_one_gets_the_reason(workdir):
    write_atomically(Path("n" * 255), b"data")
    with pytest.raises(alife.AlifeError, match="Choose a shorter name"):
        write_atomically(Path("n" * 256), b"data")
    assert [each.name for each in workdir.iterdir()] == ["n" * 255]


def test_a_path_that_is_too_long_for_windows_is_not_blamed_on_space(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(alife.AlifeError, match="less deep"), writing(Path(*["folder"] * 40)):
        raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified")


def test_a_picture_cannot_replace_its_rule_on_a_disk_that_ignores_case(workdir, capsys):
    command("rule breed --clean page.png --out Best.png --picture best.PNG", code=2)
    assert "a name of its own" in capsys.readouterr().err


def test_a_figure_cannot_replace_a_map_that_has_a_second_name(workdir, capsys):
    """A link stands for a name in another case, on a disk that ignores case."""
    Image.new("L", (8, 4), 200).save("sun.png")
    Path("other.png").hardlink_to("sun.png")
    Path("lit.yaml").write_text("geography: {light: sun.png}", "utf-8")
    command("plot lit.yaml map --out other.png", code=2)
    assert "own maps" in capsys.readouterr().err


def test_figures_of_different_requests_have_short_names_of_their_own(workdir):
    run_here("out", tiny({"replicates": 2}))
    tails = [">=13", "<=13", f">={'0' * 200}14", f">={'0' * 200}15"]
    for tail in tails:
        command(f"plot out comparison --measure time_to:organisms{tail}")
    names = [each.name for each in Path("out", "figures").glob("*time_to*")]
    assert len(names) == len(tails) and max(map(len, names)) < 100


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("map", "--colour energy"),
        ("bands", '--variant "{last}"'),
        ("comparison", '--baseline "{last}"'),
        ("comparison", "--confidence 0.9"),
    ],
)
def test_a_figure_with_an_option_does_not_replace_the_plain_one(sweep, workdir, kind, options):
    shutil.copytree(sweep, workdir / "copy", ignore=shutil.ignore_patterns("figures"))
    last = alife.load(sweep).runs["variant"].iloc[-1]
    command(f"plot copy {kind}")
    figures = workdir / "copy" / "figures"
    plain = (figures / f"{kind}.png").read_bytes()
    command(f"plot copy {kind} {options.format(last=last)}")
    assert (figures / f"{kind}.png").read_bytes() == plain
    assert len(list(figures.iterdir())) == 2


def test_figures_of_variants_that_differ_only_in_a_sign_have_names_of_their_own(workdir):
    keys = {"parameters": {"tilt": 1}, "organisms.energy.food": "=2 + tilt"}
    run_here("out", tiny(keys | {"sweep": {"parameters.tilt": [-1, 1]}}))
    for name in alife.load("out").runs["variant"].unique():
        command(f"plot out levels --variant {name}")
    assert len(list(Path("out", "figures").glob("levels-*"))) == 2
