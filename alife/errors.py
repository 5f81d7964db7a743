"""Define the errors that alife raises on purpose. The command line shows no traceback for them."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

Item = TypeVar("Item")


class AlifeError(Exception):
    """An AlifeError is any failure that alife expects. Its message says how to fix it.

    Catch it to catch InputError, LearnerError and MechanismError too.
    """


class InputError(AlifeError, ValueError):
    """An InputError says that a scenario, file or argument cannot be used as it is.

    It is also a `ValueError`. A command that meets one exits with the code 2.
    """


class CannotReplayError(InputError):
    """This error says that a stored run's world cannot be rebuilt or stepped by this alife.

    The run was made under another version of the laws, or names code that the user has not trusted.
    Its tables can still be read.
    """


class LearnerError(AlifeError):
    """A LearnerError says that a learner raised an exception or returned an unusable value."""


class MechanismError(AlifeError):
    """A MechanismError says that a mechanism raised an exception or produced an unusable value."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a "Did you mean" hint for a mistyped word, or list the choices if none is close."""
    choices = list(choices)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f'Did you mean "{nearest[0]}"?'
    separator = "; " if any(", " in choice for choice in choices) else ", "
    return f"Choose from: {separator.join(choices)}."


def one_variant(by_name: Mapping[str, Item], name: object, owner: str, option: str) -> Item:
    """Return the variant that a user has named, or the only variant if no name was given.

    Anything else is refused. The message calls the variants' scenario or batch `owner`, and tells
    the user to set `option`, which is a key or a command-line flag.
    """
    names = list(by_name)
    if name is None and len(names) > 1:
        shown = "; ".join(names[:12])
        raise InputError(f"{owner} has several variants. Set `{option}` to one: {shown}")
    if name is not None and str(name) not in by_name:
        raise InputError(f'{owner} has no variant "{name}". {suggest(str(name), names[:20])}')
    return by_name[names[0] if name is None else str(name)]
