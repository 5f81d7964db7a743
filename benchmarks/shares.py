"""Where a step of a settled `earth` or `eden` goes, by the sampling profiler py-spy.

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
import sys, alife
def profiled():
    world.run(2000)
world = alife.World(sys.argv[1])
world.run(int(sys.argv[2]))
profiled()
"""

SETTLED = {"earth": 600, "eden": 4000}

# By the phase that a sample lies within: its function in `phases.py`, or else its file.
PARTS = {
    "sensing": {"sense", "sense_if_able"},
    "the learners, and handing them facts": {"decide", "learn"},
    "moving": {"move"},
    "the automaton and growth": {"grow"},
    "living, merging, dividing, arising": {"live", "merge", "divide", "replace", "arise"},
    "heredity, and keeping the tables": {"inherit"},
}


def samples(name: str) -> list[str]:
    """Lines of a stack, outermost call first, and how often it was seen."""
    with tempfile.TemporaryDirectory() as folder:
        spy, file = Path(sys.executable).with_name("py-spy"), Path(folder, "stacks")
        command = [spy, "record", "--rate", "300", "--format", "raw", "--output", file]
        # It may complain that the process has ended, after writing its file.
        stepper = [sys.executable, "-c", STEPPER, name, str(SETTLED[name])]
        subprocess.run([*command, "--", *stepper], capture_output=True)
        return [line for line in file.read_text().splitlines() if ";profiled " in line]


def measure() -> Iterator[Row]:
    for world in SETTLED:
        counts = Counter()
        for line in samples(world):
            found = re.search(r"_run_phases [^;]*;(\w+) \([^;]*?(\w+)\.py", line)
            phase = found and found[1 if found[2] == "phases" else 2]
            part = next((name for name, phases in PARTS.items() if phase in phases), "the rest")
            counts[part] += int(line.rpartition(" ")[2])
        for part, n in counts.most_common():
            yield f"Share of a step of `{world}`: {part}", f"{n / counts.total():.0%}"
