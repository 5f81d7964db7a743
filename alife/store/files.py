"""Read and write single files, with errors that tell the user what to do.

A crash or a full disk never leaves half of a file. Text is read in the encodings that people save
it in. On Windows, a name that the system does not allow is refused.
"""

import errno
import io
import os
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from json import detect_encoding
from pathlib import Path
from typing import TypeVar

from alife.errors import AlifeError, InputError

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')

# Windows denies access to a file that is open elsewhere, or in the middle of being replaced.
SECONDS_FOR_A_READER = 30.0
SECONDS_FOR_A_WRITER = 0.25
# Unless long paths are switched on, a folder's path on Windows must be shorter than this.
LONG_ON_WINDOWS = 248

Result = TypeVar("Result")


class DamageError(InputError):
    """This error says that a file which alife stored is missing, damaged or changed."""


def is_a_device(name: str) -> bool:
    """Say whether Windows keeps this name for a device, as it does `con` and `nul.png`."""
    return bool(_DEVICE.fullmatch(name))


def _fault_on_windows(name: str) -> str | None:
    """Return the reason why Windows allows no file or folder of this name, if there is one."""
    if is_a_device(name):
        return f'Windows keeps the name "{name}" for a device'
    if found := _FORBIDDEN.search(name):
        return f"Windows allows no {found[0]!r} in a name"
    if name.endswith((".", " ")) and name not in (".", ".."):
        return "Windows allows no name that ends in a dot or a space"
    return None


def read_limited(path: Path, limit: int) -> bytes:
    """Return a file's bytes. One of more than `limit` bytes is refused without being read whole."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError:  # a null character, or one that the file system cannot encode
        raise InputError(f"{str(path)!r} cannot be a path. Check how it is written.") from None
    if len(content) > limit:
        raise InputError(
            f"{path}: the file is over the limit of {limit:,} bytes. "
            "Check that it is the right file, or make it smaller."
        )
    return content


def decode(content: bytes) -> str:
    """Decode UTF-8, -16 or -32 to text with `\\n` line ends. Undecodable bytes become U+FFFD."""
    text = io.TextIOWrapper(io.BytesIO(content), detect_encoding(content), "replace").read()
    return text.rstrip("\x1a")  # how DOS ended a file, as old pattern collections still do


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an OSError in the block into an AlifeError that names `path` and gives advice."""
    try:
        yield
    except OSError as error:
        raise AlifeError(
            f"cannot write {path}: {error.strerror or error}. {_advice(path, error)} "
            "Nothing written earlier is damaged."
        ) from None


def _advice(path: Path, error: OSError) -> str:
    # Windows says that a path which is too long was not found.
    is_long = sys.platform == "win32" and len(str(path.absolute())) >= LONG_ON_WINDOWS
    if error.errno == errno.ENAMETOOLONG or (is_long and isinstance(error, FileNotFoundError)):
        return "The path is too long. Choose a shorter name, or a folder that is less deep."
    if isinstance(error, PermissionError):
        return "Close any program that has it open, or choose a folder that you can write to."
    return "Free some space or choose a folder that you can write to."


def check_name(path: Path) -> None:
    """On Windows, refuse a path that has a name which Windows forbids, such as `con` or `a:b`."""
    if sys.platform == "win32":
        for name in path.parts[bool(path.anchor) :]:
            if fault := _fault_on_windows(name):
                raise InputError(f"cannot write {path}: {fault}. Choose another name.")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a file so that afterwards it holds all of `content`, or is as it was."""
    check_name(path)
    # The dot hides the draft from Parquet readers. It is short, since `path` may only just fit.
    draft = path.with_name(f".{zlib.crc32(os.fsencode(path.name)):08x}.draft")
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_to_disk(draft, content)
            move(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()


def write_to_disk(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a file, and wait until it is on the disk."""
    with path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
        file.flush()
        os.fsync(file.fileno())


def move(source: Path, target: Path) -> None:
    """Rename a file in one step, waiting for any program that has either file open."""
    _retrying(lambda: source.replace(target), SECONDS_FOR_A_READER)


def read_file(path: Path) -> bytes:
    """Return a file's bytes, waiting briefly if it is being replaced."""
    try:
        return _retrying(path.read_bytes, SECONDS_FOR_A_WRITER)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None


def read_if_there(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError:
        return read_file(path)


def damaged(path: Path) -> DamageError:
    """Return the error for a stored file that cannot be understood."""
    return DamageError(f"{path} is truncated or damaged, or was not written by alife.")


def _retrying(action: Callable[[], Result], seconds: float) -> Result:
    """Return the result of `action()`, retrying for up to `seconds` while access is denied."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


def as_path(given: str | os.PathLike[str]) -> Path:
    """Return a path with `~` expanded, which a shell does not do in `--out=~/runs`."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 (Path's raises on "~nobody")
