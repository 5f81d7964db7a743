"""Reading and writing files, so that a crash or a full disk never leaves half of one."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from alife.errors import AlifeError, InputError

# Windows denies access to a file that is open elsewhere, or in the middle of being replaced.
SECONDS_FOR_A_READER = 30.0
SECONDS_FOR_A_WRITER = 0.25

Result = TypeVar("Result")


class DamageError(InputError):
    """A stored file is not as it was written."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write under `path` into a message."""
    try:
        yield
    except OSError as error:
        denied = isinstance(error, PermissionError)
        advice = "Close any program that has it open," if denied else "Free some space"
        raise AlifeError(
            f"cannot write {path}: {error.strerror or error}. {advice} or choose a folder "
            "that you can write to. Nothing written earlier is damaged."
        ) from None


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Afterwards `path` holds all of `content`, or is as it was."""
    # The leading dot hides the draft from Parquet readers.
    draft = path.with_name(f".{path.name}.draft")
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
