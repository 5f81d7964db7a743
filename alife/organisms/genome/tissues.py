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
    """The cells of a body have roles, which an inherited genome deals out."""

    genome: GenomeText = Field(
        default="",
        description="The [genome](../model/tissues.md#the-genome) of every organism with no "
        "parent. By default it is empty, so all cells are plain.",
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
        default=1 / 3,
        description="The chance that a mutation which adds no rule drops one. Otherwise it alters "
        "one.",
    )
    limits: Chance = Field(
        default=0.0,
        description="The chance that a new rule has a limit, such as `at most 2`, on the cells "
        "that get its role. At 0, no mutation adds or changes a limit.",
    )
    rounds: Annotated[Whole, Field(ge=1, le=20)] = Field(
        default=3,
        description="The most times that the genome is applied to a body's cells after the body "
        "has changed.",
    )
    neutral: Flag = Field(
        default=False,
        description="Whether every cell acts as a plain one, whatever its role. This is a "
        "control, which shows how many roles would appear if they did nothing.",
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
        default=0.4,
        description="The share of a bitten cell's worth that the biter gets, if it bites with a "
        "plain cell. A mouth gets all of it.",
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
        default=3,
        description="Two bodies are kin if no more than about this many rules are in one of their "
        "genomes and not in the other. An organism does not [bite](../model/tissues.md#biting) "
        "kin of its own level or above.",
    )
    kinds: Annotated[Whole, Field(ge=1, le=N_KINDS)] = Field(
        default=N_KINDS,
        description="The number of kinds of each role, such as a mouth or a shell, that mutation "
        "can choose from. It does not limit glands.",
    )
    cracking: Chance = Field(
        default=0.025, description="The chance that a mouth bites through a shell of another kind."
    )
    fitting: Chance = Field(
        default=0.3, description="The chance that a mouth bites through a shell of its own kind."
    )
    wear: Chance = Field(
        default=0.02,
        description="The chance that a cell which the automaton's rule would kill is lost, even "
        "though its body could pay to keep it. Shells never wear.",
    )
    rule_upkeep: Amount = Field(
        default=0.002, description="The energy that each rule of a genome costs in a step."
    )
    level_power: Annotated[Number, Field(ge=0.1, le=4)] = Field(
        default=2.0,
        description="How steeply upkeep rises with level. In each step a body pays "
        "`energy.level_upkeep * (level - 1) ** level_power`.",
    )
    shade: Annotated[Annotated[Amount, Field(gt=0)] | None, BeforeValidator(off_if_false)] = Field(
        default=None,
        description="With this key, bodies that stand close together "
        "[shade](../model/substances.md#shade) each other. Those on one tile of the ground share "
        "at most the light of this many plain cells.",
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
