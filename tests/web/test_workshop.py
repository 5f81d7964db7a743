"""Editing a creature on the page: what is shown, kept and released is what stands in the boxes."""

from pathlib import Path

import pytest

from alife import Specimen

HUNTER = Specimen.load("hunter")
NO_MUSCLE = "\n".join(rule for rule in HUNTER.genome.splitlines() if "-> muscle" not in rule)


@pytest.fixture
def tab(visit):
    Path("empty.yaml").write_text("world: {width: 41, height: 20}\norganisms: {tissues: true}")
    tab = visit("empty.yaml")
    tab.act("take_from_zoo", "hunter")
    return tab


def roles(portrait):
    return [text for text, _ in portrait["key"]]


def downloaded(tab, name, genome):
    tab.act("download_specimen", genome, name)
    path = Path(tab.file_name)
    path.write_bytes(tab.file)
    return Specimen.load(path)


def test_an_edit_shows_what_it_changed_and_can_be_taken_back(tab):
    taken = tab.seen["bench"]
    assert roles(taken["portrait"]) == ["9 mouth", "5 muscle"] and not taken["before"]
    assert tab.act("edit_genome", HUNTER.genome)["bench"] == taken
    edited = tab.act("edit_genome", NO_MUSCLE)["bench"]
    assert edited["before"] == taken["portrait"]
    assert roles(edited["portrait"]) == ["2 plain", "12 mouth"]
    assert edited["change"] == "3 muscles became mouths. 2 muscles became plain cells."
    for genome, change in {
        HUNTER.genome.replace("-> mouth", "-> mouth 2"): "9 mouths became mouths of kind 2.",
        HUNTER.genome + "\nanywhere -> grow": "The edit changes no cell of this body.",
    }.items():
        assert tab.act("edit_genome", genome)["bench"]["change"] == change
    assert tab.act("edit_genome", HUNTER.genome)["bench"] == taken


def test_download_and_release_use_the_boxes_without_grow(tab):
    assert downloaded(tab, "hunter", HUNTER.genome) == HUNTER
    assert downloaded(tab, "Rex", HUNTER.genome) == HUNTER.changed(name="Rex")
    mine = downloaded(tab, "../my <b>", NO_MUSCLE)
    assert tab.file_name == "my-b.yaml" and mine.name == "../my <b>"
    assert mine.genome == NO_MUSCLE and "U" not in mine.body
    origin = "Organism 269902, a Bavadi, of eden with seed 1, at step 3000"
    assert mine.note == f"Edited from hunter ({origin})."
    assert tab.act("release", "2", None, "any cell -> shell", "turtle")["view"]["count"] == 2
    assert roles(tab.act("pick_largest")["card"]["portrait"]) == ["14 shell"]
    assert "name: turtle" in tab.download("scenario").read_text()


@pytest.mark.parametrize(
    ("name", "genome", "message"),
    [
        ("mine", "# mine\n\nany cell -> shel", 'Line 3, the rule "any cell -> shel"'),
        (" ", "", "Give it a name."),
    ],
)
def test_a_bad_edit_is_refused_by_every_button(tab, name, genome, message):
    taken = tab.seen["bench"]
    tab.act("edit_genome", genome, name)
    tab.act("download_specimen", genome, name)
    seen = tab.act("release", "2", None, genome, name)
    for beside in ("genome", "download", "release"):
        assert seen["refusals"][beside].startswith(message)
    assert seen["bench"] == taken and tab.file is None and seen["view"]["count"] == 0
