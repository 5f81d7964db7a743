"""Read David Bell's dblife format, which is plaintext with repeat counts and offset lines.

It is found in Xlife collections. An offset line, such as `5k10h@!`, moves an editor's cursor.
"""

import re

from alife.automaton.patterns.common import BadLine, NumberedLine, PatternHeader
from alife.automaton.patterns.pattern import Pattern
from alife.automaton.patterns.run_lengths import expand
from alife.automaton.rules.notation import quoted

# Such as `5k10h@!`: moves of the editor's cursor, in vi's keys.
_OFFSET = re.compile(r"(?:-?[0-9]*+[hjklyubn]\s*+)*+@\s*!?")
_ROW = re.compile(r"(?:(?:[1-9][0-9]*+)?[.Oo*])*+")
_AS_RLE = str.maketrans(".O*", "boo")


def is_dblife(body: list[NumberedLine]) -> bool:
    """Say whether a Life pattern file is in the dblife format, rather than in plaintext.

    It is if it has a repeat count, or a line that moves an editor's cursor, which plaintext never
    does.
    """
    text = "\n".join(line.text for line in body)
    if "@" in text and any(_OFFSET.fullmatch(line.text) for line in body):
        return True
    has_counts = re.search("[0-9][.O]", text) and "O" in text
    return bool(has_counts) and all(_ROW.fullmatch(line.text) for line in body)


def read(lines: list[NumberedLine], header: PatternHeader) -> Pattern:
    """Read a Life pattern in David Bell's dblife format.

    As in Golly, a line that moves the editor's cursor, such as `5k10h@!`, stands only for an empty
    row.
    """
    rows = []
    for line in lines:
        if line.is_comment:
            header.add_comment(line.text[1:], line)
        elif _OFFSET.fullmatch(line.text):
            rows.append("")
        elif _ROW.fullmatch(line.text):
            rows.append(line.text.translate(_AS_RLE))
        else:
            raise BadLine(
                line,
                f"{quoted(line.text)} is not a row of cells. Use . (dead) and O (live), "
                "with a count before one to repeat it.",
            )
    cells, _, _ = expand("$".join(rows))
    return header.with_cells(cells)
