"""A body's own rule, as text and as the bits that an organism carries."""

from functools import cache

import numpy as np

from alife.errors import InputError
from alife.rules.notation import parse_rule, quoted
from alife.terms import N_DIRECTIONS, N_LEVELS, NO_RULE, S0, Array

USUAL = "B23456/S0123456"


@cache
def body_rule_bits(text: str) -> int:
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
    if bits == NO_RULE:
        return None
    birth, survival = (
        "".join(str(n) for n in range(N_DIRECTIONS + 1) if bits >> first + n & 1)
        for first in (0, S0)
    )
    return f"B{birth}/S{survival}"


def form_numbers(levels: Array, mind_levels: Array, rules: Array) -> Array:
    """A form is a level, a mind level and a body rule. Each has a number of its own."""
    return ((rules.astype(np.int64) + 1) * N_LEVELS + mind_levels - 1) * N_LEVELS + levels - 1


def form_name(number: int) -> str:
    rest, level = divmod(number, N_LEVELS)
    rule, mind_level = divmod(rest, N_LEVELS)
    return f"L{level + 1} M{mind_level + 1} {body_rule_text(rule - 1) or ''}".strip()
