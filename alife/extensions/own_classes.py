"""The fingerprints of the classes that a batch names, less what would mislead."""

import json
import os
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from alife.errors import InputError
from alife.extensions.fingerprints import Fingerprint, changed_parts, fingerprint_of, part_name
from alife.extensions.loading import home_of

SECONDS_TO_IMPORT = 120

# By class, the parts that running it has changed, such as a list that it keeps notes in.
_NOTES: dict[str, set[str]] = {}
_CONFIRMED: set[tuple[str, str]] = set()  # before they ran here, and so before any notes


def fingerprint(name: str) -> Fingerprint:
    """Return the fingerprint of `file.py:Class` or `module:Class`, as this process has it."""
    return _without_notes(name, fingerprint_of(_class_named(name))[0])


def only_here(name: str) -> str | None:
    """Say why a new process would not get this class as it is here, or None if it would."""
    if name.startswith("__main__:"):
        return "it is in `__main__`. Put your class in a file of its own."
    try:
        kind = _class_named(name)
    except InputError:  # its file is gone by now, and the batch has a copy
        return None
    parts, modules = fingerprint_of(kind, is_strict=True)
    elsewhere = _in_a_new_process(name) if modules else {}
    if not (changed := changed_parts(_without_notes(name, parts), elsewhere)):
        return None
    return (
        f"{part_name(changed[0])} is not what its files say. Write the value in the file or make "
        "it a setting, and after an edit reload the module or restart Python."
    )


def check_same(name: str, wanted: Fingerprint) -> None:
    """Refuse a class that a worker has otherwise than the batch's own process had it."""
    if (known := (name, json.dumps(wanted))) not in _CONFIRMED:
        if changed := changed_parts(wanted, fingerprint(name)):
            raise InputError(
                f'a worker has another version of "{name}": {part_name(changed[0])} differs. '
                "Give every worker the same code, and start them again."
            )
        _CONFIRMED.add(known)


def _without_notes(name: str, parts: Fingerprint) -> Fingerprint:
    return {path: digest for path, digest in parts.items() if path not in _NOTES.get(name, ())}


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
    found = fingerprint_of(_class_named(sys.argv[1]), is_strict=True)[0]
    print(f"\n{json.dumps(found)}")  # after whatever the module prints
