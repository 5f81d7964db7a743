"""Track a world's keys as events, ramps and seasons change them. It needs no world to do so.

A Timeline never changes. Each method returns a new one, so a refusal leaves nothing half done.
"""

from collections.abc import Collection, Mapping
from math import isnan, sin, tau
from typing import Any, NamedTuple, Self

import numpy as np

from alife.errors import InputError
from alife.scenario.keys.climates import band_heights, equal_area_bands
from alife.scenario.keys.constraints import check_constraints
from alife.scenario.keys.events import Seasons
from alife.scenario.keys.scenario import Scenario, heights_of_bands
from alife.scenario.timeline.changes import (
    Change,
    changes_between,
    is_within,
    key_of,
    path_of,
    read_changes,
    scenario_value_at,
    with_values,
    world_keys_of,
)
from alife.terms import Array
from alife.values import KeyPath, ScenarioError

TOP_LEVEL = "organisms.max_level"
MERGING = ("organisms", "merging")
NO_SPECIES_YET = "a world has species from the start or never. Begin with `species: true`."


class Ramp(NamedTuple):
    """A Ramp moves a key steadily from `start` to `target`, in `over` steps after step `began`."""

    path: KeyPath
    start: float  # NaN if it is a default that only a user's mechanism knows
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
    """A Calendar records how much of the year had gone by at one step, to count seasons from."""

    step: int = 0
    part: float = 0.0

    def part_at(self, step: int, period: int) -> float:
        """Return the part of the year, from 0 to 1, that has gone by at a step."""
        return (self.part * period + step - self.step) % period / period

    def following(self, before: Seasons | None, after: Seasons | None, step: int) -> "Calendar":
        """Return the Calendar to count seasons from, once a world's `seasons` change at a step.

        If the year's length changes, the new year goes on from the same season. If there was no
        tilt before, it is counted from step 0 instead.
        """
        if before and after and before.period == after.period:
            return self
        if before and after and before.tilt:
            return Calendar(step, self.part_at(step, before.period))
        return Calendar()


class Timeline(NamedTuple):
    """A Timeline holds a world's scenario as it began, and as events have changed it since.

    It also has the ramps under way, which change keys gradually, and the time of year.
    """

    begun: Scenario
    current: Scenario
    bands: tuple[int, ...]  # the rows in each. They stay put while the climate moves over them.
    ramps: Mapping[str, Ramp] = {}  # by key, those under way
    calendar: Calendar = Calendar()

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        return cls(scenario, scenario, heights_of_bands(scenario))

    def read(self, given: Mapping[str, Any]) -> dict[str, Change]:
        """Validate new values for a world's keys, and return a Change for each, by dotted key.

        Each is validated by itself. `check` tests whether they go together once they are applied.
        """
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
        """Return a copy of a world's Timeline in which some gradually changing keys stop changing.

        Each of `keys` stays at the value that it has reached.
        """
        return self._replace(ramps={k: r for k, r in self.ramps.items() if not is_within(k, keys)})

    def after(
        self,
        changes: Mapping[str, Change],
        step: int,
        over: int = 0,
        defaults: Mapping[KeyPath, float] = {},
    ) -> Self:
        """Return a copy of a world's Timeline with changes to its keys applied.

        They are made at once, or gradually as ramps that last `over` steps. They apply from the
        step after `step`, and setting a key ends any ramp on it. `defaults` has the values that
        mechanisms' unset settings ramp from, and can be left out when the timeline is only being
        checked.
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

    def ramped_to(self, step: int) -> Self:
        """Return a copy of a world's Timeline with its gradual changes advanced to a step."""
        if not self.ramps:
            return self
        values = {ramp.path: ramp.value_in(step) for ramp in self.ramps.values()}
        values = {path: value for path, value in values.items() if not isnan(value)}
        ramps = {key: ramp for key, ramp in self.ramps.items() if step < ramp.end}
        return self._with(values, step - 1)._replace(ramps=ramps)

    def skipped(self, step: int, goal: int) -> Self:
        """Return a copy of a world's Timeline moved on from one step to a later one, `goal`.

        Keys that are changing gradually go on changing, but no events are applied.
        """
        timeline = self
        # The season depends on every length that the year has had. All else can be jumped to.
        while "seasons.period" in timeline.ramps and step < goal:
            step += 1
            timeline = timeline.ramped_to(step)
        return timeline.ramped_to(goal) if step < goal else timeline

    def check(self) -> Self:
        """Raise a ScenarioError if a world's present keys clash, or else return its Timeline."""
        check_constraints(self.current, self.n_levels)
        return self

    @property
    def n_levels(self) -> int:
        """Return the `max_level` that the world began with, or 0 if it has no organisms.

        An event may lower `max_level`, but the bodies above the new limit live on.
        """
        return self.begun.organisms.max_level if self.begun.organisms else 0

    def value_at(self, path: KeyPath, default: float | None = None) -> Any:
        """Return the value that one of a world's keys has now, after the events so far.

        A mechanism's setting that the scenario leaves unset gives `default`.
        """
        if (value := scenario_value_at(self.current, path)) is not None:
            return value
        biology = self.current.organisms
        if path[:3] == ("organisms", "tissues", "roles") and biology and biology.tissues:
            return getattr(biology.tissues.role_table[str(path[3])], str(path[4]))
        return default if path[0] == "mechanisms" else 0.0 if path == ("seasons", "tilt") else None

    def rows_north(self, step: int) -> int:
        """Return how many rows north the seasons have moved the climate at a step.

        A row counts as 180 / height degrees, whatever the projection.
        """
        if (seasons := self.current.seasons) is None:
            return 0
        degrees = seasons.tilt * sin(tau * self.calendar.part_at(step, seasons.period))
        # Rounded twice, so that a last digit of `sin` cannot decide a half.
        return round(round(degrees / 180 * self.current.world.height, 9))

    def climate_of_row(self, step: int) -> Array:
        """Return the band whose climate each row has at a step, as int32[row].

        The climate that slides off a pole is lost, except on a torus, where it wraps.
        """
        shape = self.current.world
        if shape.projection == "equal-area":
            degrees = self.rows_north(step) * 180 / shape.height
            return equal_area_bands(self.current.climate, shape.height, degrees)
        at_equinox = by_row(band_heights(self.current.climate, shape.height))
        rows = np.arange(shape.height) + self.rows_north(step)
        return at_equinox.take(rows, mode="wrap" if shape.topology == "torus" else "clip")

    def moved_to(self, begun: Scenario, current: Scenario) -> Self:
        """Return a copy of a world's Timeline for a new scenario that goes on from that world.

        `begun` and `current` are the new scenario as it begins and as it now stands. Gradual
        changes under way are found again by key, since the new mechanisms may be in another order.
        """
        document = world_keys_of(current) if self.ramps else {}
        ramps = {
            key: ramp._replace(path=path_of(document, key)) for key, ramp in self.ramps.items()
        }
        return self._replace(begun=begun, current=current, ramps=ramps)

    def stored(self) -> dict[str, Any]:
        """Return what a checkpoint's header must hold to rebuild a world's Timeline.

        That is the keys that have changed, the ramps under way, the time of year and the bands'
        heights.
        """
        ramps = {key: ramp._asdict() for key, ramp in sorted(self.ramps.items())}
        return {
            "changes": changes_between(self.begun, self.current),
            "ramps": {key: {n: ramp[n] for n in Ramp._fields[1:]} for key, ramp in ramps.items()},
            "calendar": self.calendar._asdict(),
            "bands": list(self.bands),
        }

    @classmethod
    def restored(cls, begun: Scenario, header: Mapping[str, Any]) -> Self:
        """Rebuild a world's Timeline from a checkpoint's header and its original scenario.

        Up to format 2 a header has no heights for the bands, which were always those of the
        scenario.
        """
        timeline = cls.of(begun)
        timeline = timeline.after(timeline.read(header["changes"]), header["step"])
        document, bands = world_keys_of(timeline.current), tuple(header["bands"] or timeline.bands)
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
    """Return each row's band as int32[row], given the number of rows in each band."""
    return np.repeat(np.arange(len(heights), dtype=np.int32), heights)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def cannot_ramp(key: str) -> ScenarioError:
    return ScenarioError(
        tuple(key.split(".")),
        f"a ramp goes from one number to another, which {key} cannot. Set it in an event of its "
        "own, with no `over`.",
    )
