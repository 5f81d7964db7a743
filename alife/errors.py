"""Define the errors that alife raises on purpose. The command line shows no traceback for them."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

Item = TypeVar("Item")


class AlifeError(Exception):
    """An AlifeError is any failure that alife expects. Its message says how to fix it."""


class InputError(AlifeError, ValueError):
    """An InputError says that a scenario, file or argument cannot be used as it is."""


class CannotReplayError(InputError):
    """A stored run can be read, but its world may not be stepped or built again here."""


class LearnerError(AlifeError):
    """A learner raised an exception or returned something that makes no sense."""


class MechanismError(AlifeError):
    """A mechanism raised an exception, or gave or stored something that makes no sense."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest choice, or all of them when none is near."""
    choices = list(choices)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{nearest[0]}"?'
    separator = "; " if any(", " in choice for choice in choices) else ", "
    return f"Choose from: {separator.join(choices)}."


def one_variant(by_name: Mapping[str, Item], name: object, owner: str, option: str) -> Item:
    """Return the variant that has this name. If there is only one variant, `name` may be None.

    In messages, `owner` is what holds the variants, and `option` is the key or flag that names one.
    """
    names = list(by_name)
    if name is None and len(names) > 1:
        shown = "; ".join(names[:12])
        raise InputError(f"{owner} has several variants. Set `{option}` to one: {shown}")
    if name is not None and str(name) not in by_name:
        raise InputError(f'{owner} has no variant "{name}". {suggest(str(name), names[:20])}')
    return by_name[names[0] if name is None else str(name)]
