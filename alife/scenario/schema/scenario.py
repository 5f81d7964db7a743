"""Every key of a scenario, with its default and its limits."""

from itertools import accumulate, pairwise, starmap
from typing import Annotated, Any, Self, get_args

from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from alife.errors import InputError
from alife.rules.notation import parse_rule
from alife.scenario.schema.cells import check_stretches
from alife.scenario.schema.climates import Band, band_heights, equal_area_bands, preset
from alife.scenario.schema.code_names import short_name
from alife.scenario.schema.events import Events, Place, Seasons, happens_by
from alife.scenario.schema.geography import Geography
from alife.scenario.schema.mechanisms import Mechanisms
from alife.scenario.schema.notes import Notes
from alife.scenario.schema.organisms import Organisms, Rival, SpeciesKeys, switch_off
from alife.scenario.schema.specimens import SpecimenKeys
from alife.terms import N_LEVELS, Neighbourhood, Projection, Topology
from alife.values import (
    Amount,
    Chance,
    Count,
    Flag,
    KeyPath,
    Level,
    Misfit,
    Name,
    Positive,
    Section,
    Text,
    Whole,
    as_list,
    flag_or_none,
    off_if_false,
    one_of,
)

MAX_CELLS = 2 * 10**9  # a cell's number must fit in 32 bits
MAX_BANDS = 180
MAX_SEED = 2**62
FOUNDER_SIZE = 7
NARROWEST_PEN = 6  # columns, with its wall
SHARES_TOLERANCE = 0.002  # leaves room for thirds written as 0.333
KEY_BY_KEY = {"key_by_key": True}  # the context of a validation that leaves `check_ties` out
DESIGN_KEYS = {"sweep", "sample"}  # these make variants, which have none of their own

Side = Annotated[Whole, Field(ge=3)]
Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]


class Shape(Section):
    width: Side = Field(default=301, description="Columns. An odd width makes the poles seamless.")
    height: Side = Field(default=150, description="Rows. Row 0 is the north pole.")
    topology: Annotated[Topology, one_of(get_args(Topology), "topology")] = Field(
        default="sphere", description="`sphere`, `torus`, `cylinder` or `plane`."
    )
    neighbourhood: Annotated[Neighbourhood, one_of(get_args(Neighbourhood), "neighbourhood")] = (
        Field(
            default="triangular",
            description="`triangular`; without organisms, `moore`, `von-neumann`.",
        )
    )
    projection: Annotated[Projection, one_of(get_args(Projection), "projection")] = Field(
        default="equirectangular",
        description="`equal-area` gives every cell of a sphere the same true area.",
    )
    noise: Count = Field(
        default=0, description="Random cells set live each step, and as many set dead."
    )
    rocks: Count = Field(default=0, description="The number of two-cell obstacles.")
    regrowth: Chance = Field(
        default=1.0, description="The chance that a birth which the rule calls for happens."
    )

    @property
    def n_cells(self) -> int:
        return self.width * self.height

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.n_cells > MAX_CELLS:
            raise Misfit(
                ("width",),
                f"a field of {self.width:,} x {self.height:,} cells is too big to hold in memory. "
                f"The limit is {MAX_CELLS:,} cells: reduce the width or the height.",
            )
        if self.topology == "sphere" and self.neighbourhood != "triangular" and self.width % 2:
            raise Misfit(
                ("width",),
                f"the {self.neighbourhood} neighbourhood needs an even width on the sphere. "
                f"Use {self.width + 1}, or another topology.",
            )
        if self.projection == "equal-area" and self.topology != "sphere":
            raise Misfit(
                ("projection",), f"this is for a sphere, not a {self.topology}. Remove it."
            )
        if self.noise > self.n_cells:
            raise Misfit(("noise",), f"must be at most the number of cells, {self.n_cells:,}.")
        room = (self.n_cells - 5 * self.height) // 4
        if self.rocks > max(room, 0):
            raise Misfit(("rocks",), f"this field has room for at most {max(room, 0):,} rocks.")
        return self


class Start(Section):
    density: Chance = Field(default=0.35, description="The share of cells that are live at first.")
    founders: Count = Field(default=0, description="Seven-cell organisms placed at random.")
    founder_levels: Annotated[tuple[Level, ...], Field(min_length=1)] = Field(
        default=(1,), description="Their levels, dealt in turn to each rival alike."
    )
    founder_energy: Amount = Field(default=20.0, description="The energy of each.")
    specimens: Annotated[tuple[SpecimenKeys, ...], BeforeValidator(as_list)] = Field(
        default=(),
        description="[Specimens](specimens.md) that the founders copy, in equal numbers.",
    )
    pens: Flag = Field(
        default=False, description="Whether each rival has a strip of its own, walled with rock."
    )
    pattern: Text | None = Field(
        default=None, description="A pattern file to start from, not a soup."
    )
    at: tuple[Count, Count] | None = Field(
        default=None,
        description="The row and column of its top left corner. By default it is centred.",
    )
    from_: Text | tuple[Text, ...] | None = Field(
        default=None,
        alias="from",
        description="A run folder or a checkpoint [to go on from](events.md#branching), or a list "
        "with a checkpoint for each replicate.",
    )
    variant: Text | None = Field(default=None, description="Which of that folder's variants.")
    step: Count = Field(
        default=0, description="The step of that run to go on from, if not its last."
    )
    hold: Annotated[tuple[Text, ...], BeforeValidator(as_list)] = Field(
        default=(), description="Keys that stay as they are, where that world has them on a ramp."
    )
    learners: tuple[Rival, ...] = Field(
        default=(), description="Filled in for you: the learners that had invaded that world."
    )

    def checkpoint_of(self, replicate: int) -> str:
        paths = (self.from_,) if isinstance(self.from_, str) else self.from_ or ()
        return paths[replicate if 0 <= replicate < len(paths) else 0]

    @field_validator("learners")
    @classmethod
    def _label_them(cls, rivals: tuple[Rival, ...]) -> tuple[Rival, ...]:
        return tuple(r.model_copy(update={"label": r.label or short_name(r.name)}) for r in rivals)

    @field_validator("founder_levels", mode="before")
    @classmethod
    def _one_level(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | int) else given


class Log(Section):
    every: Positive = Field(default=10, description="Steps between rows.")
    latitude_bins: Annotated[Positive, Field(le=10_000)] = Field(
        default=30, description="Bins of the `latitudes` table, or one per row on a lower field."
    )
    organisms: Flag = Field(
        default=False, description="Whether to write the large `organisms` table."
    )
    lives: Flag = Field(
        default=True, description="Whether to write `lives`, which is most of a long run's logs."
    )


class Checkpoint(Section):
    every: Positive = Field(default=500, description="Steps between checkpoints.")
    keep: Flag = Field(
        default=False, description="Whether each stays, so that [the past](past.md) is quick."
    )


class Scenario(Section):
    """A validated, frozen scenario. Make one with `alife.load_scenario`."""

    name: Name = Field(default="earth", description="By default, the file's name.")
    description: Text = Field(default="", description="A line about it, for people.")
    steps: Count = Field(default=2000, description="The length of a run.")
    seed: Seed = Field(
        default=1, description="Replicate `k`, counted from 0, runs with `seed + k`."
    )
    replicates: Positive = Field(default=1, description="Runs of each variant.")
    world: Shape = Shape()
    climate: Annotated[tuple[Band, ...], Field(min_length=1, max_length=MAX_BANDS)] = Field(
        default="earth",
        validate_default=True,
        description="`earth`, `barren`, `lush`, or a list of bands from north to south.",
    )
    geography: Annotated[Geography | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="Seas, islands and other [regions](geography.md)."
    )
    seasons: Annotated[Seasons | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="The whole climate slides north and south. `true` for the usual."
    )
    start: Start = Start()
    organisms: Annotated[Organisms | None, BeforeValidator(switch_off)] = Field(
        default=Organisms(), description="`false` runs the bare automaton."
    )
    species: Annotated[SpeciesKeys | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        validate_default=True,
        description="Sort organisms into [species](tissues.md#species). `true` for the usual. "
        "Tissues and `merging: species` always have them.",
    )
    mechanisms: Mechanisms = Field(
        default=(),
        description="Laws and measurements to add: see [Mechanisms](mechanisms.md).",
    )
    files: dict[Name, Text] = Field(
        default={},
        description="By name, [data files](mechanisms.md#data-files) in place of those that your "
        "classes declare.",
    )
    events: Events = Field(default=(), description="What happens when: see [Events](events.md).")
    sweep: Any = Field(
        default=None,
        description="Keys with lists of values, or a list of named variants. It "
        "[adds to](batches.md#inherited-sweeps) an inherited one.",
    )
    sample: Any = Field(
        default=None, description="Keys with ranges to draw variants from, in place of a grid."
    )
    log: Log = Log()
    checkpoint: Checkpoint = Checkpoint()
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
        return preset(given) if isinstance(given, str) else given

    @field_validator("species", mode="before")
    @classmethod
    def _switch_on_where_needed(cls, given: Any, info: ValidationInfo) -> Any:
        biology = info.data.get("organisms")
        if not biology or not (biology.tissues or biology.merging == "species"):
            return given
        if flag_or_none(given) is False:
            raise ValueError("tissues and `merging: species` need them. Leave this out.")
        return {} if given is None else given

    @field_serializer("organisms", mode="wrap")
    def _write_off_as_false(self, organisms: Organisms | None, write: Any) -> Any:
        if organisms is None:
            return False
        return write(organisms) | ({} if organisms.arising else {"arising": False})

    @model_validator(mode="after")
    def _check_ties(self, info: ValidationInfo) -> Self:
        if info.context != KEY_BY_KEY:
            check_ties(self, self.organisms.max_level if self.organisms else 0)
        return self

    @model_validator(mode="after")
    def _check_climate(self) -> Self:
        names = [band.name for band in self.climate]
        for index, band in enumerate(self.climate):
            if band.name in names[:index]:
                raise Misfit(("climate", index, "name"), "another band has this name. Rename one.")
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
            raise Misfit(path, str(error)) from None

    @model_validator(mode="after")
    def _check_organisms(self) -> Self:
        if self.organisms is None and self.species:
            raise Misfit(("species",), "the bare automaton has no organisms. Set this to false.")
        if self.organisms is None:
            return self
        if self.world.neighbourhood != "triangular":
            raise Misfit(
                ("world", "neighbourhood"),
                "organisms need the triangular neighbourhood. Use that, or set organisms: false.",
            )
        if any(rival.name == "ladder" for rival in self.start.learners):
            raise Misfit(("start", "learners"), "list a ladder in organisms.learners.")
        founders, n_rivals = self.start.founders, len(self.organisms.rivals())
        if founders and max(self.start.founder_levels) > self.organisms.max_level:
            raise Misfit(("start", "founder_levels"), "a level is above organisms.max_level.")
        if founders * FOUNDER_SIZE > self.world.n_cells / 3:
            room = self.world.n_cells // (3 * FOUNDER_SIZE)
            raise Misfit(("start", "founders"), f"this field has room for at most {room:,}.")
        if self.organisms.has_rivals and 0 < founders < n_rivals and not self.start.specimens:
            raise Misfit(("start", "founders"), f"the {n_rivals} rivals need at least one each.")
        return self

    @model_validator(mode="after")
    def _check_specimens(self) -> Self:
        start, n = self.start, len(self.start.specimens)
        if not n or start.from_:
            return self
        if self.organisms is None:
            raise Misfit(
                ("start", "specimens"), "the bare automaton has no organisms. Remove this."
            )
        if start.founders < n:
            raise Misfit(
                ("start", "founders"), f"say how many copies there are in all: {n} or more."
            )
        if start.founder_levels != (1,):
            raise Misfit(("start", "founder_levels"), "specimens have their own. Set this to 1.")
        if start.pens:
            raise Misfit(("start", "pens"), "specimens are not kept in pens. Set this to false.")
        for index, place in enumerate(founding_specimens(self)):
            try:
                place.check(self.organisms)
            except Misfit as misfit:
                raise Misfit(("start", "specimens", index), str(misfit)) from None
        return self

    @model_validator(mode="after")
    def _check_pens(self) -> Self:
        if not self.start.pens:
            return self
        if not self.organisms or not self.organisms.has_rivals:
            raise Misfit(("start", "pens"), "pens are for a list of rivals in organisms.learners.")
        if self.organisms.arising:
            raise Misfit(
                ("start", "pens"),
                "an organism that arises could be in a rival's pen. Set organisms.arising: false.",
            )
        if self.world.width < (least := NARROWEST_PEN * count_pens(self)):
            raise Misfit(("world", "width"), f"must be at least {least} to give each rival a pen.")
        return self

    @model_validator(mode="after")
    def _check_branch(self) -> Self:
        start = self.start
        if start.from_ is None:
            for key in ("variant", "step", "hold"):
                if getattr(start, key):
                    raise Misfit(("start", key), "this goes with `start.from`. Add that.")
            return self
        goes_on = f"The clock goes on from the stored world's step, {start.step:,}."
        if self.steps < start.step + (not any(happens_by(e, start.step) for e in self.events)):
            raise Misfit(("steps",), f"this must be later. It is the last step. {goes_on}")
        for index, event in enumerate(self.events):
            if event.at < start.step:
                raise Misfit(("events", index, "at"), f"this is in the past. {goes_on}")
        if isinstance(start.from_, tuple) and self.replicates > len(start.from_):
            raise Misfit(
                ("replicates",),
                f"each goes on from one of the stored world's, and it has {len(start.from_):,}. "
                f"Run more of those, or let all share one past with `from: {start.from_[0]}`.",
            )
        return self

    def band_rows(self) -> list[range]:
        """The rows of each climate band. A thin band on a low field may have none."""
        edges = accumulate(heights_of_bands(self), initial=0)
        return list(starmap(range, pairwise(edges)))


def heights_of_bands(scenario: Scenario) -> tuple[int, ...]:
    bands, shape = scenario.climate, scenario.world
    if shape.projection == "equal-area":
        of_row = equal_area_bands(bands, shape.height).tolist()
        return tuple(map(of_row.count, range(len(bands))))
    return band_heights(bands, shape.height)


def check_ties(scenario: Scenario, n_levels: int) -> None:
    """All that ties one key that can change in a living world to another."""
    total = sum(band.share for band in scenario.climate)
    if abs(total - 1) > SHARES_TOLERANCE:
        shares = ", ".join(f"{band.name} {band.share:g}" for band in scenario.climate[:12])
        raise Misfit(
            ("climate",),
            f"the bands' shares add up to {total:g} ({shares}). Make that 1: to widen a band, "
            "narrow others. In a sweep, a named variant can set several.",
        )
    if (biology := scenario.organisms) is None:
        return
    if (arising := biology.arising) and arising.max_cells < arising.min_cells:
        path = ("organisms", "arising", "max_cells")
        raise Misfit(path, f"must be at least min_cells, {arising.min_cells}.")
    for key in ("speed", "vision", "full_size"):
        if not n_levels <= len(getattr(biology, key)) <= N_LEVELS:
            why = ", since those above max_level live on" * (n_levels > biology.max_level)
            raise Misfit(
                ("organisms", key), f"give one value for each level from 1 to {n_levels}{why}."
            )


def count_founders(scenario: Scenario) -> int:
    """Those of seven cells. Rivals get the same number each."""
    if (organisms := scenario.organisms) is None or scenario.start.specimens:
        return 0
    n_rivals = len(organisms.rivals()) if organisms.has_rivals else 1
    return scenario.start.founders // n_rivals * n_rivals


def founding_specimens(scenario: Scenario) -> list[Place]:
    start = scenario.start
    return [
        Place.model_construct(
            n=start.founders // len(start.specimens), energy=start.founder_energy, specimen=each
        )
        for each in (() if start.from_ else start.specimens)
    ]


def count_pens(scenario: Scenario) -> int:
    return len(scenario.organisms.rivals()) if scenario.organisms and scenario.start.pens else 0
