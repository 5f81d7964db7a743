"""Record the versions of alife, Python and the libraries that a run folder was made with.

`batch.json` has them under `versions`, as two lists of the distinct sets that were ever used in the
folder. `runs` has those of the processes that took the steps. `batch` has those of the processes
that planned them, which also draw a sample and steer a search. They differ only on a cluster.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from alife import __version__
from alife.store.archive import header_of
from alife.store.files import DamageError, read_if_there
from alife.store.layout import FolderLayout

Versions = dict[str, str]

# The libraries that a result can depend on, each with the name that it is cited by.
LIBRARIES = {
    "numpy": "NumPy",
    "numba": "Numba",
    "llvmlite": "llvmlite",
    "mesa": "Mesa",
    "scipy": "SciPy",
    "pandas": "pandas",
    "pyarrow": "PyArrow",
    "optuna": "Optuna",
}


@cache
def versions() -> Versions:
    """Return the versions of alife, Python and the libraries in this process, importing none."""
    from importlib import metadata
    from platform import python_version

    found = {"alife": __version__, "python": python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):  # a worker need not have them all
            found[name] = metadata.version(name)
    return found


def recorded(layout: FolderLayout, manifest: dict[str, Any], runs: Iterable[str]) -> dict[str, Any]:
    """Return a folder's record of versions, with its lists `runs` and `batch`.

    An older folder has none. It then gets the versions in the last checkpoints of these `runs`.
    """
    if "versions" in manifest:
        return manifest["versions"]
    found = []
    for path in map(layout.checkpoint, runs):
        with suppress(DamageError):
            content = read_if_there(path)
            if content and (own := header_of(content, path).get("versions")) and own not in found:
                found.append(own)
    return {"runs": found, "batch": []}


def with_versions(record: dict[str, Any], of_worker: Versions) -> dict[str, Any]:
    """Return a folder's record of versions, with those of a worker and of this process in it."""
    added = {"runs": of_worker, "batch": versions()}
    return {key: record[key] + [new] * (new not in record[key]) for key, new in added.items()}
