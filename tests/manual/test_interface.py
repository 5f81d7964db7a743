"""The reference covers the whole Python interface and every command, and nothing in it is blank."""

import re
from pathlib import Path

import pytest

import alife
from docs.generate import commands, python
from docs.generate._api import entry_of, public_names
from docs.generate._markdown import anchor, with_page_links

PATHS = [path for page in python.PAGES.values() for path in page.paths]


def with_members(path):
    entry = entry_of(path)
    return [entry, *entry.members]


def test_every_public_name_is_on_one_page():
    assert [name for name in public_names() if PATHS.count(name) != 1] == []


@pytest.mark.parametrize("path", PATHS)
def test_every_public_name_and_member_has_a_docstring(path):
    assert [each.name for each in with_members(path) if not each.doc] == []


@pytest.mark.parametrize("path", PATHS)
def test_every_optional_argument_is_explained(path):
    unexplained = [
        (each.name, name)
        for each in with_members(path)
        for name, has_default, _ in (word.partition("=") for word in each.parameters or ())
        if has_default and f"`{name}`" not in each.doc
    ]
    assert unexplained == []


def test_a_member_that_is_added_with_no_docstring_is_noticed(monkeypatch):
    monkeypatch.setattr(alife.Turn, "limit", 3, raising=False)
    monkeypatch.setattr(alife.Turn, "mood", property(lambda turn: 0), raising=False)
    monkeypatch.setattr(alife.Turn, "wait", lambda turn: None, raising=False)
    blank = [each.name for each in with_members("alife.Turn") if not each.doc]
    assert blank == ["limit", "mood", "wait"]


def test_every_command_and_option_has_help():
    for name, command in commands.commands():
        assert command.help, name
        assert [each.name for each in command.params if not each.help] == [], name


def test_every_environment_variable_is_listed():
    source = "".join(path.read_text("utf-8") for path in Path(alife.__file__).parent.rglob("*.py"))
    listed = {name for name in commands.VARIABLES if name.startswith("ALIFE_")}
    assert set(re.findall(r'"(ALIFE_\w+)"', source)) == listed


def test_a_page_that_a_docstring_names_becomes_a_link_with_its_title():
    assert with_page_links("See docs/reference/commands.md#exit-codes, or docs/guides/no.md.") == (
        "See [Commands](commands.md#exit-codes), or [guides/no.md](../guides/no.md)."
    )


def test_links_between_public_names_lead_to_a_heading():
    pages = python.pages()
    for name, text in pages.items():
        for target, wanted in re.findall(r"\]\((python[\w-]*\.md|)#([\w-]+)\)", text):
            headings = re.findall(r"^#+ (.*)", pages[target or name], re.MULTILINE)
            assert [*map(anchor, headings)].count(wanted) == 1, (name, wanted)
