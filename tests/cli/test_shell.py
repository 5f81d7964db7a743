"""Suggested commands are quoted for the shell of the user's system."""

import shlex
import sys
from pathlib import Path

import pytest

from alife import terminal
from alife.store.layout import FolderLayout


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"runs\earth", r"runs\earth"),
        ("C:/données/run-1", "C:/données/run-1"),
        ("world.rows=64", "world.rows=64"),
        (r"C:\My Runs\earth", r'"C:\My Runs\earth"'),
        ("Ann's", '"Ann\'s"'),
        ("light=1,2", '"light=1,2"'),
        ("level>3&old", '"level>3&old"'),
        ("@home", '"@home"'),
        ("", '""'),
        ("my runs\\", r'"my runs\\"'),
        ('band == "polar"', '"band == ""polar"""'),
    ],
)
def test_windows_gets_double_quotes_where_its_shells_need_them(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert terminal.join(["alife", "plot", word]) == f"alife plot {quoted}"


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_other_systems_get_words_that_a_posix_shell_reads_back(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    words = ["alife", "run", "Ann's $runs/", r"a\b", ""]
    assert shlex.split(terminal.join(words)) == words


def test_the_command_that_mends_a_folder_is_for_the_users_shell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert FolderLayout(Path("my runs", "earth")).command == 'alife run "my runs/earth/"'
