"""Short commands with a warm cache, against the time that importing Mesa and Numba takes."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from timing import Row, best_in_turns

COMMANDS = ("--help", "run earth --steps 1", "run earth --steps 1 --no-figures")


def python(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)


def measure() -> Iterator[Row]:
    actions = [partial(python, "-m", "alife", *command.split()) for command in COMMANDS]
    imports, *times = best_in_turns(5, partial(python, "-c", "import mesa, numba"), *actions)
    for command, time in zip(COMMANDS, times, strict=True):
        yield f"`alife {command}`, to `import mesa, numba`", f"{time / imports:.1f}x ({time:.1f} s)"
