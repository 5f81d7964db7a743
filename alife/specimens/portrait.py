"""A specimen as an SVG picture: its body, and beside that its name and its rules."""

from html import escape

import numpy as np

from alife.render import palette
from alife.rules.shape import read_shape
from alife.scenario.schema.specimens import SpecimenKeys
from alife.terms import ROLES

CELL, LINE, LETTER, MARGIN = 26, 18, 7.3, 10  # pixels
MAX_LINES = 30
CORNERS = CELL * np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6)) / np.sqrt(3)


def portrait(specimen: SpecimenKeys) -> str:
    cells = read_shape(specimen.body)
    points = CELL * np.array([complex(c.column - c.row / 2, c.row * np.sqrt(3) / 2) for c in cells])
    points += complex(MARGIN + CELL / 2 - points.real.min(), MARGIN + CELL / 2)
    parts = []
    for point, cell in zip(points, cells, strict=True):
        corners = " ".join(f"{each.real:.1f},{each.imag:.1f}" for each in point + CORNERS)
        parts.append(
            f'<polygon points="{corners}" fill="{palette.ROLES[cell.role]}" '
            f'stroke="{palette.TEXT}"><title>{ROLES[cell.role]}</title></polygon>'
        )
    left, lines = points.real.max() + CELL + MARGIN, _lines(specimen)
    for n, line in enumerate(lines, 1):
        weight = "bold" if n == 1 else "normal"
        parts.append(
            f'<text x="{left:.0f}" y="{MARGIN + n * LINE - 5}" font-weight="{weight}">'
            f"{escape(line)}</text>"
        )
    width = left + LETTER * max(map(len, lines)) + MARGIN
    height = max(points.imag.max() + CELL / 2, LINE * len(lines) + MARGIN) + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'font-family="monospace" font-size="12" fill="{palette.TEXT}">'
        f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>{"".join(parts)}</svg>'
    )


def _lines(specimen: SpecimenKeys) -> list[str]:
    name = "".join(filter(str.isprintable, specimen.name))
    learner = "".join(filter(str.isprintable, specimen.learner or ""))
    rules = (specimen.genome or specimen.body_rule or "").splitlines()
    more = [f"and {len(rules) - MAX_LINES:,} more"] * (len(rules) > MAX_LINES)
    return [
        name,
        f"level {specimen.level}{f', {learner}' * bool(learner)}",
        *rules[:MAX_LINES],
        *more,
    ]
