"""The `events` and `seasons` of a scenario. `event_checks` checks them against the rest of it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from alife.scenario.schema.cells import Stretches
from alife.scenario.schema.organisms import Organisms, Rival
from alife.scenario.schema.specimens import TRAIT_NAMES, Heritage, SpecimenKeys
from alife.values import (
    Amount,
    Chance,
    Count,
    Flag,
    Level,
    Misfit,
    Name,
    Number,
    Positive,
    Section,
    Switchable,
    as_list,
    as_text,
    describe,
    off_if_false,
)

MAX_EVENTS = 1000


class Seasons(Switchable):
    period: Annotated[Positive, Field(ge=3)] = Field(
        default=200, description="The steps in a year. The climate goes north first."
    )
    tilt: Annotated[Number, Field(ge=0, le=90)] = Field(
        default=20.0, description="How far it slides each way, in degrees."
    )


class Kill(Section):
    share: Chance = Field(default=1.0, description="Of those that match, chosen at random.")
    band: Name | None = Field(default=None, description="Only in this band.")
    region: Name | None = Field(default=None, description="Only in this region.")
    level: Annotated[tuple[Level, ...], BeforeValidator(as_list)] = Field(
        default=(), description="Only at this level, or these."
    )
    learner: Name | None = Field(default=None, description="Only with this label.")


def _learner(given: Any) -> str | Rival | None:
    if given is None or isinstance(given, Rival):
        return given
    return Rival.model_validate(given) if isinstance(given, Mapping | type) else as_text(given)


class Place(Heritage):
    n: Annotated[Positive, Field(le=10**6)] = Field(
        default=1, description="Seven-cell organisms, at random where there is room."
    )
    level: Level = Field(default=1, description="Their level.")
    learner: Annotated[str | Rival | None, BeforeValidator(_learner)] = Field(
        default=None,
        description="A label in this world, or a new learner written as a rival is. By default "
        "the one that such an organism would start with.",
    )
    band: Name | None = Field(default=None, description="Where. By default, anywhere.")
    region: Name | None = Field(default=None, description="Likewise.")
    energy: Annotated[Amount, Field(gt=0)] = Field(default=20.0, description="The energy of each.")
    specimen: SpecimenKeys | None = Field(
        default=None, description="A [specimen](specimens.md) to copy, in place of seven cells."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = [name for name in TRAIT_NAMES if getattr(self, name) is not None]
        if self.specimen and (given or self.level not in (1, self.specimen.level)):
            raise Misfit((*given, "level")[:1], "the specimen says this. Change it there.")
        return self

    @property
    def heritage(self) -> Heritage:
        return self.specimen or self

    def check(self, biology: Organisms) -> None:
        if self.specimen is None:
            return super().check(biology)
        try:
            return self.specimen.check(biology)
        except Misfit as misfit:
            raise Misfit(
                ("specimen",), f"{self.specimen.name}: {misfit.path[0]}: {misfit}"
            ) from None


def _changes(given: Any) -> dict[str, Any]:
    """Not copied by pydantic, so that its keys still know their lines."""
    if not isinstance(given, Mapping | None):
        example = "{organisms.mutation: 0}"
        raise ValueError(f"expected keys with values, like {example}, but found {describe(given)}.")
    return dict(given or {})


class Event(Section):
    name: Name | None = Field(default=None, description="Its name in keys, logs and figures.")
    at: Count = Field(description="It happens after this step is logged.")
    before_log: Flag = Field(
        default=False, description="It happens just before that instead, so a run can end with it."
    )
    every: Positive | None = Field(default=None, description="The steps until it happens again.")
    until: Count | None = Field(default=None, description="The last step at which it can.")
    over: Count = Field(default=0, description="The steps that `set` takes, as a linear ramp.")
    set: Annotated[Any, PlainValidator(_changes)] = Field(
        default={}, description="Keys with their new values."
    )
    kill: Annotated[Kill | None, BeforeValidator(off_if_false)] = None
    place: Annotated[Place | None, BeforeValidator(off_if_false)] = None
    erase: Stretches = Field(
        default=(),
        description="Cells to make dead, in bodies too: a list of `[row, column]` or "
        "`[row, first column, last column]`.",
    )
    draw: Stretches = Field(default=(), description="Dead cells to make wild, written likewise.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.set or self.kill or self.place or self.erase or self.draw):
            raise ValueError(
                "this event does nothing. Give it `set`, `kill`, `place`, `erase` or `draw`."
            )
        if self.before_log and (self.every or self.over):
            raise Misfit(("before_log",), "only what happens once and at once can be this.")
        if self.over and not self.set:
            raise Misfit(("over",), "only `set` can be a ramp. To repeat an event, use `every`.")
        if self.until is not None and self.every is None:
            raise Misfit(("until",), "this goes with `every`. For a ramp's length, use `over`.")
        if self.until is not None and self.until < self.at:
            raise Misfit(("until",), f"must be at least `at`, {self.at:,}.")
        if self.every and self.over > self.every:
            raise Misfit(("over",), f"the ramp must end before it begins again, in {self.every:,}.")
        return self


def steps_of(event: Event, end: int = 2**62, first: int = 0) -> range:
    """The steps after which it happens, from `first` on and before `end`."""
    last = event.at if event.every is None else end if event.until is None else event.until
    steps = range(event.at, min(last + 1, end), event.every or 1)
    return steps[bisect_left(steps, first) :] if first > event.at else steps


def happens_by(event: Event, last_step: int) -> bool:
    """Whether it does in a run that ends there."""
    return event.at < last_step + event.before_log


def events_from(step: int, events: Sequence[Event]) -> list[Event]:
    """Those that are still to happen when this step is complete, each with its next time."""
    times = ((event, steps_of(event, first=step + event.before_log)) for event in events)
    return [event.model_copy(update={"at": steps[0]}) for event, steps in times if steps]


Events = Annotated[tuple[Event, ...], Field(max_length=MAX_EVENTS), BeforeValidator(as_list)]
