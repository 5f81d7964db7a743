"""Find and read the files of data that a learner or mechanism declares."""

import io
import sys
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from alife.errors import InputError, suggest
from alife.extensions.calling import describe_failure
from alife.store.files import read_limited

MAX_BYTES = 64 * 2**20  # every run of a batch gets a copy


def paths_of(name: str, kind: type[Any], given: Mapping[str, str]) -> dict[str, Path]:
    """Return the path of each data file that a class declares.

    `name` is the scenario's name for the class. `given` is the scenario's `files`, which override
    the declared paths.
    """
    home = name.rpartition(":")[0]
    if not home.endswith(".py"):  # a notebook has no file, and goes by the current folder
        home = getattr(sys.modules.get(kind.__module__), "__file__", None) or "."
    return {
        key: Path(given.get(key) or Path(home).parent / Path(file.path).expanduser()).absolute()
        for key, file in kind.files.items()
    }


class DataFiles(NamedTuple):
    """Holds the contents and checksum of each data file, by the name that its class gives it."""

    contents: dict[str, Any]
    checksums: dict[str, int]


def read_data(name: str, kind: type[Any], given: Mapping[str, str]) -> DataFiles:
    """Read each data file that a class declares, and return the contents and the checksums.

    `name` is the scenario's name for the class. `given` is the scenario's `files`, which override
    the declared paths.
    """
    data, checksums = {}, {}
    for key, path in paths_of(name, kind, given).items():
        read = kind.files[key].read
        try:
            content = read_limited(path, MAX_BYTES)
            data[key] = read(io.BytesIO(content)) if read else content
        except Exception as error:
            problem = error if isinstance(error, InputError) else describe_failure(error, read)
            raise InputError(
                f'{kind.__name__} cannot read its file "{key}", {path.name}: {problem}'
            ) from error
        checksums[key] = zlib.crc32(content)
        if isinstance(array := data[key], np.ndarray):  # no checkpoint would keep a write
            array.flags.writeable = False
    return DataFiles(data, checksums)


def data_named(name: str, data: Mapping[str, Any]) -> Any:
    """Return the contents of a data file that a learner or mechanism asks for by name.

    An unknown name raises a KeyError, which suggests a similar name or says how to declare a file.
    """
    if name not in data:
        hint = f'Declare it: files = {{"{name}": alife.File(PATH)}}'
        raise KeyError(f'there is no file "{name}". {suggest(name, data) if data else hint}')
    return data[name]
