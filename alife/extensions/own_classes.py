"""The fingerprints of the classes that a batch names, less what would mislead."""

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from alife.errors import InputError
from alife.extensions.fingerprints import Fingerprint, changed_parts, fingerprint_of
from alife.extensions.loading import home_of

SECONDS_TO_IMPORT = 120

# By class, the parts that running it has changed, such as a list that it keeps notes in.
_NOTES: dict[str, set[str]] = {}


def fingerprint(name: str) -> Fingerprint:
    """`name` is `file.py:Class` or `module:Class`, and has been checked."""
    parts, files = fingerprint_of(_class_named(name))
    parts = {path: digest for path, digest in parts.items() if path not in _NOTES.get(name, ())}
    if name.startswith("__main__:") or not any(map(_may_be_newer, files)):
        return parts
    on_disk = _in_a_new_process(name)
    if stale := changed_parts(parts, on_disk):
        warnings.warn(
            f'"{name}" differs from what its files say, and worker processes go by the files. '
            "Reload the module that you edited with `importlib.reload`, or restart Python.",
            stacklevel=1,
        )
    return parts | {path: parts[path] + on_disk[path] for path in stale}


@contextmanager
def running(names: Collection[str]) -> Iterator[None]:
    """What a class changes as it runs is no edit, so later fingerprints leave it out."""
    classes = {}
    for name in names:
        with suppress(InputError):  # its file may be gone by now, and the batch has a copy
            classes[name] = _class_named(name)
    before = {name: fingerprint_of(kind)[0] for name, kind in classes.items()}
    try:
        yield
    finally:
        for name, kind in classes.items():
            changed = changed_parts(before[name], fingerprint_of(kind)[0])
            _NOTES.setdefault(name, set()).update(changed)


def _class_named(name: str) -> type:
    home, _, class_name = name.rpartition(":")
    return getattr(home_of(home), class_name)


def _may_be_newer(file: str) -> bool:
    """Than its module. The start of a process is known only to about a second."""
    with suppress(OSError):
        return Path(file).stat().st_ctime > psutil.Process().create_time() - 2
    return False


def _in_a_new_process(name: str) -> Fingerprint:
    """Empty if it cannot be loaded there, which a worker will report."""
    command = [sys.executable, "-P", "-m", __name__, name]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with suppress(OSError, ValueError, IndexError, subprocess.SubprocessError):
        output = subprocess.check_output(
            command,
            env=env,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=SECONDS_TO_IMPORT,
        )
        return json.loads(output.splitlines()[-1])
    return {}


if __name__ == "__main__":
    found = fingerprint_of(_class_named(sys.argv[1]))[0]
    print(f"\n{json.dumps(found)}")  # after whatever the module prints
