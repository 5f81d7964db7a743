"""Reading and writing files, so that a crash or a full disk never leaves half of one."""

import errno
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from alife.errors import AlifeError, InputError
from alife.files.names import fault_on_windows

# Windows denies access to a file that is open elsewhere, or in the middle of being replaced.
SECONDS_FOR_A_READER = 30.0
SECONDS_FOR_A_WRITER = 0.25
# Unless long paths are switched on, a folder's path on Windows must be shorter than this.
LONG_ON_WINDOWS = 248

Result = TypeVar("Result")


class DamageError(InputError):
    """A stored file is not as it was written."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write under `path` into a message."""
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
    """Refuse a path that this system would take for a device, or for part of another file."""
    if sys.platform == "win32":
        for name in path.parts[bool(path.anchor) :]:
            if fault := fault_on_windows(name):
                raise InputError(f"cannot write {path}: {fault}. Choose another name.")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Afterwards `path` holds all of `content`, or is as it was."""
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
    with path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
        file.flush()
        os.fsync(file.fileno())


def move(source: Path, target: Path) -> None:
    """In one step, once whoever has either file open has let go."""
    _patiently(lambda: source.replace(target), SECONDS_FOR_A_READER)


def read_file(path: Path) -> bytes:
    try:
        return _patiently(path.read_bytes, SECONDS_FOR_A_WRITER)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError:
        return read_file(path)


def damaged(path: Path) -> DamageError:
    return DamageError(f"{path} is truncated or damaged, or was not written by alife.")


def _patiently(action: Callable[[], Result], seconds: float) -> Result:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


def as_path(given: str | os.PathLike[str]) -> Path:
    """With `~` expanded, which a shell does not do in `--out=~/runs`, nor Python anywhere."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 (Path's raises on "~nobody")
