"""Choose and wrap the rules of a genome that are printed on a card of the field guide."""

import textwrap
from collections.abc import Collection, Sequence
from itertools import accumulate

from alife.organisms.genome.notation import OF_GROWTH, read_genome
from alife.organisms.roles.table import GLAND, RoleTable

MAX_RULES, RULE_LETTERS = 12, 62
MAX_LINES = 8  # in a world with added roles, whose rules are longer and more
NO_RULES = "no rules, so every cell stays plain"
_ARROW = "\N{RIGHTWARDS ARROW}"


def first_rules(genome: str) -> list[str]:
    """Return the rules at the start of a genome, and then a line that counts any others."""
    rules = genome.splitlines() or [NO_RULES]
    return rules if len(rules) <= MAX_RULES else _with_rest(rules[: MAX_RULES - 1], len(rules))


def telling_rules(genome: str, table: RoleTable, seen: Collection[str]) -> list[str]:
    """Return as many of a genome's rules as fit a card, and then a line that counts any others.

    If not all fit, it leaves out repeats, and rules that make nothing that is `seen`. That names
    the roles in a species' body, and its glands that are at work, such as `gland 3`.
    """
    rules = read_genome(genome)
    texts = [_shortened(str(rule), table.names) for rule in rules]
    if sum(len(lines_of(text)) for text in texts) <= MAX_LINES:
        return texts or [NO_RULES]
    made = (f"{GLAND} {r.kind + 1}" if r.action == GLAND else r.action for r in rules)
    kept = dict.fromkeys(t for t, m in zip(texts, made, strict=True) if m in {*seen, *OF_GROWTH})
    ends = accumulate(len(lines_of(text)) for text in kept or texts)
    fitting = [text for text, end in zip(kept or texts, ends, strict=True) if end < MAX_LINES]
    return _with_rest(fitting, len(rules))


def _with_rest(shown: list[str], n_rules: int) -> list[str]:
    n = n_rules - len(shown)
    return [*shown, f"and {n} more rule{'s' * (n > 1)}"]


def _shortened(rule: str, roles: Sequence[str]) -> str:
    """Return a rule that is for most roles as "any cell but" the others, and any other as it is."""
    words, n = rule.replace(",", " ,").split(), 1
    while words[n] == "or":
        n += 2
    others = [role for role in roles if role not in words[:n:2]]
    if not 0 < 2 * len(others) < len(roles):
        return rule
    return " ".join(["any cell but", " or ".join(others), *words[n:]]).replace(" ,", ",")


def lines_of(rule: str) -> list[str]:
    """Wrap one rule of a genome into lines for printing, without breaking after its arrow."""
    condition, arrow, outcome = rule.replace("->", _ARROW).partition(_ARROW)
    text = condition + arrow + outcome.replace(" ", "\N{NO-BREAK SPACE}")
    return textwrap.wrap(text, RULE_LETTERS, subsequent_indent="    ")
