"""Read and write Life patterns that are drawn with a line of text for each row.

The format `plaintext` draws with `.` and `O`, and the format `picture` with 0 and 1.
"""

import re

from alife.automaton.patterns.common import (
    BadLine,
    NumberedLine,
    PatternHeader,
    cells_from_rows,
    description,
    draw_rows,
    is_plain_life,
    labelled,
)
from alife.automaton.patterns.pattern import Pattern
from alife.automaton.rules.notation import quoted

PLAINTEXT_SYMBOLS = r".*OoXx\s"
PICTURE_SYMBOLS = r"01,;\[\]\s"
_COMMAS = str.maketrans(";\t", ",,")
# A whole field such as `1.0`, `0.000e+00` or `"1"`, as NumPy, pandas and spreadsheets save it.
_DECORATED_DIGIT = re.compile(r'(?<![^,;\s\[])"?([01])(?:\.0*+)?(?:[eE][+-]?0++)?"?(?![^,;\s\]])')
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)(?=[,;\t])")


def read_plaintext(lines: list[NumberedLine], header: PatternHeader) -> Pattern:
    """Read a Life pattern drawn with `.` and `O`. An empty line is a row of dead cells."""
    rows = _rows(lines, header, PLAINTEXT_SYMBOLS, "plaintext. Use . (dead) and O (live).")
    if not any("." in row.text for row in rows):  # so spaces stand for the dead cells
        return _assemble(
            [re.sub(r"\s", " ", (row.indent + row.text).expandtabs()) for row in rows], header
        )
    drawn = [row for row in rows if row.text]
    spaced = not any(re.search(r"\S\S|\s\s", row.text) for row in drawn)
    for row in drawn:
        if row.indent != drawn[0].indent or (not spaced and re.search(r"\s", row.text)):
            raise BadLine(row, "a space here may or may not be a cell. Draw dead cells as dots.")
    return _assemble(["".join(row.text.split()) for row in rows], header)


def read_picture(lines: list[NumberedLine], header: PatternHeader) -> Pattern:
    """Read a Life pattern of 0s and 1s, run together or separated. An empty line is not a row."""
    for line in lines:
        if error := _SPREADSHEET_ERROR.match(line.text):  # its row would pass for a comment
            raise BadLine(line, f"{quoted(error[0])} is a spreadsheet's error. Put 0 or 1 there.")
    lines = [line if line.is_comment else with_bare_digits(line) for line in lines]
    rows = _rows(lines, header, PICTURE_SYMBOLS, "a picture. Use 0 (dead) and 1 (live).")
    return _assemble([digits for row in rows if (digits := _digits(row))], header)


def with_bare_digits(line: NumberedLine) -> NumberedLine:
    """Simplify a line of a pattern file, turning each value such as `1.0` or `"1"` into a digit."""
    if not re.search('[."eE]', line.text):
        return line
    return line._replace(text=_DECORATED_DIGIT.sub(r"\1", line.text))


def _digits(row: NumberedLine) -> str:
    """Return one row of a Life pattern drawn in 0s and 1s, without its separators or brackets."""
    if "[" in row.text.partition("]")[2]:
        raise BadLine(row, "this line holds several rows. Put each on a line of its own.")
    if re.search(r"\d,\d", row.text) and re.search(r"[;\t].", row.text.partition("]")[0]):
        raise BadLine(
            row,
            "commas are mixed with semicolons or tabs, so they may be decimal commas. "
            "Write each cell as 0 or 1, with one kind of separator and a row to a line.",
        )
    text = "".join(re.sub(r"[\[\]]", "", row.indent + row.text).translate(_COMMAS).split())
    if "," not in text:
        return text
    # An empty field, as a spreadsheet saves a blank cell, is dead. One pass fills every other one.
    return f",{text},".replace(",,", ",0,").replace(",,", ",0,").replace(",", "")


def _rows(
    lines: list[NumberedLine], header: PatternHeader, symbols: str, advice: str
) -> list[NumberedLine]:
    """Return the lines of a drawn Life pattern that are rows of cells, and store its comments.

    The comments go in `header`. A character that is not among `symbols` is refused.
    """
    rows: list[NumberedLine] = []
    for line in lines:
        if line.is_comment:
            header.add_comment(line.text[1:], line)
        elif stray := re.search(f"[^{symbols}]", line.text):
            raise BadLine(line, f"{quoted(stray[0])} has no meaning in {advice}")
        elif rows or line.text:
            rows.append(line)
    return rows


def _assemble(rows: list[str], header: PatternHeader) -> Pattern:
    cells, _, _ = cells_from_rows((0, y, row) for y, row in enumerate(rows))
    return header.with_cells(cells)


def write_plaintext(pattern: Pattern) -> list[str]:
    comments = description(pattern) + _rule_comments(pattern)
    return [f"!{each}" for each in comments] + (draw_rows(pattern.cells, ".", "O") or ["."])


def write_picture(pattern: Pattern) -> list[str]:
    comments = _rule_comments(pattern)
    return [f"!{each}" for each in comments] + (draw_rows(pattern.cells, "0", "1") or ["0"])


def _rule_comments(pattern: Pattern) -> list[str]:
    """Return the comments that record a pattern's rule, position and generation in its file.

    A pattern under Conway's rule on the unbounded plane gets none.
    """
    if is_plain_life(pattern):
        return []
    return labelled(
        rule="".join((pattern.rule or "").split()),
        position=pattern.corner and "{} {}".format(*pattern.corner),
        generation=pattern.generation,
    )
