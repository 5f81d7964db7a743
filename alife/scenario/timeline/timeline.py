"""A world's settings as they go through time. It needs no kernel, so a dry run can step it too.

A Timeline never changes. Each method returns a new one, so a refusal leaves nothing half done.
"""

from collections.abc import Collection, Mapping
from math import sin, tau
from typing import Any, NamedTuple, Self

import numpy as np

from alife.errors import InputError
from alife.scenario.schema.climates import band_heights, equal_area_bands
from alife.scenario.schema.events import Seasons
from alife.scenario.schema.scenario import Scenario, check_ties, heights_of_bands
from alife.scenario.timeline.changes import (
    Change,
    changes_between,
    held_at,
    is_in,
    key_of,
    path_of,
    read_changes,
    with_values,
    world_of,
)
from alife.terms import Array
from alife.values import KeyPath, Misfit

TOP_LEVEL = "organisms.max_level"
MERGING = ("organisms", "merging")
NO_SPECIES_YET = "a world has species from the start or never. Begin with `species: true`."


class Ramp(NamedTuple):
    """A key on its way from one value to another."""

    path: KeyPath
    start: float
    target: float
    began: int
    over: int

    @property
    def end(self) -> int:
        return self.began + self.over

    def value_in(self, step: int) -> float:
        if step >= self.end:
            return self.target
        value = self.start + (self.target - self.start) * (step - self.began) / self.over
        return round(value if isinstance(self.target, float) else round(value), 15)


class Calendar(NamedTuple):
    """The part of a year that had gone by at one step. Seasons count on from there."""

    step: int = 0
    part: float = 0.0

    def part_at(self, step: int, period: int) -> float:
        return (self.part * period + step - self.step) % period / period

    def following(self, before: Seasons | None, after: Seasons | None, step: int) -> "Calendar":
        """A year of another length goes on from the same season, if there was any to be felt."""
        if before and after and before.period == after.period:
            return self
        if before and after and before.tilt:
            return Calendar(step, self.part_at(step, before.period))
        return Calendar()


class Timeline(NamedTuple):
    begun: Scenario
    current: Scenario
    bands: tuple[int, ...]  # the rows in each. They stay put while the climate moves over them.
    ramps: Mapping[str, Ramp] = {}  # by key, those under way
    calendar: Calendar = Calendar()

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        return cls(scenario, scenario, heights_of_bands(scenario))

    def read(self, given: Mapping[str, Any]) -> dict[str, Change]:
        """Check each key and value by itself. `check` is for how they go together."""
        changes = read_changes(self.current, given)
        if TOP_LEVEL in changes and changes[TOP_LEVEL].value > self.n_levels:
            raise InputError(
                f"{TOP_LEVEL} cannot rise above {self.n_levels}, where it began. "
                "Begin higher, and lower it with an event at step 0."
            )
        if Change(MERGING, "species") in changes.values() and not self.begun.species:
            raise InputError(NO_SPECIES_YET)
        return changes

    def holding(self, keys: Collection[str]) -> Self:
        """With the ramps on these keys ended where they are."""
        return self._replace(ramps={k: r for k, r in self.ramps.items() if not is_in(k, keys)})

    def after(
        self,
        changes: Mapping[str, Change],
        step: int,
        over: int = 0,
        defaults: Mapping[KeyPath, float] = {},
    ) -> Self:
        """Set from the next step on, which ends any ramp on such a key, or ramped `over` some.

        `defaults` are those of mechanisms' settings. A dry run can do without them.
        """
        if not over:
            return self._with(dict(changes.values()), step).holding(changes)
        ramps = dict(self.ramps)
        for key, (path, target) in changes.items():
            start = self.value_at(path, defaults.get(path, target))
            if not is_number(start):
                raise cannot_ramp(key)
            ramps[key] = Ramp(path, start, target, step, over)
        return self._replace(ramps=ramps)

    def climbed(self, step: int) -> Self:
        """With each key that is on a ramp at its value for this step."""
        if not self.ramps:
            return self
        values = {ramp.path: ramp.value_in(step) for ramp in self.ramps.values()}
        ramps = {key: ramp for key, ramp in self.ramps.items() if step < ramp.end}
        return self._with(values, step - 1)._replace(ramps=ramps)

    def check(self) -> Self:
        """That a world can run like this. A problem is a Misfit."""
        check_ties(self.current, self.n_levels)
        return self

    @property
    def n_levels(self) -> int:
        """Those above a lowered `max_level` live on, so this is the one that it began with."""
        return self.begun.organisms.max_level if self.begun.organisms else 0

    def value_at(self, path: KeyPath, default: float | None = None) -> Any:
        """As the scenario holds it. `default` is for a mechanism's setting that it leaves unset."""
        if (value := held_at(self.current, path)) is not None:
            return value
        return default if path[0] == "mechanisms" else 0.0 if path == ("seasons", "tilt") else None

    def rows_north(self, step: int) -> int:
        """How far the seasons have moved the climate, in rows of the mean height."""
        if (seasons := self.current.seasons) is None:
            return 0
        degrees = seasons.tilt * sin(tau * self.calendar.part_at(step, seasons.period))
        # Rounded twice, so that a last digit of `sin` cannot decide a half.
        return round(round(degrees / 180 * self.current.world.height, 9))

    def climate_of_row(self, step: int) -> Array:
        """The band whose climate each row has. What slides off a pole is lost, but on a torus."""
        shape = self.current.world
        if shape.projection == "equal-area":
            degrees = self.rows_north(step) * 180 / shape.height
            return equal_area_bands(self.current.climate, shape.height, degrees)
        at_equinox = by_row(band_heights(self.current.climate, shape.height))
        rows = np.arange(shape.height) + self.rows_north(step)
        return at_equinox.take(rows, mode="wrap" if shape.topology == "torus" else "clip")

    def moved_to(self, begun: Scenario, current: Scenario) -> Self:
        """For a branch or a fork, whose mechanisms may be in another order."""
        document = world_of(current) if self.ramps else {}
        ramps = {
            key: ramp._replace(path=path_of(document, key)) for key, ramp in self.ramps.items()
        }
        return self._replace(begun=begun, current=current, ramps=ramps)

    def stored(self) -> dict[str, Any]:
        """For a checkpoint's header. It says how things stand, and not how they came to."""
        ramps = {key: ramp._asdict() for key, ramp in sorted(self.ramps.items())}
        return {
            "changes": changes_between(self.begun, self.current),
            "ramps": {key: {n: ramp[n] for n in Ramp._fields[1:]} for key, ramp in ramps.items()},
            "calendar": self.calendar._asdict(),
            "bands": list(self.bands),
        }

    @classmethod
    def restored(cls, begun: Scenario, header: Mapping[str, Any]) -> Self:
        """Up to format 2, a world's bands were always those of its own scenario."""
        timeline = cls.of(begun)
        timeline = timeline.after(timeline.read(header["changes"]), header["step"])
        document, bands = world_of(timeline.current), tuple(header["bands"] or timeline.bands)
        if len(bands) != len(begun.climate) or sum(bands) != begun.world.height:
            raise ValueError(bands)
        paths = {path_of(document, key): ramp for key, ramp in header["ramps"].items()}
        ramps = {key_of(document, path): Ramp(path, **ramp) for path, ramp in paths.items()}
        calendar = Calendar(int(header["calendar"]["step"]), float(header["calendar"]["part"]))
        return timeline._replace(bands=bands, ramps=ramps, calendar=calendar).check()

    def _with(self, values: Mapping[KeyPath, Any], step: int) -> Self:
        current = with_values(self.current, values)
        calendar = self.calendar.following(self.current.seasons, current.seasons, step)
        return self._replace(current=current, calendar=calendar)


def by_row(heights: tuple[int, ...]) -> Array:
    """int32[row]: its band."""
    return np.repeat(np.arange(len(heights), dtype=np.int32), heights)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def cannot_ramp(key: str) -> Misfit:
    return Misfit(
        tuple(key.split(".")),
        f"a ramp goes from one number to another, which {key} cannot. Set it in an event of its "
        "own, with no `over`.",
    )
