"""An archive stores named arrays and a JSON header in one `.npz` file, with no pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from alife.errors import InputError
from alife.store.files import damaged
from alife.store.formats import FORMAT_VERSION, check_format, migrate_archive, migrate_header
from alife.terms import Array, Arrays

_HEADER = "header.json"


def by_field(prefix: str, records: Array, names: Iterable[str] = ()) -> Arrays:
    """Return each field of a record array, or those in `names`, under the key `prefix/field`.

    Records are stored field by field, so that their layout in memory is free to change.
    """
    return {f"{prefix}/{name}": records[name] for name in names or records.dtype.names or ()}


def fill(targets: Arrays, stored: Arrays) -> None:
    """Copy arrays that were loaded from a file into the arrays of the same names in `targets`.

    Raise ValueError if a shape differs.
    """
    for name, target in targets.items():
        if stored[name].shape != target.shape:
            raise ValueError(name)
        target[...] = stored[name]


def fill_fields(prefix: str, records: Array, stored: Arrays, names: Iterable[str] = ()) -> Array:
    """Fill a record array from the arrays that `by_field` stored, and return it."""
    fill(by_field(prefix, records, names), stored)
    return records


def to_archive(header: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    """Return the bytes of an archive in today's format. Equal contents give equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Unlike `writestr`, this stamps no time on it, so equal contents give equal bytes.
        with archive.open(_HEADER, "w") as member:
            member.write(json.dumps({"format": FORMAT_VERSION, **header}, indent=1).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.ascontiguousarray(array), allow_pickle=False)
    return buffer.getvalue()


def from_archive(content: bytes, path: Path) -> tuple[dict[str, Any], Arrays]:
    """Return an archive's header and arrays in today's format. `path` is only for messages."""
    with _opened(content, path) as (header, archive):
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
            for name in archive.namelist()
            if name != _HEADER
        }
        return migrate_archive(header, arrays)


def header_of(content: bytes, path: Path) -> dict[str, Any]:
    """Return an archive's header in today's format, without reading its arrays."""
    with _opened(content, path) as (header, _):
        return migrate_header(header)


def stored_format(content: bytes, path: Path) -> int:
    """Return the format version that an archive was written in."""
    with _opened(content, path) as (header, _):
        return header["format"]


@contextmanager
def _opened(content: bytes, path: Path) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """Open the bytes of an `.npz` archive, and yield its JSON header, as stored, and its zip.

    A failure to read either is raised as a DamageError.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            header = json.loads(archive.read(_HEADER))
            check_format(header["format"], header.get("versions", {}).get("alife"), path)
            yield header, archive
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        RuntimeError,
        AttributeError,
    ):
        raise damaged(path) from None
