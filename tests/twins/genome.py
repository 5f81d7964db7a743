"""A genome as a list of rules, each of which holds sets and names."""

import re
from typing import NamedTuple

from twins import chance

ROLES = ["plain", "leaf", "mouth", "muscle", "shell"]
ACTIONS = [*ROLES, "do not grow", "grow"]
TESTS = [None, "beside", "not beside"]
ANY_ROLE, ANY_COUNT = frozenset(ROLES), frozenset(range(7))
MUTATES, INSERTS, COPIES, DELETES, PLACE, SOURCE, RULE = range(7)


class Rule(NamedTuple):
    roles: frozenset
    counts: frozenset
    test: str | None
    neighbour: str
    action: str
    kind: int  # from 0

    @property
    def is_growth(self):
        return self.action not in ROLES

    def fits(self, role, neighbours):
        """Say whether the rule fits a cell, whose own `neighbours` have these roles."""
        passed = {
            None: True,
            "beside": self.neighbour in neighbours,
            "not beside": self.neighbour not in neighbours,
        }
        return role in self.roles and len(neighbours) in self.counts and passed[self.test]

    def tidied(self):
        return self._replace(
            roles=ANY_ROLE if self.is_growth else self.roles,
            neighbour=self.neighbour if self.test else "plain",
            kind=self.kind if self.action in ("mouth", "shell") else 0,
        )

    def number(self):
        allowed = [role in self.roles and not self.is_growth for role in ROLES] + [self.is_growth]
        allowed += [count in self.counts for count in range(7)]
        for test in ("not beside", "beside"):
            allowed += [(test, role) != (self.test, self.neighbour) for role in ROLES]
        number = sum(2**bit for bit, is_allowed in enumerate(allowed) if is_allowed)
        return number + 2**23 * ACTIONS.index(self.action) + 2**26 * self.kind

    def mark(self):
        """Return what the rule adds to a scent."""
        return chance.fold(0, self.number()) % 63


def read(text):
    """Read rules that are spelt exactly as the product writes them."""
    return [read_rule(*line.split(" -> ")) for line in text.splitlines()]


def read_rule(condition, outcome):
    test, neighbour = (re.findall(r"(not beside|beside) (\w+)", condition) or [(None, "plain")])[0]
    roles = set(re.split("with|beside", condition)[0].replace(",", " ").split()) & ANY_ROLE
    spans = re.findall(r"(\d)-?(\d?)", condition)
    counts = {n for low, high in spans for n in range(int(low), int(high or low) + 1)}
    action, kind = (outcome[:-2], int(outcome[-1])) if outcome[-1].isdigit() else (outcome, 1)
    return Rule(
        frozenset(roles or ROLES), frozenset(counts or ANY_COUNT), test, neighbour, action, kind - 1
    )


def pick(options, key, draw):
    return options[chance.below(key, draw, len(options))]


def new_rule(key, n_kinds):
    low, high = sorted(pick(range(7), key, draw) for draw in (2, 3))
    low, high = pick([(0, high), (low, 6), (low, high), (low, high)], key, 4)
    return Rule(
        roles=pick([frozenset([pick(ROLES, key, 1)]), ANY_ROLE], key, 0),
        counts=frozenset(range(low, high + 1)),
        test=pick([None, *TESTS], key, 5),
        neighbour=pick(ROLES, key, 6),
        action=pick(ACTIONS, key, 7),
        kind=pick(range(n_kinds), key, 8),
    ).tidied()


def changed_rule(rule, key, n_kinds):
    changes = [
        {"roles": rule.roles ^ {pick(ROLES, key, 1)} or rule.roles},
        {"counts": rule.counts ^ {pick(range(7), key, 1)} or rule.counts},
        {"neighbour": pick(ROLES, key, 1), "test": pick(TESTS, key, 2)},
        {"action": pick(ACTIONS, key, 1)},
        {"kind": pick(range(n_kinds), key, 1)},
    ]
    return rule._replace(**pick(changes, key, 0)).tidied()


def breed(parents, keys, key):
    """Return the genome of a child of one parent or two, and what happened to it."""
    key = chance.fold(key, chance.named("genome"))
    if len(parents) == 2:
        cut = chance.below(key, PLACE, min(map(len, parents)) + 1)
        return parents[0][:cut] + parents[1][cut:], "crossed"
    rules = list(parents[0])
    if chance.uniform(key, MUTATES) >= keys.mutation:
        return rules, "unchanged"
    if chance.uniform(key, INSERTS) < keys.insertion:
        is_copy = bool(rules) and chance.uniform(key, COPIES) < keys.copying
        rule = pick(rules, key, SOURCE) if is_copy else new_rule(chance.fold(key, RULE), keys.kinds)
        rules.insert(chance.below(key, PLACE, len(rules) + 1), rule)
        return rules, "copied" if is_copy else "inserted"
    if not rules:
        return rules, "unchanged"
    place = chance.below(key, PLACE, len(rules))
    if chance.uniform(key, DELETES) < keys.deletion:
        del rules[place]
        return rules, "deleted"
    rules[place] = changed_rule(rules[place], chance.fold(key, RULE), keys.kinds)
    return rules, "changed"
