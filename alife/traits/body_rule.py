"""A body's own Life-like rule. The phase `grow` reads it, to choose the cells that it wants."""

from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from alife.rules.body import USUAL, body_rule_bits, body_rule_text
from alife.terms import NO_RULE, Array
from alife.traits.trait import Births, Trait
from alife.values import Chance, Switchable, Text, flag_or_none

RuleText = Annotated[Text, AfterValidator(lambda text: body_rule_text(body_rule_bits(text)))]


class BodyRule(Trait):
    """Which cells it adopts and pays for, like `B23/S12`. None if bodies have no rules."""

    class Keys(Switchable):
        """Each body has a rule of its own."""

        start: RuleText = Field(
            default=USUAL,
            description="The rule of every organism with no parent. By the count of its own "
            "neighbours, B says which newborn cells it adopts, and S which condemned ones it pays "
            "for.",
        )
        mutation: Chance = Field(
            default=0.1, description="The chance that an offspring's rule has one digit switched."
        )

        @classmethod
        def expand(cls, given: Any) -> Any:
            is_rule = isinstance(given, str) and not flag_or_none(given)
            return {"start": given} if is_rule else super().expand(given)

    name = key = "body_rule"
    changing, absent, is_text = ("mutation",), NO_RULE, True
    Given = Annotated[
        RuleText | None, Field(description="Where bodies have rules. By default, the starting one.")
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
