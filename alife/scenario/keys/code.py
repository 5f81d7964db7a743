"""Define how a scenario names learners and mechanisms, and its `mechanisms` section."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from alife.settings import defaults
from alife.values import Name, Number, Section, as_list, as_text, choose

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
MAX_MECHANISMS = 64


def is_own(name: str) -> bool:
    """Tell whether a name points at a user's class, and not at one that ships."""
    return ":" in name


def short_name(name: str) -> str:
    """Return a learner's or a mechanism's name without its file or module."""
    return name.rpartition(":")[2]


def code_name(value: Any, kind: str, built_in: Sequence[str]) -> str:
    """Validate the name of a learner or a mechanism, and return it as a scenario stores it.

    `kind` is "learner" or "mechanism". From Python, `value` may be the class itself.
    """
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
    """Make a learner's or mechanism's label unique, adding `#2`, `#3` and so on if it is taken."""
    label, copies = wanted, 1
    while label in taken:
        copies += 1
        label = f"{wanted}#{copies}"
    return label


class MechanismEntry(Section):
    """A MechanismEntry is one entry of a scenario's `mechanisms`."""

    name: Annotated[
        str, BeforeValidator(lambda given: code_name(given, "mechanism", MECHANISMS))
    ] = Field(
        description="The mechanism to add. Name one of your own as `file.py:Class` or "
        "`module:Class`."
    )
    label: Name | None = Field(
        default=None,
        description="The mechanism's name in keys, logs and messages. By default it is `name`, "
        "without any file or module.",
    )
    settings: dict[str, Number] = Field(
        default={},
        description="The values of the mechanism's [settings](settings.md), and the starting "
        "values of its genes.",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str | type) else given


def _completed(entries: tuple[MechanismEntry, ...]) -> tuple[MechanismEntry, ...]:
    """Give each mechanism a label of its own and, if it is built in, all of its settings."""
    done: list[MechanismEntry] = []
    for entry in entries:
        label = unused_label(entry.label or short_name(entry.name), [each.label for each in done])
        settings = defaults(entry.name) | entry.settings
        done.append(entry.model_copy(update={"label": label, "settings": settings}))
    return tuple(done)


Mechanisms = Annotated[
    tuple[MechanismEntry, ...],
    Field(max_length=MAX_MECHANISMS),
    BeforeValidator(as_list),
    AfterValidator(_completed),
]
