"""Read and write rule files, which hold a digit for each of the 512 states of a 3 x 3 block.

The blocks are numbered by their cells, with the centre first and then the ring of neighbours.
"""

import os
import re
from pathlib import Path

from alife.automaton.rules.notation import parse_rule, quoted, to_map, to_text
from alife.automaton.rules.table import N_ARRANGEMENTS, Rule
from alife.errors import InputError, suggest
from alife.store.files import as_path, decode, read_limited, write_atomically

_MAX_BYTES = 65_536
_FILE_ORDER = ("C", "NW", "N", "NE", "E", "SE", "S", "SW", "W")
_TABLE_ORDER = ("NW", "N", "NE", "W", "C", "E", "SW", "S", "SE")
_ANY_FILE = "To take any file as a rule, give `alife rule` the option --any-file."


def _place_in_file(arrangement: int) -> int:
    bits = dict(zip(_TABLE_ORDER, f"{arrangement:09b}", strict=True))
    return int("".join(bits[cell] for cell in _FILE_ORDER), 2)


_PLACES = [_place_in_file(arrangement) for arrangement in range(N_ARRANGEMENTS)]


def _from_lowest_bits(content: bytes) -> Rule:
    """Build a Life-like rule from 512 bytes, taking the lowest bit of each as one of its outcomes.

    The bytes are in the order of a rule file. This reads digits too, since the code of "0" is even
    and that of "1" is odd.
    """
    return Rule(bytes(content[place] & 1 for place in _PLACES))


def to_digits(rule: Rule) -> str:
    """Return a rule as the 512 characters of a rule file."""
    return "".join(str(state) for _, state in sorted(zip(_PLACES, rule.table, strict=True)))


def format_rule(rule: Rule, format: str = "digits") -> str:
    """Return a rule as text.

    `format` is `digits` for the 512 characters of a rule file, `map` for Golly's MAP, or `short`
    for the shortest notation that can express the rule, such as `B3/S23`.
    """
    formats = {"digits": to_digits, "map": to_map, "short": to_text}
    if format not in formats:
        raise InputError(f'there is no format "{format}". {suggest(format, formats)}')
    return formats[format](rule)


def write_rule(rule: Rule, path: Path | str, format: str = "digits") -> None:
    """Write a rule to a file, replacing any that is there.

    `format` is `digits`, `map` or `short`, as for `format_rule`.
    """
    write_atomically(as_path(path), format_rule(rule, format).encode())


def read_rule_file(path: Path) -> Rule:
    """Read a Life-like rule from a file of 512 digits, or of a notation such as `B3/S23` or MAP.

    White space may separate the digits.
    """
    text = decode(read_limited(path, _MAX_BYTES))
    if re.match(r"\s*@RULE", text):
        raise InputError(f"{path}: Golly's @RULE files are not supported. Give the rule as MAP.")
    plain = "".join(text.split())
    if re.fullmatch("[01]*", plain):
        if len(plain) == N_ARRANGEMENTS:
            return _from_lowest_bits(plain.encode())
        raise InputError(
            f"{path}: a rule file has {N_ARRANGEMENTS} digits, and this has {len(plain)}. "
            "`alife rule show B3/S23` prints an example."
        )
    if len(plain) >= N_ARRANGEMENTS:
        index = len(text) - len(re.sub(r"^[01\s]*", "", text))
        line = text.count("\n", 0, index) + 1
        raise InputError(
            f"{path}:{line}: a rule file holds only 0 and 1, not {quoted(text[index])}. {_ANY_FILE}"
        )
    try:
        return parse_rule(plain)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def is_file_name(text: str) -> bool:
    """Say whether the text given for a Life-like rule is a file's name, rather than a notation.

    It is if such a file exists. No notation has a dot or starts with `~`, so any text that does is
    a file's name too.
    """
    # Unlike Path.exists, this does not mind a name that is too long.
    return "." in text or text.startswith("~") or os.path.exists(text)  # noqa: PTH110


def load_rule(source: Path | str, any_file: bool = False) -> Rule:
    """Return the Life-like rule that a piece of text or a file describes.

    - `source`: a notation such as `B3/S23`, 512 digits, or the path of a rule file.
    - `any_file`: whether to accept any file at all, by the lowest bits of its first 512 bytes.
    """
    if isinstance(source, str) and not is_file_name(source):
        digits = source.strip()
        if re.fullmatch(f"[01]{{{N_ARRANGEMENTS}}}", digits):
            return _from_lowest_bits(digits.encode())
        return parse_rule(source)
    return read_any_file(as_path(source)) if any_file else read_rule_file(as_path(source))


def read_any_file(path: Path) -> Rule:
    """Build a Life-like rule from any file, using the lowest bit of each of its first 512 bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(N_ARRANGEMENTS)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check the path.") from None
    if len(content) < N_ARRANGEMENTS:
        raise InputError(
            f"{path}: a rule takes {N_ARRANGEMENTS} bytes, and this file has {len(content)}. "
            "Choose a longer one."
        )
    return _from_lowest_bits(content)
