"""Parse YAML into plain dicts and lists, whose scalars remember where they were written.

Scalars stay text. The schema knows what each key should hold, so it alone decides whether `no` is a
word or a boolean and whether `2024` is a name or a number.
"""

import re
import warnings
from collections import ChainMap
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode, SequenceNode, YAMLError
from ruamel.yaml.composer import MaxDepthExceededError

from alife.errors import InputError
from alife.scenario.written import Located, located_at
from alife.store.files import decode, read_limited
from alife.store.layout import CHECKPOINT, SCENARIO, STATE
from alife.values import DECIMAL_COMMA, plain_key

MAX_FILE_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 200_000  # after aliases are expanded
MAX_CHARACTERS = 10_000_000  # after aliases are expanded
# A run's own scenario spells everything out, and may have come from Python. So it gets this many
# times each limit on size.
STORED_ROOM = 400

_BARE_COLOUR = re.compile(r"colou?r: +(#[0-9a-fA-F]{3,6})\b")
TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep. Check the brackets and the indentation."


def well_formed(text: str) -> str:
    """Make text safe to save as UTF-8, by joining the surrogate pairs that JSON writes.

    A lone surrogate cannot be saved, and becomes U+FFFD.
    """
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def read_document(path: Path, shown: Path | None = None) -> dict[str, Any]:
    """Read a scenario's file. Messages call it `shown`, if that is given."""
    is_stored, name = is_of_a_run(path), str(shown or path)
    text = decode(read_limited(path, MAX_FILE_BYTES * (STORED_ROOM if is_stored else 1)))
    document = parse_document(text, name, path.absolute().parent, is_stored=is_stored)
    if document is None:
        raise InputError(f'{name}: the file is empty. Give it at least one key, like "steps: 500".')
    if not isinstance(document, dict):
        raise InputError(f'{name}: a scenario is a list of "key: value" lines, like "steps: 500".')
    return document


def is_of_a_run(path: Path) -> bool:
    """Tell whether a file is the scenario that a run stored, in its batch or copied out of it."""
    is_in_place = path.absolute().parent.parent.name == STATE or path.with_name(CHECKPOINT).exists()
    return path.name == SCENARIO and is_in_place


def _refuse_repeats(node: Any, above: tuple[str, ...], seen: set[Any]) -> None:
    """Refuse YAML that gives one key twice in two spellings, such as `a.b` and `a: {B: ...}`."""
    if isinstance(node, list):
        for item in node:
            _refuse_repeats(item, above, set())
    if not isinstance(node, dict):
        return
    for key, value in node.items():
        path = (*above, *map(plain_key, key.split(".")))
        if len(path) > MAX_DEPTH:
            raise InputError(f"{key.place}: {TOO_DEEP}")
        if path in seen and not isinstance(value, dict):
            raise InputError(f'{key.place}: the key "{".".join(path)}" is given twice. Keep one.')
        _refuse_repeats(value, path, seen)
        seen.add(path)


def parse_document(
    text: str, source: str, folder: Path, numbered: bool = True, is_stored: bool = False
) -> Any:
    """Parse a scenario's YAML text into dicts and lists, whose values remember their lines.

    Relative paths in it start from `folder`. `source` names the text in messages, with a line
    number if `numbered`. A scenario that a run stored gets higher limits on its size.
    """
    reader = _Reader(source, folder, numbered, is_stored)
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    # Text pasted from a web page is often indented with no-break spaces.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    try:
        with warnings.catch_warnings(action="ignore"):  # about reused anchors, which YAML allows
            node = yaml.compose(text)
    except MaxDepthExceededError:
        raise InputError(f"{source}: {TOO_DEEP}") from None
    except (YAMLError, ValueError, AssertionError, OverflowError) as error:
        raise reader.syntax_error(text, error) from None
    document = None if node is None else reader.convert(node, depth=0)
    _refuse_repeats(document, (), set())
    return document


class _Reader:
    """A _Reader converts YAML nodes to dicts, lists and text that remembers its line.

    It refuses a file that has too many values, or nests them too deeply.
    """

    def __init__(self, source: str, folder: Path, numbered: bool, is_stored: bool) -> None:
        self.source, self.folder, self.numbered = source, folder, numbered
        self.is_stored, self.room = is_stored, STORED_ROOM if is_stored else 1
        self.n_values = self.n_characters = 0

    def place(self, line: int) -> str:
        return f"{self.source}:{line + 1}" if self.numbered else self.source

    def error(self, node: Any, message: str) -> InputError:
        return InputError(f"{self.place(node.start_mark.line)}: {message}")

    def syntax_error(self, text: str, error: Exception) -> InputError:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            return InputError(f"{self.source}: this is not YAML text: {str(error).splitlines()[0]}")
        lines = text.split("\n")
        for n, line in enumerate(lines[: mark.line + 1]):
            if colour := _BARE_COLOUR.search(line):
                fix = f'write "{colour[1]}" with the quotes, since # starts a comment.'
                return InputError(f"{self.place(n)}: {fix}")
        if "\t" in "".join(lines[mark.line : mark.line + 1]):
            problem = "there is a tab here, which YAML does not allow. Use spaces."
        else:
            # The parser's names for its tokens, such as <block end>, would only puzzle.
            detail = getattr(error, "problem", "")
            problem = (
                "this is not valid YAML" + f" ({detail})" * ("<block" not in detail) + ". Check "
                "the indentation, the brackets and quotes, and that a space follows each colon."
            )
        return InputError(f"{self.place(mark.line)}: {problem}")

    def convert(self, node: Any, depth: int) -> Any:
        self.n_values += 1
        if self.n_values > MAX_VALUES * self.room or depth > MAX_DEPTH:
            raise InputError(
                f"{self.source}: its aliases expand to more than {MAX_VALUES:,} values or "
                f"{MAX_DEPTH} levels. Use fewer aliases, and none inside itself."
            )
        if isinstance(node, MappingNode):
            return self.mapping(node, depth)
        if isinstance(node, SequenceNode):
            if _has_decimal_commas(node.value):
                raise self.error(node, DECIMAL_COMMA)
            return [self.convert(item, depth + 1) for item in node.value]
        return None if str(node.tag).endswith(":null") else self.scalar(node)

    def scalar(self, node: ScalarNode) -> Located:
        self.n_characters += len(node.value)
        if self.n_characters > MAX_CHARACTERS * self.room:
            raise InputError(
                f"{self.source}: its aliases expand to more than {MAX_CHARACTERS:,} characters. "
                "Use fewer aliases."
            )
        text = well_formed(node.value)
        if "\N{REPLACEMENT CHARACTER}" in text and not self.is_stored:
            raise self.error(node, "this text is in an unknown encoding. Save the file as UTF-8.")
        written = located_at(text, self.place(node.start_mark.line), self.folder)
        written.is_block = node.style == "|"
        written.is_folded = not self.is_stored and _has_joined_lines(node)
        return written

    def mapping(self, node: MappingNode, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, ScalarNode):
                raise self.error(key_node, "a key must be a plain word.")
            key, value = self.scalar(key_node), self.convert(value_node, depth + 1)
            if key in own:
                raise self.error(key_node, f'the key "{key}" is given twice. Keep one of them.')
            if key.isdigit() and value is None:  # {density: 0,35} reads as a key named 35
                raise self.error(key_node, DECIMAL_COMMA)
            sources = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(each, dict) for each in sources):
                merged = dict(ChainMap(*sources))  # of several, the first counts
            else:
                own[key] = value
        replaced = set(map(plain_key, own))
        return {key: v for key, v in merged.items() if plain_key(key) not in replaced} | own


def _has_joined_lines(node: ScalarNode) -> bool:
    """Tell whether YAML has joined the lines of a text value, as it does without a `|`."""
    start, end = node.start_mark, node.end_mark
    if start.line == end.line:
        return False
    source = start.buffer[start.pointer : end.pointer].strip("'\"").splitlines()
    source = source[node.style in ("|", ">") :]
    n_written, n_read = (len([*filter(str.strip, x)]) for x in (source, node.value.splitlines()))
    return n_read < n_written


def _has_decimal_commas(items: list[Any]) -> bool:
    """Tell whether a list of numbers seems to have commas where decimal points were meant.

    `[0,05]` and `[0,1, 0,2]` do, and `[1,2]` and `[1, 2]` do not.
    """
    if not all(isinstance(item, ScalarNode) and item.value.isdigit() for item in items):
        return False
    tight = [b.start_mark.index - a.end_mark.index == 1 for a, b in pairwise(items)]
    padded = any(
        close and re.match(r"0.", b.value) for close, b in zip(tight, items[1:], strict=True)
    )
    paired = len(items) >= 4 and len(items) % 2 == 0 and all(tight[::2]) and not any(tight[1::2])
    return padded or paired
