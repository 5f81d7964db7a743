"""Pack a genome's rules into the numbers that kernels read, and unpack them again.

A rule has a bit for each thing that it allows: each role, or being about to join a body; each count
of own neighbours; being beside each role; and not being beside it. So it fits a cell if it has all
of that cell's bits. Then come its action, its kind and its limit.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from alife.errors import suggest
from alife.organisms.genome.notation import (
    ANY_COUNT,
    BESIDE,
    NO_TEST,
    NOT_BESIDE,
    OF_GROWTH,
    Rule,
    bad_rule,
    lines_of,
    read_rule,
)
from alife.organisms.roles.table import GLAND, RoleTable
from alife.terms import N_DIRECTIONS

LIMIT = 57  # the first bit of a rule's limit, which lies above all else
BELOW_LIMIT = (1 << LIMIT) - 1


class Layout(NamedTuple):
    """A Layout gives the first bit of each part of a packed rule, which depends on the roles.

    An action is a role's row in the table. The two after the last row refuse and allow growth.
    """

    n_roles: int  # which is also the bit for a cell that is about to join
    counts: int
    beside: int
    apart: int
    action: int
    kind: int

    @classmethod
    def of(cls, roles: RoleTable) -> Self:
        n = len(roles.rows)
        beside = n + 1 + N_DIRECTIONS + 1
        action = beside + 2 * n
        return cls(n, n + 1, beside, beside + n, action, action + (n + 1).bit_length())


class Parts(NamedTuple):
    """Parts holds the conditions and the outcome of one rule of a genome, each as a number."""

    roles: int  # a bit for each
    counts: int
    neighbour: int
    test: int
    action: int
    kind: int
    limit: int


def packed(layout: Layout, parts: Parts) -> int:
    """Pack the conditions and the outcome of one rule of a genome into a single number.

    Parts that can have no effect are dropped, so two rules that print alike get the same number.
    """
    roles, counts, neighbour, test, action, kind, limit = parts
    if action >= layout.n_roles:
        roles, kind, limit = 1 << layout.n_roles, 0, 0
    company = (1 << layout.action) - (1 << layout.beside)
    company ^= (test == NOT_BESIDE) << layout.beside + neighbour
    company ^= (test == BESIDE) << layout.apart + neighbour
    outcome = action << layout.action | kind << layout.kind | limit << LIMIT
    return roles | counts << layout.counts | company | outcome


def unpacked(layout: Layout, rule: int) -> Parts:
    """Unpack the number that stands for a genome's rule into the rule's conditions and outcome."""
    neighbour, test, any_role = 0, NO_TEST, (1 << layout.n_roles) - 1
    for role in range(layout.n_roles):
        if not rule >> layout.beside + role & 1:
            neighbour, test = role, NOT_BESIDE
        if not rule >> layout.apart + role & 1:
            neighbour, test = role, BESIDE
    roles = any_role if rule >> layout.n_roles & 1 else rule & any_role
    action = (rule & (1 << layout.kind) - 1) >> layout.action
    counts, kind = rule >> layout.counts & ANY_COUNT, (rule & BELOW_LIMIT) >> layout.kind
    return Parts(roles, counts, neighbour, test, action, kind, rule >> LIMIT)


@lru_cache(maxsize=2**14)
def rule_number(line: str, table: RoleTable) -> int:
    """Parse one rule of a genome into a number, or raise an InputError that says what is wrong."""
    rule, actions = read_rule(line), (*table.names, *OF_GROWTH)
    try:
        if rule.action not in (*actions, GLAND):
            raise ValueError(f'there is no role "{rule.action}". {suggest(rule.action, actions)}')
        if rule.action not in OF_GROWTH:
            table.check_kind(rule.action, rule.kind)
        roles = sum(1 << table.index(name) for name in rule.roles or table.names)
        neighbour = table.index(rule.neighbour) if rule.neighbour else 0
    except ValueError as error:
        raise bad_rule(line, error) from None
    action = actions.index(rule.action)
    parts = Parts(roles, rule.counts, neighbour, rule.test, action, rule.kind, rule.limit)
    return packed(Layout.of(table), parts)


@lru_cache(maxsize=2**14)
def rule_text(number: int, table: RoleTable) -> str:
    """Return the text of the genome's rule that is packed in a number."""
    parts, names = unpacked(Layout.of(table), number), table.names
    roles = tuple(name for n, name in enumerate(names) if parts.roles >> n & 1)
    neighbour, action = names[parts.neighbour], (*names, *OF_GROWTH)[parts.action]
    conditions = (roles if roles != names else (), parts.counts, parts.test, neighbour)
    return str(Rule(*conditions, action, parts.kind, parts.limit))


def genome_rules(text: str, table: RoleTable) -> list[int]:
    """Read a genome's text, and return its rules as numbers."""
    return [rule_number(line, table) for _, line in lines_of(text)]


def genome_text(rules: Iterable[int], table: RoleTable) -> str:
    """Return as text, with one rule to a line, a genome whose rules are given as numbers."""
    return "\n".join(rule_text(rule, table) for rule in rules)
