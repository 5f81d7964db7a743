"""Reading and writing patterns in any of the formats."""

import gzip
import io
import warnings
import zlib
from pathlib import Path

from alife.errors import InputError, suggest
from alife.files.disk import as_path, write_atomically
from alife.files.text import decode, read_limited
from alife.patterns import dblife, drawn, life10x, rle
from alife.patterns.detection import Format, detect, split_lines
from alife.patterns.parts import BadLine, Heading
from alife.patterns.pattern import Pattern
from alife.rules.bounds import check_rule

MAX_BYTES = 32_000_000

_FORMATS = {
    "rle": (rle.read, rle.write),
    "life105": (life10x.read_105, life10x.write_105),
    "life106": (life10x.read_106, life10x.write_106),
    "plaintext": (drawn.read_plaintext, drawn.write_plaintext),
    "picture": (drawn.read_picture, drawn.write_picture),
}
_READERS = {name: read for name, (read, _) in _FORMATS.items()} | {"dblife": dblife.read}
_ENDINGS: dict[str, Format] = {
    ".rle": "rle",
    ".cells": "plaintext",
    ".txt": "picture",
    "_106.lif": "life106",
    ".lif": "life105",
    ".life": "life105",
}


def read_pattern(path: Path | str, rule: str | None = None) -> Pattern:
    """Read a file in any format. `rule` replaces the file's own."""
    path = as_path(path)
    content = read_limited(path, MAX_BYTES)
    if content.startswith(b"\x1f\x8b"):
        content = _unpacked(content, path)
    return parse_pattern(decode(content), rule, str(path))


def _unpacked(content: bytes, path: Path) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{path}: this gzip file is damaged. Fetch it again.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: unpacked, the file is over the limit of {MAX_BYTES:,} bytes.")
    return content


def parse_pattern(text: str, rule: str | None = None, source: str = "pattern") -> Pattern:
    """Read text in any format. `source` names it in messages. An empty pattern warns."""
    if rule:
        check_rule(rule)
    try:
        lines = split_lines(text)
        pattern = _READERS[detect(lines)](lines, Heading(override=rule))
    except BadLine as error:
        raise InputError(f"{source}:{error.number}: {error}") from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if not pattern.population:
        warnings.warn(f"{source} has no live cells.", stacklevel=2)
    return pattern


def choose_format(format: str | None, path: Path | None = None) -> str:
    """The format that was asked for, else the one that a file's name ends with, else RLE."""
    if format is not None:
        if format not in _FORMATS:
            raise InputError(f'there is no format "{format}". {suggest(format, _FORMATS)}')
        return format
    if path is None:
        return "rle"
    for ending, format in _ENDINGS.items():
        if path.name.lower().endswith(ending):
            return format
    raise InputError(f"{path}: the name gives no format. End it with {', '.join(_ENDINGS)}.")


def format_pattern(pattern: Pattern, format: str = "rle") -> str:
    """The text of a file: rle, life105, life106, plaintext or picture."""
    _, write = _FORMATS[choose_format(format)]
    return "\n".join(write(pattern)) + "\n"


def write_pattern(pattern: Pattern, path: Path | str, format: str | None = None) -> None:
    """Write a file in the given format, or in the one that its name ends with."""
    path = as_path(path)
    text = format_pattern(pattern, choose_format(format, path))
    write_atomically(path, text.encode(errors="replace"))
