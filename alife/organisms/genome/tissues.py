"""Define the `organisms.tissues` section of a scenario."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from alife.errors import InputError
from alife.organisms.genome.notation import genome_text, lines_of, read_rule
from alife.terms import N_KINDS, N_LEVELS
from alife.values import Amount, Chance, Flag, Number, ScenarioError, Switchable, Whole, describe

MAX_WRITTEN = 10_000  # rules


def _genome(given: Any) -> str:
    """Check a genome given as one text or as a list of rules, and return its standard text."""
    given = "" if given is None else given
    texts = dict(enumerate(given)) if isinstance(given, list | tuple) else {None: given}
    rules = []
    for index, text in texts.items():
        path = () if index is None else (index,)
        if not isinstance(text, str):
            raise ScenarioError(
                path, f"expected a rule like `any cell -> leaf`, but found {describe(text)}."
            )
        for number, line in lines_of(text):
            try:
                rules.append(read_rule(line))
            except InputError as error:
                raise ScenarioError(path, str(error), _place_of_line(text, number)) from None
            if len(rules) > MAX_WRITTEN:
                raise ValueError(f"a genome can be written with up to {MAX_WRITTEN:,} rules.")
    return genome_text(rules)


def _place_of_line(text: str, number: int) -> str:
    """Return the `file:line: ` prefix for an error in line `number` of a YAML block.

    A block begins on the line after its `|`. For other text return "", so that the error points at
    the whole value.
    """
    file, _, line = getattr(text, "place", "").rpartition(":")
    is_block = line.isdigit() and getattr(text, "is_block", False)
    return f"{file}:{int(line) + 1 + number}: " if is_block else ""


GenomeText = Annotated[str, BeforeValidator(_genome)]
Gap = Annotated[Whole, Field(ge=0, lt=N_LEVELS)]


class Tissues(Switchable):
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
    rounds: Annotated[Whole, Field(ge=1, le=20)] = Field(
        default=3, description="The most times that a changed body's cells go through its rules."
    )
    neutral: Flag = Field(
        default=False,
        description="Makes a control, in which cells get roles as usual but all act as plain.",
    )
    leaf_light: Amount = Field(
        default=4.0, description="The light that a leaf gets, as a multiple of a plain cell's."
    )
    mouth_grazing: Amount = Field(
        default=2.0,
        description="What a mouth gets by grazing, as a multiple of what a plain cell gets.",
    )
    plain_thrust: Amount = Field(
        default=0.4,
        description="The thrust of a plain cell. A mean thrust of 1 gives a body its full speed.",
    )
    muscle_thrust: Amount = Field(default=2.2, description="The thrust of a muscle.")
    plain_bite: Chance = Field(
        default=0.4, description="The share of a bitten cell's worth that a plain cell gets."
    )
    prey_below: Gap = Field(
        default=3, description="A mouth can bite bodies up to this many levels below its own."
    )
    prey_above: Gap = Field(
        default=2, description="A mouth can bite bodies up to this many levels above its own."
    )
    kin: Annotated[Whole, Field(ge=0, le=64)] = Field(
        default=3, description="Bodies whose scents differ in at most so many marks are kin."
    )
    kinds: Annotated[Whole, Field(ge=1, le=N_KINDS)] = Field(
        default=N_KINDS,
        description="The number of kinds of mouth and shell that mutation can give.",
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
