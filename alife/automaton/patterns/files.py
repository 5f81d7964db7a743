"""Read and write Life pattern files in any format that alife knows.

A file's format is told from its content. Suffixes mislead: many `.lif` files hold RLE.
"""

import gzip
import io
import re
import warnings
import zlib
from pathlib import Path
from typing import Literal, TypeAlias

from alife.automaton.patterns import dblife, drawn, life10x, rle
from alife.automaton.patterns.common import BadLine, NumberedLine, PatternHeader
from alife.automaton.patterns.pattern import Pattern
from alife.automaton.rules.notation import check_rule, quoted
from alife.errors import InputError, suggest
from alife.store.files import as_path, decode, read_limited, write_atomically

Format: TypeAlias = Literal["rle", "life105", "life106", "plaintext", "picture", "dblife"]

MAX_BYTES = 32_000_000
MAX_LINES = 2_000_000

_FOREIGN = {
    "[M2]": "macrocell files are not supported. Save the pattern as RLE in Golly.",
    "#MCell": "MCell files are not supported. Save the pattern as RLE in Golly.",
    "PK\x03\x04": "this is a zip archive. Unpack it first.",
    "{\\rtf": "this is rich text. Save it as plain text.",
}
_KNOWN = "alife reads RLE, Life 1.05, Life 1.06, plaintext (. and O), and rows of 0 and 1."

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


def split_lines(text: str) -> list[NumberedLine]:
    """Split a Life pattern file's text into numbered lines.

    A file with too many lines, or of a kind that alife cannot read, such as a zip archive, is
    refused.
    """
    for start, refusal in _FOREIGN.items():
        if text.lstrip("\ufeff \n").startswith(start):
            raise InputError(refusal)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"the file is over the limit of {MAX_LINES:,} lines. Save it as RLE.")
    # Ctrl-Z ends a DOS file, and marks of zero width come along with text copied from the web.
    text = re.sub("[\ufeff\u200b]", "", text.rstrip("\x1a\0\n "))
    if "." in text and re.fullmatch(r"[#.\s]*", text):
        text = text.replace("#", "O")  # a drawing, whose rows would pass for comments
    return [
        NumberedLine(number, line.strip(), line.removesuffix(line.lstrip()))
        for number, line in enumerate(text.split("\n"), 1)
    ]


def detect(lines: list[NumberedLine]) -> Format:
    """Tell a Life pattern file's format from its first line of cells and from its comments."""
    body = [line for line in lines if line.text and not line.is_comment]
    comments = [line.text for line in lines if line.is_comment]
    version = next((match[1] for each in comments if (match := life10x.VERSION.match(each))), None)
    if not body:
        if version:
            return "life106"  # both versions write an empty pattern as a heading alone
        raise InputError(f"there are no cells in it{', only comments' * bool(comments)}. {_KNOWN}")
    first = body[0].text
    if rle.HEADER.match(first) or _is_bare_rle(first):
        return "rle"
    if not version and dblife.is_dblife(body):
        return "dblife"
    if version == "1.06" and not _only(drawn.PLAINTEXT_SYMBOLS, first):
        return "life106"
    if _only(
        drawn.PICTURE_SYMBOLS, drawn.with_bare_digits(body[0]).text
    ) and not _lists_coordinates(body):
        return "picture"
    if life10x.COORDINATES.fullmatch(first):
        return "life106"
    if version or any(re.match(r"#[Pp](\s|$)|#R |#N$", each) for each in comments):
        return "life105"
    if _only(drawn.PLAINTEXT_SYMBOLS, first[:2]) and (
        first[0] in ".*" or _only(drawn.PLAINTEXT_SYMBOLS, first)
    ):
        return "plaintext"
    raise BadLine(body[0], f"{quoted(first)} is not the start of a pattern. {_KNOWN}")


def _only(symbols: str, text: str) -> bool:
    return re.search(f"[^{symbols}]", text) is None


def _is_bare_rle(text: str) -> bool:
    """Say whether a line looks like run-length encoded cells, in a file that has no RLE header."""
    cells = text.partition("!")[0]
    return _only(r"0-9bo$\s", cells) and bool(re.search(r"[b$!]|[0-9]o", text))


def _lists_coordinates(body: list[NumberedLine]) -> bool:
    """Say whether a pattern file lists x, y coordinates, rather than rows of two cells, 0 or 1.

    A file that could be either is refused.
    """
    body = [drawn.with_bare_digits(line) for line in body]
    if not all(life10x.COORDINATES.fullmatch(line.text) for line in body):
        return False
    if not all(_only(drawn.PICTURE_SYMBOLS, line.text) for line in body):
        return True
    if len({line.text for line in body}) < len(body):
        return False  # a list would not name a cell twice
    raise BadLine(
        body[0],
        'these could be coordinates or rows of 0 and 1. Add a first line "#Life 1.06" for '
        "coordinates, or close the gaps between the digits for rows.",
    )


def read_pattern(path: Path | str, rule: str | None = None) -> Pattern:
    """Read a Life pattern from a file in any format, gzipped or not.

    If `rule` is given, it replaces the rule that the file names.
    """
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
    """Return the Pattern that some text holds, and warn if it has no live cells.

    - `text`: RLE, Life 1.05, Life 1.06, plaintext, dblife, or rows of 0 and 1.
    - `rule`: a rule, such as `B36/S23`, to use in place of the text's own.
    - `source`: what messages call the text.
    """
    if rule:
        check_rule(rule)
    try:
        lines = split_lines(text)
        pattern = _READERS[detect(lines)](lines, PatternHeader(override=rule))
    except BadLine as error:
        raise InputError(f"{source}:{error.number}: {error}") from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if not pattern.population:
        warnings.warn(f"{source} has no live cells.", stacklevel=2)
    return pattern


def choose_format(format: str | None, path: Path | None = None) -> str:
    """Choose the format in which to write a Life pattern.

    It is `format` if that is given, or else the one that the ending of `path` implies. With
    neither, it is RLE. An unknown format or ending is refused.
    """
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
    """Return a pattern as the text of a file.

    `format` is `rle`, `life105`, `life106`, `plaintext` or `picture`.
    """
    _, write = _FORMATS[choose_format(format)]
    return "\n".join(write(pattern)) + "\n"


def write_pattern(pattern: Pattern, path: Path | str, format: str | None = None) -> None:
    """Write a pattern to a file, replacing any that is there.

    `format` is `rle`, `life105`, `life106`, `plaintext` or `picture`. If it is left out, the ending
    of `path` chooses: `.rle`, `.lif` or `.life`, `_106.lif`, `.cells` or `.txt`.
    """
    path = as_path(path)
    text = format_pattern(pattern, choose_format(format, path))
    write_atomically(path, text.encode(errors="replace"))
