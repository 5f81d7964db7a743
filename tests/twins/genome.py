"""A genome as a list of rules, each of which holds sets and names.

A world's `kinds` give the number of kinds of each of its roles, in their order.
"""

import re
from typing import NamedTuple

from twins import chance
from twins.roles import USUAL_KINDS

ROLES, GROWTH = [*USUAL_KINDS], ["do not grow", "grow"]
ACTIONS = [*ROLES, *GROWTH]
TESTS = [None, "beside", "not beside"]
ANY_COUNT = frozenset(range(7))
MUTATES, INSERTS, COPIES, DELETES, PLACE, SOURCE, RULE = range(7)


class Rule(NamedTuple):
    roles: frozenset
    counts: frozenset
    test: str | None
    neighbour: str
    action: str
    kind: int  # from 0
    limit: int = 0

    @property
    def is_growth(self):
        return self.action in GROWTH

    def fits(self, role, neighbours):
        """Say whether the rule fits a cell, whose own `neighbours` have these roles."""
        passed = {
            None: True,
            "beside": self.neighbour in neighbours,
            "not beside": self.neighbour not in neighbours,
        }
        return role in self.roles and len(neighbours) in self.counts and passed[self.test]

    def tidied(self, kinds=USUAL_KINDS):
        return self._replace(
            roles=frozenset(kinds) if self.is_growth else self.roles,
            neighbour=self.neighbour if self.test else "plain",
            kind=self.kind % kinds.get(self.action, 1),
            limit=0 if self.is_growth else self.limit,
        )

    def number(self, kinds=USUAL_KINDS):
        allowed = [role in self.roles and not self.is_growth for role in kinds] + [self.is_growth]
        allowed += [count in self.counts for count in range(7)]
        for test in ("not beside", "beside"):
            allowed += [(test, role) != (self.test, self.neighbour) for role in kinds]
        number = sum(2**bit for bit, is_allowed in enumerate(allowed) if is_allowed)
        actions = [*kinds, *GROWTH]
        outcome = actions.index(self.action) + (8 if len(actions) <= 8 else 16) * self.kind
        return number + 2 ** len(allowed) * outcome + 2**57 * self.limit

    def mark(self, kinds):
        """Return what the rule adds to a scent."""
        return chance.fold(0, self.number(kinds)) % 63


def read(text, kinds=USUAL_KINDS):
    """Read rules that are spelt exactly as the product writes them."""
    return [read_rule(*line.split(" -> "), kinds) for line in text.splitlines()]


def read_rule(condition, outcome, kinds):
    test, neighbour = (re.findall(r"(not beside|beside) (\w+)", condition) or [(None, "plain")])[0]
    roles = set(re.split("with|beside", condition)[0].replace(",", " ").split()) & {*kinds}
    spans = re.findall(r"(\d)-?(\d?)", condition)
    counts = {n for low, high in spans for n in range(int(low), int(high or low) + 1)}
    outcome, _, limit = outcome.partition(", at most ")
    action, kind = outcome.split() if outcome[-1].isdigit() else (outcome, 1)
    conditions = frozenset(roles or kinds), frozenset(counts or ANY_COUNT), test, neighbour
    return Rule(*conditions, action, int(kind) - 1, int(limit or 0))


def pick(options, key, draw):
    return options[chance.below(key, draw, len(options))]


def outcome(kinds, key, draw):
    """Draw an action. Each gland counts as one, and comes with its kind."""
    options = []
    for action in [*kinds, *GROWTH]:
        own = [{"kind": n} for n in range(kinds[action])] if action == "gland" else [{}]
        options += [{"action": action} | each for each in own]
    return pick(options, key, draw)


def offered(action, keys, kinds):
    return range(kinds[action] if action == "gland" else min(kinds.get(action, 1), keys.kinds))


def new_rule(key, keys, kinds):
    low, high = sorted(pick(range(7), key, draw) for draw in (2, 3))
    low, high = pick([(0, high), (low, 6), (low, high), (low, high)], key, 4)
    drawn = outcome(kinds, key, 7)
    return Rule(
        roles=pick([frozenset([pick([*kinds], key, 1)]), frozenset(kinds)], key, 0),
        counts=frozenset(range(low, high + 1)),
        test=pick([None, *TESTS], key, 5),
        neighbour=pick([*kinds], key, 6),
        limit=pick([1, 2], key, 10) if chance.uniform(key, 9) < keys.limits else 0,
        **{"kind": pick(offered(drawn["action"], keys, kinds), key, 8)} | drawn,
    ).tidied(kinds)


def changed_rule(rule, key, keys, kinds):
    changes = [
        {"roles": rule.roles ^ {pick([*kinds], key, 1)} or rule.roles},
        {"counts": rule.counts ^ {pick(range(7), key, 1)} or rule.counts},
        {"neighbour": pick([*kinds], key, 1), "test": pick(TESTS, key, 2)},
        outcome(kinds, key, 1),
        {"kind": pick(offered(rule.action, keys, kinds), key, 1)},
        *[{"limit": pick(range(4), key, 1)}] * bool(keys.limits),
    ]
    return rule._replace(**pick(changes, key, 0)).tidied(kinds)


def breed(parents, keys, kinds, key):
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
        rule = (
            pick(rules, key, SOURCE) if is_copy else new_rule(chance.fold(key, RULE), keys, kinds)
        )
        rules.insert(chance.below(key, PLACE, len(rules) + 1), rule)
        return rules, "copied" if is_copy else "inserted"
    if not rules:
        return rules, "unchanged"
    place = chance.below(key, PLACE, len(rules))
    if chance.uniform(key, DELETES) < keys.deletion:
        del rules[place]
        return rules, "deleted"
    rules[place] = changed_rule(rules[place], chance.fold(key, RULE), keys, kinds)
    return rules, "changed"
