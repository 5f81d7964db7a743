"""Keep the list of code that this user has run or trusted. Stored code runs only if it is listed.

The list is a folder in the user's data folder, with an empty file for each entry, so that processes
can add to it at the same time. A `.py` file goes by the hash of its content, and a module by its
name.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_path

from alife.errors import CannotReplayError
from alife.store.files import read_limited

MAX_SOURCE_BYTES = 10**7

_is_trusting = ContextVar("is_trusting", default=False)
_noted_here: set[Path] = set()  # which serves even where the data folder is read-only


class UntrustedCodeError(CannotReplayError):
    """This error refuses a run folder or checkpoint that names code which the user does not trust.

    Code is trusted if the user has run it before, or has said that they trust it.
    """


@contextmanager
def trusting(trust: bool = True) -> Iterator[None]:
    """Within this block, trust any Python code that a run folder or checkpoint names.

    Such code is added to the user's list of trusted code, where it would otherwise be refused.
    """
    token = _is_trusting.set(trust or _is_trusting.get())
    try:
        yield
    finally:
        _is_trusting.reset(token)


def note(home: str, source: bytes | None = None) -> None:
    """Add a module or a `.py` file to the list of code that this user trusts.

    A module is listed by its name, and a file by its content.
    """
    if (entry := _entry(home, source)) not in _noted_here:
        _noted_here.add(entry)
        with suppress(OSError):
            entry.parent.mkdir(parents=True, exist_ok=True)
            entry.touch()


def check_trusted(names: Iterable[str], origin: Path) -> None:
    """Refuse any `file.py:Class` or `module:Class` whose code is not on the trusted list.

    `origin` is the folder or checkpoint that names the classes, for the error message.
    """
    homes = dict.fromkeys(name.rpartition(":")[0] for name in names if ":" in name)
    if _is_trusting.get():
        for home in homes:
            note(home)
    elif unknown := [home for home in homes if not _is_listed(_entry(home))]:
        shown = [home if home.endswith(".py") else f'the module "{home}"' for home in unknown]
        raise UntrustedCodeError(
            f"{origin} names code that you have not run before: {', '.join(shown)}. Opening it "
            "would run that code, which can do anything that you can. If you trust it, say so "
            "once: add --trust to the command, or trust=True to the call in Python."
        )


def _is_listed(entry: Path) -> bool:
    return entry in _noted_here or entry.is_file()


def _entry(home: str, source: bytes | None = None) -> Path:
    """Return the path of the empty file whose presence marks a module or `.py` file as trusted."""
    if home.endswith(".py"):
        source = read_limited(Path(home), MAX_SOURCE_BYTES) if source is None else source
        name = f"file-{hashlib.sha256(source).hexdigest()}"
    else:
        name = f"module-{hashlib.sha256(home.encode()).hexdigest()}"
    return user_data_path("alife", appauthor=False) / "trusted" / name
