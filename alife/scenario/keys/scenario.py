"""Define the Scenario, with its top-level keys and the checks between its sections."""

from itertools import accumulate, pairwise, starmap
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_serializer,
    model_validator,
)

from alife.automaton.rules.notation import parse_rule
from alife.errors import InputError
from alife.scenario.keys.cells import check_stretches
from alife.scenario.keys.climates import Band, band_heights, equal_area_bands, preset_climate
from alife.scenario.keys.code import Mechanisms
from alife.scenario.keys.events import Events, Place, Seasons, happens_by
from alife.scenario.keys.geography import Geography
from alife.scenario.keys.notes import Notes
from alife.scenario.keys.organisms import Organisms, SpeciesKeys, switch_off
from alife.scenario.keys.parameters import Formula, Parameters
from alife.scenario.keys.start import Start
from alife.scenario.keys.world import WorldKeys
from alife.terms import N_LEVELS
from alife.values import (
    Count,
    Flag,
    KeyPath,
    Name,
    Positive,
    ScenarioError,
    Section,
    Text,
    Whole,
    flag_or_none,
    off_if_false,
)

MAX_BANDS = 180
MAX_FOLLOWED = 1000
MAX_SEED = 2**62
FOUNDER_SIZE = 7
NARROWEST_PEN = 6  # columns, with its wall
SHARES_TOLERANCE = 0.002  # leaves room for thirds written as 0.333
KEY_BY_KEY = {"key_by_key": True}  # the context of a validation that leaves `check_constraints` out
DESIGN_KEYS = {"sweep", "sample", "search"}  # these make variants, which have none of their own

Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]


class Log(Section):
    """Log holds the keys that say how often a run writes its tables, and which."""

    every: Positive = Field(default=10, description="The number of steps between rows of the logs.")
    latitude_bins: Annotated[Positive, Field(le=10_000)] | None = Field(
        default=None,
        description="The number of bins in the `latitudes` table, at most one for each row. By "
        "default there are [about 30](logs.md#latitudes), all with the same number of rows.",
    )
    organisms: Flag = Field(
        default=False, description="Whether to write the large `organisms` table."
    )
    follow: Annotated[Count, Field(le=MAX_FOLLOWED)] = Field(
        default=0,
        description="The number of organisms to [follow](lives.md) at every step, in the table "
        "`tracks`.",
    )
    crossings: Flag = Field(
        default=True,
        description="Whether to write `crossings`, which counts the organisms that change band.",
    )
    lives: Flag = Field(
        default=True, description="Whether to write `lives`, which is most of a long run's logs."
    )


class CheckpointKeys(Section):
    """CheckpointKeys holds the keys that say how often a run saves its world."""

    every: Positive = Field(default=500, description="The number of steps between checkpoints.")
    keep: Flag = Field(
        default=False,
        description="Whether every checkpoint is kept, so that [past steps](past.md) open quickly.",
    )


class Scenario(Section):
    """A Scenario is a validated, frozen description of a world and of how to run it.

    Make one with `alife.load_scenario`. Its attributes are the keys in docs/scenarios.md, as in
    `scenario.world.width`.
    """

    name: Name = Field(
        default="earth",
        description="The scenario's name in logs and folders. By default it is the file's name.",
    )
    description: Text = Field(
        default="", description="A line about the scenario, for people to read."
    )
    steps: Count = Field(default=2000, description="The step at which a run ends.")
    seed: Seed = Field(
        default=1,
        description="The seed of the random numbers. Replicate `k`, counted from 0, runs with "
        "`seed + k`.",
    )
    replicates: Positive = Field(
        default=1,
        description="The number of runs of each variant, or "
        "[a precision](searches.md#replicates-until-the-answer-is-precise) to run them until.",
    )
    world: WorldKeys = WorldKeys()
    climate: Annotated[tuple[Band, ...], Field(min_length=1, max_length=MAX_BANDS)] = Field(
        default="earth",
        validate_default=True,
        description="The climate: `earth`, `barren`, `lush`, or a list of bands from north to "
        "south.",
    )
    geography: Annotated[Geography | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="Seas, islands and other [regions](geography.md)."
    )
    seasons: Annotated[Seasons | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="Seasons slide the whole climate north and south. `true` switches them on with "
        "the defaults.",
    )
    start: Start = Start()
    organisms: Annotated[Organisms | None, BeforeValidator(switch_off)] = Field(
        default=Organisms(), description="The laws of organisms. `false` runs the bare automaton."
    )
    species: Annotated[SpeciesKeys | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        validate_default=True,
        description="How organisms are sorted into [species](tissues.md#species). `true` switches "
        "this on with the defaults. Worlds with tissues or `merging: species` always have species.",
    )
    mechanisms: Mechanisms = Field(
        default=(),
        description="Laws and measurements to add: see [Mechanisms](mechanisms.md).",
    )
    files: dict[Name, Text] = Field(
        default={},
        description="[Data files](mechanisms.md#data-files), by name, to use in place of those "
        "that your classes declare.",
    )
    events: Events = Field(
        default=(), description="Changes to make at given steps: see [Events](events.md)."
    )
    sweep: Any = Field(
        default=None,
        description="The variants to run: keys with lists of values, or a list of named variants. "
        "It [adds to](batches.md#inherited-sweeps) an inherited sweep.",
    )
    sample: Any = Field(
        default=None,
        description="Keys with ranges to draw variants from at random, in place of a sweep.",
    )
    search: Any = Field(
        default=None,
        description="A [search](searches.md) for the settings that are best, that cross a "
        "threshold or that match a target.",
    )
    log: Log = Log()
    checkpoint: CheckpointKeys = CheckpointKeys()
    parameters: Parameters = Field(
        default={}, description="Numbers with names, for [formulas](#parameters-and-formulas)."
    )
    formulas: tuple[Formula, ...] = Field(
        default=(),
        description="The formulas that the numbers came from. This is filled in for you.",
    )
    _notes: Notes = PrivateAttr(default=Notes())

    @property
    def notes(self) -> Notes:
        return self._notes

    def with_notes(self, notes: Notes) -> Self:
        noted = self.model_copy()
        noted._notes = notes
        return noted

    @field_validator("description", mode="before")
    @classmethod
    def _allow_blank(cls, given: Any) -> Any:
        return "" if given is None else given

    @field_validator("climate", mode="before")
    @classmethod
    def _expand_preset(cls, given: Any) -> Any:
        return preset_climate(given) if isinstance(given, str) else given

    @field_validator("species", mode="before")
    @classmethod
    def _switch_on_where_needed(cls, given: Any, info: ValidationInfo) -> Any:
        biology = info.data.get("organisms")
        if not biology or not (biology.tissues or biology.merging == "species"):
            return given
        if flag_or_none(given) is False:
            raise ValueError("tissues and `merging: species` need species. Leave this out.")
        return {} if given is None else given

    @field_serializer("organisms", mode="wrap")
    def _write_off_as_false(self, organisms: Organisms | None, write: Any) -> Any:
        if organisms is None:
            return False
        return write(organisms) | ({} if organisms.arising else {"arising": False})

    @model_serializer(mode="wrap")
    def _with_keys_as_written(self, write: Any) -> Any:
        """Leave out `parameters` and `formulas` if there are none, as older formats do."""
        return {k: v for k, v in write(self).items() if v or k not in ("parameters", "formulas")}

    @model_validator(mode="after")
    def _check_constraints(self, info: ValidationInfo) -> Self:
        if info.context != KEY_BY_KEY:
            check_constraints(self, self.organisms.max_level if self.organisms else 0)
        return self

    @model_validator(mode="after")
    def _check_climate(self) -> Self:
        names = [band.name for band in self.climate]
        for index, band in enumerate(self.climate):
            if band.name in names[:index]:
                raise ScenarioError(
                    ("climate", index, "name"), "another band has this name. Rename one."
                )
            self._check_rule(band.rule, ("climate", index, "rule"))
        for index, region in enumerate(self.geography.regions if self.geography else ()):
            path = ("geography", "regions", index, "cells")
            check_stretches(region.cells, self.world.height, self.world.width, path)
            if region.rule is not None:
                self._check_rule(region.rule, ("geography", "regions", index, "rule"))
        return self

    def _check_rule(self, rule: str, path: KeyPath) -> None:
        try:
            parse_rule(rule, self.world.neighbourhood)
        except InputError as error:
            raise ScenarioError(path, str(error)) from None

    @model_validator(mode="after")
    def _check_organisms(self) -> Self:
        if self.organisms is None and self.species:
            raise ScenarioError(
                ("species",), "the bare automaton has no organisms. Set this to false."
            )
        if self.organisms is None:
            return self
        if self.world.neighbourhood != "triangular":
            raise ScenarioError(
                ("world", "neighbourhood"),
                "organisms need the triangular neighbourhood. Use that, or set organisms: false.",
            )
        if any(rival.name == "ladder" for rival in self.start.learners):
            raise ScenarioError(("start", "learners"), "list a ladder in organisms.learners.")
        founders, n_rivals = self.start.founders, len(self.organisms.rivals())
        if founders and max(self.start.founder_levels) > self.organisms.max_level:
            raise ScenarioError(
                ("start", "founder_levels"), "a level is above organisms.max_level."
            )
        if founders * FOUNDER_SIZE > self.world.n_cells / 3:
            room = self.world.n_cells // (3 * FOUNDER_SIZE)
            raise ScenarioError(("start", "founders"), f"this field has room for at most {room:,}.")
        if self.organisms.has_rivals and 0 < founders < n_rivals and not self.start.specimens:
            raise ScenarioError(
                ("start", "founders"), f"the {n_rivals} rivals need at least one each."
            )
        return self

    @model_validator(mode="after")
    def _check_specimens(self) -> Self:
        start, n = self.start, len(self.start.specimens)
        if not n or start.from_:
            return self
        if self.organisms is None:
            raise ScenarioError(
                ("start", "specimens"), "the bare automaton has no organisms. Remove this."
            )
        if start.founders < n:
            raise ScenarioError(
                ("start", "founders"), f"say how many copies there are in all: {n} or more."
            )
        if start.founder_levels != (1,):
            raise ScenarioError(
                ("start", "founder_levels"), "specimens have their own levels. Set this to 1."
            )
        if start.pens:
            raise ScenarioError(
                ("start", "pens"), "specimens are not kept in pens. Set this to false."
            )
        for index, place in enumerate(founding_specimens(self)):
            try:
                place.check(self.organisms)
            except ScenarioError as error:
                raise ScenarioError(("start", "specimens", index), str(error)) from None
        return self

    @model_validator(mode="after")
    def _check_pens(self) -> Self:
        if not self.start.pens:
            return self
        if not self.organisms or not self.organisms.has_rivals:
            raise ScenarioError(
                ("start", "pens"), "pens are for a list of rivals in organisms.learners."
            )
        if self.organisms.arising:
            raise ScenarioError(
                ("start", "pens"),
                "an organism that arises could be in a rival's pen. Set organisms.arising: false.",
            )
        if self.world.width < (least := NARROWEST_PEN * count_pens(self)):
            raise ScenarioError(
                ("world", "width"), f"must be at least {least} to give each rival a pen."
            )
        return self

    @model_validator(mode="after")
    def _check_branch(self) -> Self:
        start = self.start
        if start.from_ is None:
            for key in ("variant", "step", "hold"):
                if getattr(start, key):
                    raise ScenarioError(("start", key), "this goes with `start.from`. Add that.")
            return self
        goes_on = f"The clock goes on from the stored world's step, {start.step:,}."
        if self.steps < start.step + (not any(happens_by(e, start.step) for e in self.events)):
            raise ScenarioError(("steps",), f"this must be later. It is the last step. {goes_on}")
        for index, event in enumerate(self.events):
            if event.at < start.step:
                raise ScenarioError(("events", index, "at"), f"this is in the past. {goes_on}")
        if isinstance(start.from_, tuple) and self.replicates > len(start.from_):
            raise ScenarioError(
                ("replicates",),
                f"each needs a replicate of the stored run, and it has {len(start.from_):,}. "
                f"Run more of those, or let all share one past with `from: {start.from_[0]}`.",
            )
        return self

    def band_rows(self) -> list[range]:
        """Return the rows of each climate band. A thin band on a low field may have none."""
        edges = accumulate(heights_of_bands(self), initial=0)
        return list(starmap(range, pairwise(edges)))


def heights_of_bands(scenario: Scenario) -> tuple[int, ...]:
    """Return the number of rows in each climate band, from north to south."""
    bands, shape = scenario.climate, scenario.world
    if shape.projection == "equal-area":
        of_row = equal_area_bands(bands, shape.height).tolist()
        return tuple(map(of_row.count, range(len(bands))))
    return band_heights(bands, shape.height)


def check_constraints(scenario: Scenario, n_levels: int) -> None:
    """Raise a ScenarioError if the keys that can change in a living world do not go together."""
    total = sum(band.share for band in scenario.climate)
    if abs(total - 1) > SHARES_TOLERANCE:
        shares = ", ".join(f"{band.name} {band.share:g}" for band in scenario.climate[:12])
        raise ScenarioError(
            ("climate",),
            f"the bands' shares add up to {total:g} ({shares}). Make that 1: to widen a band, "
            "narrow others. In a sweep, a named variant can set several.",
        )
    if (biology := scenario.organisms) is None:
        return
    if (arising := biology.arising) and arising.max_cells < arising.min_cells:
        path = ("organisms", "arising", "max_cells")
        raise ScenarioError(path, f"must be at least min_cells, {arising.min_cells}.")
    for key in ("speed", "vision", "full_size"):
        if not n_levels <= len(getattr(biology, key)) <= N_LEVELS:
            why = ", since those above max_level live on" * (n_levels > biology.max_level)
            raise ScenarioError(
                ("organisms", key), f"give one value for each level from 1 to {n_levels}{why}."
            )


def count_founders(scenario: Scenario) -> int:
    """Return the number of plain seven-cell organisms that a new world begins with.

    It is `start.founders`, rounded down so that each competing learner gets as many. It is 0 if the
    founders are copies of specimens.
    """
    if (organisms := scenario.organisms) is None or scenario.start.specimens:
        return 0
    n_rivals = len(organisms.rivals()) if organisms.has_rivals else 1
    return scenario.start.founders // n_rivals * n_rivals


def founding_specimens(scenario: Scenario) -> list[Place]:
    """Return a Place for each of `start.specimens`, the saved organisms that a world begins with.

    Each gets an equal share of `start.founders`. A scenario that goes on from a stored world places
    none, so its list is empty.
    """
    start = scenario.start
    return [
        Place.model_construct(
            n=start.founders // len(start.specimens), energy=start.founder_energy, specimen=each
        )
        for each in (() if start.from_ else start.specimens)
    ]


def count_pens(scenario: Scenario) -> int:
    return len(scenario.organisms.rivals()) if scenario.organisms and scenario.start.pens else 0
