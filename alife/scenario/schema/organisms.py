"""The `organisms` section of a scenario."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
    create_model,
    field_validator,
    model_validator,
)

from alife.scenario.schema.code_names import (
    LADDER,
    LEARNERS,
    RANDOM,
    REFERENCE,
    code_name,
    short_name,
    unused_label,
)
from alife.settings import LEARNER_SETTINGS, defaults
from alife.terms import MAX_BODY, MAX_SENSES, MAX_VISION, MIN_BODY, N_LEVELS
from alife.traits.listed import TRAITS
from alife.traits.trait import Trait
from alife.values import (
    Amount,
    Chance,
    Count,
    Flag,
    FlagOrFraction,
    Level,
    Misfit,
    Name,
    Number,
    NumberOrSwitch,
    Positive,
    Section,
    Switchable,
    Whole,
    as_list,
    describe,
    flag_or_none,
    off_if_false,
    one_of,
)

MAX_RIVALS = 64
_WHAT_A_BITE_GIVES = "a bite gives what the cell cost and what grazing it would have given"

Reach = Annotated[Whole, Field(ge=0, le=MAX_VISION)]
Power = Annotated[Number, Field(ge=0, le=10)]
Worth = Annotated[Number, Field(ge=-1000, le=1000)]
BodySize = Annotated[Whole, Field(ge=MIN_BODY, le=MAX_BODY)]


def _learner_name(value: Any, modes: tuple[str, ...] = ()) -> str:
    return code_name(value, "learner", (*modes, *LEARNERS))


LearnerName = Annotated[str, BeforeValidator(_learner_name)]


class Rival(Section):
    """One entry of an arena."""

    name: Annotated[str, BeforeValidator(lambda name: _learner_name(name, ("ladder",)))] = Field(
        description="A built-in learner, `ladder`, `file.py:Class` or `module:Class`."
    )
    label: Name | None = Field(
        default=None, description="Its name in the logs, if not the learner's."
    )
    learning: Flag | None = Field(default=None, description="Overrides `organisms.learning`.")
    inherit: FlagOrFraction | None = Field(
        default=None, description="Overrides `organisms.inherit`."
    )
    settings: dict[str, NumberOrSwitch] = Field(default={}, description="Values of its settings.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str | type) else given

    @model_validator(mode="after")
    def _check_ladder(self) -> Self:
        if self.name == "ladder" and self.settings:
            raise Misfit(
                ("settings",), "a ladder is ten learners. Set theirs in organisms.settings."
            )
        return self


_RIVALS = TypeAdapter(tuple[Rival, ...])
_AS_GIVEN = PlainSerializer(
    lambda learners: learners if isinstance(learners, str) else [r.model_dump() for r in learners]
)


def _learners(given: Any) -> str | tuple[Rival, ...]:
    if not isinstance(given, dict | list | tuple):
        return _learner_name(given, modes=("ladder", "evolve"))
    rivals = _RIVALS.validate_python([given] if isinstance(given, dict) else given)
    if not 1 <= len(rivals) <= MAX_RIVALS:
        raise ValueError(f"list from 1 to {MAX_RIVALS} learners.")
    return rivals


class Energy(Section):
    food: Amount = Field(default=1.0, description="Gained by eating a wild cell.")
    bite: Amount = Field(default=1.5, description="Gained for each cell bitten off.")
    bite_share: Chance = Field(
        default=0.9, description="The part of a bitten cell's energy also gained."
    )
    light_falloff: Annotated[Number, Field(ge=0, le=10)] = Field(
        default=2.0, description="Light is divided by the level raised to this power."
    )
    new_cell: Amount = Field(default=1.0, description="Paid for a cell that joins the body.")
    keep_cell: Amount = Field(
        default=0.2, description="Paid to keep a condemned cell for one step."
    )
    cell_upkeep: Amount = Field(default=0.02, description="Paid each step for each cell.")
    level_upkeep: Amount = Field(default=0.03, description="Paid each step for each level above 1.")
    move: Amount = Field(
        default=0.005, description="Paid for each cell of the body and cell travelled."
    )
    store: Amount = Field(
        default=8.0, description="The most that a body holds for each of its cells."
    )


class Genes(Section):
    willingness: Chance = Field(
        default=0.1, description="The first organisms' chance per step of being willing to merge."
    )
    divide_energy: Amount = Field(
        default=4.0, description="The energy per cell at which the first organisms divide."
    )


class Arising(Section):
    min_cells: BodySize = Field(
        default=3, description="The smallest cluster that becomes an organism."
    )
    max_cells: BodySize = Field(default=6, description="The largest.")
    after: Annotated[Positive, Field(le=10**6)] = Field(
        default=6, description="The steps that each of its cells must have survived."
    )
    energy: Amount = Field(default=1.0, description="Its starting energy for each cell.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {} if given is None or flag_or_none(given) else given


class Food(Switchable):
    red: Worth = Field(
        default=1.0, description="What a red cell gives, in `energy.food`. Below 0 it is poison."
    )
    blue: Worth = Field(default=-0.5, description="The same for a blue one.")
    blue_share: Chance = Field(
        default=0.5, description="The share of the ground on which wild cells are blue."
    )
    reversal: Count = Field(
        default=0, description="The two change places every so many steps, unseen. 0 is never."
    )
    cue: Count = Field(
        default=0,
        description="Every so many steps a coin turns on or off a cue that all can see. While it "
        "is on, the two change places. 0 is never.",
    )


def _merging(given: Any) -> bool | str:
    if (flag := flag_or_none(given)) is None and str(given).strip().lower() != "species":
        raise ValueError(f"expected true, false or species, but found {describe(given)}.")
    return "species" if flag is None else flag


class SpeciesKeys(Switchable):
    distance: Annotated[Number, Field(gt=0)] = Field(
        default=6.0,
        description="The mutations from its variety's type at which one founds its own.",
    )
    lasting: Count = Field(default=200, description="The steps that a variety must last to count.")
    members: Positive = Field(default=20, description="The members that it must then have.")


def switch_off(given: Any) -> Any:
    """`false` in place of a section leaves it out."""
    return None if flag_or_none(given) is False else {} if given is None else given


def _section_of(trait: type[Trait]) -> tuple[Any, Any]:
    about = Field(default=None, description=f"{trait.Keys.__doc__} `true` for the usual.")
    return Annotated[trait.Keys | None, BeforeValidator(off_if_false)], about


_sections: dict[str, Any] = {trait.key: _section_of(trait) for trait in TRAITS}
_TraitSections: Any = create_model("TraitSections", __base__=Switchable, **_sections)


class Organisms(_TraitSections):
    learners: Annotated[str | tuple[Rival, ...], PlainValidator(_learners), _AS_GIVEN] = Field(
        default="ladder", description="`ladder`, `evolve`, one learner's name, or a list of rivals."
    )
    reference: Annotated[Rival | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="Makes it a [trial](learners.md#the-trials). This learner, which scores 1, and "
        "`random`, which scores 0, join the rivals.",
    )
    ancestor: Annotated[str, one_of(LEARNERS, "learner")] = Field(
        default="random",
        description="Under `evolve`, the learner of every organism with no parent.",
    )
    settings: dict[LearnerName, dict[str, NumberOrSwitch]] = Field(
        default={},
        validate_default=True,
        description="Starting values of learners' settings, by learner: `{bayes: {noise: 2}}`.",
    )
    senses: Annotated[tuple[Name, ...], Field(max_length=MAX_SENSES), BeforeValidator(as_list)] = (
        Field(default=(), description="More that the built-in learners see of each direction.")
    )
    learning: Flag = Field(
        default=True, description="`false` freezes every learner as it was born."
    )
    inherit: FlagOrFraction = Field(
        default=True,
        description="Whether offspring get what the parent learned, or the fraction that they get.",
    )
    mutation: Chance = Field(
        default=0.05,
        description="The chance that an offspring's level changes, and that each gene does.",
    )
    mutation_size: Annotated[Number, Field(ge=0, le=10)] = Field(
        default=0.3,
        description="The standard deviation of a gene's change, on a logarithmic scale.",
    )
    level_mutation: Annotated[Chance | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="The chance that each of its levels changes, if not `mutation`."
    )
    merging: Annotated[bool | Literal["species"], BeforeValidator(_merging)] = Field(
        default=True, description="Whether organisms can merge, or `species` for only within one."
    )
    maturity: Count = Field(default=20, description="The age from which they can.")
    lifespan: Annotated[Positive | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="The age at which an organism dies, and an offspring takes over its body.",
    )
    prey_gap: Annotated[Whole, Field(ge=0, lt=N_LEVELS)] = Field(
        default=1,
        description="Bodies up to this many levels lower can be bitten. 0 ends predation.",
    )
    armour: Annotated[Annotated[Whole, Field(ge=1, le=5)] | None, BeforeValidator(off_if_false)] = (
        Field(
            default=None,
            description="A cell with this many neighbours in its own body cannot be bitten.",
        )
    )
    compact_light: Annotated[Power | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="Light is multiplied by a third of the body's compactness, to this power.",
    )
    max_level: Level = Field(default=N_LEVELS, description="The highest level.")
    speed: tuple[Reach, ...] = Field(
        default=tuple(range(N_LEVELS)), description="Cells per step, for each level from 1."
    )
    vision: tuple[Reach, ...] = Field(
        default=tuple(range(1, 2 * N_LEVELS, 2)), description="The length of a ray, for each level."
    )
    full_size: tuple[BodySize, ...] = Field(
        default=tuple(range(6, 2 * N_LEVELS + 6, 2)),
        description="The size at which a body stops growing and can divide, for each level.",
    )
    join_neighbours: Annotated[Whole, Field(ge=1, le=6)] = Field(
        default=2, description="The cells of one body that a new cell must touch to join it."
    )
    food: Annotated[Food | None, BeforeValidator(off_if_false)] = Field(
        default=None, description="Wild cells are of two kinds, red and blue. `true` for the usual."
    )
    energy: Energy = Energy()
    genes: Genes = Genes()
    arising: Annotated[Arising | None, BeforeValidator(switch_off)] = Field(
        default=Arising(), description="`false` stops organisms arising from wild cells."
    )

    @field_validator("settings")
    @classmethod
    def _with_defaults(cls, given: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        """Spell every default out, so that a stored scenario keeps its meaning when they change."""
        names = dict.fromkeys([*LEARNER_SETTINGS, *given])
        return {name: defaults(name) | given.get(name, {}) for name in names}

    @field_validator("speed", "vision", "full_size", mode="before")
    @classmethod
    def _same_for_all_levels(cls, given: Any) -> Any:
        return [given] * N_LEVELS if isinstance(given, str | int) else given

    @model_validator(mode="after")
    def _check_joining(self) -> Self:
        if self.body_rule and self.join_neighbours != 2:
            raise Misfit(
                ("join_neighbours",),
                "each body's own rule says which cells join it. Leave this out, and set the B "
                "digits of organisms.body_rule.start.",
            )
        return self

    @model_validator(mode="after")
    def _check_tissues(self) -> Self:
        unlike_usual = [
            (("body_rule",), self.body_rule, "the genome says which cells join a body"),
            (("armour",), self.armour, "shells are what keeps a cell from being bitten"),
            (("compact_light",), self.compact_light, "leaves are what takes more light"),
            (("energy", "bite"), self.energy.bite != Energy().bite, _WHAT_A_BITE_GIVES),
        ]
        for path, is_set, reason in unlike_usual if self.tissues else ():
            if is_set:
                raise Misfit(path, f"with tissues, {reason}. Leave this out.")
        return self

    @model_validator(mode="after")
    def _check_trial(self) -> Self:
        if self.reference is None:
            return self
        if not self.has_rivals:
            raise Misfit(("reference",), "a trial needs a list of rivals in organisms.learners.")
        if self.reference.label is not None:
            raise Misfit(("reference", "label"), f'it is always "{REFERENCE}". Leave this out.')
        for rival in self._listed():
            if rival.label == REFERENCE or (rival.label == RANDOM and rival.name != RANDOM):
                raise Misfit(
                    ("learners",), f'a trial needs the label "{rival.label}". Choose another.'
                )
        return self

    @property
    def level_chance(self) -> float:
        """That of a mutation, for each of an offspring's levels."""
        return self.mutation if self.level_mutation is None else self.level_mutation

    @property
    def has_rivals(self) -> bool:
        """Whether an organism always has its parent's label."""
        return self.learners not in ("ladder", "evolve")

    def rivals(self) -> list[Rival]:
        """Every learner that can occur, with a label of its own and nothing left unset."""
        rivals = self._listed()
        if self.reference:
            has_random = RANDOM in [rival.label for rival in rivals]
            rivals += [] if has_random else [Rival(name=RANDOM, label=RANDOM)]
            rivals.append(self.reference.model_copy(update={"label": REFERENCE}))
        return [completed(self, rival) for rival in rivals]

    def _listed(self) -> list[Rival]:
        entries = self.learners
        if isinstance(entries, str):
            pools = {"ladder": LADDER[: self.max_level], "evolve": (self.ancestor, *LADDER)}
            names = dict.fromkeys(pools.get(entries, (entries,)))
            entries = tuple(Rival(name=name) for name in names)
        rivals: list[Rival] = []
        for entry in entries:
            taken = [rival.label for rival in rivals]
            label = unused_label(entry.label or short_name(entry.name), taken)
            rivals.append(entry.model_copy(update={"label": label}))
        return rivals


def with_rungs(biology: Organisms, rivals: Iterable[Rival]) -> list[Rival]:
    """In place of a rival `ladder`, a learner for each level. They all have its label."""
    return [
        completed(biology, rival.model_copy(update={"name": name}))
        for rival in rivals
        for name in (LADDER[: biology.max_level] if rival.name == "ladder" else [rival.name])
    ]


def completed(biology: Organisms, rival: Rival) -> Rival:
    """With whatever it leaves unset taken from the `organisms` section."""
    update = {
        "learning": biology.learning if rival.learning is None else rival.learning,
        "inherit": biology.inherit if rival.inherit is None else rival.inherit,
        "settings": biology.settings.get(rival.name, {}) | rival.settings,
    }
    return rival.model_copy(update=update)
