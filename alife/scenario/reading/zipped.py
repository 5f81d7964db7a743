"""Unpack a zip of a scenario and the files that it names, as downloaded from `alife view`."""

import atexit
import os
import shutil
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from alife.errors import InputError
from alife.store.layout import SCENARIO

MAX_UNPACKED_BYTES = 10**9
MAX_FILES = 10_000

_HAS_PASSWORD, _HAS_UTF8_NAME = 0x1, 0x800  # among a member's flags
_UNPACK = "Unpack it, and name the scenario's file."


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def unpacked_scenario(path: Path) -> Path:
    """Unpack a zipped scenario, and return the path of its YAML file.

    The unpacked folder lasts as long as this process.
    """
    try:
        with ZipFile(path) as archive:
            contents = tuple((each.filename, each.CRC) for each in archive.infolist())
        return _unpack(path.absolute(), contents)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError(
            f"{path}: this is not a zip file, or it is cut short or damaged. "
            "Download it or pack it again."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be unpacked: {error.strerror}. {_UNPACK}") from None


@cache
def _unpack(path: Path, contents: object) -> Path:
    """Unpack a zip into a temporary folder, and return the path of its scenario file.

    The result is cached. `contents` is only there so that a changed zip misses the cache.
    """
    with ZipFile(path) as archive:
        members = _members(archive)
        scenario = _scenario_among(list(members))
        scratch = tempfile.mkdtemp(prefix="alife-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        folder = Path(scratch, path.name)  # so that a message about a file shows where it is from
        for name, member in members.items():
            # macOS stores an accent apart from its letter, though the scenario may not.
            for target in {folder / name, folder / normalize("NFC", str(name))}:
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    return folder / scenario


def _members(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    """Return a zip's files by their paths, less any leading folders that all of them share."""
    listed = archive.infolist()
    if len(listed) > MAX_FILES:
        raise InputError(f"it holds over {MAX_FILES:,} files, which is the limit. {_UNPACK}")
    if sum(each.file_size for each in listed) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES:,} bytes. {_UNPACK}"
        )
    members = {}
    for member in listed:
        name = _name_of(member)
        if member.filename.endswith(("/", "\\")) or not name.parts or _is_litter(name):
            continue
        # Python unpacks the other methods without any limit on the size.
        is_usual = member.compress_type in (ZIP_STORED, ZIP_DEFLATED)
        if member.flag_bits & _HAS_PASSWORD or not is_usual:
            raise InputError(f"it has a password or an unusual compression. {_UNPACK}")
        if name in members:
            raise InputError(f'it holds "{name}" twice. Pack it again, with one of them.')
        members[name] = member
    top = os.path.commonpath([str(name.parent) for name in members] or [""])
    return {name.relative_to(Path(top).as_posix()): each for name, each in members.items()}


def _name_of(member: ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _HAS_UTF8_NAME:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = PureWindowsPath(name).parts  # which takes either kind of slash
    if any(part == ".." or PureWindowsPath(part).anchor for part in parts):
        raise InputError(
            f'the path "{name}" in it leads outside the zip. Put the scenario and its files in '
            "one folder, and pack that."
        )
    return PurePosixPath(*parts)


def _is_litter(name: PurePosixPath) -> bool:
    """Tell whether a file in a zip is one that macOS or Windows added, such as `.DS_Store`."""
    is_known = name.name.lower() in (".ds_store", "thumbs.db", "desktop.ini")
    return is_known or "__MACOSX" in name.parts or name.name.startswith("._")


def _scenario_among(names: list[PurePosixPath]) -> PurePosixPath:
    """Pick the scenario among a zip's top-level files: `scenario.yaml`, or its only YAML file."""
    found = [n for n in names if len(n.parts) == 1 and n.suffix.lower() in (".yaml", ".yml")]
    found = [name for name in found if name.name.lower() == SCENARIO] or found
    if not found:
        raise InputError(
            f"it holds no {SCENARIO} at its top. Give a zip that the page made, or pack a "
            "scenario with the files that it names. A run folder must be unpacked first."
        )
    if len(found) > 1:
        raise InputError(
            f"it holds {len(found):,} YAML files, such as {found[0]} and {found[1]}. "
            f"Name the one to run {SCENARIO}, or unpack the zip."
        )
    return found[0]
