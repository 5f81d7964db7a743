"""Define the Scenario, with its top-level keys and what follows from several of them."""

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

from alife.organisms.roles.declarations import check_none_of_tissues
from alife.scenario.keys import constraints
from alife.scenario.keys.climates import Band, band_heights, equal_area_bands, preset_climate
from alife.scenario.keys.code import Mechanisms
from alife.scenario.keys.events import Events, Place, Seasons
from alife.scenario.keys.geography import Geography
from alife.scenario.keys.notes import Notes
from alife.scenario.keys.organisms import Organisms, switch_off
from alife.scenario.keys.output import CheckpointKeys, Log
from alife.scenario.keys.parameters import Formula, Parameters
from alife.scenario.keys.species import SpeciesKeys
from alife.scenario.keys.start import Start
from alife.scenario.keys.world import WorldKeys
from alife.values import (
    Count,
    Name,
    Positive,
    Section,
    Text,
    Whole,
    flag_or_none,
    off_if_false,
)

MAX_BANDS = 180
MAX_SEED = 2**62
FOUNDER_SIZE = 7
KEY_BY_KEY = {"key_by_key": True}  # the context of a validation that leaves `check_constraints` out
DESIGN_KEYS = {"sweep", "sample", "search"}  # these make variants, which have none of their own

Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]


class Scenario(Section):
    """A Scenario is a validated, frozen description of a world and of how to run it.

    Make one with `alife.load_scenario`, which reads a name, a file or a dict and checks every key.
    Then give it to `alife.World` to step one world, or to `alife.run` to run all of its variants
    and replicates.

    Each scenario key is an attribute, and each section is an object with attributes of its own, as
    in `scenario.world.width` and `scenario.climate[0].light`. A key that was left out has its
    default. A section that is switched off is None, and a list is a tuple. The key `start.from` is
    the attribute `start.from_`, since `from` is a word of Python.

    A Scenario cannot be changed. To get one that differs, load it again with overrides:
    `alife.load_scenario(scenario, {"world.width": 101})`. `scenario.model_dump()` gives all of its
    keys as nested dicts.
    """

    name: Name = Field(
        default="earth",
        description="The scenario's name in logs and folders. A scenario in a file has the file's "
        "name by default.",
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
        description="The number of runs of each variant, or [a precision](#replicates) to run "
        "them until.",
    )
    world: WorldKeys = Field(default=WorldKeys(), description="The size and shape of the field.")
    climate: Annotated[tuple[Band, ...], Field(min_length=1, max_length=MAX_BANDS)] = Field(
        default="earth",
        validate_default=True,
        description="The bands of latitude, each with its own rule, spores and light.",
    )
    geography: Annotated[Geography | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="Seas, islands and other regions, which lie over the bands."
    )
    seasons: Annotated[Seasons | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="Seasons, which slide the whole climate north and south.",
    )
    start: Start = Field(default=Start(), description="What the world begins with.")
    organisms: Annotated[Organisms | None, BeforeValidator(switch_off)] = Field(
        default=Organisms(),
        description="The laws of organisms. `false` leaves them out, and runs the bare automaton.",
    )
    species: Annotated[SpeciesKeys | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        validate_default=True,
        description="How organisms are sorted into species. A world with tissues or with "
        "`merging: species` always has species.",
    )
    mechanisms: Mechanisms = Field(
        default=(),
        description="Further laws and measurements to add to the world.",
    )
    files: dict[Name, Text] = Field(
        default={},
        description="[Data files](extensions.md#data-files) to use in place of those that your "
        "learners and mechanisms declare, by the names that they declare.",
    )
    events: Events = Field(default=(), description="Changes to make to the world at given steps.")
    sweep: Any = Field(
        default=None,
        description="The variants of the scenario to run.",
    )
    sample: Any = Field(
        default=None,
        description="Variants to draw at random from some keys' ranges, in place of a sweep.",
    )
    search: Any = Field(
        default=None,
        description="A search for the settings that are best, that cross a threshold or that "
        "match a target.",
    )
    log: Log = Field(
        default=Log(), description="How often a run writes its tables, and which of them."
    )
    checkpoint: CheckpointKeys = Field(
        default=CheckpointKeys(), description="How often a run saves its world."
    )
    parameters: Parameters = Field(
        default={},
        description="Numbers with names of your own, for use in [formulas](scenarios.md#formulas).",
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

    @classmethod
    def expand(cls, given: Any) -> Any:
        check_none_of_tissues(given)
        return super().expand(given)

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
            constraints.check_constraints(self, self.organisms.max_level if self.organisms else 0)
        constraints.check_climate(self)
        constraints.check_organisms(self, room=self.world.n_cells // (3 * FOUNDER_SIZE))
        constraints.check_specimens(self, founding_specimens(self))
        constraints.check_pens(self)
        constraints.check_branch(self)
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
