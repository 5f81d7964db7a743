"""Patterns that repeat, and when two of them have parted for good."""

import hashlib
import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from alife.lab.arranging import shifted
from alife.lab.field import Field, physics_of, run
from alife.patterns.pattern import Pattern

Vector = tuple[float, float]
Outline = tuple[float, float, float, float]  # left, top, right, bottom


def fingerprint(pattern: Pattern) -> Hashable:
    """Equal for two states of one run if their futures are the same, apart from a shift."""
    rules, bounds = physics_of(pattern.rule)
    return (
        hashlib.blake2b(np.packbits(pattern.cells).tobytes(), digest_size=16).digest(),
        pattern.cells.shape,
        pattern.generation % len(rules),
        pattern.box.left if bounds.width and pattern.cells.size else 0,
        pattern.box.top if bounds.height and pattern.cells.size else 0,
    )


@dataclass(frozen=True)
class Cycle:
    """A pattern that returns after `period` steps, moved by `dx` and `dy`."""

    start: Pattern
    period: int
    dx: int = 0
    dy: int = 0

    @classmethod
    def between(cls, start: Pattern, end: Pattern) -> "Cycle":
        """The cycle that joins two states with one fingerprint."""
        shift = (end.box.left - start.box.left, end.box.top - start.box.top)
        return cls(start, end.generation - start.generation, *shift if start.cells.size else (0, 0))

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def velocity(self) -> Vector:
        return self.dx / self.period, self.dy / self.period

    def at(self, generation: int) -> Pattern:
        """The pattern at any generation, earlier or later."""
        laps, rest = divmod(generation - self.start.generation, self.period)
        phase = run(self.start, rest) if rest else self.start
        return replace(shifted(phase, laps * self.dx, laps * self.dy), generation=generation)

    def delayed(self, steps: int) -> "Cycle":
        return replace(self, start=replace(self.start, generation=self.start.generation + steps))

    def phases(self) -> list[Pattern]:
        field, phases = Field(self.start), []
        for _ in range(self.period):
            phases.append(field.pattern)
            field.advance()
        return phases

    @cached_property
    def path(self) -> "Path":
        vx, vy = self.velocity
        shifts = np.outer(np.arange(self.period) + self.start.generation, (vx, vy, vx, vy))
        boxes = np.array([phase.box for phase in self.phases()]) - shifts
        return Path((*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)), self.velocity)


@dataclass(frozen=True)
class Path:
    """A rectangle in steady motion that always covers some pattern."""

    outline: Outline  # where it is at generation 0
    velocity: Vector = (0, 0)

    def parts_from(self, other: "Path", gap: float) -> float:
        """A generation after which the two are `gap` apart for ever, or infinity."""
        return min(self.parts_along(axis, other, gap) for axis in ((1, 0), (0, 1)))

    def parts_along(self, axis: Vector, other: "Path", gap: float) -> float:
        """The same, judged only by the shadows that the two cast on an axis."""
        (low, high, speed), (other_low, other_high, other_speed) = (
            each._shadow(axis) for each in (self, other)
        )
        gap *= abs(axis[0]) + abs(axis[1])
        ahead, behind = low - other_high - gap, other_low - high - gap  # positive once clear
        if math.isclose(speed, other_speed, abs_tol=1e-12):
            return -math.inf if max(ahead, behind) >= 0 else math.inf
        return -(ahead if speed > other_speed else behind) / abs(speed - other_speed)

    def _shadow(self, axis: Vector) -> tuple[float, float, float]:
        corners = product(self.outline[::2], self.outline[1::2])
        places = [x * axis[0] + y * axis[1] for x, y in corners]
        return min(places), max(places), self.velocity[0] * axis[0] + self.velocity[1] * axis[1]
