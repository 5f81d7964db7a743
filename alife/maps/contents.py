"""Gets a map's bytes, unpacking them if need be, and tells their format."""

import gzip
import io
import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from alife.errors import InputError
from alife.files.text import decode, read_limited
from alife.maps.ascii_grids import HEADER_LINE
from alife.maps.raster import MAX_BYTES

Format = Literal["npy", "tiff", "picture", "ascii"]

MAX_UNPACKED = 256 * 2**20
MAX_MEMBERS = 1000
HEAD = 512  # bytes that are enough to tell a format
SIGNATURES: dict[Format, bytes] = {
    "npy": rb"\x93NUMPY",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8|BM.{4}\0{4}|RIFF.{4}WEBP|P[1-6f]\s",
}
SIDECARS = (".ovr", ".msk")  # TIFFs that GIS tools write beside a grid


def format_of(content: bytes) -> Format | None:
    """Return the format that these bytes begin like. A file's name is no guide to it."""
    for name, signature in SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return name
    return "ascii" if HEADER_LINE.match(decode(content[:HEAD])) else None


def read_content(path: Path) -> bytes:
    """Return the file's bytes, or those of the map inside it if it is a zip or gzip file."""
    content = read_limited(path, MAX_BYTES)
    try:
        if content.startswith(b"\x1f\x8b"):
            return _limited(gzip.GzipFile(fileobj=io.BytesIO(content)))
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return _limited(archive.open(_only_map(archive)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # a damaged archive raises many kinds
        raise InputError(f"{path}: cannot be unpacked: {error}. Pack it again.") from None
    return content


def _limited(file: gzip.GzipFile | IO[bytes]) -> bytes:
    with file:
        content = file.read(MAX_UNPACKED + 1)
    if len(content) > MAX_UNPACKED:
        raise InputError(
            f"unpacked, it is over the limit of {MAX_UNPACKED:,} bytes. Make the map coarser."
        )
    return content


def _only_map(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """Return the one map among the archive's files. Beside a grid, a picture is a preview."""
    if len(archive.infolist()) > MAX_MEMBERS:
        raise InputError(f"it holds over {MAX_MEMBERS:,} files. Unpack it, and name the map.")
    formats = {
        member: _format_of_member(archive, member)
        for member in archive.infolist()
        if not member.is_dir() and PurePosixPath(member.filename).suffix.lower() not in SIDECARS
    }
    maps = [member for member, found in formats.items() if found]
    maps = [member for member in maps if formats[member] != "picture"] or maps
    if not maps:
        raise InputError("it holds no map. Pack an ASCII grid, a TIFF, a `.npy` or a picture.")
    if len(maps) > 1:
        names = ", ".join(member.filename for member in maps[:3]) + ", ..." * (len(maps) > 3)
        raise InputError(f"it holds {len(maps)} maps ({names}). Unpack it, and name one of them.")
    return maps[0]


def _format_of_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Format | None:
    # Python unpacks the other methods without any limit on the size.
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & 1 or not is_usual:
        raise InputError("it has a password or an unusual compression. Unpack it first.")
    with archive.open(member) as file:
        return format_of(file.read(HEAD))
