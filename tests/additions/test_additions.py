"""A trait and a sense each take one new file and one list."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import alife

HERE = Path(__file__).parent


def add(file, package, name, listed_after):
    shutil.copy(HERE / file, package)
    module, listing = f"alife.{package.name}.{Path(file).stem}", package / "listed.py"
    text = listing.read_text().replace(listed_after, f"{listed_after}, {name}")
    listing.write_text(f"from {module} import {name}\n{text}")


@pytest.mark.slow
def test_they_show_everywhere_with_no_more_work(workdir):
    copy = shutil.copytree(Path(alife.__file__).parent, workdir / "alife")
    add("pigment.py", copy / "traits", "Pigment", "BodyRule, Genome")
    add("ripeness.py", copy / "senses", "RIPE", "food.WORTH")
    env = os.environ | {"PYTHONPATH": str(workdir), "NUMBA_DISABLE_JIT": "1"}
    old = HERE.parent / "fixtures/format-2/run"
    subprocess.run([sys.executable, "-P", HERE / "use.py", old], env=env, check=True)
