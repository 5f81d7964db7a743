"""Define the `organisms.tissues` section of a scenario."""

from functools import lru_cache
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from alife.organisms.genome.written import GenomeText, check_roles
from alife.organisms.roles.declarations import RoleDeclarations, role_table
from alife.organisms.roles.table import OWN_KEYS, USUAL_ROLES, RoleTable
from alife.terms import N_KINDS, N_LEVELS
from alife.values import Amount, Chance, Flag, Number, Switchable, Whole, off_if_false


@lru_cache(8)
def _usual_roles(*values: float) -> RoleTable:
    """Return the table of the usual five roles, given the value of each key that sets a column."""
    rows = {role.name: role for role in USUAL_ROLES.rows}
    for (name, column), value in zip(OWN_KEYS, values, strict=True):
        rows[name] = rows[name]._replace(**{column: value})  # type: ignore[arg-type]
    return RoleTable(tuple(rows.values()))


class Tissues(RoleDeclarations, Switchable):
    """Cells have [roles](tissues.md), which a genome deals out."""

    genome: GenomeText = Field(
        default="", description="The genome of every organism with no parent."
    )
    mutation: Chance = Field(
        default=0.3, description="The chance that an offspring's genome mutates."
    )
    insertion: Chance = Field(default=0.25, description="The share of mutations that add a rule.")
    copying: Chance = Field(
        default=0.4,
        description="The share of added rules that are copies of one in the same genome.",
    )
    deletion: Chance = Field(
        default=1 / 3, description="Of the mutations that add no rule, the share that drop one."
    )
    limits: Chance = Field(
        default=0.0,
        description="The chance that a new rule has a limit. At 0, mutation leaves limits alone.",
    )
    rounds: Annotated[Whole, Field(ge=1, le=20)] = Field(
        default=3, description="The most times that a changed body's cells go through its rules."
    )
    neutral: Flag = Field(
        default=False,
        description="Makes a control, in which cells get roles as usual but all act as plain.",
    )
    leaf_light: Amount = Field(
        default=USUAL_ROLES["leaf"].light,
        description="The light that a leaf gets, as a multiple of a plain cell's.",
    )
    mouth_grazing: Amount = Field(
        default=USUAL_ROLES["mouth"].grazing,
        description="What a mouth gets by grazing, as a multiple of what a plain cell gets.",
    )
    plain_thrust: Amount = Field(
        default=USUAL_ROLES["plain"].thrust,
        description="The thrust of a plain cell. A mean thrust of 1 gives a body its full speed.",
    )
    muscle_thrust: Amount = Field(
        default=USUAL_ROLES["muscle"].thrust, description="The thrust of a muscle."
    )
    plain_bite: Chance = Field(
        default=0.4, description="The share of a bitten cell's worth that a plain cell gets."
    )
    prey_below: Annotated[Whole, Field(ge=0, lt=N_LEVELS)] = Field(
        default=3, description="A mouth can bite bodies up to this many levels below its own."
    )
    prey_above: Annotated[Whole, Field(ge=-1, lt=N_LEVELS)] = Field(
        default=2,
        description="A mouth can bite bodies up to this many levels above its own. At -1 it cannot "
        "bite its equals either.",
    )
    kin: Annotated[Whole, Field(ge=0, le=64)] = Field(
        default=3, description="Bodies whose scents differ in at most so many marks are kin."
    )
    kinds: Annotated[Whole, Field(ge=1, le=N_KINDS)] = Field(
        default=N_KINDS,
        description="The most kinds of a role, other than the gland, that mutation can give.",
    )
    cracking: Chance = Field(
        default=0.025, description="The chance that a mouth bites through a shell of another kind."
    )
    fitting: Chance = Field(
        default=0.3, description="The chance that a mouth bites through a shell of its own kind."
    )
    wear: Chance = Field(
        default=0.02, description="The chance that a condemned cell, unless a shell, dies anyway."
    )
    rule_upkeep: Amount = Field(
        default=0.002, description="The energy that each rule of a genome costs in a step."
    )
    level_power: Annotated[Number, Field(ge=0.1, le=4)] = Field(
        default=2.0,
        description="A level costs `energy.level_upkeep` times (level - 1) to this power.",
    )
    shade: Annotated[Annotated[Amount, Field(gt=0)] | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="Makes the bodies on a tile [share](roles.md#shade) the light of at most this "
        "many plain cells.",
    )

    @model_validator(mode="after")
    def _check_genome(self) -> Self:
        check_roles(self.genome, self.role_table)
        return self

    @property
    def role_table(self) -> RoleTable:
        """Return the table of a world's roles, with the values that its keys give them."""
        usual = _usual_roles(*(getattr(self, key) for key in OWN_KEYS.values()))
        return role_table(self.roles, self.chain, usual)
