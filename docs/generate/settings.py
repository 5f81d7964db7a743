"""Generate the page of the built-in learners and mechanisms, with their settings.

How each one works comes from the docstring of its class. A setting's meaning is the comment that
begins with `#:` above it in alife/settings.py.
"""

import ast
import inspect
from collections.abc import Iterator, Mapping
from itertools import takewhile

from alife import settings
from alife.learners.engine.finding import find_learner
from alife.mechanisms.finding import all_genes, find_mechanism
from alife.mechanisms.reflexes import heeded_by
from alife.scenario.keys.code import BASELINES, LADDER, LEARNERS, MECHANISMS
from alife.settings import Setting, Switch
from docs.generate._markdown import page, table
from docs.generate._schema import number, words, written

OPENING = """# Learners, mechanisms and their settings

This page says how each built-in learner and mechanism works, and lists the *settings* by which a
scenario can tune it. A setting that *evolves* is a gene. The scenario gives its value in organisms
with no parent, and mutation then changes it within its range.

A [learner](../model/learners.md) chooses an organism's moves. It is shown a few numbers about each
of the six directions, called [features](../model/learners.md#features), such as how much food lies
that way. After the move it gets a *reward*, which is the change in the organism's energy. A *label*
is the name that a learner goes by in one world, and some learners pool what all the organisms with
their label find out. Set a learner's settings as in `organisms.settings.bayes.noise: 1`, or under
[one rival's](keys.md#organismslearners) `settings`.

A [mechanism](../guides/mechanisms.md) adds a law to the world. Add one and set its settings as in
`mechanisms: [{name: plague, settings: {cost: 2}}]`. Some mechanisms add an *action*, of which each
organism does an amount from 0 to 1 in each step. Unless its learner chooses that amount, an
inherited *reflex* does."""

_GROUPS = {
    "The ladder's learners, from level 1 to 10": LADDER,
    "A learner that evolution assembles": ["master"],
    "Baselines, which learn nothing": BASELINES,
    "Mechanisms": MECHANISMS,
}


def _meanings() -> dict[str, dict[str, str]]:
    """Return the meaning of each setting, by the name of its learner or mechanism and its own."""
    source = inspect.getsource(settings)
    lines = [line.strip() for line in source.splitlines()]
    tree = ast.parse(source).body
    shared = {n.targets[0].id: n.value for n in tree if isinstance(n, ast.Assign)}

    def comment_above(node: ast.expr) -> str:
        above = takewhile(lambda line: line.startswith("#:"), reversed(lines[: node.lineno - 1]))
        return " ".join(line.removeprefix("#: ") for line in reversed([*above]))

    def read(node: ast.expr) -> dict[str, str]:
        node, found = shared[node.id] if isinstance(node, ast.Name) else node, {}
        for key, value in zip(node.keys, node.values, strict=True):
            found |= {key.value: comment_above(key)} if key else read(value)
        return found

    meanings: dict[str, dict[str, str]] = {}
    for by_owner in (node.value for node in tree if isinstance(node, ast.AnnAssign)):
        for owner, own in zip(by_owner.keys, by_owner.values, strict=True):
            meanings.setdefault(owner.value, {}).update(read(own))
    return meanings


def _of_reflexes(mechanism: type) -> Iterator[tuple[str, str]]:
    """Yield the name and the meaning of each gene of a mechanism's reflexes."""
    for name, action in mechanism.actions.items():
        yield (
            name,
            f"The odds of the reflex, when nothing is sensed. Odds of `x` give the amount "
            f"`x / (1 + x)`, so the default gives {action.start:g} and a high value nearly 1.",
        )
        for feature in heeded_by(mechanism, action):
            yield (
                f"{name}_{feature}",
                f"How the feature `{feature}` sways the reflex. At 1 it has no effect. A higher "
                "value raises the amount where the feature is sensed, and a lower one reduces it.",
            )


def _row(name: str, setting: Setting, evolves: bool, meaning: str) -> list[str]:
    if not meaning:
        raise ValueError(f"give the setting {name} a comment that begins with #:")
    limits = f"{number(setting.low)} to {number(setting.high)}"
    allowed = words((True, False)) if isinstance(setting, Switch) else limits
    return [
        f"`{name}`",
        f"`{written(setting.start)}`",
        allowed,
        "yes" if evolves else "no",
        meaning,
    ]


def _section(name: str, meanings: Mapping[str, str]) -> Iterator[str]:
    if name in MECHANISMS:
        kind = find_mechanism(name, {})
        genes, meanings = all_genes(kind), {**meanings, **dict(_of_reflexes(kind))}
    else:
        kind = find_learner(name, {})
        genes = {key: each for key, each in kind.settings.items() if each.evolves}
    declared = {**kind.settings, **genes}
    rows = [_row(key, each, key in genes, meanings[key]) for key, each in declared.items()]
    yield f"## {name}"
    yield " ".join(kind.__doc__.split())
    headings = ("Setting", "Default", "Range", "Evolves", "Meaning")
    yield table(headings, rows) if rows else "It has no settings."


def pages() -> dict[str, str]:
    meanings = _meanings()
    contents = (
        [group, ", ".join(f"[`{name}`](#{name})" for name in names)]
        for group, names in _GROUPS.items()
    )
    names = (*LEARNERS, *MECHANISMS)
    sections = (block for name in names for block in _section(name, meanings.get(name, {})))
    return {"settings.md": page(OPENING, table(("Kind", "Names"), contents), *sections)}
