"""How a scenario names a learner or a mechanism: one that ships, or a class of the user's."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from alife.values import as_text, choose


def is_own(name: str) -> bool:
    """Whether a name points at a user's class."""
    return ":" in name


def short_name(name: str) -> str:
    return name.rpartition(":")[2]


def code_name(value: Any, kind: str, built_in: Sequence[str]) -> str:
    """`kind` is "learner" or "mechanism". From Python, `value` may be the class itself."""
    name = f"{value.__module__}:{value.__qualname__}" if isinstance(value, type) else as_text(value)
    if is_own(name) or name.endswith(".py"):
        if not re.fullmatch(r"(.+\.py|\w+(\.\w+)*):\w+", name):
            raise ValueError(
                f"name your own {kind} as my_{kind}.py:My{kind.capitalize()} or module:Class."
            )
        return name
    if "," in name:
        raise ValueError(f"put several {kind}s in brackets: [{name}].")
    return choose(name, built_in, kind)


def unused_label(wanted: str, taken: Collection[str | None]) -> str:
    label, copies = wanted, 1
    while label in taken:
        copies += 1
        label = f"{wanted}#{copies}"
    return label


# One for each level.
LADDER = (
    "bayes",
    "genetic",
    "analogy",
    "rules",
    "gradient",
    "process",
    "market",
    "clan",
    "regulation",
    "ecology",
)
BASELINES = ("still", "random", "drift", "greedy", "oracle")  # these learn nothing
LEARNERS = (*LADDER, "master", *BASELINES)

# The labels that score 0 and 1 in a trial.
RANDOM, REFERENCE = "random", "reference"

MECHANISMS = ("plague", "thermal", "scent", "gifts")
