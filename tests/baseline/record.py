"""Records the seeded baseline: make baseline

It refuses to record another world under the same version of the laws. A table's digest may change
by itself, as it does when the table gains a column.
"""

import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from baseline.cases import CASES

from alife.store.formats import LAWS_VERSION

PATH = Path(__file__).with_name("baseline.json").absolute()
OF_THE_WORLD = ("field", "world", "fork", "traits")


def recorded():
    return json.loads(PATH.read_text())


def other_worlds(old, new):
    """The names of the cases whose worlds differ, though the version of the laws is the same."""
    both = old["cases"].keys() & new["cases"] if old["laws"] == new["laws"] else ()
    return sorted(
        name
        for name in both
        if any(old["cases"][name].get(key) != new["cases"][name].get(key) for key in OF_THE_WORLD)
    )


def _in_an_empty_folder(case):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return case()


if __name__ == "__main__":
    cases = {name: _in_an_empty_folder(case) for name, case in CASES.items()}
    baseline = {"laws": LAWS_VERSION, "cases": cases}
    if PATH.exists() and (changed := other_worlds(recorded(), baseline)):
        sys.exit(f"These give other numbers: {', '.join(changed)}. Raise LAWS_VERSION.")
    PATH.write_text(json.dumps(baseline, indent=1) + "\n")
