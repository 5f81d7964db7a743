"""Records what each release does, for the tests beside this file: make baseline

A release is taken from git and run in place of the checkout, so this can never bless a change.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASES = ("dd23aba", "615db0a")  # their commits, in order
HERE = Path(__file__).resolve().parent


def unpack_release(folder, release=RELEASES[-1]):
    """Put the release's files in a folder, which can then go on PYTHONPATH."""
    archive = Path(folder, "release.tar")
    subprocess.run(["git", "archive", "-o", archive, release], cwd=HERE.parents[1], check=True)
    shutil.unpack_archive(archive, folder)


def record(release):
    from release import interface, results, second

    import alife

    assert Path(alife.__file__).is_relative_to(Path.cwd()), "this is not the release"
    columns = interface.columns()
    described = {
        "features": alife.FEATURES,
        "names": interface.names(),
        "commands": interface.commands(),
        "scenario keys": interface.scenario_keys(),
        "columns": columns,
    }
    columns = {table: each for table, each in columns.items() if not table.startswith("compare")}
    numbers = {
        "removals": results.of_removals(),
        "stored checkpoint": results.of_stored_checkpoint(),
        "stored run": results.of_stored_run(columns),
    }
    cases = dict.fromkeys(
        results.CASES, lambda name, c: results.of_folder(results.run_case(name), c)
    )
    if release != RELEASES[0]:
        numbers |= {"edits": second.of_edits(), "second checkpoint": second.of_stored_checkpoint()}
        cases["second run"] = lambda _, columns: second.of_stored_run(columns)
        cases |= dict.fromkeys(second.CASES, second.of_case)
        cases |= dict.fromkeys(second.BRANCHES, second.of_branch)
    for name, digests in cases.items():
        shutil.rmtree("runs")
        numbers[name] = digests(name, columns)
    for name, content in (("interface", described), ("baseline", numbers)):
        (HERE / release / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")


def recorded(release, name):
    return json.loads((HERE / release / f"{name}.json").read_text())


if __name__ == "__main__":
    for release in sys.argv[1:] or RELEASES:
        with tempfile.TemporaryDirectory() as folder:
            unpack_release(folder, release)
            subprocess.run(
                [sys.executable, "-c", f"from release.record import record; record({release!r})"],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(HERE.parent)},
                check=True,
            )
