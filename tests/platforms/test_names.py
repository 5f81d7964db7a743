"""Files are written under any name that the system allows, and other names get the reason."""

import errno
import sys
from pathlib import Path

import pytest
from folders import command

import alife
from alife.files.disk import write_atomically, writing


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
