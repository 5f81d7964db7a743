"""Run every example in the README and the manual, each page in an empty folder.

With `--renew`, what the examples print and draw is written back into the manual.
"""

import re
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path
from urllib.request import urlopen

import pytest
from examples import BLOCK, run_examples
from folders import command, without_workers

import alife

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
TYPICAL = re.compile(r'(title="typical output"\n)(.*?)```', re.DOTALL)
# .ci/wheel makes an environment and installs into it, which is too slow to do for each page.
SETTING_UP = ("python3 -m venv .venv", "source .venv/bin/activate")
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
    "optional-dependencies"
]


class Shell(ExitStack):
    """A Shell runs a page's commands. Servers go on until the page ends."""

    def __init__(self):
        super().__init__()
        with socket.create_server(("localhost", 0)) as free:
            self.port = str(free.getsockname()[1])

    def __call__(self, line):
        line = line.replace("8786", self.port)
        program, *words = shlex.split(line)
        if line.startswith("alife view"):
            self.view(words)
        elif program == "alife":
            command(shlex.join(words))
        elif program == "dask":
            self.start("dask", *words, "--no-dashboard")
        elif program == "make":
            subprocess.run([program, "--dry-run", *words], cwd=ROOT, check=True)
        elif installing := re.fullmatch(r'pip install (?:\.|"\.\[(\w+)\]")', line):
            assert installing[1] in (None, *EXTRAS)
        else:
            assert line in SETTING_UP

    def start(self, module, *words):
        process = subprocess.Popen(
            [sys.executable, "-m", module, *words], stdout=subprocess.PIPE, text=True
        )
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def view(self, words):
        server = self.start("alife", *words, "--no-browser", "--port", "0")
        link = re.search(r"http://\S+/", server.stdout.readline())[0]
        with urlopen(link) as answer:
            assert answer.status == 200


def as_compared(text):
    """Keep only the opening words of output that depends on the processor or the libraries."""
    return TYPICAL.sub(lambda block: block[1] + str(re.findall(r"[a-z]+", block[2])[:3]), text)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: f"{page.parent.name}/{page.stem}" if page.parent != ROOT else page.stem,
)
def test_the_examples_give_what_is_shown(workdir, capsys, pytestconfig, page):
    def check_picture(shown, drawn):
        if pytestconfig.getoption("renew"):
            shutil.copyfile(drawn, shown)
        assert drawn.is_file() and shown.is_file()

    with Shell() as shell, without_workers():
        actual = run_examples(page, capsys, shell, check_picture)
    if pytestconfig.getoption("renew"):
        page.write_text(actual, "utf-8")
    assert as_compared(actual) == as_compared(page.read_text("utf-8")), "Run `make examples`."


def test_no_example_is_left_unrun():
    for page in PAGES:
        text = page.read_text("utf-8")
        blocks = BLOCK.findall(text)
        assert text.count("```") == 2 * len(blocks), f"{page} has a block with no language"
        for language, title, _ in blocks:
            assert title != "sketch" and language in ("python", "sh", "console", "yaml", "text")
            assert title or language != "yaml", f"{page} has a scenario with no file name"
            if title.endswith(".yaml"):
                assert any(title in code for _, _, code in blocks), f"{page} never uses {title}"


def test_the_guides_can_all_be_followed_in_one_folder():
    files = {}
    for page in [*ROOT.glob("docs/start/*.md"), *ROOT.glob("docs/guides/*.md")]:
        for _, title, code in BLOCK.findall(page.read_text("utf-8")):
            if "." in title:
                assert files.setdefault(title, code) == code, f"{page} has another {title}"


def test_the_recipe_for_a_learner_really_learns(workdir):
    page = (ROOT / "docs" / "guides" / "own-learner.md").read_text("utf-8")
    Path("my_learner.py").write_text(BLOCK.findall(page)[0][2])
    world = alife.World(
        alife.load_scenario("arena", {"organisms.learners": ["my_learner.py:MyLearner", "random"]})
    )
    world.run(200)
    cells = world.agents.groupby("learner").agg("size", sum)
    assert cells["MyLearner"] > 3 * cells.get("random", 0)
