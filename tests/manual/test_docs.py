"""Runs the examples in the README, the manual and the studies, each page in an empty folder."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from examples import BLOCK, run_examples
from folders import command

import alife

ROOT = Path(__file__).parents[2]
ANALYSIS = ROOT / "analysis"
STUDIES = sorted(ANALYSIS.glob("*/*.md"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ANALYSIS / "README.md", *STUDIES]
PAGES += [ROOT / "benchmarks" / "README.md", ROOT / "CHANGELOG.md"]
TESTED_ELSEWHERE = {"lab.md", "events.md", "browser.md", "four_questions.md"}
STEP_BY_STEP = {"tutorial.md", "scenarios.md", "learners.md", "own-learner.md", "mechanisms.md"}
STEP_BY_STEP |= {"searches.md"}
SMALLER = {
    "run settle.yaml": " --set replicates=1 --set world.width=21 --steps 595 --no-figures",
    "run dim.yaml": " --steps 605 --no-figures",
}
WITH_EXAMPLES = [
    p for p in PAGES if p.name not in TESTED_ELSEWHERE and BLOCK.search(p.read_text("utf-8"))
]


@pytest.mark.slow
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(workdir, capsys, page):
    def run_command(line):
        if page.name in STEP_BY_STEP:
            subprocess.run([sys.executable, "-m", "alife", *shlex.split(line)], check=True)

    run_examples(page, capsys, run_command)


def test_the_recipe_for_branching(workdir):
    """Its commands, on worlds that are small and few."""
    for language, title, text in BLOCK.findall((ROOT / "docs" / "events.md").read_text("utf-8")):
        if title:
            Path(title).write_text(text, "utf-8")
        for line in re.findall(r"^alife (.*)", text, re.MULTILINE) if language == "sh" else ():
            command(line + SMALLER.get(line, ""))
    assert set(alife.load("runs/dim").events["over"]) == {0, 200, 800}
    assert Path("runs/dim/figures/latitudes.png").exists()


def test_the_four_questions_have_valid_designs(workdir):
    page = (ANALYSIS / "methods" / "four_questions.md").read_text("utf-8")
    for _, title, text in BLOCK.findall(page):
        if title:
            Path(title).write_text(text, "utf-8")
            command(f"run {title} --dry-run")
    assert len(list(Path().glob("*.yaml"))) == 4


def test_the_recipe_for_a_learner_really_learns(workdir):
    page = (ROOT / "docs" / "own-learner.md").read_text("utf-8")
    Path("my_learner.py").write_text(BLOCK.findall(page)[0][2])
    world = alife.World(
        alife.load_scenario("arena", {"organisms.learners": ["my_learner.py:MyLearner", "random"]})
    )
    world.run(200)
    cells = world.agents.groupby("learner").agg("size", sum)
    assert cells["MyLearner"] > 3 * cells.get("random", 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_every_study_can_be_found():
    index = (ANALYSIS / "README.md").read_text("utf-8")
    assert [page.name for page in STUDIES if f"{page.parent.name}/{page.name}" not in index] == []
    text = "".join(page.read_text("utf-8") for page in PAGES)
    scripts = [path for path in ANALYSIS.glob("*/*.py") if "__main__" in path.read_text("utf-8")]
    assert set(re.findall(r"\banalysis\.(\w+)\.(\w+)", text)) == {
        (script.parent.name, script.stem) for script in scripts
    }


@pytest.mark.filterwarnings("error")
def test_the_study_of_forms_has_the_shipped_variants_and_no_warning():
    sweep = alife.load_scenario(ANALYSIS / "evolution" / "forms.yaml").sweep
    assert sweep[:2] == alife.load_scenario("forms").sweep


def test_every_feature_is_defined():
    page = (ROOT / "docs" / "own-learner.md").read_text("utf-8")
    assert all(f"`{feature}`" in page for feature in alife.FEATURES)


def test_every_public_name_exists():
    assert all(hasattr(alife, name) for name in alife.__all__)
