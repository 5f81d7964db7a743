"""Read and write Life 1.05 (blocks of `.` and `*`) and Life 1.06 (a list of coordinates)."""

import re
from array import array

import numpy as np

from alife.automaton.patterns.common import (
    INTEGER,
    BadLine,
    NumberedLine,
    PatternHeader,
    cells_from_rows,
    description,
    draw_rows,
    is_plain_life,
    labelled,
)
from alife.automaton.patterns.pattern import Pattern, check_size
from alife.automaton.rules.notation import LIFE, parse_rule, quoted, split_bounds, to_text

VERSION = re.compile(r"#\s*life\s*(1\.0[56])", re.IGNORECASE)
COORDINATES = re.compile(rf"({INTEGER})(?:\s*,\s*|\s+)({INTEGER})")
_BLOCK_WIDTH = 80  # the longest line that the format allows


def read_105(lines: list[NumberedLine], header: PatternHeader) -> Pattern:
    rows, x, y = [], 0, 0
    for line in lines:
        if line.text[:2].upper() == "#P" and not line.text[2:3].isalpha():
            x, y = _coordinates(line, line.text[2:].strip() or "0 0")
        elif line.is_comment:
            _read_comment(line, header)
        elif stray := re.search("[^.*Oo]", line.text):
            raise BadLine(
                line, f"{quoted(stray[0])} has no meaning in Life 1.05. Use . (dead) and * (live)."
            )
        elif line.text:
            rows.append((x, y, line.text))
            y += 1
    cells, left, top = cells_from_rows(rows)
    header.corner = left, top
    return header.with_cells(cells)


def read_106(lines: list[NumberedLine], header: PatternHeader) -> Pattern:
    numbers = array("q")
    for line in lines:
        if line.is_comment:
            _read_comment(line, header)
        elif line.text:
            numbers.extend(_coordinates(line, line.text))
    x, y = np.array(numbers).reshape(-1, 2).T
    left, top = header.corner = (int(x.min()), int(y.min())) if numbers else (0, 0)
    width, height = int(x.max(initial=left)) + 1 - left, int(y.max(initial=top)) + 1 - top
    check_size(width, height)
    cells = np.zeros((height, width), np.bool_)
    cells[y - top, x - left] = True
    return header.with_cells(cells)


def _coordinates(line: NumberedLine, text: str) -> tuple[int, int]:
    if match := COORDINATES.fullmatch(text):
        return int(match[1]), int(match[2])
    raise BadLine(
        line, f"{quoted(text)} is not a position. Write two whole numbers, x and y, such as -1 2."
    )


def _read_comment(line: NumberedLine, header: PatternHeader) -> None:
    tag, text = line.text[:2].upper(), line.text[2:]
    if line.text.upper() == "#N":
        header.set_rule(LIFE, line)
    elif tag == "#R":
        header.set_rule(re.sub(r"(?i)^ules?\s*[=:]?", "", text), line)
    elif not VERSION.match(line.text):
        header.add_comment(text if tag in ("#D", "#C", "#N", "#O") else line.text[1:], line)


def write_105(pattern: Pattern) -> list[str]:
    lines = _header_lines(pattern, "1.05", normal=["#N"])
    x, y = _corner(pattern)
    for left in range(0, pattern.width, _BLOCK_WIDTH):
        block = Pattern(pattern.cells[:, left : left + _BLOCK_WIDTH], corner=(x + left, y))
        if block.population:
            lines.append(f"#P {block.box.left} {block.box.top}")
            lines += [row.rstrip(".") or "." for row in draw_rows(block.cells, ".", "*")]
    return lines


def write_106(pattern: Pattern) -> list[str]:
    x, y = _corner(pattern)
    cells = [f"{x + column} {y + row}" for row, column in np.argwhere(pattern.cells).tolist()]
    return _header_lines(pattern, "1.06", normal=[]) + cells


def _corner(pattern: Pattern) -> tuple[int, int]:
    """Return the x and y of a Life pattern's top-left corner.

    A pattern that has not been placed is centred on the origin.
    """
    return pattern.corner or (-(pattern.width // 2), -(pattern.height // 2))


def _header_lines(pattern: Pattern, version: str, normal: list[str]) -> list[str]:
    """Return the opening lines of a Life 1.05 or 1.06 file: its version, comments and rule.

    For Conway's rule on the unbounded plane, the lines in `normal` take the place of the rule's
    line.
    """
    comments = description(pattern) + labelled(generation=pattern.generation)
    rule, bounds = split_bounds(pattern.rule or LIFE)
    # Older programs know only survival/birth.
    rule = re.sub(r"^B([0-9]*)/S([0-9]*)$", r"\2/\1", to_text(parse_rule(rule)))
    rules = normal if is_plain_life(pattern) else [f"#R {rule}:{bounds}".removesuffix(":")]
    return [f"#Life {version}", *(f"#D {comment}" for comment in comments), *rules]
