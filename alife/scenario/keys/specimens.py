"""Define the keys of a specimen's file, and the traits of any organism that is to be placed."""

import json
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_serializer,
    model_validator,
)

from alife.organisms.body.shape import Cell, read_shape, shape_text
from alife.organisms.genome.notation import read_genome
from alife.organisms.genome.written import check_roles
from alife.organisms.roles.declarations import RoleDeclarations, role_table
from alife.organisms.roles.table import GLAND, PLAIN, RoleTable
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.code import is_own
from alife.scenario.keys.organisms import Organisms
from alife.scenario.written import Located
from alife.values import (
    DECIMAL_COMMA,
    Level,
    Name,
    Number,
    NumberOrSwitch,
    Positive,
    ScenarioError,
    Section,
    Text,
    as_list,
    as_text,
    as_whole,
    describe,
)

FORMAT = 2  # of a specimen's file

_given: dict[str, Any] = {trait.name: (trait.Given, None) for trait in TRAITS}
TRAIT_NAMES = tuple(_given)
_GivenTraits: Any = create_model("GivenTraits", __base__=Section, **_given)


class TraitKeys(_GivenTraits):
    """TraitKeys holds the traits of an organism to be placed. A subclass adds its `level`."""

    @property
    def mind(self) -> int:
        """Return the level that decides a placed organism's learner, where each level has its own.

        It is the organism's mind level if it has one, and otherwise its body's level.
        """
        return self.mind_level or self.level

    def check(self, biology: Organisms) -> None:
        """Raise a ScenarioError if an organism to be placed has a level or trait its world bars.

        `biology` is that world's `organisms` section.
        """
        if self.level > biology.max_level:
            raise ScenarioError(
                ("level",), f"{self.level} is above organisms.max_level, {biology.max_level}."
            )
        for trait in TRAITS:
            if problem := trait.check_placed(self, biology):
                raise ScenarioError((trait.name,), problem)


def without_shared_keys(biology: Organisms) -> Organisms:
    """Return a copy of a scenario's `organisms` section with `learning` and `inherit` unset.

    The learners that it lists then have those keys only where they set their own. So a copy of one
    under another label follows the world's values of those keys, just as the original does.
    """
    return biology.model_copy(update={"learning": None, "inherit": None})


def _learner(given: Any) -> str | None:
    if given is not None and is_own(as_text(given)):
        raise ValueError(
            "a specimen names no code. Give only the class's name here, and give the class to the "
            "world that it is placed in."
        )
    return given


def _numbers(given: Any) -> str:
    """Check the numbers of one array in a specimen's file, and return them joined with spaces.

    Such text is far quicker to load than a list.
    """
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    for word in text.split() or [""]:
        try:
            float(word)
        except ValueError:
            problem = f"expected numbers with spaces between, but found {describe(word)}."
            raise ValueError(problem + f" Or {DECIMAL_COMMA}" * ("," in word)) from None
    return " ".join(text.split())


_OR_NOTHING = BeforeValidator(lambda given: {} if given is None else given)
Stored = Annotated[dict[Name, Annotated[str, BeforeValidator(_numbers)]], _OR_NOTHING]


def roles_needed(cells: list[Cell], genome: str | None) -> set[str]:
    """Return the name of every role that a body has, or that its genome mentions."""
    named = (rule.named_roles for rule in read_genome(genome or ""))
    return {cell.role for cell in cells}.union(*named)


class SpecimenKeys(TraitKeys, RoleDeclarations):
    """SpecimenKeys holds all that a specimen's file says."""

    format: Positive = FORMAT
    name: Name = "specimen"
    note: Annotated[Text, BeforeValidator(lambda given: given or "")] = ""
    body: str
    level: Level = 1
    learner: Annotated[Name | None, BeforeValidator(_learner)] = None
    settings: Annotated[dict[Name, NumberOrSwitch], _OR_NOTHING] = Field(default={})
    genes: Annotated[dict[Name, Number], _OR_NOTHING] = Field(default={})
    senses: Annotated[tuple[Name, ...], BeforeValidator(as_list)] = ()
    memory: Stored = Field(default={})
    shared: Stored = Field(default={})
    mechanisms: Annotated[dict[Name, Stored], _OR_NOTHING] = Field(default={})

    @field_validator("body", mode="before")
    @classmethod
    def _standard_body(cls, given: Any, info: ValidationInfo) -> str:
        lines = given if isinstance(given, list | tuple) else [given]
        if any(isinstance(line, Located) and line.is_folded for line in lines):
            raise ValueError(
                "YAML joins these rows into one. Write `body: |`, and each row on a line below it."
            )
        if not info.data.keys() >= {"roles", "substances", "chain"}:  # which have their own errors
            return ""
        table = role_table(info.data["roles"], info.data["chain"])
        return shape_text(read_shape("\n".join(map(as_text, lines)), table), table)

    @model_validator(mode="after")
    def _check_genome(self) -> Self:
        check_roles(self.genome or "", self.role_table)
        return self

    @property
    def cells(self) -> list[Cell]:
        """Return the cells of a specimen's body, row by row, each with its role and its kind."""
        return read_shape(self.body, self.role_table)

    def lacking_in(self, table: RoleTable) -> list[str]:
        """Return the roles that a specimen uses but a table of roles lacks, or lacks a kind of."""
        lacking = roles_needed(self.cells, self.genome) - {*table.names}
        given = [(rule.action, rule.kind) for rule in read_genome(self.genome or "")]
        for role, kind in [*given, *(cell[2:] for cell in self.cells)]:
            lacking |= {role} if role in table.names and kind >= table[role].kinds else set()
        return sorted(lacking)

    @model_serializer(mode="wrap")
    def _with_keys_as_written(self, write: Any) -> Any:
        """Leave unset keys out when a specimen is dumped, so that its new world decides them."""
        keys = write(self).items()
        return {key: value for key, value in keys if value or (key, value) == ("genome", "")}

    @classmethod
    def expand(cls, given: Any) -> Any:
        """Refuse a specimen's file that is in a newer format than this release can read.

        This comes first, so that the user is told to upgrade and not that a key is unknown.
        """
        if isinstance(given, dict) and as_whole(given.get("format") or FORMAT) > FORMAT:
            raise ScenarioError(
                ("format",),
                f"this alife reads specimens up to format {FORMAT}. Upgrade alife to open it.",
            )
        return given

    def check(self, biology: Organisms) -> None:
        if biology.tissues and (lacking := self.lacking_in(biology.tissues.role_table)):
            declared = {key: keys for key, keys in self.declarations_of(lacking).items() if keys}
            keys = json.dumps(declared)[1:-1]
            table = biology.tissues.role_table
            named = (f"some kinds of {n}" if n in table.names else n for n in lacking)
            raise ScenarioError(
                ("chain" if lacking == [GLAND] else "roles",),
                f"this world lacks {' and '.join(named)}. Add to organisms.tissues: {keys}",
            )
        super().check(biology)
        if not biology.tissues and any(cell.role != PLAIN for cell in self.cells):
            raise ScenarioError(
                ("body",),
                "cells have no roles here. Draw each as o, or set organisms.tissues: true.",
            )
        if not self.learner and (self.settings or self.memory or self.shared):
            raise ScenarioError(
                ("learner",),
                "the specimen has settings or memory. Say which learner they belong to.",
            )
