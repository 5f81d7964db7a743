"""Read and write patterns in run-length encoding (RLE).

`b` is a dead cell, `o` is a live one, `$` ends a row, and a count repeats any of them.
"""

import re
from collections.abc import Iterator

import numpy as np

from alife.automaton.patterns.common import (
    INTEGER,
    BadLine,
    NumberedLine,
    PatternHeader,
    single_lines,
)
from alife.automaton.patterns.pattern import Pattern
from alife.automaton.patterns.run_lengths import expand
from alife.automaton.rules.notation import (
    LIFE,
    parse_bounds,
    parse_rule,
    quoted,
    split_bounds,
    to_text,
)
from alife.terms import Array

HEADER = re.compile(r"(x|y|rule)\s*=", re.IGNORECASE)
_LINE_LENGTH = 70


def read(lines: list[NumberedLine], header: PatternHeader) -> Pattern:
    header_line, body = _split(lines, header)
    if header_line and not body:
        raise BadLine(
            header_line, "no cells follow the header. Check that the file was copied whole."
        )
    cells, x, y = expand(_joined(body))
    corner = header.corner or _corner_on_grid(header_line, header.rule)
    header.corner = corner and (corner[0] + x, corner[1] + y)
    return header.with_cells(cells)


def _split(
    lines: list[NumberedLine], header: PatternHeader
) -> tuple[NumberedLine | None, list[NumberedLine]]:
    """Split an RLE pattern file into its `x = ...` line and its lines of cells, up to the `!`.

    What the file says besides, such as its rule and its comments, is stored in `header`.
    """
    header_line = None
    body: list[NumberedLine] = []
    for line in lines:
        if line.text.startswith("#") or (line.text.startswith("!") and not (header_line or body)):
            _read_comment(line, header)
            continue
        if not body and HEADER.match(line.text):
            # Pasting through a chat or a web page can join the cells to the header's line.
            cells = re.search(r"(?<=\s)[^\s$!=]*[$!].*", line.text)
            header_line = NumberedLine(
                line.number, line.text[: cells.start()] if cells else line.text
            )
            _read_rule(header_line, header)
            line = NumberedLine(line.number, cells[0] if cells else "")
        if line.text:
            body.append(NumberedLine(line.number, line.text.partition("!")[0]))
        if "!" in line.text:
            break
    return header_line, body


def _read_comment(line: NumberedLine, header: PatternHeader) -> None:
    tag, text = line.text[:2], line.text[2:].strip()
    if line.text.startswith("#CXRLE"):
        if position := re.search(rf"Pos ?= ?({INTEGER}) ?, ?({INTEGER})\b", text):
            header.corner = int(position[1]), int(position[2])
        if generation := re.search(rf"Gen ?= ?({INTEGER})\b", text):
            header.generation = int(generation[1])
    elif tag == "#r":
        header.set_rule(text, line)
    elif tag == "#N" and not header.name:
        header.name = text
    elif tag == "#O" and not header.author:
        header.author = text
    elif tag in ("#C", "#c", "#D", "#N", "#O", "# "):
        header.comments.append(text)


def _read_rule(header_line: NumberedLine, header: PatternHeader) -> None:
    # A bounded grid has a comma of its own, so the rule ends only where another key begins.
    if rule := re.search(r"\brules? ?[=:](.*)", " ".join(header_line.text.split()), re.IGNORECASE):
        header.set_rule(re.split(r", ?[A-Za-z]+ ?=", rule[1])[0].strip(" ,"), header_line)


def _joined(body: list[NumberedLine]) -> str:
    """Join an RLE file's lines of cells into one string, and refuse any symbol that is not allowed.

    A count may be split between two lines.
    """
    if all(re.fullmatch(r"[0-9BO$\s]*", line.text) for line in body):
        body = [NumberedLine(line.number, line.text.lower()) for line in body]  # typed in capitals
    for line in body:
        if state := re.search("[p-y][A-X]|[B-X]", line.text):
            raise BadLine(
                line,
                f'"{state[0]}" is a cell of a multi-state pattern, which is not supported. '
                "Use only b (dead) and o (live).",
            )
        if stray := re.search(r"[^0-9bo.Ap-y$\s]", line.text):
            raise BadLine(
                line,
                f"{quoted(stray[0])} has no meaning in RLE. "
                "Use counts, b (dead), o (live), $ (end of row) and ! (end of pattern).",
            )
    return "".join("".join(line.text.split()) for line in body).rstrip("0123456789")


def _corner_on_grid(header_line: NumberedLine | None, rule: str | None) -> tuple[int, int] | None:
    """Return the x and y at which an RLE pattern starts on the bounded grid that its rule names.

    As in Golly, the rectangle that the file's `x = ...` line declares is centred on the grid if it
    fits. Return None if the rule names no grid that can be run.
    """
    try:
        bounds = parse_bounds(split_bounds(rule or "")[1])
    except ValueError:
        return None  # the grid is refused when the pattern is run; it can still be converted
    if not (bounds.width or bounds.height):
        return None
    size = dict(
        re.findall(r"\b([xy])\s*=\s*([0-9]{1,15})", header_line.text.lower() if header_line else "")
    )
    width, height = int(size.get("x", 0)), int(size.get("y", 0))
    fits = 0 < width <= (bounds.width or width) and 0 < height <= (bounds.height or height)
    return (-(width // 2), -(height // 2)) if fits else bounds.corner


def write(pattern: Pattern) -> list[str]:
    lines = []
    if pattern.corner is not None or pattern.generation:
        position = " Pos={},{}".format(*pattern.corner) if pattern.corner else ""
        generation = f" Gen={pattern.generation}" if pattern.generation else ""
        lines.append(f"#CXRLE{position}{generation}")  # Golly looks for this on the first line
    for tag, texts in (("N", [pattern.name]), ("O", [pattern.author]), ("C", pattern.comments)):
        lines += [f"#{tag} {text}" for text in single_lines(texts)]
    rule, bounds = split_bounds(pattern.rule or LIFE)
    rule = to_text(parse_rule(rule)) + (f":{bounds}" if bounds else "")
    lines += [f"x = {pattern.width}, y = {pattern.height}, rule = {rule}", ""]
    for token in _tokens(pattern.cells):
        if len(lines[-1]) + len(token) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += token
    return lines


def _tokens(cells: Array) -> Iterator[str]:
    """Encode a Life pattern's cells as RLE, yielding runs such as `3o`, `b` and `2$`, then `!`."""
    last_row = 0
    for row in np.flatnonzero(cells.any(axis=1)).tolist():
        yield _repeat(row - last_row, "$")
        last_row = row
        edges = np.flatnonzero(np.diff(cells[row], prepend=False, append=False))
        for index, length in enumerate(np.diff(edges, prepend=0).tolist()):
            yield _repeat(length, "bo"[index % 2])
    yield "!"


def _repeat(count: int, symbol: str) -> str:
    return f"{count}{symbol}" if count > 1 else symbol * count
