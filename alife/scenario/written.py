"""Keep with each of a scenario's keys and values the file and line that it was written on.

Error messages name that place, and relative paths start from that file's folder.
"""

import os
from pathlib import Path
from typing import Any

from alife.store.files import as_path


class Located(str):
    """A Located is text that knows where it was written, and which folder its paths start from."""

    place: str
    folder: Path
    is_block = False  # whether its lines lie as they are in the file, below a `|` at `place`
    is_folded = False  # whether YAML has joined some of its lines into one


def located_at(text: str, place: str, folder: Path) -> Located:
    written = Located(text)
    written.place, written.folder = place, folder
    return written


def full_path(written: str | Path) -> Path:
    """Resolve a path in a scenario against the folder of the file that it was written in."""
    folder = written.folder if isinstance(written, Located) else Path.cwd()
    text = str(written).strip()
    path = folder / as_path(text)
    # A scenario written on Windows may separate folders with backslashes.
    return path if os.path.exists(path) else folder / as_path(text.replace("\\", "/"))  # noqa: PTH110


def place_of(*written: Any) -> str:
    """Return `file:line: ` for the first of these values that came from a file, or else ""."""
    return next((f"{each.place}: " for each in written if isinstance(each, Located)), "")


def located_like(original: Any, text: str) -> str:
    """Mark `text` with the file and line of the scenario's key or value that it was made from.

    That key or value is `original`. If its place is not known, the text is returned unmarked.
    """
    if not isinstance(original, Located):
        return text
    return located_at(text, original.place, original.folder)
