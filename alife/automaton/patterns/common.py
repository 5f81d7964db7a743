"""Provide what the readers and writers of all the Life pattern file formats share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from alife.automaton.patterns.pattern import Pattern, check_size
from alife.automaton.rules.notation import LIFE, check_rule, parse_rule, split_bounds
from alife.errors import InputError
from alife.terms import Array

INTEGER = r"[+-]?[0-9]{1,15}"
MAX_RULES = 100  # each takes far longer to check than its line takes to read

_DEAD = ".0 "
_IS_LIVE = bytes(chr(code) not in _DEAD for code in range(256))

# Only RLE has a field for each of these. The other formats carry them in comments.
_LABEL = re.compile(
    rf"name: ?(?P<name>.+)|author: ?(?P<author>.+)|rule: ?(?P<rule>\S+)"
    rf"|position: ?(?P<x>{INTEGER}) (?P<y>{INTEGER})|generation: ?(?P<generation>{INTEGER})",
    re.IGNORECASE,
)


class NumberedLine(NamedTuple):
    """This holds a line of a Life pattern file, and its number from 1 for use in messages."""

    number: int
    text: str  # without white space at either end
    indent: str = ""

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("#", "!"))


class BadLine(InputError):
    """This error reports a problem on one line of a Life pattern file.

    `parse_pattern` adds the file's name to the message.
    """

    def __init__(self, line: NumberedLine, problem: str) -> None:
        super().__init__(problem)
        self.number = line.number


@dataclass
class PatternHeader:
    """A header collects all that a Life pattern file says besides its cells, as it is read."""

    override: str | None = None  # a rule to use instead of the file's own
    rule: str | None = None
    corner: tuple[int, int] | None = None
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)
    n_rules: int = 0

    def set_rule(self, text: str, line: NumberedLine) -> None:
        self.n_rules += 1
        if self.n_rules > MAX_RULES:
            raise BadLine(line, f"the file names a rule more than {MAX_RULES} times. Keep one.")
        self.rule = text.strip() or None
        if self.rule and not self.override:
            try:
                check_rule(self.rule)
            except InputError as error:
                raise BadLine(line, str(error)) from None

    def add_comment(self, text: str, line: NumberedLine) -> None:
        """Store a comment from a Life pattern file in this header.

        A comment with a known label, such as `Rule: B36/S23`, sets the attribute that it names
        instead.
        """
        label = _LABEL.fullmatch(text.strip())
        if label is None:
            self.comments.append(text.strip())
        elif label["rule"]:
            self.set_rule(label["rule"], line)
        elif label["x"]:
            self.corner = int(label["x"]), int(label["y"])
        elif label["generation"]:
            self.generation = int(label["generation"])
        else:
            self.name, self.author = label["name"] or self.name, label["author"] or self.author

    def with_cells(self, cells: Array) -> Pattern:
        """Build a Life pattern from its cells and what its file said, such as its rule and name."""
        rule, corner = self.override or self.rule, self.corner
        if split_bounds(rule or "")[1] not in ("", split_bounds(self.rule or "")[1]):
            corner = None  # a place on one grid says nothing about another
        comments = tuple(filter(None, self.comments))
        return Pattern(cells, rule, corner, self.generation, self.name, self.author, comments)


def cells_from_rows(rows: Iterable[tuple[int, int, str]]) -> tuple[Array, int, int]:
    """Build a Life pattern's bool[row, column] array from rows of text, cropped to the live cells.

    Each row is given as the x and y of its start, and its text. Return the array, and the x and y
    of its top-left corner.
    """
    strips = [
        (x + len(row) - len(row.lstrip(_DEAD)), y, symbols)
        for x, y, row in rows
        if (symbols := row.strip(_DEAD))
    ]
    if not strips:
        return np.zeros((0, 0), np.bool_), 0, 0
    left, top = min(x for x, _, _ in strips), min(y for _, y, _ in strips)
    width = max(x + len(symbols) for x, _, symbols in strips) - left
    height = max(y for _, y, _ in strips) + 1 - top
    check_size(width, height)
    cells = np.zeros((height, width), np.bool_)
    for x, y, symbols in strips:
        live = np.frombuffer(symbols.encode().translate(_IS_LIVE), np.bool_)
        cells[y - top, x - left : x - left + len(live)] |= live
    return cells, left, top


def draw_rows(cells: Array, dead: str, live: str) -> list[str]:
    """Draw a Life pattern as one string for each row, with the characters `dead` and `live`."""
    symbols = np.where(cells, np.uint8(ord(live)), np.uint8(ord(dead)))
    return [row.tobytes().decode() for row in symbols]


def is_plain_life(pattern: Pattern) -> bool:
    """Say whether a pattern runs under Conway's rule on the unbounded plane."""
    rule, bounds = split_bounds(pattern.rule or LIFE)
    return not bounds and parse_rule(rule) == parse_rule(LIFE)


def single_lines(texts: Iterable[str]) -> list[str]:
    """Split texts into their lines, and leave out the blank ones."""
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]


def labelled(**values: object) -> list[str]:
    """Turn keyword arguments into comments for a pattern file, such as `Name: Glider`.

    Arguments whose values are empty or 0 are left out.
    """
    return [
        f"{label.title()}: {' '.join(str(value).split())}"
        for label, value in values.items()
        if value
    ]


def description(pattern: Pattern) -> list[str]:
    """Return a pattern's name, author and comments as lines of comment.

    A comment that would be read back as a label, such as `Rule: B3/S23`, is set off by a dash.
    """
    comments = single_lines(pattern.comments)
    return labelled(name=pattern.name, author=pattern.author) + [
        f"- {comment}" if _LABEL.fullmatch(comment) else comment for comment in comments
    ]
