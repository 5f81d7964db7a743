"""Define the `organisms` section of a scenario."""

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

from alife.errors import suggest
from alife.organisms.roles.declarations import check_none_of_tissues
from alife.organisms.trait import Trait
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.code import (
    LADDER,
    LEARNERS,
    RANDOM,
    REFERENCE,
    code_name,
    short_name,
    unused_label,
)
from alife.scenario.keys.subsections import Arising, BodySize, Energy, Food, GeneKeys
from alife.settings import LEARNER_SETTINGS, defaults
from alife.terms import MAX_SENSES, MAX_VISION, N_LEVELS
from alife.values import (
    Chance,
    Count,
    Flag,
    FlagOrFraction,
    Level,
    Name,
    Number,
    NumberOrSwitch,
    Positive,
    ScenarioError,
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


def _learner_name(value: Any, modes: tuple[str, ...] = ()) -> str:
    return code_name(value, "learner", (*modes, *LEARNERS))


LearnerName = Annotated[str, BeforeValidator(_learner_name)]


class Rival(Section):
    """A Rival is one learner of a world, with its label and its own settings."""

    name: Annotated[str, BeforeValidator(lambda name: _learner_name(name, ("ladder",)))] = Field(
        description="The rival's learner. Name one of your own as `file.py:Class` or "
        "`module:Class`."
    )
    label: Name | None = Field(
        default=None,
        description="The rival's name in keys and logs. By default it is the learner's name.",
    )
    learning: Flag | None = Field(
        default=None,
        description="Whether this rival learns. By default `organisms.learning` decides.",
    )
    inherit: FlagOrFraction | None = Field(
        default=None,
        description="How much this rival's offspring get of what the parent learned. By default "
        "`organisms.inherit` decides.",
    )
    settings: dict[str, NumberOrSwitch] = Field(
        default={},
        description="The values of the learner's [settings](settings.md) for this rival. They "
        "overrule `organisms.settings`.",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str | type) else given

    @model_validator(mode="after")
    def _check_ladder(self) -> Self:
        if self.name == "ladder" and self.settings:
            raise ScenarioError(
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


def _merging(given: Any) -> bool | str:
    if (flag := flag_or_none(given)) is None and str(given).strip().lower() != "species":
        raise ValueError(f"expected true, false or species, but found {describe(given)}.")
    return "species" if flag is None else flag


def switch_off(given: Any) -> Any:
    """Parse a scenario's section that is on by default: `false` gives None, and a blank gives {}.

    Validation then fills the empty dict with the section's defaults.
    """
    return None if flag_or_none(given) is False else {} if given is None else given


def _section_of(trait: type[Trait]) -> tuple[Any, Any]:
    about = Field(default=None, description=trait.Keys.__doc__)
    return Annotated[trait.Keys | None, BeforeValidator(off_if_false)], about


_sections: dict[str, Any] = {trait.key: _section_of(trait) for trait in TRAITS}
_TraitSections: Any = create_model("TraitSections", __base__=Switchable, **_sections)


class Organisms(_TraitSections):
    """Organisms holds the keys of the `organisms` section, with a subsection for each trait."""

    learners: Annotated[str | tuple[Rival, ...], PlainValidator(_learners), _AS_GIVEN] = Field(
        default="ladder",
        description="Which learner each organism has. Under `ladder` its level decides, and under "
        "`evolve` the learner is inherited and can mutate. One name gives everybody that learner, "
        "and a list makes [rivals](#organismslearners) compete.",
    )
    reference: Annotated[Rival | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="The learner that scores 1 in a [trial](../model/learners.md#the-trials). "
        "Setting it makes the run a trial: this learner and `random`, which scores 0, join the "
        "rivals.",
    )
    ancestor: Annotated[str, one_of(LEARNERS, "learner")] = Field(
        default="random",
        description="The learner of every organism with no parent, under `learners: evolve`.",
    )
    settings: dict[LearnerName, dict[str, NumberOrSwitch]] = Field(
        default={},
        validate_default=True,
        description="The starting values of the learners' [settings](settings.md), by learner, as "
        "in `{bayes: {noise: 2}}`.",
    )
    fixed: Annotated[tuple[Name, ...], BeforeValidator(as_list)] = Field(
        default=(), description="The labels of the learners whose settings never mutate."
    )
    senses: Annotated[tuple[Name, ...], Field(max_length=MAX_SENSES), BeforeValidator(as_list)] = (
        Field(
            default=(),
            description="Further [senses](../guides/senses.md) for the built-in learners: `light`, "
            "`effort`, or those that a mechanism adds.",
        )
    )
    learning: Flag = Field(
        default=True,
        description="Whether organisms learn. `false` freezes every learner as it was born.",
    )
    inherit: FlagOrFraction = Field(
        default=True,
        description="Whether offspring get what their parent has learned. A fraction gives them "
        "that much of it.",
    )
    mutation: Chance = Field(
        default=0.05,
        description="The chance that each of an offspring's genes mutates. It is also the chance "
        "that its level does, unless `level_mutation` is set.",
    )
    mutation_size: Annotated[Number, Field(ge=0, le=10)] = Field(
        default=0.3,
        description="How far a gene moves when it mutates. The gene is multiplied by a random "
        "factor, whose logarithm has this standard deviation.",
    )
    level_mutation: Annotated[Chance | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="The chance that an offspring's level moves up or down by one, and separately "
        "that its mind level does. By default it is `mutation`.",
    )
    merging: Annotated[bool | Literal["species"], BeforeValidator(_merging)] = Field(
        default=True,
        description="Whether two organisms of one level can merge into one of the next. With "
        "`species`, only members of the same species can.",
    )
    maturity: Count = Field(default=20, description="The age from which an organism can merge.")
    lifespan: Annotated[Positive | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="The age at which an organism dies, and an offspring takes over its body. By "
        "default there is no limit.",
    )
    prey_gap: Annotated[Whole, Field(ge=0, lt=N_LEVELS)] = Field(
        default=1,
        description="An organism can bite bodies that are up to this many levels below its own. 0 "
        "ends predation.",
    )
    armour: Annotated[Annotated[Whole, Field(ge=1, le=5)] | None, BeforeValidator(off_if_false)] = (
        Field(
            default=None,
            description="A cell cannot be bitten if it has at least this many neighbours in its "
            "own body. By default any cell can be.",
        )
    )
    compact_light: Annotated[Power | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="How strongly light favours compact bodies. A body's light is multiplied by "
        "`(c / 3) ** compact_light`, where `c` is its cells' mean number of neighbours in the "
        "body.",
    )
    max_level: Level = Field(
        default=N_LEVELS, description="The highest level that an organism can have."
    )
    speed: tuple[Reach, ...] = Field(
        default=tuple(range(N_LEVELS)),
        description="The furthest that an organism can move in a step, in cells, for each level "
        "from 1. One number sets all levels.",
    )
    vision: tuple[Reach, ...] = Field(
        default=tuple(range(1, 2 * N_LEVELS, 2)),
        description="The furthest that an organism can see, in cells, for each level from 1. One "
        "number sets all levels.",
    )
    full_size: tuple[BodySize, ...] = Field(
        default=tuple(range(6, 2 * N_LEVELS + 6, 2)),
        description="The number of cells at which a body stops growing and can divide, for each "
        "level from 1. One number sets all levels.",
    )
    join_neighbours: Annotated[Whole, Field(ge=1, le=6)] = Field(
        default=2,
        description="The number of a body's cells that a newborn cell must touch in order to join "
        "that body.",
    )
    food: Annotated[Food | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="Two kinds of wild cell, red and blue, which are worth different amounts.",
    )
    energy: Energy = Field(default=Energy(), description="The energy that organisms gain and pay.")
    genes: GeneKeys = Field(
        default=GeneKeys(), description="The starting values of the genes that every organism has."
    )
    arising: Annotated[Arising | None, BeforeValidator(switch_off)] = Field(
        default=Arising(),
        description="How organisms arise from clusters of wild cells. With `false`, none does.",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        check_none_of_tissues(given)
        return super().expand(given)

    @field_validator("settings")
    @classmethod
    def _with_defaults(cls, given: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        """Add every built-in learner's default settings to a scenario's `organisms.settings`.

        A stored scenario then keeps its meaning when a later release changes those defaults.
        """
        names = dict.fromkeys([*LEARNER_SETTINGS, *given])
        return {name: defaults(name) | given.get(name, {}) for name in names}

    @field_validator("speed", "vision", "full_size", mode="before")
    @classmethod
    def _same_for_all_levels(cls, given: Any) -> Any:
        return [given] * N_LEVELS if isinstance(given, str | int) else given

    @model_validator(mode="after")
    def _check_joining(self) -> Self:
        if self.body_rule and self.join_neighbours != 2:
            raise ScenarioError(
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
                raise ScenarioError(path, f"with tissues, {reason}. Leave this out.")
        return self

    @model_validator(mode="after")
    def _check_fixed(self) -> Self:
        labels = [str(rival.label) for rival in self.rivals()] if self.fixed else []
        for label in (each for each in self.fixed if each not in labels):
            raise ScenarioError(
                ("fixed",), f'no learner has the label "{label}". {suggest(label, labels)}'
            )
        return self

    @model_validator(mode="after")
    def _check_trial(self) -> Self:
        if self.reference is None:
            return self
        if not self.has_rivals:
            raise ScenarioError(
                ("reference",), "a trial needs a list of rivals in organisms.learners."
            )
        if self.reference.label is not None:
            raise ScenarioError(
                ("reference", "label"), f'it is always "{REFERENCE}". Leave this out.'
            )
        for rival in self._listed():
            if rival.label == REFERENCE or (rival.label == RANDOM and rival.name != RANDOM):
                raise ScenarioError(
                    ("learners",), f'a trial needs the label "{rival.label}". Choose another.'
                )
        return self

    @property
    def level_chance(self) -> float:
        """Return the chance that each of an offspring's levels mutates."""
        return self.mutation if self.level_mutation is None else self.level_mutation

    @property
    def has_rivals(self) -> bool:
        """Tell whether learners compete as rivals, so that offspring keep their parent's label."""
        return self.learners not in ("ladder", "evolve")

    def rivals(self) -> list[Rival]:
        """Return every learner that the world begins with, each with a label and no key unset."""
        rivals = self._listed()
        if self.reference:
            has_random = RANDOM in [rival.label for rival in rivals]
            rivals += [] if has_random else [Rival(name=RANDOM, label=RANDOM)]
            rivals.append(self.reference.model_copy(update={"label": REFERENCE}))
        return [completed_rival(self, rival) for rival in rivals]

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
    """Expand each `ladder` in a list of learners to one Rival for each level's learner.

    Each of those keeps the ladder's label. Every Rival that is returned has all its keys set.
    """
    return [
        completed_rival(biology, rival.model_copy(update={"name": name}))
        for rival in rivals
        for name in (LADDER[: biology.max_level] if rival.name == "ladder" else [rival.name])
    ]


def completed_rival(biology: Organisms, rival: Rival) -> Rival:
    """Fill in the keys that a learner's entry leaves unset, from the `organisms` section."""
    update = {
        "learning": biology.learning if rival.learning is None else rival.learning,
        "inherit": biology.inherit if rival.inherit is None else rival.inherit,
        "settings": biology.settings.get(rival.name, {}) | rival.settings,
    }
    return rival.model_copy(update=update)
