"""The examples in the last release's manual work on today's code. The fixtures are its blocks."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
from examples import run_examples
from folders import command
from PIL import Image

from alife.cli.app import app

PAGES = sorted((Path(__file__).parents[1] / "fixtures").glob("manual-*/*.md"))

SMALL = "--set world.width=61 --set world.height=30 --no-figures"
STUDY = """
steps: 40
replicates: 6
world: {width: 41, height: 20}
start: {founders: 12, founder_levels: [1, 5]}
sweep: {organisms.mutation: [0.01, 0.05, 0.2]%s}
"""
# Long runs are cut down, by what is added to their commands.
SHORTER = {
    "run trials": "--variant forage --set replicates=2 --no-figures",
    "run arena .*": "--steps 30 --set replicates=3 --no-figures",
    "run gaia": "--steps 100 --set world.width=41 --set world.height=20 --set start.founders=12",
    "run (forms|eden|atolls.yaml)": f"--steps 300 --set replicates=1 {SMALL}",
    "run (terra|islands)": "--steps 40 --set replicates=1 --no-figures",
    "run settle.yaml": "--set replicates=1 --set world.width=21 --no-figures",
    "run dim.yaml": "--steps 605 --no-figures",
    "assay .*": "--steps 20 --replicates 2 --n 3",
}
# These need a screen, a cluster or a long run, so only their arguments and flags are checked.
ONLY_PARSED = r"view .*|.* --scheduler .*|.*/RUN .*|.* --steps (4000|2000:3000)"


def run_command(line):
    program, _, line = line.partition(" ")
    if program != "alife":
        return
    if re.fullmatch(ONLY_PARSED, line):
        name, *words = shlex.split(line)
        typer.main.get_command(app).commands[name].make_context(name, words).close()
        return
    if line.startswith("assay"):
        shutil.copy("creature.yaml", "edited.yaml")
    command(" ".join([line, *(more for p, more in SHORTER.items() if re.fullmatch(p, line))]))
    if line == "compare runs/arena":  # a later example makes another folder of this name
        shutil.rmtree("runs/arena")


def provide_what_the_reader_makes(page):
    is_of_two_keys = page.name != "comparing.md"
    Path("study.yaml").write_text(STUDY % (", organisms.merging: [true, false]" * is_of_two_keys))
    if page.name in ("comparing.md", "figures.md"):
        command("run study.yaml --set organisms.learners=[gradient,greedy] --no-figures")
    picture = Image.new("RGB", (60, 30), "#2040ff")
    picture.paste("#00a000", (5, 5, 30, 25))
    picture.paste("#f0d060", (30, 5, 50, 25))
    picture.save("atolls.png")


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(workdir, capsys, page):
    provide_what_the_reader_makes(page)
    run_examples(page, capsys, run_command)
