"""The errors that alife raises on purpose. The command line shows them without a traceback."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar


class AlifeError(Exception):
    """Something failed, and the message says what and how to fix it."""


class InputError(AlifeError, ValueError):
    """A scenario, file or argument cannot be used as it is."""


class CannotReplayError(InputError):
    """A stored run can be read, but its world may not be stepped or built again here."""


class LearnerError(AlifeError):
    """A learner raised an exception or returned something that makes no sense."""


class MechanismError(AlifeError):
    """A mechanism raised an exception, or gave or stored something that makes no sense."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or all of them when none is near."""
    choices = list(choices)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{nearest[0]}"?'
    separator = "; " if any(", " in choice for choice in choices) else ", "
    return f"Choose from: {separator.join(choices)}."


Item = TypeVar("Item")


def one_variant(by_name: Mapping[str, Item], name: object, owner: str, option: str) -> Item:
    """With only one, no name is needed. `owner` has them, and `option` is where a name is given."""
    names = list(by_name)
    if name is None and len(names) > 1:
        shown = "; ".join(names[:12])
        raise InputError(f"{owner} has several variants. Set `{option}` to one: {shown}")
    if name is not None and str(name) not in by_name:
        raise InputError(f'{owner} has no variant "{name}". {suggest(str(name), names[:20])}')
    return by_name[names[0] if name is None else str(name)]
