"""Define the `events` and `seasons` of a scenario, and say at which steps an event happens."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import repeat
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from alife.scenario.keys.cells import Stretches
from alife.scenario.keys.organisms import Organisms, Rival
from alife.scenario.keys.specimens import TRAIT_NAMES, SpecimenKeys, TraitKeys
from alife.values import (
    Amount,
    Chance,
    Count,
    Flag,
    Level,
    Name,
    Number,
    Positive,
    ScenarioError,
    Section,
    Switchable,
    as_list,
    as_text,
    describe,
    off_if_false,
)

MAX_EVENTS = 1000


class Seasons(Switchable):
    """Seasons holds the keys that make the climate slide north and south."""

    period: Annotated[Positive, Field(ge=3)] = Field(
        default=200, description="The number of steps in a year. The climate goes north first."
    )
    tilt: Annotated[Number, Field(ge=0, le=90)] = Field(
        default=20.0, description="How far the climate slides each way, in degrees."
    )


class Kill(Section):
    """Kill holds the keys that say which organisms an event kills."""

    share: Chance = Field(
        default=1.0,
        description="The share of the matching organisms to kill. They are chosen at random.",
    )
    band: Name | None = Field(default=None, description="Kill only organisms in this band.")
    region: Name | None = Field(default=None, description="Kill only organisms in this region.")
    level: Annotated[tuple[Level, ...], BeforeValidator(as_list)] = Field(
        default=(), description="Kill only organisms at this level, or at these levels."
    )
    learner: Name | None = Field(
        default=None, description="Kill only organisms whose learner has this label."
    )


def _learner(given: Any) -> str | Rival | None:
    if given is None or isinstance(given, Rival):
        return given
    return Rival.model_validate(given) if isinstance(given, Mapping | type) else as_text(given)


class Place(TraitKeys):
    """Place holds the keys that say which organisms an event adds, and where."""

    n: Annotated[Positive, Field(le=10**6)] = Field(
        default=1,
        description="The number of organisms to place, at random where there is room. Each has "
        "seven cells, unless it copies a specimen.",
    )
    level: Level = Field(default=1, description="The level of the placed organisms.")
    learner: Annotated[str | Rival | None, BeforeValidator(_learner)] = Field(
        default=None,
        description="The learner of the placed organisms. Give a label that this world has, or a "
        "new learner written as [a rival](#organismslearners) is. By default they get what a "
        "founder of their level would, so a world with several rivals needs this key.",
    )
    band: Name | None = Field(
        default=None,
        description="The band to place the organisms in. By default they can land in any.",
    )
    region: Name | None = Field(
        default=None,
        description="The region to place the organisms in. By default they can land in any.",
    )
    energy: Annotated[Amount, Field(gt=0)] = Field(
        default=20.0, description="The energy that each placed organism starts with."
    )
    specimen: SpecimenKeys | None = Field(
        default=None,
        description="A saved organism, called a [specimen](specimens.md), for the placed "
        "organisms to copy.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = [name for name in TRAIT_NAMES if getattr(self, name) is not None]
        if self.specimen and (given or self.level not in (1, self.specimen.level)):
            raise ScenarioError(
                (*given, "level")[:1], "the specimen says this already. Change it in the specimen."
            )
        return self

    @property
    def heritage(self) -> TraitKeys:
        """Return the keys that give the organisms which an event places their level and traits.

        They are those of the specimen that is copied, if there is one, or else the event's own.
        """
        return self.specimen or self

    def check(self, biology: Organisms) -> None:
        if self.specimen is None:
            return super().check(biology)
        try:
            return self.specimen.check(biology)
        except ScenarioError as error:
            raise ScenarioError(
                ("specimen",), f"{self.specimen.name}: {error.path[0]}: {error}"
            ) from None


def _changes(given: Any) -> dict[str, Any]:
    """Check that an event's `set` holds keys with values, and return it as a dict.

    The keys keep the file and line that they were written on, for messages.
    """
    if not isinstance(given, Mapping | None):
        example = "{organisms.mutation: 0}"
        raise ValueError(f"expected keys with values, like {example}, but found {describe(given)}.")
    return dict(given or {})


class Event(Section):
    """An Event is something that a scenario does to its world, at one step or repeatedly."""

    name: Name | None = Field(
        default=None, description="The event's name in keys, logs and figures."
    )
    at: Count = Field(description="The step of the event, which happens after that step is logged.")
    before_log: Flag = Field(
        default=False,
        description="Whether the event happens just before its step is logged, so that a run can "
        "end with it.",
    )
    every: Positive | None = Field(
        default=None,
        description="The number of steps after which the event happens again. By default it "
        "happens once.",
    )
    until: Count | None = Field(
        default=None, description="The last step at which a repeating event can happen."
    )
    over: Count = Field(
        default=0,
        description="The number of steps over which `set` moves its keys steadily to their new "
        "values. This is called a *ramp*. At 0 they change at once.",
    )
    set: Annotated[Any, PlainValidator(_changes)] = Field(
        default={}, description="The keys to change, with their new values."
    )
    kill: Annotated[Kill | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="The organisms to kill."
    )
    place: Annotated[Place | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="The organisms to add."
    )
    erase: Stretches = Field(
        default=(),
        description="The cells to make dead, even if they belong to bodies.",
    )
    draw: Stretches = Field(
        default=(),
        description="The dead cells to make into wild cells.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.set or self.kill or self.place or self.erase or self.draw):
            raise ValueError(
                "this event does nothing. Give it `set`, `kill`, `place`, `erase` or `draw`."
            )
        if self.before_log and (self.every or self.over):
            raise ScenarioError(
                ("before_log",), "an event that repeats or ramps cannot have this key. Remove it."
            )
        if self.over and not self.set:
            raise ScenarioError(
                ("over",), "only `set` can be a ramp. To repeat an event, use `every`."
            )
        if self.until is not None and self.every is None:
            raise ScenarioError(
                ("until",), "this goes with `every`. For a ramp's length, use `over`."
            )
        if self.until is not None and self.until < self.at:
            raise ScenarioError(("until",), f"must be at least `at`, {self.at:,}.")
        if self.every and self.over > self.every:
            raise ScenarioError(
                ("over",), f"the ramp must end before it begins again, in {self.every:,}."
            )
        return self


def steps_of(event: Event, end: int = 2**62, first: int = 0) -> range:
    """Return the steps after which an event happens, from `first` on and before `end`."""
    last = event.at if event.every is None else end if event.until is None else event.until
    steps = range(event.at, min(last + 1, end), event.every or 1)
    return steps[bisect_left(steps, first) :] if first > event.at else steps


def times_of(events: Sequence[Event], times: Iterable[range]) -> Iterator[tuple[int, Event, int]]:
    """Yield `(step, event, index of the event)` for each time that an event happens, in order.

    `times` has the steps of each event.
    """
    numbered = (zip(steps, repeat(index)) for index, steps in enumerate(times))
    return ((step, events[index], index) for step, index in merge(*numbered))


def happens_by(event: Event, last_step: int) -> bool:
    """Tell whether an event happens in a run that ends at this step."""
    return event.at < last_step + event.before_log


def events_from(step: int, events: Sequence[Event]) -> list[Event]:
    """Return the events still to happen after a step, each with `at` set to its next time."""
    times = ((event, steps_of(event, first=step + event.before_log)) for event in events)
    return [event.model_copy(update={"at": steps[0]}) for event, steps in times if steps]


Events = Annotated[tuple[Event, ...], Field(max_length=MAX_EVENTS), BeforeValidator(as_list)]
