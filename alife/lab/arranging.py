"""Move, turn and join patterns, and take them apart."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from alife.automaton.patterns.pattern import Box, Pattern, check_size
from alife.lab.arguments import whole_number
from alife.scenario.reading.python_values import plain_scalar
from alife.terms import Array


def shifted(pattern: Pattern, dx: int, dy: int) -> Pattern:
    """Return a copy of `pattern`, moved `dx` cells to the right and `dy` cells down."""
    dx, dy = plain_scalar(dx), plain_scalar(dy)
    return replace(pattern, corner=(pattern.box.left + dx, pattern.box.top + dy))


def turned(pattern: Pattern, quarters: int = 1, mirror: bool = False) -> Pattern:
    """Return a copy of `pattern`, turned clockwise about the origin.

    - `quarters` is the number of quarter turns. A negative number turns it anticlockwise.
    - `mirror` says whether to mirror it left to right before turning it.
    """
    cells, (left, top, right, bottom) = pattern.cells, pattern.box
    if mirror:
        cells, left, right = cells[:, ::-1], -right, -left
    for _ in range(whole_number(quarters, "quarters") % 4):
        cells, left, top, right, bottom = np.rot90(cells, -1), -bottom, left, -top, right
    return replace(pattern, cells=cells, corner=(left, top))


def orientations(pattern: Pattern) -> list[Pattern]:
    """Return the eight turns and reflections of a pattern."""
    return [turned(pattern, quarters, mirror) for mirror in (False, True) for quarters in range(4)]


def enclosing(boxes: Iterable[Box]) -> Box:
    """Return the smallest rectangle that covers all of these rectangles."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def window(pattern: Pattern, box: Box) -> Array:
    """Return the cells of a pattern that lie in a box of the plane: bool[row, column]."""
    cells = np.zeros((box.bottom - box.top, box.right - box.left), np.bool_)
    x, y = pattern.box.left - box.left, pattern.box.top - box.top
    inside = pattern.cells[max(-y, 0) :, max(-x, 0) :]
    target = cells[max(y, 0) :, max(x, 0) :][: inside.shape[0], : inside.shape[1]]
    target[:] = inside[: target.shape[0], : target.shape[1]]
    return cells


def combine(first: Pattern, *others: Pattern) -> Pattern:
    """Return one Pattern with the live cells of `first` and all the `others`, each in its place.

    The result has the rule and the generation of `first`. Use `shifted` to place them beforehand.
    """
    parts = [part for part in (first, *others) if part.cells.size] or [first]
    left, top, right, bottom = enclosing(part.box for part in parts)
    check_size(right - left, bottom - top)
    cells = np.zeros((bottom - top, right - left), np.bool_)
    for part in parts:
        x, y = part.box.left - left, part.box.top - top
        cells[y : y + part.height, x : x + part.width] |= part.cells
    return Pattern(cells, first.rule, (left, top), first.generation)


class Clusters:
    """This splits a Life pattern into clusters of cells that cannot interact in one step.

    Cells up to two apart share a neighbour, so they are in one cluster. If `touching` is true, only
    cells that touch are.
    """

    def __init__(self, pattern: Pattern, touching: bool = False) -> None:
        self._pattern = pattern
        grown = pattern.cells.copy()
        if not touching:
            grown[1:] |= pattern.cells[:-1]
            grown[:, 1:] |= grown[:, :-1].copy()
        self._labels = ndimage.label(grown, np.ones((3, 3)))[0] if grown.size else grown.astype(int)
        self._labels *= pattern.cells
        self._slices = ndimage.find_objects(self._labels) if grown.size else []
        x, y = pattern.box[:2]
        self.boxes = [
            Box(x + columns.start, y + rows.start, x + columns.stop, y + rows.stop)
            for rows, columns in self._slices
        ]

    def __getitem__(self, index: int) -> Pattern:
        cells = self._labels[self._slices[index]] == index + 1
        corner = self.boxes[index].left, self.boxes[index].top
        return Pattern(cells, self._pattern.rule, corner, self._pattern.generation)

    def all(self) -> list[Pattern]:
        return [self[index] for index in range(len(self.boxes))]

    def without(self, indices: Iterable[int]) -> Pattern:
        """Return a Life pattern with some of its clusters of cells removed, by their indices."""
        cells = self._pattern.cells.copy()
        for index in indices:
            cells[self._slices[index]] &= self._labels[self._slices[index]] != index + 1
        return replace(self._pattern, cells=cells, corner=self._pattern.box[:2])
