"""Place a scenario's starting pattern on its field. This needs no kernel, so a dry run uses it."""

from pathlib import Path

import numpy as np

from alife.automaton.patterns.files import read_pattern
from alife.errors import InputError
from alife.scenario.keys.scenario import Scenario
from alife.terms import Array


def starting_pattern(scenario: Scenario) -> Array:
    """Return the whole field with `start.pattern` on it, as bool[row, column].

    A rule that the pattern's file names is ignored, since the climate sets the rules.
    """
    cells = read_pattern(Path(str(scenario.start.pattern))).cells
    (height, width), shape = cells.shape, scenario.world
    centred = (max(shape.height - height, 0) // 2, max(shape.width - width, 0) // 2)
    row, column = scenario.start.at or centred
    if row + height > shape.height or column + width > shape.width:
        raise InputError(
            f"start.pattern: {width} x {height} cells at row {row}, column {column} do not fit a "
            f"field of {shape.width} x {shape.height}. Enlarge the field or change start.at."
        )
    field = np.zeros((shape.height, shape.width), np.bool_)
    field[row : row + height, column : column + width] = cells
    return field
