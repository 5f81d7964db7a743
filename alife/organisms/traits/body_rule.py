"""Define a body's own Life-like rule, which says what cells it adopts and keeps as it grows."""

from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from alife.automaton.rules.notation import parse_rule, quoted
from alife.errors import InputError
from alife.organisms.trait import Births, Trait
from alife.terms import N_DIRECTIONS, N_LEVELS, NO_RULE, S0, Array
from alife.values import Chance, Switchable, Text, flag_or_none

USUAL = "B23456/S0123456"


@cache
def body_rule_bits(text: str) -> int:
    """Return a rule like `B23/S12` as a whole number, with a bit set for each digit."""
    counts = parse_rule(text, "triangular").counts("triangular")
    if counts is None:
        raise InputError(
            f"rule {quoted(text)}: a body's rule can only count its neighbours. Write it like "
            f"{USUAL}."
        )
    birth, survival = counts
    if 0 in birth:
        raise InputError(
            f"rule {quoted(text)}: a body cannot adopt a cell that does not touch it. Leave out B0."
        )
    return sum(1 << n for n in birth) + sum(1 << S0 + n for n in survival)


@cache
def body_rule_text(bits: int) -> str | None:
    """Return the text of a body rule from its bits, or None for NO_RULE."""
    if bits == NO_RULE:
        return None
    birth, survival = (
        "".join(str(n) for n in range(N_DIRECTIONS + 1) if bits >> first + n & 1)
        for first in (0, S0)
    )
    return f"B{birth}/S{survival}"


def form_numbers(levels: Array, mind_levels: Array, rules: Array) -> Array:
    """Pack each organism's level, mind level and body rule into one number, called its form."""
    return ((rules.astype(np.int64) + 1) * N_LEVELS + mind_levels - 1) * N_LEVELS + levels - 1


def form_name(number: int) -> str:
    """Name a form, a number that packs a level, mind level and body rule, like `L2 M1 B23/S12`."""
    rest, level = divmod(number, N_LEVELS)
    rule, mind_level = divmod(rest, N_LEVELS)
    return f"L{level + 1} M{mind_level + 1} {body_rule_text(rule - 1) or ''}".strip()


RuleText = Annotated[Text, AfterValidator(lambda text: body_rule_text(body_rule_bits(text)))]


class BodyRule(Trait):
    """The rule for the cells that a body adopts and keeps, like `B23/S12`, or None if off."""

    class Keys(Switchable):
        """Each body inherits a rule that says which cells it adopts and keeps."""

        start: RuleText = Field(
            default=USUAL,
            description="The rule of every organism with no parent. It counts a cell's neighbours "
            "in the same body. The B digits say which newborn cells the body adopts, and the S "
            "digits say which dying cells it pays to keep.",
        )
        mutation: Chance = Field(
            default=0.1,
            description="The chance that an offspring's rule has one digit switched on or off.",
        )

        @classmethod
        def expand(cls, given: Any) -> Any:
            is_rule = isinstance(given, str) and not flag_or_none(given)
            return {"start": given} if is_rule else super().expand(given)

    name = key = "body_rule"
    changing, absent, is_text = ("mutation",), NO_RULE, True
    in_logs = "The body rule, such as `B23/S12`. It is null where bodies have no rules."
    Given = Annotated[
        RuleText | None,
        Field(
            description="The body rule of the placed organisms. By default it is "
            "`organisms.body_rule.start`."
        ),
    ]

    def start(self) -> int:
        return self.read(self.keys.start)

    def shown(self, value: int) -> str | None:
        return body_rule_text(value)

    def read(self, given: str) -> int:
        return body_rule_bits(given)

    @staticmethod
    def mutations(own: Array, inherited: Array, is_merger: Array) -> Array:
        return np.where(is_merger, 0, own ^ inherited)

    @staticmethod
    def passed_on(birth: Births) -> Array:
        return (birth.first & birth.coins | birth.second & ~birth.coins) ^ birth.mutations
