"""Where a step of a settled `earth` goes, by the sampling profiler py-spy.

A tracing profiler such as cProfile would make the Python between kernels look far slower.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from timing import Row

STEPPER = """
import alife
def profiled():
    world.run(2000)
world = alife.World("earth")
world.run(600)
profiled()
"""

# By the file of the phase that a sample lies within.
PARTS = {
    "sensing": {"sense"},
    "the learners, and handing them facts": {"decide", "learn"},
    "moving": {"move"},
    "the automaton and growth": {"grow"},
    "living, merging, dividing, arising": {"live", "merge", "divide", "replace", "arise"},
    "heredity, and keeping the tables": {"inherit"},
}


def samples() -> list[str]:
    """Lines of a stack, outermost call first, and how often it was seen."""
    with tempfile.TemporaryDirectory() as folder:
        spy, file = Path(sys.executable).with_name("py-spy"), Path(folder, "stacks")
        command = [spy, "record", "--rate", "300", "--format", "raw", "--output", file]
        # It may complain that the process has ended, after writing its file.
        subprocess.run([*command, "--", sys.executable, "-c", STEPPER], capture_output=True)
        return [line for line in file.read_text().splitlines() if ";profiled " in line]


def measure() -> Iterator[Row]:
    counts = Counter()
    for line in samples():
        phase = next(iter(re.findall(r"phases.(\w+)\.py", line)), None)
        part = next((name for name, files in PARTS.items() if phase in files), "the rest")
        counts[part] += int(line.rpartition(" ")[2])
    for part, n in counts.most_common():
        yield f"Share of a step: {part}", f"{n / counts.total():.0%}"
