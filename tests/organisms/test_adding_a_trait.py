"""A trait takes one new file, a place in one list, and a few lines in the kernels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import alife

HERE = Path(__file__).parent
# For each file, a piece of its text and what is added after that. It is run with no compiler.
ADDITIONS = [
    (
        "organisms/traits/listed.py",
        "import Mind\n",
        "from alife.organisms.traits.pigment import Pigment\n",
    ),
    ("organisms/traits/listed.py", "BodyRule, Genome", ", Pigment"),
    (
        "organisms/heredity.py",
        "        breed(heredity.genomes, table, child, key)\n",
        "        if parents[0] != NOBODY:\n"
        "            child.pigment = table[parents[0]].pigment + (table[parents[0]].pigment > 0)\n"
        "        elif child.origin != PLACED:\n"
        "            pigment = heredity.traits['pigment']\n"
        "            child.pigment = pigment.start() if pigment.keys else pigment.absent\n",
    ),
    ("laws/inherit.py", "dead.body_rule, dead.genome\n", "    death.pigment = dead.pigment\n"),
]


@pytest.mark.slow
def test_a_trait_shows_everywhere_with_no_more_work(workdir):
    copy = shutil.copytree(Path(alife.__file__).parent, workdir / "alife")
    shutil.copy(HERE / "pigment.py", copy / "organisms/traits")
    for file, before, added in ADDITIONS:
        text = (copy / file).read_text()
        assert text.count(before) == 1, file
        (copy / file).write_text(text.replace(before, before + added))
    env = os.environ | {"PYTHONPATH": str(workdir), "NUMBA_DISABLE_JIT": "1"}
    old = HERE.parent / "fixtures/format-2/run"
    subprocess.run([sys.executable, "-P", HERE / "use.py", old], env=env, check=True)
