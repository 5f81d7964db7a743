"""Quote the commands that messages suggest, so that they can be pasted into the user's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def quote(text: str) -> str:
    """Return the text as one word of a command, in quotes if the shell needs them.

    On Windows these are double quotes, the only kind that both cmd.exe and PowerShell take.
    """
    if sys.platform != "win32":
        return shlex.quote(text)
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    # A backslash just before a quote would escape it, so those backslashes are doubled.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""')
    return f'"{escaped}"'


def join(words: Iterable[str]) -> str:
    """Return the command that is made of these words."""
    return " ".join(quote(word) for word in words)
