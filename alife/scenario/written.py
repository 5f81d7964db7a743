"""Text that remembers where it was written, for messages and for the paths in it."""

import os
from pathlib import Path
from typing import Any

from alife.files.disk import as_path


class Written(str):
    """A key or value, with its place for messages and the folder that its paths start from."""

    place: str
    folder: Path
    is_block = False  # whether its lines lie as they are in the file, below a `|` at `place`
    is_folded = False  # whether YAML has joined some of its lines into one


def written_at(text: str, place: str, folder: Path) -> Written:
    written = Written(text)
    written.place, written.folder = place, folder
    return written


def full_path(written: str | Path) -> Path:
    """A path starts from the folder of the file that it was written in."""
    folder = written.folder if isinstance(written, Written) else Path.cwd()
    text = str(written).strip()
    path = folder / as_path(text)
    # A scenario written on Windows may separate folders with backslashes.
    return path if os.path.exists(path) else folder / as_path(text.replace("\\", "/"))  # noqa: PTH110


def place_of(*written: Any) -> str:
    """`file:line: ` for the first of these that came from a file."""
    return next((f"{each.place}: " for each in written if isinstance(each, Written)), "")


def like(original: Any, text: str) -> str:
    """`text`, remembering where `original` was written."""
    if not isinstance(original, Written):
        return text
    return written_at(text, original.place, original.folder)
