"""The specimens that come with alife, and those that came with it in format 1."""

from pathlib import Path

import pytest
from folders import command

import alife
from alife import Specimen
from alife.scenario.reading.named_files import zoo_names

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "specimens-1"  # which are never remade


def test_the_zoo_lives_in_eden():
    world = alife.World("eden")
    placed = [world.place(Specimen.load(name)) for name in zoo_names()]
    assert len(placed) >= 4 and all("alife export" in Specimen.load(n).note for n in zoo_names())
    for name, organism in zip(zoo_names(), placed, strict=True):
        assert organism.specimen().memory == Specimen.load(name).memory != {}


@pytest.mark.slow
def test_the_commands_in_a_note_find_the_creature_again(workdir):
    fern = Specimen.load("fern")
    origin, commands = fern.note.split(" To find it again: ")
    for line in commands.split(" && "):
        command(line.removeprefix("alife "))
    found = Specimen.load(workdir / "fern.yaml")
    assert found == fern.changed(name=found.name, note=origin), "export the whole zoo again"


@pytest.mark.parametrize(
    ("name", "n_cells", "learner"),
    [
        ("fern", 13, "gradient"),
        ("grazer", 8, "genetic"),
        ("hunter", 12, "rules"),
        ("reef", 8, "genetic"),
    ],
)
def test_a_file_of_format_1_opens_with_what_its_creature_knew(name, n_cells, learner):
    path = FORMAT_1 / f"{name}.yaml"
    assert path.read_text("utf-8").startswith("format: 1\n")
    stored = Specimen.load(path)
    organism = alife.World("eden").place(stored)
    assert (len(organism.cells), organism.learner) == (n_cells, learner)
    again = organism.specimen()
    assert (again.body, again.genome, again.genes) == (stored.body, stored.genome, stored.genes)
    assert again.memory == stored.memory != {}
